//! The pressure solver: one sawtooth cycle of aggregation multigrid a step.
//!
//! It solves for the change since the last step, so whatever one cycle leaves is taken up by the next.

use anyhow::Result;
use glam::{UVec2, uvec2};
use wgpu::TextureFormat::{R32Sint, R32Uint, Rgba32Uint};

use super::super::world::Shared;
use super::{COLUMN_SHAPES, Dispatch, PHYSICS, constant};
use crate::gpu::wgsl::physics::equation::{self, COARSENING};
use crate::gpu::wgsl::physics::{coarsen, relax, rouse};
use crate::gpu::{Shader, Sheet, Variant, shared_struct};

pub static COARSEN: Shader = Shader { name: "physics/coarsen", source: coarsen::SOURCE, layouts: &[] };
pub static RELAX: Shader =
    Shader { name: "physics/relax", source: relax::SOURCE, layouts: &[HalfSweep::LAYOUT] };
pub static ROUSE: Shader = Shader { name: "physics/rouse", source: rouse::SOURCE, layouts: &[] };

/// The coarsest level has no side longer than this.
const COARSEST_SIDE: u32 = 4;
const FINEST_SWEEPS: usize = 1;
const COARSE_SWEEPS: usize = 4;
/// In 16ths. A level's first sweep has no old values to go beyond.
const FIRST_RELAXATION: i32 = 16;
const OVER_RELAXATION: i32 = 22;

shared_struct! {
    struct HalfSweep {
        parity: i32,
        over_relaxation: i32,
    }
}

pub struct Level {
    pub equations: Sheet,
    pub changes: Sheet,
}

pub struct Solver {
    /// The grid's own comes first.
    levels: Vec<Level>,
    /// What the coarsest level starts from.
    zeros: Sheet,
    /// For the two halves of a first sweep, and of a later one.
    half_sweeps: [wgpu::Buffer; 4],
}

fn coarser(size: UVec2) -> UVec2 {
    size.map(|side| side.div_ceil(COARSENING as u32))
}

impl Solver {
    pub fn new(shared: &Shared, mut size: UVec2) -> Result<Self> {
        let sheet = |format, size| Sheet::new(&shared.gpu, "the powder's pressure", format, size);
        let mut levels = vec![Level { equations: sheet(R32Uint, size)?, changes: sheet(R32Sint, size)? }];
        while size.max_element() > COARSEST_SIDE {
            size = coarser(size);
            levels.push(Level { equations: sheet(Rgba32Uint, size)?, changes: sheet(R32Sint, size)? });
        }
        let half_sweeps = [0, 1, 2, 3].map(|index| {
            let over_relaxation = if index < 2 { FIRST_RELAXATION } else { OVER_RELAXATION };
            constant(&shared.gpu, &HalfSweep { parity: index % 2, over_relaxation })
        });
        Ok(Self { levels, zeros: sheet(R32Sint, coarser(size))?, half_sweeps })
    }

    pub fn finest(&self) -> &Level {
        &self.levels[0]
    }

    pub fn variants(&self, shared: &Shared) -> Vec<Variant> {
        let mut variants = vec![rouse_variant()];
        for depth in 0..self.levels.len() {
            variants.push(coarsen_variant(depth));
            variants.extend([true, false].map(|is_first| self.relax_variant(shared, depth, is_first)));
        }
        variants
    }

    /// From the finest level's equations to its changes.
    pub fn dispatches(&self, shared: &Shared, slot: u64) -> Result<Vec<Dispatch>> {
        let common = [shared.world_in_slot(slot), shared.woken_at()];
        let bind = |variant: &Variant, own: &[_]| {
            anyhow::Ok(shared.gpu.kernel(variant)?.bind(&[&common, own].concat()))
        };
        let mut dispatches = Vec::new();
        for (depth, [fine, coarse]) in self.levels.array_windows().enumerate() {
            let resources = [
                (equation::EQUATIONS, fine.equations.binding()),
                (coarsen::COARSE_EQUATIONS, coarse.equations.binding()),
            ];
            dispatches.push(Dispatch::of_threads(
                bind(&coarsen_variant(depth), &resources)?,
                coarse.equations.size(),
            ));
        }
        for (depth, level) in self.levels.iter().enumerate().rev() {
            let coarser = self.levels.get(depth + 1).map_or(&self.zeros, |coarser| &coarser.changes);
            if depth == 0 {
                let kernel = bind(&rouse_variant(), &[(rouse::COARSER_CHANGES, coarser.binding())])?;
                dispatches.push(Dispatch::of_threads(kernel, shared.tiles));
            }
            let size = level.changes.size();
            let sweeps = if depth == 0 { FINEST_SWEEPS } else { COARSE_SWEEPS };
            for half in 0..2 * sweeps {
                let resources = [
                    (equation::EQUATIONS, level.equations.binding()),
                    (relax::CHANGES, level.changes.binding()),
                    (relax::COARSER_CHANGES, coarser.binding()),
                    (relax::HALF_SWEEP, self.half_sweeps[half.min(2 + half % 2)].as_entire_binding()),
                ];
                let kernel = bind(&self.relax_variant(shared, depth, half == 0), &resources)?;
                let shape = shared.gpu.shape(&COLUMN_SHAPES, size);
                dispatches.push(Dispatch::of_strips(kernel, shape, uvec2(size.x.div_ceil(2), size.y)));
            }
        }
        Ok(dispatches)
    }

    fn relax_variant(&self, shared: &Shared, depth: usize, is_first: bool) -> Variant {
        let shape = shared.gpu.shape(&COLUMN_SHAPES, self.levels[depth].changes.size());
        shape.variant(&RELAX, &[PHYSICS, ("FINEST", (depth == 0).into()), ("FROM_COARSER", is_first.into())])
    }
}

fn coarsen_variant(from_depth: usize) -> Variant {
    Variant::new(&COARSEN, &[PHYSICS, ("FINEST", (from_depth == 0).into())])
}

fn rouse_variant() -> Variant {
    Variant::new(&ROUSE, &[PHYSICS])
}
