//! The marks that tell the shaders what is fixed in each cell, and what is near.

use glam::{UVec2, ivec2, uvec2};

use super::Fixture;
use crate::base::geometry::Area;
use crate::gpu::wgsl::gas::{grid, marks};
use crate::sims::gas::layout::aligned;

/// How far away an obstacle affects a cell's mark.
const REACH: i32 = grid::MAX_MOVE as i32;

/// The cells whose marks depend on those of `area`, in whole texels. Across the edges that is up to four blocks.
pub fn within_reach(area: Area, size: UVec2) -> Vec<Area> {
    let spans = |min: u32, max: u32, length: u32| {
        let reach = REACH as u32;
        if max - min + 2 * reach >= length {
            return vec![(0, length)];
        }
        let first = (min + length - reach) % length;
        let end = (max + reach - 1) % length + 1;
        if first < end { vec![(first, end)] } else { vec![(first, length), (0, end)] }
    };
    let mut blocks = Vec::new();
    for (bottom, top) in spans(area.min.y, area.max.y, size.y) {
        for (left, right) in spans(area.min.x, area.max.x, size.x) {
            blocks.push(aligned(Area { min: uvec2(left, bottom), max: uvec2(right, top) }, size));
        }
    }
    blocks
}

/// The marks that `marks.wgsl` describes, for `area` of a grid. Far from any fixture they are zero.
///
/// Edges count as wrapping, which is safe for walls and open ones too.
pub fn marks(grid: UVec2, area: Area, fixture_at: impl Fn(UVec2) -> Fixture) -> Vec<u32> {
    let size = area.size().as_ivec2() + 2 * REACH;
    let corner = area.min.as_ivec2() - REACH;
    let width = size.x as usize;
    let around = (0..size.y).flat_map(|y| (0..size.x).map(move |x| corner + ivec2(x, y)));
    let is_solid: Vec<bool> =
        around.map(|cell| fixture_at(cell.rem_euclid(grid.as_ivec2()).as_uvec2()).is_solid()).collect();

    // The chessboard distance to the nearest obstacle, by a two-pass distance transform.
    let mut distance: Vec<u8> =
        is_solid.iter().map(|&is_solid| if is_solid { 0 } else { REACH as u8 + 1 }).collect();
    for _ in 0..2 {
        for index in width + 1..distance.len() {
            let behind = [1, width - 1, width, width + 1].map(|back| distance[index - back]);
            distance[index] =
                behind.into_iter().fold(distance[index], |nearest, other| nearest.min(other + 1));
        }
        distance.reverse();
    }
    let mark = |cell: UVec2| {
        let index = (cell.as_ivec2() - corner).dot(ivec2(1, size.x)) as usize;
        let neighbours =
            || (0..9).map(|way| u32::from(is_solid[index - width - 1 + way / 3 * width + way % 3]) << way);
        let blocked = if distance[index] == 1 { neighbours().sum() } else { 0 };
        let clearance = u32::from(distance[index].max(2) - 1);
        let fixture = fixture_at(cell);
        (REACH as u32 - clearance) << marks::CLEARANCE_SHIFT
            | blocked << marks::BLOCKED_SHIFT
            | u32::from(fixture.body) << marks::BODY_SHIFT
            | u32::from(fixture.kind)
    };
    area.cells().map(mark).collect()
}
