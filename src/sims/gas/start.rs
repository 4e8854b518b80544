//! The classic random start.

use anyhow::Result;
use glam::{UVec2, vec2};
use rand::RngExt;

use super::contents::Cell;
use super::params::{FILL_CHANCE, MAX_DENSITY, MAX_SPEED};
use crate::base::geometry::Area;
use crate::base::memory;
use crate::base::random;
use crate::sims::Params;

pub fn scattered(seed: u64, params: &Params, size: UVec2) -> Result<Vec<Cell>> {
    let chance = params.real(&FILL_CHANCE);
    let density = params.real(&MAX_DENSITY);
    let speed = params.real(&MAX_SPEED);
    let mut stream = random::stream(seed);
    let mut cells = memory::zeroed(Area::whole(size).cell_count())?;
    for cell in &mut cells {
        if stream.random::<f64>() < chance {
            let mut between = |low: f64, high: f64| (low + (high - low) * stream.random::<f64>()) as f32;
            *cell = Cell {
                density: between(0.0, density),
                velocity: vec2(between(-speed, speed), between(-speed, speed)),
            };
        }
    }
    Ok(cells)
}
