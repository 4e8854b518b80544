//! A table of powder materials, laid over the built-in one.
#![no_main]

use simdeck::sims::powder::Materials;
use simdeck_fuzz::{accepted, seeds};

const BUILT_IN: &str = include_str!("../../assets/materials.toml");
const CUSTOM: &str = "[goo]
id = 130
kind = 'gas'
density = 2
colour = '#102030'
glow = 0.5
lifetime = 20
becomes = 'sand'
reactions = [{ neighbour = ['any', 'air'], products = ['goo', 'same'], chance = 0.5 }]
[sand]
id = 3
density = 10
";

libfuzzer_sys::fuzz_target!(init: seeds::write(tables), |input: &[u8]| fuzz(input));

fn fuzz(input: &[u8]) {
    let Some(materials) = accepted(Materials::new(Some(&String::from_utf8_lossy(input)))) else { return };
    // A shader would look an unknown id up without a check.
    let exists = |id| materials.with_id(id).is_some();
    for material in &materials.all {
        assert!(exists(material.becomes), "{} becomes an unknown material", material.name);
    }
    for reaction in &materials.reactions {
        let mut products = reaction.products.into_iter().flatten();
        assert!(products.all(exists), "a reaction makes an unknown material");
    }
}

fn tables() -> Vec<Vec<u8>> {
    vec![BUILT_IN.into(), CUSTOM.into()]
}
