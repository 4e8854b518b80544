//! Obstacles, emitters and sinks: which cells hold them, and the marks that tell the shaders.

use anyhow::{Context, Result};
use glam::{IVec2, UVec2, Vec2, Vec3, ivec2};

use super::rule::MAX_MOVE;
use crate::geometry::Area;

/// A cell's kind of fixture. The rest are emitters, each with its own entry in [`Fixtures::emitters`].
pub const NONE: u8 = 0;
pub const OBSTACLE: u8 = 1;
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

    pub fn set(&mut self, cell: UVec2, kind: u8) {
        self.kinds[Area::whole(self.size).index(cell)] = kind;
    }

    /// The kind that stands for `emitter`, taking over an unused one if need be.
    pub fn kind_of(&mut self, emitter: Emitter) -> Result<u8> {
        let emitter_kinds = || OBSTACLE + 1..=u8::MAX;
        let known = emitter_kinds().find(|&kind| self.emitters[usize::from(kind)] == emitter);
        let kind = known.or_else(|| {
            let mut is_used = [false; 256];
            self.kinds.iter().for_each(|&kind| is_used[usize::from(kind)] = true);
            emitter_kinds().find(|&kind| !is_used[usize::from(kind)])
        });
        let kind = kind.context("the grid already has 254 different emitters; remove some first")?;
        self.emitters[usize::from(kind)] = emitter;
        Ok(kind)
    }

    /// The cells whose marks depend on those of `area`. Across an edge that is the grid's whole extent.
    pub fn affected_by(&self, area: Area) -> Area {
        let (min, max) = (area.min.as_ivec2() - REACH, area.max + REACH as u32);
        let wraps = min.cmplt(IVec2::ZERO) | max.cmpgt(self.size);
        Area {
            min: UVec2::select(wraps, UVec2::ZERO, min.as_uvec2()),
            max: UVec2::select(wraps, self.size, max),
        }
    }

    /// The marks that `grid.wgsl` describes. Edges count as wrapping, which is safe for walls and open ones too.
    pub fn marks(&self, area: Area) -> Vec<u32> {
        let (size, corner) = (area.size().as_ivec2() + 2 * REACH, area.min.as_ivec2() - REACH);
        let width = size.x as usize;
        let around = (0..size.y).flat_map(|y| (0..size.x).map(move |x| corner + ivec2(x, y)));
        let is_solid: Vec<bool> = around
            .map(|cell| self.kind_at(cell.rem_euclid(self.size.as_ivec2()).as_uvec2()) == OBSTACLE)
            .collect();

        // The distance to the nearest obstacle, in king's moves, by one sweep each way.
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
            let neighbours = || {
                (0..9).map(|way| u32::from(is_solid[index - width - 1 + way / 3 * width + way % 3]) << way)
            };
            let blocked = if distance[index] == 1 { neighbours().sum() } else { 0 };
            let clearance = u32::from(distance[index].max(2) - 1);
            clearance << 24 | blocked << 8 | u32::from(self.kind_at(cell))
        };
        area.cells().map(mark).collect()
    }
}
