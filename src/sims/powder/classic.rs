//! The classic rule on the device: two grids that swap roles, and the two kernels of a step.

use anyhow::Result;
use glam::UVec2;

use super::grid::{Grid, Layout};
use super::world::{MOST_SLOTS, Shared, World};
use crate::gpu::wgsl::powder::{cells, schedule, step, strips};
use crate::gpu::{BoundKernel, Shader, Shape, ShapeTable, Variant};

pub static SCHEDULE: Shader =
    Shader { name: "powder/schedule", source: schedule::SOURCE, layouts: &[World::LAYOUT] };
pub static STEP: Shader = Shader { name: "powder/step", source: step::SOURCE, layouts: &[] };

/// A thread works on a column of chunks, and a workgroup's strips must make up one tile in at least two rows
/// of threads.
pub static STEP_SHAPES: ShapeTable = ShapeTable {
    shaders: &[&STEP],
    software: Shape::new([16, 2], 32),
    hardware: &[(0, Shape::new([16, 4], 16))],
    alternatives: &[Shape::new([16, 8], 8), Shape::new([16, 16], 4)],
};

struct Slot {
    schedule: BoundKernel,
    step: BoundKernel,
}

pub struct Classic {
    /// A step reads the one of its own parity, whose chunks are shifted by that much.
    pub grids: [Grid; 2],
    rosters: [wgpu::Buffer; 2],
    slots: Vec<Slot>,
}

impl Classic {
    /// Even, so that a slot keeps its parity.
    pub const SLOTS: u64 = MOST_SLOTS;

    pub fn new(shared: &Shared, size: UVec2) -> Result<Self> {
        let grid = |shift| Grid::new(&shared.gpu, size, Layout::Chunks { shift });
        let roster_bytes = 16 + 4 * u64::from(shared.tiles.element_product());
        let usage = wgpu::BufferUsages::STORAGE | wgpu::BufferUsages::INDIRECT;
        let roster = || shared.gpu.buffer("awake tiles", roster_bytes, usage);
        Ok(Self { grids: [grid(0)?, grid(1)?], rosters: [roster(), roster()], slots: Vec::new() })
    }

    pub fn variants(&self, shared: &Shared) -> [Variant; 2] {
        let shape = shared.gpu.shape(&STEP_SHAPES, self.grids[0].size);
        [Variant::new(&SCHEDULE, &[]), shape.variant(&STEP, &[shared.makes_sources_switch()])]
    }

    /// Must come before [`Self::record_step`].
    pub fn bind(&mut self, shared: &Shared) -> Result<()> {
        if self.slots.is_empty() {
            self.slots = (0..Self::SLOTS).map(|slot| self.slot(shared, slot)).collect::<Result<_>>()?;
        }
        Ok(())
    }

    pub fn record_step(&self, shared: &Shared, pass: &mut wgpu::ComputePass, slot: usize) {
        self.slots[slot].schedule.dispatch(pass, shared.tiles);
        self.slots[slot].step.dispatch_indirect(pass, &self.rosters[slot % 2], 0);
    }

    fn slot(&self, shared: &Shared, slot: u64) -> Result<Slot> {
        let old = slot as usize % 2;
        let new = 1 - old;
        let [schedule, step] = self.variants(shared);
        let schedule = shared.gpu.kernel(&schedule)?.bind(&[
            shared.world_in_slot(slot),
            shared.woken_at(),
            (schedule::ROSTER, self.rosters[old].as_entire_binding()),
            (schedule::NEXT_ROSTER, self.rosters[new].as_entire_binding()),
        ]);
        let step = shared.gpu.kernel(&step)?.bind(&[
            shared.world_in_slot(slot),
            shared.woken_at(),
            shared.table(),
            (strips::ROSTER, self.rosters[old].as_entire_binding()),
            (cells::OLD_CELLS, self.grids[old].sheet.binding()),
            (step::NEW_CELLS, self.grids[new].sheet.binding()),
        ]);
        Ok(Slot { schedule, step })
    }
}
