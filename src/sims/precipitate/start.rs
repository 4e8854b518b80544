//! Places particles at random.

use anyhow::{Result, bail};
use glam::{UVec2, uvec2};
use rand::RngExt;

use super::grid::{DISSOLVED, EMPTY, Grid};
use crate::error::Usage;
use crate::geometry::Area;
use crate::random;

/// Tries that each large particle gets to leave the lattice for a free place anywhere.
const SCATTER_ROUNDS: usize = 12;

/// The corners of `count` particles that do not overlap, from the bottom up.
///
/// Dropping rectangles in one by one jams at about half full. Starting from a lattice reaches any count that fits.
pub fn scattered(size: UVec2, particle_size: UVec2, count: usize, seed: u64) -> Result<Vec<UVec2>> {
    let lattice = Area::whole(size / particle_size);
    if count > lattice.cell_count() {
        bail!(Usage(format!(
            "{count} particles of {}×{} do not fit a {}×{} container; `count` can be at most {}",
            particle_size.x,
            particle_size.y,
            size.x,
            size.y,
            lattice.cell_count()
        )));
    }
    let mut stream = random::stream(seed);
    let mut corners = Vec::with_capacity(count);
    for (slot, slots_left) in lattice.cells().zip((1..=lattice.cell_count() as u32).rev()) {
        if (stream.random_range(0..slots_left) as usize) < count - corners.len() {
            corners.push(slot * particle_size);
        }
    }
    if particle_size != UVec2::ONE {
        let grid = Grid::new(size, particle_size)?;
        let last = size - particle_size;
        corners.iter().for_each(|&corner| grid.set(grid.cell(corner), DISSOLVED));
        for _ in 0..SCATTER_ROUNDS {
            for corner in &mut corners {
                let place = uvec2(stream.random_range(0..=last.x), stream.random_range(0..=last.y));
                grid.set(grid.cell(*corner), EMPTY);
                *corner = if grid.has_room(place) { place } else { *corner };
                grid.set(grid.cell(*corner), DISSOLVED);
            }
        }
        corners.sort_unstable_by_key(|corner| (corner.y, corner.x));
    }
    Ok(corners)
}
