//! What several groups of tests need.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::LazyLock;

use proptest::test_runner::{Config, RngSeed};
use simdeck::{LazyGpu, Run, Setup};

/// One device for all tests. Those that need it fail if there is none.
pub static GPU: LazyLock<LazyGpu> = LazyLock::new(LazyGpu::default);

/// `settings` are `KEY=VALUE` between spaces.
pub fn setup(target: &str, settings: &str) -> Setup {
    let pairs = settings.split_whitespace().map(|setting| setting.split_once('=').unwrap());
    pairs.fold(Setup::target(target).unwrap().with_seed(1), |setup, (key, value)| {
        setup.with(key, value).unwrap()
    })
}

pub fn start(setup: &Setup) -> Run {
    Run::new(setup, &GPU).unwrap()
}

pub fn after(steps: u64, setup: &Setup) -> Run {
    let mut run = start(setup);
    run.advance(steps).unwrap();
    run
}

pub fn stat(run: &Run, name: &str) -> f64 {
    run.stat(name).unwrap()
}

pub fn set(run: &mut Run, name: &str, value: impl ToString) {
    run.set(name, value).unwrap();
}

#[track_caller]
pub fn assert_near(actual: f64, expected: f64, tolerance: f64) {
    assert!((actual - expected).abs() <= tolerance, "{actual} is not within {tolerance} of {expected}");
}

/// Property tests try the same cases every time.
pub fn seeded(cases: u32) -> Config {
    Config {
        cases,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        max_shrink_iters: 64,
        ..Config::default()
    }
}

/// A scratch folder in which to run the real command.
pub struct Folder(tempfile::TempDir);

impl Folder {
    pub fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn write(&self, name: &str, contents: impl AsRef<[u8]>) -> PathBuf {
        std::fs::write(self.path(name), contents).unwrap();
        self.path(name)
    }

    pub fn read(&self, name: &str) -> String {
        std::fs::read_to_string(self.path(name)).unwrap()
    }

    pub fn names(&self) -> Vec<String> {
        let entries = std::fs::read_dir(&self.0).unwrap();
        let mut names: Vec<_> =
            entries.map(|entry| entry.unwrap().file_name().into_string().unwrap()).collect();
        names.sort();
        names
    }

    /// `simdeck` with these space-separated arguments, and no display.
    pub fn command(&self, arguments: &str) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_simdeck"));
        command.args(arguments.split_whitespace()).current_dir(&self.0);
        command
            .env("XDG_DATA_HOME", self.path("data"))
            .env_remove("DISPLAY")
            .env_remove("WAYLAND_DISPLAY")
            .env_remove("WAYLAND_SOCKET");
        command
    }

    #[track_caller]
    pub fn succeeds(&self, arguments: &str) -> String {
        succeeds(&mut self.command(arguments))
    }

    #[track_caller]
    pub fn json(&self, arguments: &str) -> serde_json::Value {
        serde_json::from_str(&self.succeeds(arguments)).unwrap()
    }

    #[track_caller]
    pub fn fails(&self, arguments: &str, status: i32, message: &str) {
        fails(&mut self.command(arguments), status, message);
    }
}

#[track_caller]
pub fn succeeds(command: &mut Command) -> String {
    let output = command.output().unwrap();
    assert!(output.status.success(), "{command:?}: {}", String::from_utf8_lossy(&output.stderr));
    String::from_utf8(output.stdout).unwrap()
}

#[track_caller]
pub fn fails(command: &mut Command, status: i32, message: &str) {
    let output = command.output().unwrap();
    let errors = String::from_utf8_lossy(&output.stderr);
    assert!(errors.contains(message) && !errors.contains("panicked"), "{command:?} said: {errors}");
    assert_eq!(output.status.code(), Some(status), "{command:?} said: {errors}");
}

/// The files in a folder of the contest's data, which is kept beside the checkout.
pub fn contest_files(folder: &str) -> Vec<PathBuf> {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("../shared/data/pushers").join(folder);
    let mut paths: Vec<_> = std::fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path()).collect();
    assert!(!paths.is_empty());
    paths.sort();
    paths
}
