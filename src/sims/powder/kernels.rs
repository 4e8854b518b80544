//! Powder's shaders, and how each is wired to the grids.

use std::ops::Range;

use anyhow::Result;
use glam::{IVec2, uvec2};

use super::field::Field;
use super::materials::Materials;
use crate::geometry::Area;
use crate::gpu::{BoundKernel, Gpu, Shader, Sheet, shared_struct, wgsl};
use crate::random;
use crate::render::{Canvas, GridPainter};

pub static STEP: Shader = Shader {
    name: "powder/step",
    source: wgsl!("common/hash", "powder/cells", "powder/step"),
    layouts: &[World::LAYOUT],
};
pub static COUNT: Shader =
    Shader { name: "powder/count", source: wgsl!("powder/cells", "powder/count"), layouts: &[] };
pub static COLOUR: Shader = Shader {
    name: "powder/colour",
    source: wgsl!("powder/cells", "powder/colour", "render/paint_cells"),
    layouts: &[],
};

/// Each step of a submission has its own slot in one uniform buffer. Even, so that a slot keeps its parity.
const SLOTS: u64 = 64;
/// The largest alignment that an adapter may ask of a uniform.
const SLOT_BYTES: u64 = 256;
/// `STRIP_ROWS` in `step.wgsl` and in `count.wgsl`.
const STEP_ROWS: u32 = 32;
const COUNT_ROWS: u32 = 256;

shared_struct! {
    pub struct World {
        pub size: IVec2,
        pub drain: IVec2,
        pub shifted: i32,
        pub key: u32,
        pub grain: f32,
        pub padding: u32,
    }
}

pub struct Kernels {
    gpu: Gpu,
    pub world: World,
    table: Sheet,
    slots: wgpu::Buffer,
    steps: Vec<BoundKernel>,
    painter: GridPainter,
}

impl Kernels {
    pub fn new(gpu: &Gpu, field: &Field, materials: &Materials) -> Result<Self> {
        let table = Sheet::new(gpu, "the materials", wgpu::TextureFormat::R32Uint, uvec2(256, 2))?;
        table.write(Area::whole(table.size()), materials.packed().as_flattened())?;
        let slots = gpu.buffer("powder steps", SLOTS * SLOT_BYTES, wgpu::BufferUsages::UNIFORM);
        let kernel = gpu.kernel(&STEP, &[]);
        let bind = |slot: u64| {
            let world = wgpu::BufferBinding {
                buffer: &slots,
                offset: slot * SLOT_BYTES,
                size: SLOT_BYTES.try_into().ok(),
            };
            let [old, new] = [slot, slot + 1].map(|step| field.buffers[step as usize % 2].binding());
            kernel.bind(&[
                (0, wgpu::BindingResource::Buffer(world)),
                (1, old),
                (2, table.binding()),
                (3, new),
            ])
        };
        let steps = (0..SLOTS).map(bind).collect();
        Ok(Self {
            gpu: gpu.clone(),
            world: World::default(),
            table,
            slots,
            steps,
            painter: GridPainter::new(gpu),
        })
    }

    pub fn step(&self, field: &mut Field, seed: u64, steps: Range<u64>) -> Result<()> {
        let threads = uvec2(field.cells().size().x, field.size.y.div_ceil(STEP_ROWS));
        field.current = (steps.end % 2) as usize;
        self.gpu.compute_steps(steps, Area::whole(field.size).cell_count(), SLOTS, |pass, batch| {
            let mut slots = [[World::default(); SLOT_BYTES as usize / size_of::<World>()]; SLOTS as usize];
            for step in batch {
                let slot = (step % SLOTS) as usize;
                slots[slot][0] = World {
                    shifted: slot as i32 % 2,
                    key: random::step_key(seed, step) as u32,
                    ..self.world
                };
                self.steps[slot].dispatch(pass, threads);
            }
            self.gpu.write(&self.slots, &slots);
        })
    }

    /// The number of cells of each material, by id.
    pub fn count(&self, field: &Field) -> Result<Vec<u32>> {
        let (world, counts) = (self.current_world(field), self.gpu.storage("powder counts", 256 * 4));
        let resources =
            [(0, world.as_entire_binding()), (1, field.cells().binding()), (3, counts.as_entire_binding())];
        let kernel = self.gpu.kernel(&COUNT, &[]).bind(&resources);
        self.gpu.compute(|pass| kernel.dispatch(pass, field.size.with_y(field.size.y.div_ceil(COUNT_ROWS))));
        self.gpu.read(&counts)
    }

    pub fn draw(&mut self, field: &Field, canvas: &mut Canvas) -> Result<()> {
        let world = self.current_world(field);
        let resources =
            [(0, world.as_entire_binding()), (1, field.cells().binding()), (2, self.table.binding())];
        self.painter.paint(canvas, field.size, &self.gpu.kernel(&COLOUR, &[]), &resources)
    }

    fn current_world(&self, field: &Field) -> wgpu::Buffer {
        self.gpu.uniform(&World { shifted: field.current as i32, ..self.world })
    }
}
