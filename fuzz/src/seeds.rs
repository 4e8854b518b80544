//! Good inputs for the targets to start from, made of the project's own files.

use std::path::Path;

use simdeck::Setup;
use simdeck::internals::documents;
use simdeck::sims::pushers::map::Map;
use simdeck::sims::pushers::{Match, Record};

use crate::{scratch_file, scratch_path};

/// Each simulation's name, and a small snapshot of it.
pub const SNAPSHOTS: [(&str, &[u8]); 5] = [
    ("box", include_bytes!("../../tests/stored/v1-box.simdeck")),
    ("gas", include_bytes!("../../tests/stored/v1-gas.simdeck")),
    ("powder", include_bytes!("../../tests/stored/v1-powder.simdeck")),
    ("precipitate", include_bytes!("../../tests/stored/v1-precipitate.simdeck")),
    ("pushers", include_bytes!("../../tests/stored/v1-pushers.simdeck")),
];

/// A flat map of nine regions. In a short text, more changes reach the rules.
const SMALL_MAP: &str = include_str!("../../tests/suite/pushers/small-map.txt");

/// Writes the seeds into the folder that `SIMDECK_FUZZ_CORPUS` names, if it is set.
///
/// A target calls this as it starts, which is before libFuzzer reads that folder.
pub fn write(make_seeds: fn() -> Vec<Vec<u8>>) {
    let Some(folder) = std::env::var_os("SIMDECK_FUZZ_CORPUS") else { return };
    for (index, seed) in make_seeds().iter().enumerate() {
        let path = Path::new(&folder).join(format!("seed-{index}"));
        std::fs::write(path, seed).expect("the corpus can be written");
    }
}

/// The state of a simulation's stored snapshot, in one of its data formats. This needs no GPU.
pub fn exported(simulation: &str, extension: &str) -> Vec<u8> {
    let (_, snapshot) = SNAPSHOTS.iter().find(|(name, _)| *name == simulation).expect("it has a snapshot");
    let setup = Setup::open(&scratch_file("simdeck", snapshot)).expect("the stored snapshot opens");
    let path = scratch_path(extension);
    documents::export(&path, &setup).expect("the simulation has this format");
    std::fs::read(path).expect("the export can be read")
}

pub fn maps() -> Vec<Map> {
    let mut maps = vec![SMALL_MAP.parse().expect("the small map is legal")];
    maps.extend((0..4).map(Map::generate));
    maps
}

/// The first turns of a game between the two built-in bots.
pub fn opening(map: Map, turns: u32) -> Record {
    let mut game = Match::new(map, ["queue", "planner"], false).expect("the bots are built in");
    for _ in 0..turns {
        game.play_turn().expect("built-in bots always play");
    }
    game.record
}
