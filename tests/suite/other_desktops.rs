//! The real window with other keyboards, a small screen and a quick hand.
#![cfg(target_os = "linux")]

use std::process::Command;

use crate::desktop::Desktop;
use crate::support::*;

#[test]
fn keys_go_by_what_is_printed_on_them_in_four_layouts() {
    let is_dab = |pixel| pixel == [255, 204, 2];
    // X11's codes for the keys that have Z and [ printed on them. 37 is Ctrl, 108 AltGr, and 11 has the 2.
    for (layout, z, bracket) in
        [("us", 52, "34"), ("fr", 25, "108+14"), ("de", 29, "108+17"), ("ru", 52, "34")]
    {
        let mut desktop = Desktop::open("gas --paused --set fill_chance=0", 1);
        // The first key makes X11 change keyboards, which would undo the layout.
        desktop.xdotool("key Shift_L");
        succeeds(Command::new("setxkbmap").args(["-display", &desktop.display, layout]));
        desktop.xdotool("mousemove 480 420 click 1");
        desktop.wait_until("the dab shows", |desktop| desktop.count(is_dab) > 200);
        let size = desktop.count(is_dab);
        desktop.xdotool(&format!("key 37+{z}"));
        desktop.wait_until(&format!("{layout} undoes it"), |desktop| desktop.count(is_dab) == 0);
        desktop.xdotool(&format!("key {bracket} {bracket} {bracket} click 1"));
        desktop.wait_until(&format!("{layout} dabs again"), |desktop| desktop.count(is_dab) > 0);
        assert!(desktop.count(is_dab) < size / 2, "{layout}");
        desktop.xdotool("key 11");
        desktop
            .wait_until(&format!("{layout} opens powder"), |desktop| desktop.title() == "Powder - simdeck");
    }
}

#[test]
fn the_bottom_row_of_controls_is_on_a_small_screen_at_any_scale() {
    const PLAY_BUTTON: [u8; 3] = [0x7a, 0x52, 0x16];
    for scale in [1, 2, 3] {
        let mut desktop = Desktop::open("box --paused", scale);
        desktop.wait_until("Play shows whole", |desktop| {
            let screen = desktop.screen();
            let is_on_button = |y| screen.get_pixel(25, y).0 == PLAY_BUTTON;
            (740..795).any(is_on_button) && !is_on_button(799)
        });
    }
}

#[test]
fn a_click_that_is_over_within_a_frame_moves_a_slider() {
    let picture =
        |desktop: &Desktop| image::imageops::crop_imm(&desktop.screen(), 0, 100, 950, 620).to_image();
    let mut desktop = Desktop::open("box --paused", 1);
    desktop.wait_until("the box shows", |desktop| {
        desktop.count(|[red, _, blue]| red > 170 && blue > 110) > 1000
    });
    let before = picture(&desktop);
    // Stopped, it finds the press and the release both waiting. The place is the end of Ground x.
    let signal =
        |name| succeeds(Command::new("sh").args(["-c", &format!("kill -{name} {}", desktop.simdeck.0.id())]));
    signal("STOP");
    desktop.xdotool("mousemove 1165 215 click 1");
    signal("CONT");
    desktop.wait_until("the ground tilts", |desktop| picture(desktop) != before);
}
