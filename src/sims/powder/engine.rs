//! Powder on the device, under whichever rule is in force.

use std::ops::Range;

use anyhow::Result;
use glam::UVec2;

use super::classic::Classic;
use super::grid::Grid;
use super::layers::Layers;
use super::materials::Materials;
use super::physics::{self, Physics};
use super::world::{SLOT_BYTES, Shared, World};
use crate::base::geometry::Area;
use crate::base::pending::Pending;
use crate::base::random;
use crate::gpu::wgsl::powder::{cells, count};
use crate::gpu::{Gpu, Shader, Shape, ShapeTable, Variant};

pub static COUNT: Shader = Shader { name: "powder/count", source: count::SOURCE, layouts: &[] };

/// A thread counts a column of cells.
pub static COUNT_SHAPES: ShapeTable = ShapeTable {
    shaders: &[&COUNT],
    software: Shape::new([16, 2], 256),
    hardware: &[(0, Shape::new([64, 4], 4)), (1 << 22, Shape::new([64, 4], 32))],
    alternatives: &[],
};

/// The eddies that carry gas rise a row in this many steps.
const STEPS_PER_EDDY_ROW: u64 = 4;

pub enum Rule {
    Classic(Box<Classic>),
    Physics(Box<Physics>),
}

impl Rule {
    /// With an empty grid.
    pub fn new(shared: &Shared, size: UVec2, has_physics: bool) -> Result<Self> {
        Ok(if has_physics {
            Self::Physics(Box::new(Physics::new(shared, size)?))
        } else {
            Self::Classic(Box::new(Classic::new(shared, size)?))
        })
    }

    /// The grid that holds the state before `step`.
    pub fn grid(&self, step: u64) -> &Grid {
        match self {
            Self::Classic(classic) => &classic.grids[step as usize % 2],
            Self::Physics(physics) => &physics.grids[0],
        }
    }
}

pub struct Engine {
    pub shared: Shared,
    pub rule: Rule,
    pub world: World,
    pub next_step: u64,
}

impl Engine {
    pub fn new(gpu: &Gpu, size: UVec2, step: u64, materials: &Materials, has_physics: bool) -> Result<Self> {
        let shared = Shared::new(gpu, size, materials)?;
        let world = World { size: size.as_ivec2(), tiles: shared.tiles.as_ivec2(), ..World::default() };
        Ok(Self { rule: Rule::new(&shared, size, has_physics)?, shared, world, next_step: step })
    }

    pub fn gpu(&self) -> &Gpu {
        &self.shared.gpu
    }

    pub fn size(&self) -> UVec2 {
        self.world.size.as_uvec2()
    }

    pub fn whole(&self) -> Area {
        Area::whole(self.size())
    }

    pub fn physics(&self) -> Option<&Physics> {
        match &self.rule {
            Rule::Classic(_) => None,
            Rule::Physics(physics) => Some(physics),
        }
    }

    pub fn has_physics(&self) -> bool {
        self.physics().is_some()
    }

    /// For the shaders that read the grid in either layout.
    pub fn layout_switch(&self) -> (&'static str, f64) {
        (physics::PHYSICS.0, self.has_physics().into())
    }

    pub fn grid(&self) -> &Grid {
        self.rule.grid(self.next_step)
    }

    pub fn layers(&self) -> Layers {
        Layers {
            cells: self.grid().clone(),
            pressure: self.physics().map(|physics| physics.pressure.clone()),
        }
    }

    /// Keeps the tiles round `area` awake until they have proved quiet.
    pub fn wake(&self, area: Area) {
        self.shared.wake(area, self.world.clock);
    }

    pub fn step(&mut self, seed: u64, steps: Range<u64>) -> Result<()> {
        let slots = match &mut self.rule {
            Rule::Classic(classic) => classic.bind(&self.shared).map(|()| Classic::SLOTS)?,
            Rule::Physics(physics) => physics.bind(&self.shared).map(|()| Physics::SLOTS)?,
        };
        self.next_step = steps.end;
        // A step under physics is some ten times the work of a classic one.
        let work = self.whole().cell_count() * if self.has_physics() { 10 } else { 1 };
        let gpu = &self.shared.gpu;
        gpu.compute_steps(steps, work, slots, |pass, batch| {
            let mut worlds = vec![[0u8; SLOT_BYTES]; slots as usize];
            for step in batch {
                let slot = (step % slots) as usize;
                self.world.clock = self.world.clock.wrapping_add(1);
                let world = World {
                    shifted: slot as i32 % 2,
                    block_shift: physics::block_shift(step),
                    key: random::step_key(seed, step) as u32,
                    eddy_key: random::hash(seed, 0) as u32,
                    eddy_rise: i32::from((step / STEPS_PER_EDDY_ROW) as u16),
                    ..self.world
                };
                worlds[slot][..size_of::<World>()].copy_from_slice(bytemuck::bytes_of(&world));
                match &self.rule {
                    Rule::Classic(classic) => classic.record_step(&self.shared, pass, slot),
                    Rule::Physics(physics) => physics.record_step(pass, slot),
                }
            }
            gpu.queue.write_buffer(&self.shared.slots, 0, worlds.as_flattened());
        })
    }

    /// All that a step runs.
    pub fn step_variants(&self) -> Vec<Variant> {
        match &self.rule {
            Rule::Classic(classic) => classic.variants(&self.shared).into(),
            Rule::Physics(physics) => physics.variants(&self.shared),
        }
    }

    /// What [`Self::count`] runs.
    pub fn count_variant(&self) -> Variant {
        self.gpu().shape(&COUNT_SHAPES, self.size()).variant(&COUNT, &[self.layout_switch()])
    }

    /// The number of cells of each material, by id.
    pub fn count(&self) -> Result<Pending<Vec<u32>>> {
        let gpu = self.gpu();
        let world = self.current_world();
        let counts = gpu.storage("powder counts", 256 * 4);
        let kernel = gpu.kernel(&self.count_variant())?.bind(&[
            (cells::WORLD, world.as_entire_binding()),
            (cells::OLD_CELLS, self.grid().sheet.binding()),
            (count::COUNTS, counts.as_entire_binding()),
        ]);
        let workgroups = gpu.shape(&COUNT_SHAPES, self.size()).workgroups(self.size());
        gpu.compute(|pass| kernel.dispatch_workgroups(pass, workgroups));
        Ok(gpu.read(&counts))
    }

    /// As the next step will see it.
    pub fn current_world(&self) -> wgpu::Buffer {
        let clock = self.world.clock.wrapping_add(1);
        self.gpu().uniform(&World { shifted: self.grid().shift() as i32, clock, ..self.world })
    }
}
