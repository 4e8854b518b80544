//! Places particles at random.

use anyhow::Result;
use glam::{UVec2, uvec2};
use rand::RngExt;

use super::grid::{DISSOLVED, EMPTY, OccupancyGrid};
use crate::base::error::Usage;
use crate::base::geometry::Area;
use crate::base::random::{self, Stream};

/// Tries that each large particle gets to leave the lattice for a free place anywhere.
const SCATTER_ROUNDS: usize = 12;

/// The corners of `count` particles that do not overlap, from the bottom up.
///
/// Dropping rectangles in one by one jams at about half full. Starting from a lattice reaches any count that fits.
pub fn scattered(size: UVec2, particle_size: UVec2, count: usize, seed: u64) -> crate::Result<Vec<UVec2>> {
    if particle_size.min_element() == 0 {
        return Err(Usage("a particle must be at least 1×1".into()).into());
    }
    let lattice = Area::whole(size / particle_size);
    if count > lattice.cell_count() {
        let reason = format!(
            "{count} particles of {}×{} do not fit a {}×{} container; `count` can be at most {}",
            particle_size.x,
            particle_size.y,
            size.x,
            size.y,
            lattice.cell_count()
        );
        return Err(Usage(reason).into());
    }
    let mut stream = random::stream(seed);
    let mut corners = sample_cells(lattice, count, &mut stream);
    for corner in &mut corners {
        *corner *= particle_size;
    }
    if particle_size != UVec2::ONE {
        move_off_lattice(&mut corners, size, particle_size, &mut stream)?;
        corners.sort_unstable_by_key(|corner| (corner.y, corner.x));
    }
    Ok(corners)
}

/// Selection sampling (Knuth's Algorithm S): `count` of the cells, in order, with every choice equally likely.
fn sample_cells(area: Area, count: usize, stream: &mut Stream) -> Vec<UVec2> {
    let mut chosen = Vec::with_capacity(count);
    let countdown = (1..=area.cell_count() as u32).rev();
    for (cell, cells_left) in area.cells().zip(countdown) {
        let still_needed = count - chosen.len();
        if (stream.random_range(0..cells_left) as usize) < still_needed {
            chosen.push(cell);
        }
    }
    chosen
}

/// Hard-particle Monte Carlo: each particle in turn tries a random place, and moves there if it is free.
fn move_off_lattice(
    corners: &mut [UVec2],
    size: UVec2,
    particle_size: UVec2,
    stream: &mut Stream,
) -> Result<()> {
    let grid = OccupancyGrid::new(size, particle_size)?;
    for &corner in corners.iter() {
        grid.set(grid.cell(corner), DISSOLVED);
    }
    let max_corner = size - particle_size;
    for _ in 0..SCATTER_ROUNDS {
        for corner in corners.iter_mut() {
            let place = uvec2(stream.random_range(0..=max_corner.x), stream.random_range(0..=max_corner.y));
            grid.set(grid.cell(*corner), EMPTY);
            if grid.has_room(place) {
                *corner = place;
            }
            grid.set(grid.cell(*corner), DISSOLVED);
        }
    }
    Ok(())
}
