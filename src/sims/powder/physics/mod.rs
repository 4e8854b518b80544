//! Powder with momentum and pressure: a particle-in-cell method with one particle a cell, in integers.
//!
//! A step assembles the equations of the pressure, solves them, accelerates the particles, shifts them along
//! rows and columns, and lets neighbours exchange places and react. `docs/powder.md` gives the method.

mod particle;
mod solver;

use anyhow::Result;
use bytemuck::Pod;
use glam::{IVec2, UVec2, Vec2Swizzles, ivec2, uvec2};

pub use particle::{MOST_OFFSET, MOST_SPEED, Particle, fixed_velocity};
pub use solver::{COARSEN, RELAX, ROUSE};

use super::grid::{Grid, Layout};
use super::world::Shared;
use crate::gpu::wgsl::physics::{accelerate, assemble, equation, exchange, faces, shift};
use crate::gpu::wgsl::{physics, powder};
use crate::gpu::{BoundKernel, Gpu, Shader, Shape, ShapeTable, Sheet, Variant};
use solver::Solver;

pub static ASSEMBLE: Shader = Shader { name: "physics/assemble", source: assemble::SOURCE, layouts: &[] };
pub static ACCELERATE: Shader =
    Shader { name: "physics/accelerate", source: accelerate::SOURCE, layouts: &[] };
pub static SHIFT: Shader = Shader { name: "physics/shift", source: shift::SOURCE, layouts: &[] };
pub static EXCHANGE: Shader = Shader { name: "physics/exchange", source: exchange::SOURCE, layouts: &[] };

/// A thread works up a column, or two. Its rows must be even, and divide half a tile.
pub static COLUMN_SHAPES: ShapeTable = ShapeTable {
    shaders: &[&ASSEMBLE, &RELAX, &ACCELERATE, &EXCHANGE],
    software: Shape::new([32, 1], 32),
    hardware: &[(0, Shape::new([16, 4], 2)), (1 << 20, Shape::new([32, 2], 4))],
    alternatives: &[Shape::new([32, 2], 8)],
};
/// A thread moves a chunk of a row or a column, whose length must divide a tile's width.
pub static SHIFT_SHAPES: ShapeTable = ShapeTable {
    shaders: &[&SHIFT],
    software: Shape::new([32, 1], 32),
    hardware: &[(0, Shape::new([32, 2], 8)), (1 << 20, Shape::new([32, 2], 16))],
    alternatives: &[Shape::new([32, 2], 32)],
};

/// The switch that tells the shaders which both rules use of this one's layout.
pub const PHYSICS: (&str, f64) = ("PHYSICS", 1.0);
/// By step. Every pair of neighbours shares a block twice, and every diagonal pair once.
const BLOCK_SHIFTS: [IVec2; 4] = [ivec2(0, 0), ivec2(1, 1), ivec2(1, 0), ivec2(0, 1)];

pub fn block_shift(step: u64) -> IVec2 {
    BLOCK_SHIFTS[step as usize % BLOCK_SHIFTS.len()]
}

/// A storage buffer, since Mesa's software adapter compiles a kernel anew for each value of some uniforms.
fn constant<T: Pod>(gpu: &Gpu, value: &T) -> wgpu::Buffer {
    let buffer = gpu.storage("a pass of the powder", size_of::<T>() as u64);
    gpu.write(&buffer, value);
    buffer
}

struct Dispatch {
    kernel: BoundKernel,
    workgroups: UVec2,
}

impl Dispatch {
    fn of_threads(kernel: BoundKernel, threads: UVec2) -> Self {
        Self { kernel, workgroups: BoundKernel::workgroups_for(threads) }
    }

    /// For so many columns of threads and rows of cells, numbered as `columns.wgsl` says.
    fn of_strips(kernel: BoundKernel, shape: Shape, extent: UVec2) -> Self {
        Self { kernel, workgroups: shape.workgroups(extent).yx() }
    }
}

pub struct Physics {
    /// The state is in the first between steps. The passes of a step go back and forth.
    pub grids: [Grid; 2],
    pub pressure: Sheet,
    solver: Solver,
    turns: [wgpu::Buffer; 4],
    slots: Vec<Vec<Dispatch>>,
}

impl Physics {
    /// Even, so that a slot keeps its parity.
    pub const SLOTS: u64 = 8;

