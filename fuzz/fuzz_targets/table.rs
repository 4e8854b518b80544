//! Particles in CSV and JSON.
#![no_main]

use simdeck_fuzz::{pick, picking, seeds, start_from};

/// A simulation, and an extension.
const FORMATS: [(&str, &str); 3] = [("box", "csv"), ("box", "json"), ("precipitate", "csv")];

libfuzzer_sys::fuzz_target!(init: seeds::write(tables), |input: &[u8]| fuzz(input));

fn fuzz(input: &[u8]) {
    if let Some(((simulation, extension), file)) = pick(&FORMATS, input) {
        start_from(simulation, extension, file);
    }
}

fn tables() -> Vec<Vec<u8>> {
    let mut tables = Vec::new();
    for (simulation, extension) in FORMATS {
        let file = seeds::exported(simulation, extension);
        tables.push(picking(&FORMATS, (simulation, extension), &file));
    }
    tables
}
