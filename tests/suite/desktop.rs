//! A display for one test: Xvfb, with simdeck's window on it, driven by xdotool.
#![cfg(target_os = "linux")]

use std::io::{BufRead, BufReader};
use std::process::{Child, Command, Stdio};
use std::time::{Duration, Instant};

use image::RgbImage;

use crate::support::*;

/// Only a hang takes this long.
pub const PATIENCE: Duration = Duration::from_secs(60);

/// A window that is not yet visible cannot take the focus.
const FIND_WINDOW: &str = "search --onlyvisible --name .simdeck";

/// Killed when the test ends, however it ends.
pub struct Process(pub Child);

impl Process {
    /// Asks it to end, as closing its window does, and says whether it did so cleanly.
    pub fn close(&mut self) -> bool {
        succeeds(Command::new("sh").args(["-c", &format!("kill {}", self.0.id())]));
        self.0.wait().unwrap().success()
    }

    pub fn megabytes(&self) -> u64 {
        let pages = std::fs::read_to_string(format!("/proc/{}/statm", self.0.id())).unwrap();
        pages.split(' ').nth(1).unwrap().parse::<u64>().unwrap() / 256
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        let _ = self.0.kill().and_then(|()| self.0.wait());
    }
}

/// Starts Xvfb, which keeps its screen in `folder`, and returns it with its value for `DISPLAY`.
pub fn start_x_server(folder: &Folder) -> (Process, String) {
    let mut xvfb = Command::new("Xvfb");
    xvfb.args("-displayfd 1 -nolisten tcp -noreset -screen 0 1280x800x24 -fbdir".split(' '));
    xvfb.arg(folder.path("")).stdout(Stdio::piped()).stderr(Stdio::null());
    let mut server = Process(xvfb.spawn().expect("Xvfb is installed"));
    let number = BufReader::new(server.0.stdout.take().unwrap()).lines().next().unwrap().unwrap();
    (server, format!(":{number}"))
}

pub struct Desktop {
    pub simdeck: Process,
    pub server: Process,
    pub display: String,
    pub window: String,
    pub folder: Folder,
}

impl Desktop {
    /// `simdeck` with these space-separated arguments, on a display of its own.
    pub fn open(arguments: &str, scale_factor: u8) -> Self {
        let folder = Folder::new();
        let mut simdeck = folder.command(arguments);
        simdeck.env("WINIT_X11_SCALE_FACTOR", scale_factor.to_string());
        // With nothing on the PATH, stray typing in a bot's field can start no program.
        simdeck.env("PATH", folder.path(""));
        Self::launch(folder, simdeck)
    }

    /// Runs `simdeck` on a display of its own, and gives its window the focus. Its standard error goes to
    /// the file `errors` in `folder`.
    pub fn launch(folder: Folder, mut simdeck: Command) -> Self {
        let (server, display) = start_x_server(&folder);
        simdeck.env("DISPLAY", &display);
        simdeck.env("DBUS_SESSION_BUS_ADDRESS", "disabled:");
        simdeck.stderr(std::fs::File::create(folder.path("errors")).unwrap());
        let simdeck = Process(simdeck.spawn().unwrap());
        let mut desktop = Self { simdeck, server, display, window: String::new(), folder };
        desktop.wait_until("the window opens", |desktop| !desktop.xdotool(FIND_WINDOW).is_empty());
        desktop.window = desktop.xdotool(FIND_WINDOW);
        desktop.xdotool(&format!("windowfocus --sync {}", desktop.window));
        desktop
    }

    pub fn title(&self) -> String {
        self.xdotool(&format!("getwindowname {}", self.window))
    }

    pub fn xdotool(&self, arguments: &str) -> String {
        let output =
            Command::new("xdotool").args(arguments.split(' ')).env("DISPLAY", &self.display).output();
        String::from_utf8(output.expect("xdotool is installed").stdout).unwrap().trim().into()
    }

    /// Xvfb keeps its screen in a file, whose last bytes are the pixels.
    pub fn screen(&self) -> RgbImage {
        let dump = std::fs::read(self.folder.path("Xvfb_screen0")).unwrap();
        let pixels =
            dump[dump.len() - 1280 * 800 * 4..].chunks(4).flat_map(|pixel| [pixel[2], pixel[1], pixel[0]]);
        RgbImage::from_raw(1280, 800, pixels.collect()).unwrap()
    }

    /// The pixels of the picture, and not of the panels, that `suit`.
    pub fn count(&self, suit: impl Fn([u8; 3]) -> bool) -> usize {
        self.screen()
            .enumerate_pixels()
            .filter(|(x, y, pixel)| *x < 950 && (100..720).contains(y) && suit(pixel.0))
            .count()
    }

    /// The mass of the gas that the kept scene draws, if there is one.
    pub fn kept_mass(&self) -> Option<f64> {
        let mut files = std::fs::read_dir(self.folder.path("data/simdeck/unsaved")).ok()?.flatten();
        let scene =
            files.find(|file| file.path().extension().is_some_and(|extension| extension == "toml"))?;
        Some(stat(&start(&simdeck::Setup::open(&scene.path()).unwrap()), "mass"))
    }

    pub fn wait_until(&mut self, what: &str, holds: impl Fn(&Self) -> bool) {
        let began = Instant::now();
        while !holds(self) {
            let has_quit = self.simdeck.0.try_wait().unwrap().is_some();
            assert!(!has_quit, "simdeck quit before {what}: {}", self.folder.read("errors"));
            assert!(began.elapsed() < PATIENCE, "gave up waiting until {what}");
            std::thread::sleep(Duration::from_millis(50));
        }
    }

    /// Presses 2, 3, 4, 5 and 1 in a window that has just opened, and checks that each key brings its
    /// simulation's title and colours, and that the picture moves.
    pub fn visit_every_simulation(&mut self) {
        type Telltale = fn([u8; 3]) -> bool;
        let tabs: [(&str, &str, Telltale); 5] = [
            ("2", "Powder", |[red, green, blue]| red < 70 && (125..145).contains(&green) && blue > 215),
            ("3", "Precipitate", |pixel| pixel == [0x4a, 0xa3, 0xdf]),
            ("4", "Box", |[red, green, blue]| red > 170 && green < 90 && blue > 110),
            ("5", "Pushers", |pixel| pixel == [0x87, 0x35, 0x3a]),
            ("1", "Gas", |[red, green, blue]| red == 255 && green > 20 && blue == 0),
        ];

        let picture =
            |desktop: &Self| image::imageops::crop_imm(&desktop.screen(), 0, 100, 950, 620).to_image();
        assert_eq!(self.title(), "Gas - simdeck");
        for (key, title, telltale) in tabs {
            self.wait_until(&format!("{title} is not yet showing"), |desktop| desktop.count(telltale) < 300);
            self.xdotool(&format!("key {key}"));
            self.wait_until("the title changes", |desktop| desktop.title() == format!("{title} - simdeck"));
            self.wait_until(&format!("{title} is showing"), |desktop| desktop.count(telltale) > 1000);
            let before = picture(self);
            self.wait_until(&format!("{title} moves"), |desktop| picture(desktop) != before);
        }
    }
}
