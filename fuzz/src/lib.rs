//! What the fuzz targets share. An input may be accepted or refused; only a panic or a hang is a finding.

pub mod seeds;

use std::fmt::Display;
use std::path::PathBuf;
use std::sync::LazyLock;

use simdeck::sims::{Domain, Param};
use simdeck::{LazyGpu, Run, Setup};

/// The simulations that step without a GPU.
const CPU_SIMULATIONS: [&str; 3] = ["box", "precipitate", "pushers"];
/// A legal but larger world would only use up the time. The default scenes are within these.
const MAX_CELLS: u64 = 20_000;
const MAX_PARTICLES: u32 = 2000;
const STEPS: u64 = 2;

static SCRATCH_FOLDER: LazyLock<PathBuf> = LazyLock::new(|| {
    let folder = std::env::temp_dir().join(format!("simdeck-fuzz-{}", std::process::id()));
    std::fs::create_dir_all(&folder).expect("the scratch folder can be made");
    folder
});

/// A path in this process's own folder. The extension must not come from the input.
pub fn scratch_path(extension: &str) -> PathBuf {
    SCRATCH_FOLDER.join("input").with_extension(extension)
}

pub fn scratch_file(extension: &str, bytes: &[u8]) -> PathBuf {
    let path = scratch_path(extension);
    // Some file systems flush a file to the disk when it is overwritten, and not when it is new.
    let _ = std::fs::remove_file(&path);
    std::fs::write(&path, bytes).expect("the scratch file can be written");
    path
}

/// The value, if the input was accepted. A refusal is put into words, since that can panic too.
pub fn accepted<T>(outcome: Result<T, impl Display>) -> Option<T> {
    match outcome {
        Ok(value) => Some(value),
        Err(error) => {
            assert!(!format!("{error:#}").is_empty(), "a refusal gives its reason");
            None
        }
    }
}

pub fn is_file(param: &Param) -> bool {
    matches!(param.domain, Domain::File)
}

/// Starts a setup and takes a few steps, if it is small and needs no GPU and no other file.
pub fn run_briefly(setup: Setup) {
    assert!(setup.params.program().is_none(), "no file may have a program started");
    if CPU_SIMULATIONS.contains(&setup.kind.name) && is_small(&setup) && !names_an_unread_file(&setup) {
        accepted(step_and_measure(setup));
    }
}

fn is_small(setup: &Setup) -> bool {
    let params = &setup.params;
    let cells = params.grid_size().map_or(0, |size| size.as_u64vec2().element_product());
    let particles = params.find("count").map_or(0, |count| params.whole(count));
    cells <= MAX_CELLS && particles <= MAX_PARTICLES
}

/// Starting such a setup would read a path that the input chose.
fn names_an_unread_file(setup: &Setup) -> bool {
    let params = &setup.params;
    let mut files = setup.kind.params.iter().filter(|param| is_file(param));
    files.any(|param| !params.text(param).is_empty() && params.file_text(param).is_none())
}

fn step_and_measure(setup: Setup) -> simdeck::Result<()> {
    // A seed drawn at random would keep a crash from repeating.
    let seed = setup.seed.unwrap_or(1);
    let mut run = Run::new(&setup.with_seed(seed), &LazyGpu::default())?;
    run.advance(STEPS)?;
    run.stats()?;
    run.state()?;
    Ok(())
}

/// Starts a simulation from a data file, as `--input` does.
pub fn start_from(simulation: &str, extension: &str, bytes: &[u8]) {
    let kind = simdeck::sims::Kind::named(simulation).expect("the simulation exists");
    let path = scratch_file(extension, bytes);
    if let Some(setup) = accepted(Setup::new(kind).with_input(&path)) {
        run_briefly(setup);
    }
}

/// For a target with several formats: the one that the first byte picks, and the rest of the input.
pub fn pick<'a, T: Copy>(choices: &[T], input: &'a [u8]) -> Option<(T, &'a [u8])> {
    let (&first, rest) = input.split_first()?;
    Some((choices[usize::from(first) % choices.len()], rest))
}

/// The input from which [`pick`] gives `choice` and `rest`.
pub fn picking<T: PartialEq>(choices: &[T], choice: T, rest: &[u8]) -> Vec<u8> {
    let index = choices.iter().position(|other| *other == choice).expect("it is one of the choices");
    [&[index as u8], rest].concat()
}
