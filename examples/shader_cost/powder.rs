//! Powder's instructions a cell, with every tile awake and stirred.

use anyhow::{Context, Result, bail};
use glam::{UVec2, uvec2};
use simdeck::internals::gpu::Shape;

use crate::assembly::Block;
use crate::compiler::Compiled;

pub struct Cost {
    /// Where nothing ages or reacts, with the drain shut.
    pub classic: f64,
    /// Where something does in every row of every wave.
    pub reacting: f64,
}

/// Every lane of every wave counts, whether it has a cell or not.
pub fn cost(step: &Compiled, shape: Shape, size: UVec2) -> Result<Cost> {
    count(&Block::parse(&step.assembly)?, step.wave_size, shape, size)
        .context("the powder step's assembly has an unexpected form")
}

fn count(main: &Block, wave_size: u32, shape: Shape, size: UVec2) -> Result<Cost> {
    let [strip] = main.looping_branches()?;
    let [drain, reactions, _store] = &strip.then.innermost(1)?.branches[..] else {
        bail!("a row should have three branches: the drain, the reactions and the store");
    };
    if reactions.then.image_loads == 0 {
        bail!("the second branch of a row should look up reactions");
    }
    let drain = drain.longer_side() - drain.otherwise.straight();

    let tile = shape.workgroup * uvec2(2, shape.rows);
    let tiles = size / tile + 1;
    let lanes = shape.workgroup.element_product().next_multiple_of(wave_size);
    let per_cell = |skipped: u64| {
        let mut instructions = 0;
        for tile_bottom in (0..tiles.y).map(|row| row * tile.y) {
            // A row more at each end.
            let rows = shape.rows.min(size.y - tile_bottom) + 2;
            instructions += main.straight() + strip.then.run(&[rows.into()], skipped)?;
        }
        anyhow::Ok(instructions as f64 * f64::from(tiles.x * lanes) / f64::from(size.element_product()))
    };
    Ok(Cost { classic: per_cell(drain + reactions.longer_side())?, reacting: per_cell(drain)? })
}
