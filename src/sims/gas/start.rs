//! Where the gas's cells come from: the classic random start, or a file.

use std::io::Write;
use std::path::Path;

use anyhow::Result;
use glam::{UVec2, vec2};
use rand::RngExt;

use super::contents::{CELLS, Cell};
use super::params::{FILL_CHANCE, MAX_DENSITY, MAX_SPEED};
use crate::files::npy;
use crate::geometry::Area;
use crate::random;
use crate::sims::{Format, Input, Params, State};

pub const NPY: Format = Format { extension: "npy", read: Some(read), write };

pub fn scattered(seed: u64, params: &Params, size: UVec2) -> Vec<Cell> {
    let (chance, density, speed) =
        (params.real(&FILL_CHANCE), params.real(&MAX_DENSITY), params.real(&MAX_SPEED));
    let mut stream = random::stream(seed);
    let mut cells = vec![Cell::default(); Area::whole(size).cell_count()];
    for cell in &mut cells {
        if stream.random::<f64>() < chance {
            let mut between = |low: f64, high: f64| (low + (high - low) * stream.random::<f64>()) as f32;
            *cell = Cell {
                density: between(0.0, density),
                velocity: vec2(between(-speed, speed), between(-speed, speed)),
            };
        }
    }
    cells
}

fn read(path: &Path) -> Result<Input> {
    // The limits keep the largest grid's energy within single precision.
    let grid = npy::read(path, Some(3), |value, channel| match channel {
        0 if !(0.0..=1e12).contains(&value) => Err("a density from 0 to 1e12"),
        1 | 2 if !(-1e6..=1e6).contains(&value) => Err("a velocity within ±1e6"),
        _ => Ok(value as f32),
    })?;
    Ok(grid.into_input(CELLS))
}

fn write(state: &State, params: &Params, out: &mut dyn Write) -> Result<()> {
    npy::write(out, params.grid_size().unwrap_or_default(), Some(3), state.get::<f32>(CELLS)?)
}
