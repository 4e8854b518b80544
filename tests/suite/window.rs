//! The real window, under Xvfb, driven by xdotool.
#![cfg(target_os = "linux")]

use std::io::{BufRead, BufReader};
use std::process::{Child, Command, Stdio};
use std::time::{Duration, Instant};

use image::RgbImage;

use crate::support::*;

/// Only a hang takes this long.
const PATIENCE: Duration = Duration::from_secs(60);

/// Killed when the test ends, however it ends.
struct Process(Child);

impl Drop for Process {
    fn drop(&mut self) {
        let _ = self.0.kill().and_then(|()| self.0.wait());
    }
}

struct Desktop {
    simdeck: Process,
    _server: Process,
    display: String,
    window: String,
    folder: Folder,
}

impl Desktop {
    fn open(arguments: &str) -> Self {
        let folder = Folder::new();
        let mut server = Command::new("Xvfb");
        server
            .args("-displayfd 1 -nolisten tcp -noreset -screen 0 1280x800x24 -fbdir".split(' '))
            .arg(folder.path(""));
        let mut server =
            Process(server.stdout(Stdio::piped()).stderr(Stdio::null()).spawn().expect("Xvfb is installed"));
        let display =
            format!(":{}", BufReader::new(server.0.stdout.take().unwrap()).lines().next().unwrap().unwrap());
        let mut simdeck = folder.command(arguments);
        let simdeck =
            Process(simdeck.env("DISPLAY", &display).env("WINIT_X11_SCALE_FACTOR", "1").spawn().unwrap());
        let mut desktop = Self { simdeck, _server: server, display, window: String::new(), folder };
        desktop
            .wait_until("the window opens", |desktop| !desktop.xdotool("search --name .simdeck").is_empty());
        desktop.window = desktop.xdotool("search --name .simdeck");
        desktop.xdotool(&format!("windowfocus --sync {}", desktop.window));
        desktop
    }

    fn xdotool(&self, arguments: &str) -> String {
        let output =
            Command::new("xdotool").args(arguments.split(' ')).env("DISPLAY", &self.display).output();
        String::from_utf8(output.expect("xdotool is installed").stdout).unwrap().trim().into()
    }

    /// Xvfb keeps its screen in a file, whose last bytes are the pixels.
    fn screen(&self) -> RgbImage {
        let dump = std::fs::read(self.folder.path("Xvfb_screen0")).unwrap();
        let pixels =
            dump[dump.len() - 1280 * 800 * 4..].chunks(4).flat_map(|pixel| [pixel[2], pixel[1], pixel[0]]);
        RgbImage::from_raw(1280, 800, pixels.collect()).unwrap()
    }

    /// The pixels of the picture, and not of the panels, that `suit`.
    fn count(&self, suit: impl Fn([u8; 3]) -> bool) -> usize {
        self.screen()
            .enumerate_pixels()
            .filter(|(x, y, pixel)| *x < 950 && (100..720).contains(y) && suit(pixel.0))
            .count()
    }

    fn wait_until(&mut self, what: &str, holds: impl Fn(&Self) -> bool) {
        let began = Instant::now();
        while !holds(self) {
            assert!(self.simdeck.0.try_wait().unwrap().is_none(), "simdeck quit before {what}");
            assert!(began.elapsed() < PATIENCE, "gave up waiting until {what}");
            std::thread::sleep(Duration::from_millis(50));
        }
    }
}

#[test]
fn keys_1_to_5_switch_among_five_running_simulations() {
    type Telltale = fn([u8; 3]) -> bool;
    let tabs: [(&str, &str, Telltale); 5] = [
        ("2", "Powder", |[red, green, blue]| red < 70 && (125..145).contains(&green) && blue > 215),
        ("3", "Precipitate", |pixel| pixel == [0x4a, 0xa3, 0xdf]),
        ("4", "Box", |[red, green, blue]| red > 170 && green < 90 && blue > 110),
        ("5", "Pushers", |pixel| pixel == [0x87, 0x35, 0x3a]),
        ("1", "Gas", |[red, green, blue]| red == 255 && green > 20 && blue == 0),
    ];
    let mut desktop = Desktop::open("");
    assert_eq!(desktop.xdotool(&format!("getwindowname {}", desktop.window)), "Gas - simdeck");
    for (key, title, telltale) in tabs {
        desktop.wait_until(&format!("{title} is not yet showing"), |desktop| desktop.count(telltale) < 300);
        desktop.xdotool(&format!("key {key}"));
        let name = format!("getwindowname {}", desktop.window);
        desktop.wait_until("the title changes", |desktop| {
            desktop.xdotool(&name) == format!("{title} - simdeck")
        });
        desktop.wait_until(&format!("{title} is showing"), |desktop| desktop.count(telltale) > 1000);
        let picture =
            |desktop: &Desktop| image::imageops::crop_imm(&desktop.screen(), 0, 100, 950, 620).to_image();
        let before = picture(&desktop);
        desktop.wait_until(&format!("{title} moves"), |desktop| picture(desktop) != before);
    }
}

#[test]
fn the_mouse_paints_zooms_and_erases_and_the_colours_reach_the_screen_unchanged() {
    // Density 4, which is what one dab of the brush leaves.
    let is_dab = |pixel| pixel == [255, 204, 2];
    let mut desktop = Desktop::open("gas --paused --set fill_chance=0");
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
