//! The Windows build, under Wine, beside the Linux build.

use std::path::PathBuf;
use std::process::{Command, Stdio};
use std::sync::{Mutex, MutexGuard, PoisonError};

use crate::desktop::{Desktop, Process, start_x_server};
use crate::support::*;

fn windows_binary() -> PathBuf {
    std::env::var_os("SIMDECK_EXE").expect("scripts/test-platforms sets SIMDECK_EXE").into()
}

/// The sole use of the Wine prefix. Wine's background programs keep to the display on which they started,
/// so each test has its own, and dropping this ends them.
struct Wine {
    _turn: MutexGuard<'static, ()>,
}

impl Wine {
    fn take_turn() -> Self {
        static TURN: Mutex<()> = Mutex::new(());
        // Without it, the end of the test would kill the programs in the user's own prefix.
        assert!(std::env::var_os("WINEPREFIX").is_some(), "scripts/test-platforms sets WINEPREFIX");
        Self { _turn: TURN.lock().unwrap_or_else(PoisonError::into_inner) }
    }

    /// `simdeck.exe` with these space-separated arguments.
    fn command(&self, folder: &Folder, arguments: &str) -> Command {
        let mut command = Command::new("wine");
        command.arg(windows_binary()).args(arguments.split_whitespace()).current_dir(folder.path(""));
        // Wine cannot compile the DX12 shaders.
        command.env("WGPU_BACKEND", "vulkan");
        command
    }
}

impl Drop for Wine {
    fn drop(&mut self) {
        for kill_then_wait in ["-k", "-w"] {
            let _ = Command::new("wineserver").arg(kill_then_wait).status();
        }
    }
}

/// Wine for commands. It needs a display to reach Vulkan, even where no window opens.
struct Console {
    wine: Wine,
    display: String,
    _x_server: Process,
    _screen_folder: Folder,
}

impl Console {
    fn open() -> Self {
        let wine = Wine::take_turn();
        let screen_folder = Folder::new();
        let (x_server, display) = start_x_server(&screen_folder);
        // Left to the first command, the background programs would inherit its pipes and hold them open.
        for command in [["wineserver", "-p"], ["wine", "wineboot"]] {
            let mut start = Command::new(command[0]);
            start.arg(command[1]).env("DISPLAY", &display).stdout(Stdio::null()).stderr(Stdio::null());
            assert!(start.status().unwrap().success(), "{start:?}");
        }
        Self { wine, display, _x_server: x_server, _screen_folder: screen_folder }
    }

    fn command(&self, folder: &Folder, arguments: &str) -> Command {
        let mut command = self.wine.command(folder, arguments);
        command.env("DISPLAY", &self.display);
        command
    }

    /// Runs the commands in turn on each platform, and compares all that they print and write.
    fn assert_same_as_linux(&self, commands: &[String]) {
        let linux = Folder::new();
        let windows = Folder::new();
        for arguments in commands {
            let expected = succeeds(linux.command(arguments).env("WGPU_BACKEND", "vulkan"));
            let printed = succeeds(&mut self.command(&windows, arguments));
            assert_eq!(without_seconds(&printed), without_seconds(&expected), "{arguments}");
        }
        assert_eq!(windows.names(), linux.names());
        assert!(!linux.names().is_empty());
        let bytes = |folder: &Folder, name: &str| std::fs::read(folder.path(name)).unwrap();
        let mut differing = linux.names();
        differing.retain(|name| bytes(&windows, name) != bytes(&linux, name));
        assert!(differing.is_empty(), "these differ between Windows and Linux: {differing:?}");
    }
}

/// Cuts out the one figure that no seed fixes. Parsing the JSON would hide a change in how it is written.
fn without_seconds(printed: &str) -> String {
    let Some((before, rest)) = printed.split_once("\"seconds\":") else {
        return printed.to_string();
    };
    let (_, after) = rest.split_once(',').unwrap();
    format!("{before}{}", without_seconds(after))
}

#[test]
fn every_simulation_prints_and_writes_the_same_bytes_as_on_linux() {
    let mut commands = Vec::new();
    for (target, steps, data_formats) in [
        ("gas", 30, "npy"),
        ("gas/smoke-plume", 30, "npy"),
        ("powder", 200, "npy"),
        ("powder/volcano", 200, "npy"),
        ("precipitate", 400, "csv"),
        ("box", 400, "csv json"),
        ("pushers", 900, "trace"),
    ] {
        let name = target.replace('/', "-");
        let mut run = format!("run {target} --seed 7 --steps {steps} --every 10 --stats {name}-stats.csv");
        for extension in data_formats.split(' ').chain(["npz", "simdeck", "png"]) {
            run += &format!(" --output {name}.{extension}");
        }
        commands.push(run + " --size 320x240");
        commands.push(format!("run {name}.simdeck --steps 5 --output {name}-resumed.npz"));
    }
    Console::open().assert_same_as_linux(&commands);
}

#[test]
fn a_sweep_writes_the_same_table_as_on_linux() {
    let sweep = "sweep box --vary ground_x=0:0.4:0.2 --seeds 3 --steps 200 --output table.csv";
    Console::open().assert_same_as_linux(&[sweep.to_string()]);
}

#[test]
fn a_match_prints_and_traces_the_same_games_as_on_linux() {
    let games = "match --red planner --blue queue --seed 4 --games 2 --trace {seed}.trace";
    Console::open().assert_same_as_linux(&[games.to_string()]);
}

#[test]
fn an_outside_bot_may_have_backslashes_in_its_path() {
    let folder = Folder::new();
    std::fs::create_dir(folder.path("bots")).unwrap();
    std::fs::copy(windows_binary(), folder.path("bots/mine.exe")).unwrap();
    let game = "match --seed 4 --sync --blue idle --red";

    let on_linux = format!("exec:'{}' bot queue", env!("CARGO_BIN_EXE_simdeck"));
    let expected = succeeds(folder.command(game).arg(on_linux));
    let printed = succeeds(Console::open().command(&folder, game).arg(r"exec:bots\mine.exe bot queue"));
    let [outcome, expected] = [&printed, &expected].map(|line| {
        let mut outcome: serde_json::Value = serde_json::from_str(line).unwrap();
        outcome["red_bot"].take();
        outcome
    });
    assert_eq!(outcome, expected);
    assert!(printed.contains(r#""winner":"red""#), "{printed}");
}

#[test]
fn with_no_backend_named_gas_and_powder_fall_back_from_dx12_to_vulkan() {
    let console = Console::open();
    let folder = Folder::new();
    for arguments in ["run gas --seed 7 --steps 10", "run powder --seed 7 --steps 10"] {
        let expected = succeeds(folder.command(arguments).env("WGPU_BACKEND", "vulkan"));
        let printed = succeeds(console.command(&folder, arguments).env_remove("WGPU_BACKEND"));
        assert_eq!(without_seconds(&printed), without_seconds(&expected));
    }
}

#[test]
fn keys_1_to_5_switch_among_five_running_simulations() {
    let wine = Wine::take_turn();
    let folder = Folder::new();
    let simdeck = wine.command(&folder, "");
    Desktop::launch(folder, simdeck).visit_every_simulation();
}
