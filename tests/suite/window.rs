//! The real window, under Xvfb, driven by xdotool.
#![cfg(target_os = "linux")]

use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

use rand::RngExt;
use simdeck::internals::documents::kept::KeptFolder;

use crate::desktop::{Desktop, PATIENCE, Process};
use crate::support::*;

/// The window itself, five histories of small worlds at their budget, and a world of the largest size that a slider gives.
const MOST_MEGABYTES: u64 = 1200;

#[test]
fn keys_1_to_5_switch_among_five_running_simulations() {
    Desktop::open("", 1).visit_every_simulation();
}

#[test]
fn the_mouse_paints_zooms_and_erases_and_the_colours_reach_the_screen_unchanged() {
    // Density 4, which is what one dab of the brush leaves.
    let is_dab = |pixel| pixel == [255, 204, 2];
    let mut desktop = Desktop::open("gas --paused --set fill_chance=0", 1);
    desktop.xdotool("mousemove 480 420 click 1");
    desktop.wait_until("the dab shows", |desktop| desktop.count(is_dab) > 200);
    let size = desktop.count(is_dab);
    desktop.xdotool("click --repeat 8 4");
    desktop.wait_until("it is magnified", |desktop| desktop.count(is_dab) > 4 * size);
    desktop.xdotool("key f");
    desktop.wait_until("it is fitted again", |desktop| desktop.count(is_dab) < 2 * size);
    desktop.xdotool("click 3");
    desktop.wait_until("it is erased", |desktop| desktop.count(is_dab) == 0);
}

#[test]
fn at_scale_factor_2_the_brush_lands_under_the_pointer_and_closing_keeps_the_work() {
    let mut desktop = Desktop::open("gas --paused --set fill_chance=0", 2);
    desktop.xdotool("mousemove 400 420 click 1");
    desktop.wait_until("the dab shows", |desktop| desktop.screen().get_pixel(400, 420).0 == [255, 204, 2]);
    assert!(desktop.simdeck.close());
    assert!(desktop.kept_mass().is_some_and(|mass| mass > 0.0));
}

#[test]
fn drawn_work_outlives_a_kill_a_closed_terminal_and_the_end_of_the_x_server() {
    for ending in ["kill -9 PID", "kill -HUP PID; sleep 0.01; kill -HUP PID", "the X server ends"] {
        let mut desktop = Desktop::open("gas --paused --set fill_chance=0", 1);
        desktop.xdotool("mousemove 400 420 click 1");
        desktop
            .wait_until("the dab shows", |desktop| desktop.screen().get_pixel(400, 420).0 == [255, 204, 2]);
        if !ending.contains("HUP") {
            desktop.wait_until("it is on disk", |desktop| desktop.kept_mass().is_some());
        }
        if ending.contains("PID") {
            let script = ending.replace("PID", &desktop.simdeck.0.id().to_string());
            Command::new("sh").args(["-c", &script]).status().unwrap();
        } else {
            desktop.server.0.kill().unwrap();
        }
        let status = desktop.simdeck.0.wait().unwrap();
        assert!(status.success() || !ending.contains("HUP"), "a second signal cut the closing short");
        let offers = KeptFolder::new(desktop.folder.path("data/simdeck/unsaved")).offers();
        assert!(offers.len() == 1 && desktop.kept_mass().is_some_and(|mass| mass > 0.0), "{ending}");
    }
}

/// `SIMDECK_SOAK_SECONDS` makes it as long as that, and shows the memory, which is bounded, as it goes.
#[test]
fn random_keys_clicks_drags_resizes_and_scene_changes_break_nothing() {
    let seconds = std::env::var("SIMDECK_SOAK_SECONDS").map_or(0, |seconds| seconds.parse().unwrap());
    let keys = "1 2 3 4 5 1 2 p p period r f g space q t m bracketleft bracketright Escape Escape Tab Return ctrl+z ctrl+z ctrl+y ctrl+c ctrl+v";
    let keys: Vec<_> = keys.split(' ').collect();
    let (mut desktop, mut stream, began) =
        (Desktop::open("", 1), simdeck::random::stream(seconds), Instant::now());
    let (mut size, mut actions) = ([1280, 800], 0);
    while actions < 150 || began.elapsed().as_secs() < seconds {
        let [here, there] = [(); 2].map(|()| {
            format!(
                "mousemove {} {} sleep 0.02",
                stream.random_range(0..size[0]),
                stream.random_range(0..size[1])
            )
        });
        let button = stream.random_range(1..=3);
        desktop.xdotool(&match stream.random_range(0..40) {
            0..12 => format!("key {}", keys[stream.random_range(0..keys.len())]),
            12..20 => format!("{here} click 1"),
            20..32 => format!("{here} mousedown {button} {there} mouseup {button}"),
            32..35 => format!("{here} click {}", 4 + button % 2),
            35 => format!(
                "key {0} sleep 0.05 {here} click 1 key Escape key h sleep 0.05 key h",
                ["F1", "F12", "F11"][button - 1]
            ),
            36 => {
                size = [stream.random_range(1..=1280), stream.random_range(1..=800)]
                    .map(|side| if button == 1 { side } else { side.max(600) });
                format!("windowsize {} {} {}", desktop.window, size[0], size[1])
            }
            _ => format!(
                "mousemove {} 60 click 1 sleep 0.1 mousemove_relative 0 {} sleep 0.05 click 1",
                size[0].max(100) - 99,
                stream.random_range(20..200)
            ),
        });
        assert!(desktop.simdeck.0.try_wait().unwrap().is_none(), "{}", desktop.folder.read("errors"));
        let megabytes = desktop.simdeck.megabytes();
        assert!(megabytes < MOST_MEGABYTES, "it holds {megabytes} MB after {actions} actions");
        actions += 1;
        if actions % 500 == 0 {
            println!(
                "{} s, {actions} actions: {} MB",
                began.elapsed().as_secs(),
                desktop.simdeck.megabytes()
            );
        }
    }
    let (is_clean, errors) = (desktop.simdeck.close(), desktop.folder.read("errors"));
    assert!(is_clean && !errors.contains("panicked") && !errors.contains("graphics device"), "{errors}");
}

#[test]
fn the_window_runs_and_closes_under_wayland() {
    let folder = Folder::new();
    let mut weston = Command::new("weston");
    weston
        .args(["--backend=headless-backend.so", "--socket=test", "--no-config"])
        .env("XDG_RUNTIME_DIR", folder.path(""));
    let _weston = Process(weston.stderr(Stdio::null()).spawn().expect("weston is installed"));
    let began = Instant::now();
    while !folder.path("test").exists() {
        assert!(began.elapsed() < PATIENCE);
        std::thread::sleep(Duration::from_millis(20));
    }
    let mut simdeck = folder.command("powder");
    simdeck
        .env("XDG_RUNTIME_DIR", folder.path(""))
        .env("WAYLAND_DISPLAY", "test")
        .env("WAYLAND_DEBUG", "client");
    let mut simdeck =
        Process(simdeck.stderr(std::fs::File::create(folder.path("requests")).unwrap()).spawn().unwrap());
    let has_drawn =
        |requests: String| requests.contains("Powder - simdeck") && requests.matches(".attach(").count() > 30;
    while !has_drawn(folder.read("requests")) {
        assert!(
            began.elapsed() < PATIENCE && simdeck.0.try_wait().unwrap().is_none(),
            "{}",
            folder.read("requests")
        );
        std::thread::sleep(Duration::from_millis(50));
    }
    assert!(simdeck.close());
}
