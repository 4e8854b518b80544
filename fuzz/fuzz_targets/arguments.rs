//! The values on a command line, and colours. Nothing is run.
//!
//! The input's first line is a built-in scene's name, or a colour. Each later line is one `--option=value`.
#![no_main]

use simdeck::internals::cli::check_arguments;
use simdeck::render::Colour;
use simdeck::sims::{KINDS, PROGRAM_PREFIX};
use simdeck_fuzz::{accepted, is_file, scratch_path, seeds};

/// Neither list has an option that takes a path.
const RUN_OPTIONS: [&str; 5] = ["--set", "--seed", "--until", "--size", "--every"];
const SWEEP_OPTIONS: [&str; 7] = ["--set", "--seed", "--until", "--vary", "--shard", "--seeds", "--jobs"];

libfuzzer_sys::fuzz_target!(init: seeds::write(command_lines), |input: &[u8]| fuzz(input));

fn fuzz(input: &[u8]) {
    let text = String::from_utf8_lossy(input);
    let mut lines = text.lines();
    let Some(first_line) = lines.next() else { return };
    accepted(first_line.parse::<Colour>());

    // Any other target would be taken for a path.
    if !scene_names().any(|name| name == first_line) {
        return;
    }
    let options: Vec<_> = lines.filter(|line| !may_name_a_file_or_program(line)).collect();
    check(&["run", first_line, "--steps=1"], &RUN_OPTIONS, &options);
    let output = format!("--output={}", scratch_path("csv").display());
    check(&["sweep", first_line, "--steps=1", &output], &SWEEP_OPTIONS, &options);
}

/// Checks `command` with those of `options` that are among `allowed`.
fn check(command: &[&str], allowed: &[&str], options: &[&str]) {
    let mut arguments = command.to_vec();
    for option in options {
        if option.split_once('=').is_some_and(|(name, _)| allowed.contains(&name)) {
            arguments.push(option);
        }
    }
    accepted(check_arguments(&arguments));
}

fn scene_names() -> impl Iterator<Item = &'static str> {
    KINDS.iter().flat_map(|kind| kind.scenes).map(|(name, _)| *name)
}

fn may_name_a_file_or_program(option: &str) -> bool {
    let option = option.to_lowercase();
    let mut files = KINDS.iter().flat_map(|kind| kind.params).filter(|param| is_file(param));
    option.contains(PROGRAM_PREFIX) || files.any(|param| option.contains(param.name))
}

fn command_lines() -> Vec<Vec<u8>> {
    // If good command lines were refused, the fuzzer would never get past clap, and nothing would show it.
    check_arguments(&["run", "box", "--steps=1"]).expect("a good command line is accepted");

    let mut inputs = vec![
        "#10a0ff".to_owned(),
        "precipitate\n--vary=chance=0.1,1,10\n--vary=height=60:120:30\n--seeds=5\n--shard=2/3".to_owned(),
        "box\n--vary=speed=0.5:2:0.25\n--until=kinetic_energy>=1e3\n--seed=7\n--jobs=2".to_owned(),
        "gas\n--size=640x480\n--every=10\n--until=mass<=0".to_owned(),
        "pushers\n--vary=red=queue,planner".to_owned(),
    ];
    for kind in KINDS {
        for param in kind.params.iter().filter(|param| !is_file(param)) {
            for option in ["--set", "--vary"] {
                inputs.push(format!("{}\n{option}={}={}", kind.name, param.name, param.default()));
            }
        }
    }
    inputs.into_iter().map(Vec::from).collect()
}
