//! Every shader and shape table in the program. A test in `shaders.rs` fails if one is left out.

use simdeck::internals::gpu::{Shader, ShapeTable};
use simdeck::sims::{KINDS, gas, powder};

pub fn every_shader() -> impl Iterator<Item = (&'static Shader, naga::Module)> {
    let shaders = KINDS
        .iter()
        .flat_map(|kind| kind.shaders)
        .chain(simdeck::internals::render::SHADERS)
        .copied()
        .chain([&simdeck::internals::gpu::COPY]);
    shaders.map(|shader| match naga::front::wgsl::parse_str(shader.source) {
        Ok(module) => (shader, module),
        Err(error) => panic!("{}: {}", shader.name, error.emit_to_string(shader.source)),
    })
}

pub static TABLES: &[&ShapeTable] = &[
    &gas::STEP_SHAPES,
    &gas::FLUID_SHAPES,
    &gas::TOTALS_SHAPES,
    &powder::STEP_SHAPES,
    &powder::COUNT_SHAPES,
    &powder::COLUMN_SHAPES,
    &powder::SHIFT_SHAPES,
    &simdeck::internals::render::COLOUR_SHAPES,
    &simdeck::internals::gpu::COPY_SHAPES,
];

/// With many switches, those settings in which at most one differs from the rest. Among them, any two switches
/// come in all four ways.
#[allow(dead_code, reason = "this file is shared by programs that need different parts of it")]
pub fn is_worth_checking(switches: &[f64]) -> bool {
    const MOST_IN_EVERY_COMBINATION: usize = 5;
    let on = switches.iter().filter(|value| **value != 0.0).count();
    switches.len() <= MOST_IN_EVERY_COMBINATION || on.min(switches.len() - on) <= 1
}
