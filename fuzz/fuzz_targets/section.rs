//! A wing section's `.dat` file.
#![no_main]

use simdeck::internals::formats::selig;
use simdeck_fuzz::{accepted, seeds};

libfuzzer_sys::fuzz_target!(init: seeds::write(sections), |input: &[u8]| fuzz(input));

fn fuzz(input: &[u8]) {
    let Some(outline) = accepted(selig::parse(&String::from_utf8_lossy(input))) else { return };
    assert!(outline.iter().all(|point| (0.0..=1.0).contains(&point.x) && point.y.is_finite()));
}

fn sections() -> Vec<Vec<u8>> {
    let selig = "A diamond\n1.0 0.0\n0.5 0.1\n0.0 0.0\n0.5 -0.05\n1.0 0.0\n";
    let lednicer = "A diamond\n3. 3.\n\n0;0\n0,5;0,1\n1;0\n\n0;0\n0,5;-0,05\n1;0\n";
    vec![selig.into(), lednicer.into()]
}
