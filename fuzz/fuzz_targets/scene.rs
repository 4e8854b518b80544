//! A scene's TOML.
#![no_main]

use simdeck::internals::documents::scene;
use simdeck::sims::KINDS;
use simdeck_fuzz::{accepted, run_briefly, seeds};

libfuzzer_sys::fuzz_target!(init: seeds::write(scenes), |input: &[u8]| fuzz(input));

fn fuzz(input: &[u8]) {
    // With no folder, the paths in a scene are only names, and no file is read.
    let Some(setup) = accepted(scene::parse(&String::from_utf8_lossy(input), None)) else { return };
    accepted(scene::to_text(&setup));
    run_briefly(setup);
}

fn scenes() -> Vec<Vec<u8>> {
    let built_in = KINDS.iter().flat_map(|kind| kind.scenes);
    let mut texts: Vec<&str> = built_in.map(|(_, text)| *text).collect();
    texts.push(include_str!("../../tests/stored/v1-scene.toml"));
    // No stored scene has an image. This one is a single grey pixel.
    texts.push(
        "sim = 'powder'\n[[event]]\nstep = 1\npaste = [1, 2]\n\
         image = 'iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAAAAAA6fptVAAAACklEQVR4nGNgBgAABQAE69OlZgAAAABJRU5ErkJggg=='",
    );
    texts.into_iter().map(Vec::from).collect()
}