    pub fn new(shared: &Shared, size: UVec2) -> Result<Self> {
        let gpu = &shared.gpu;
        let grid = || Grid::new(gpu, size, Layout::Particles);
        Ok(Self {
            grids: [grid()?, grid()?],
            pressure: Sheet::new(gpu, "the powder's pressure", wgpu::TextureFormat::R32Sint, size)?,
            solver: Solver::new(shared, size)?,
            turns: [0u32, 1, 2, 3].map(|turn| constant(gpu, &turn)),
            slots: Vec::new(),
        })
    }

    pub fn variants(&self, shared: &Shared) -> Vec<Variant> {
        [&self.own_variants(shared)[..], &self.solver.variants(shared)].concat()
    }

    /// Must come before [`Self::record_step`].
    pub fn bind(&mut self, shared: &Shared) -> Result<()> {
        if self.slots.is_empty() {
            self.slots = (0..Self::SLOTS).map(|slot| self.dispatches(shared, slot)).collect::<Result<_>>()?;
        }
        Ok(())
    }

    pub fn record_step(&self, pass: &mut wgpu::ComputePass, slot: usize) {
        for dispatch in &self.slots[slot] {
            dispatch.kernel.dispatch_workgroups(pass, dispatch.workgroups);
        }
    }

    fn own_variants(&self, shared: &Shared) -> [Variant; 4] {
        let size = self.pressure.size();
        let columns = shared.gpu.shape(&COLUMN_SHAPES, size);
        [
            columns.variant(&ASSEMBLE, &[PHYSICS]),
            columns.variant(&ACCELERATE, &[PHYSICS]),
            shared.gpu.shape(&SHIFT_SHAPES, size).variant(&SHIFT, &[PHYSICS]),
            columns.variant(&EXCHANGE, &[PHYSICS, shared.makes_sources_switch()]),
        ]
    }

    fn dispatches(&self, shared: &Shared, slot: u64) -> Result<Vec<Dispatch>> {
        let size = self.pressure.size();
        let columns = shared.gpu.shape(&COLUMN_SHAPES, size);
        let chunks = shared.gpu.shape(&SHIFT_SHAPES, size);
        let finest = self.solver.finest();
        let [assemble, accelerate, shift, exchange] = self.own_variants(shared);
        let bind = |variant: &Variant, from: usize, own: &[_]| {
            let old_cells = (powder::cells::OLD_CELLS, self.grids[from].sheet.binding());
            let common = [shared.world_in_slot(slot), shared.woken_at(), old_cells];
            anyhow::Ok(shared.gpu.kernel(variant)?.bind(&[&common, own].concat()))
        };
        let new_cells = |to: usize| (physics::particle::NEW_CELLS, self.grids[to].sheet.binding());
        let pressure = (faces::PRESSURE, self.pressure.binding());

        let resources =
            [shared.table(), pressure.clone(), (assemble::NEW_EQUATIONS, finest.equations.binding())];
        let mut dispatches = vec![Dispatch::of_strips(bind(&assemble, 0, &resources)?, columns, size)];
        dispatches.extend(self.solver.dispatches(shared, slot)?);

        let resources =
            [shared.table(), pressure, (accelerate::CHANGES, finest.changes.binding()), new_cells(1)];
        dispatches.push(Dispatch::of_strips(bind(&accelerate, 0, &resources)?, columns, size));

        for (turn, buffer) in self.turns.iter().enumerate() {
            let kernel = bind(
                &shift,
                1 - turn % 2,
                &[(shift::TURN, buffer.as_entire_binding()), new_cells(turn % 2)],
            )?;
            let is_vertical = (turn / 2 + slot as usize) % 2 == 1;
            dispatches.push(if is_vertical {
                Dispatch::of_strips(kernel, chunks, size)
            } else {
                Dispatch { kernel, workgroups: chunks.workgroups(size.yx()) }
            });
        }

        let resources = [
            shared.table(),
            (equation::EQUATIONS, finest.equations.binding()),
            (exchange::CHANGES, finest.changes.binding()),
            (exchange::KEPT_PRESSURE, self.pressure.binding()),
            new_cells(0),
        ];
        // Shifted blocks reach one cell further.
        dispatches.push(Dispatch::of_strips(
            bind(&exchange, 1, &resources)?,
            columns,
            uvec2(size.x / 2 + 1, size.y + 1),
        ));
        Ok(dispatches)
    }
}
