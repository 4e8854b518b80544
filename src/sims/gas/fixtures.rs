//! Obstacles, emitters and sinks: which cells hold them, and the marks that tell the shaders.

use std::collections::VecDeque;

use anyhow::{Context, Result};
use glam::{IVec2, UVec2, Vec2, Vec3, ivec2, uvec2};

use super::planes::aligned;
use super::rule::MAX_MOVE;
use crate::base::geometry::Area;
use crate::base::memory;
use crate::gpu::wgsl::gas::marks;

/// A cell's kind of fixture. The rest are emitters, each with its own entry in [`Fixtures::emitters`].
pub const NONE: u8 = 0;
pub const OBSTACLE: u8 = marks::OBSTACLE as u8;
/// How far away an obstacle affects a cell's mark.
const REACH: i32 = MAX_MOVE as i32;

/// The gas toward which an emitter draws its cells. A sink is an emitter of nothing.
#[repr(C)]
#[derive(Clone, Copy, Default, PartialEq, bytemuck::Pod, bytemuck::Zeroable)]
pub struct Emitter {
    pub density: f32,
    pub velocity: Vec2,
    /// The share of the way that a cell is drawn in a step.
    pub strength: f32,
    pub dye: Vec3,
}

#[derive(Clone)]
pub struct Fixtures {
    pub size: UVec2,
    pub kinds: Vec<u8>,
    /// By kind.
    pub emitters: Vec<Emitter>,
}

impl Fixtures {
    pub const EMITTER_VALUES: usize = 256 * size_of::<Emitter>() / size_of::<f32>();

    pub fn new(size: UVec2) -> Self {
        Self {
            size,
            kinds: vec![NONE; Area::whole(size).cell_count()],
            emitters: vec![Emitter::default(); 256],
        }
    }

    pub fn kind_at(&self, cell: UVec2) -> u8 {
        self.kinds[Area::whole(self.size).index(cell)]
    }

    /// The kind that stands for `emitter`, or else an unused one that it can take over.
    pub fn kind_for(&self, emitter: Emitter) -> Result<u8> {
        let emitter_kinds = || OBSTACLE + 1..=u8::MAX;
        let known = emitter_kinds().find(|&kind| self.emitters[usize::from(kind)] == emitter);
        let kind = known.or_else(|| {
            let mut is_used = [false; 256];
            for &kind in &self.kinds {
                is_used[usize::from(kind)] = true;
            }
            emitter_kinds().find(|&kind| !is_used[usize::from(kind)])
        });
        kind.context("the grid already has 254 different emitters; remove some first")
    }

    /// Works out what changes if each cell of `area` gets the kind that `choose` gives for its present one.
    pub fn plan(&self, area: Area, choose: impl Fn(UVec2, u8) -> u8) -> FixtureChange {
        let kinds: Vec<u8> = area.cells().map(|cell| choose(cell, self.kind_at(cell))).collect();
        let kind_after =
            |cell| if area.contains(cell) { kinds[area.index(cell)] } else { self.kind_at(cell) };
        let affected = within_reach(area, self.size);
        let marks = affected.into_iter().map(|area| (area, marks(self.size, area, kind_after))).collect();
        FixtureChange { area, kinds, marks }
    }

    /// For each obstacle's cell, the nearest open one, by breadth-first search. None for the other cells.
    pub fn nearest_open_cells(&self) -> Result<Vec<Option<UVec2>>> {
        let whole = Area::whole(self.size);
        let neighbours = |cell: UVec2| {
            let steps = IVec2::AXES.into_iter().flat_map(|axis| [-axis, axis]);
            steps
                .filter_map(move |step| cell.checked_add_signed(step))
                .filter(move |next| whole.contains(*next))
        };
        let is_solid = |cell: UVec2| self.kind_at(cell) == OBSTACLE;
        let mut nearest = memory::collect(whole.cell_count(), whole.cells().map(|_| None))?;
        let shore = whole.cells().filter(|&cell| !is_solid(cell) && neighbours(cell).any(is_solid));
        let mut queue: VecDeque<_> = shore.map(|cell| (cell, cell)).collect();
        while let Some((cell, open)) = queue.pop_front() {
            for next in neighbours(cell).filter(|&next| is_solid(next)) {
                if nearest[whole.index(next)].is_none() {
                    nearest[whole.index(next)] = Some(open);
                    queue.push_back((next, open));
                }
            }
        }
        Ok(nearest)
    }

    pub fn apply(&mut self, change: &FixtureChange) {
        let width = change.area.size().x as usize;
        for (y, row) in (change.area.min.y..).zip(change.kinds.chunks(width)) {
            let first = Area::whole(self.size).index(change.area.min.with_y(y));
            self.kinds[first..][..width].copy_from_slice(row);
        }
    }
}

/// New kinds for the cells of an area.
pub struct FixtureChange {
    area: Area,
    kinds: Vec<u8>,
    /// The new marks of all the cells that it affects.
    pub marks: Vec<(Area, Vec<u32>)>,
}

/// The cells whose marks depend on those of `area`, in whole texels. Across the edges that is up to four blocks.
fn within_reach(area: Area, size: UVec2) -> Vec<Area> {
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
pub fn marks(grid: UVec2, area: Area, kind_at: impl Fn(UVec2) -> u8) -> Vec<u32> {
    let size = area.size().as_ivec2() + 2 * REACH;
    let corner = area.min.as_ivec2() - REACH;
    let width = size.x as usize;
    let around = (0..size.y).flat_map(|y| (0..size.x).map(move |x| corner + ivec2(x, y)));
    let is_solid: Vec<bool> =
        around.map(|cell| kind_at(cell.rem_euclid(grid.as_ivec2()).as_uvec2()) == OBSTACLE).collect();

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
        (REACH as u32 - clearance) << marks::CLEARANCE_SHIFT
            | blocked << marks::BLOCKED_SHIFT
            | u32::from(kind_at(cell))
    };
    area.cells().map(mark).collect()
}
