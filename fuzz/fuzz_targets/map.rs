//! A pushers map, and the first turns of a game on it.
#![no_main]

use simdeck::sims::pushers::map::Map;
use simdeck_fuzz::{accepted, seeds};

const TURNS: u32 = 2;

libfuzzer_sys::fuzz_target!(init: seeds::write(maps), |input: &[u8]| fuzz(input));

fn fuzz(input: &[u8]) {
    let Some(map) = accepted(String::from_utf8_lossy(input).parse::<Map>()) else { return };
    // Snapshots, traces and bots all get the map as this text.
    let read_back: Map = map.to_string().parse().expect("a written map is legal");
    assert_eq!(read_back, map);
    seeds::opening(map, TURNS).check().expect("a game on a legal map can be saved");
}

fn maps() -> Vec<Vec<u8>> {
    seeds::maps().iter().map(|map| map.to_string().into()).collect()
}
