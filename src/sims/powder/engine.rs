//! Powder on the device: its shaders, and how each is wired to the grids.

use std::ops::Range;

use anyhow::Result;
use glam::{IVec2, UVec2, uvec2};
use wgpu::BindingResource;
use wgpu::TextureFormat::R32Uint;

use super::field::Field;
use super::materials::Materials;
use super::table;
use crate::base::geometry::Area;
use crate::base::pending::Pending;
use crate::base::random;
use crate::gpu::wgsl::powder::{cells, colour, count, heads, level, schedule, step, strips, tiles};
use crate::gpu::{BoundKernel, Gpu, Shader, Shape, ShapeTable, Sheet, Variant, shared_struct};
use crate::render::{Canvas, GridPainter};

pub static SCHEDULE: Shader =
    Shader { name: "powder/schedule", source: schedule::SOURCE, layouts: &[World::LAYOUT] };
pub static STEP: Shader = Shader { name: "powder/step", source: step::SOURCE, layouts: &[] };
pub static LEVEL: Shader = Shader { name: "powder/level", source: level::SOURCE, layouts: &[] };
pub static COUNT: Shader = Shader { name: "powder/count", source: count::SOURCE, layouts: &[] };
pub static COLOUR: Shader = Shader { name: "powder/colour", source: colour::SOURCE, layouts: &[] };

/// A thread works on a column of chunks, and a workgroup's strips must make up one [`TILE`] in at least two
/// rows of threads.
pub static STEP_SHAPES: ShapeTable = ShapeTable {
    shaders: &[&STEP, &LEVEL],
    software: Shape::new([16, 2], 32),
    hardware: &[(0, Shape::new([16, 4], 16))],
    alternatives: &[Shape::new([16, 8], 8), Shape::new([16, 16], 4)],
};
/// A thread counts a column of cells.
pub static COUNT_SHAPES: ShapeTable = ShapeTable {
    shaders: &[&COUNT],
    software: Shape::new([16, 2], 256),
    hardware: &[(0, Shape::new([64, 4], 4)), (1 << 22, Shape::new([64, 4], 32))],
    alternatives: &[],
};

/// Each step of a submission has its own slot in one uniform buffer. Even, so that a slot keeps its parity.
const SLOTS: u64 = 64;
/// The largest alignment that an adapter may ask of a uniform.
const SLOT_BYTES: usize = 256;
const TILE: UVec2 = uvec2(tiles::TILE_WIDTH as u32, tiles::TILE_HEIGHT as u32);

shared_struct! {
    pub struct World {
        size: IVec2,
        pub drain: IVec2,
        tiles: IVec2,
        shifted: i32,
        key: u32,
        clock: u32,
        pub may_sleep: u32,
        pub grain: f32,
        padding: u32,
    }
}

/// One step's dispatches: the schedule, and the passes over the tiles that it lists.
struct Slot {
    schedule: BoundKernel,
    passes: Vec<BoundKernel>,
}

pub struct Engine {
    gpu: Gpu,
    pub field: Field,
    pub world: World,
    pub painter: GridPainter,
    /// Levelling's field, and a second that it passes through in each step.
    heads: Option<[Sheet; 2]>,
    table: Sheet,
    makes_sources: bool,
    woken_at: wgpu::Buffer,
    rosters: [wgpu::Buffer; 2],
    worlds: wgpu::Buffer,
    slots: Vec<Slot>,
}

impl Engine {
    pub fn new(gpu: &Gpu, size: UVec2, step: u64, materials: &Materials) -> Result<Self> {
        let rows = table::pack(materials);
        let table = Sheet::new(gpu, "the materials", R32Uint, uvec2(256, rows.len() as u32))?;
        table.write(Area::whole(table.size()), rows.as_flattened())?;
        // One more than fits, where the shifted chunks and blocks reach past a whole number of tiles.
        let tiles = size / TILE + 1;
        let tile_bytes = 4 * u64::from(tiles.element_product());
        let roster = || {
            gpu.buffer(
                "awake tiles",
                16 + tile_bytes,
                wgpu::BufferUsages::STORAGE | wgpu::BufferUsages::INDIRECT,
            )
        };
        Ok(Self {
            gpu: gpu.clone(),
            field: Field::new(gpu, size, step)?,
            world: World { size: size.as_ivec2(), tiles: tiles.as_ivec2(), ..World::default() },
            painter: GridPainter::new(gpu),
            heads: None,
            table,
            makes_sources: materials.makes_sources(),
            woken_at: gpu.storage("woken tiles", tile_bytes),
            rosters: [roster(), roster()],
            worlds: gpu.buffer("powder steps", SLOTS * SLOT_BYTES as u64, wgpu::BufferUsages::UNIFORM),
            slots: Vec::new(),
        })
    }

    pub fn whole(&self) -> Area {
        Area::whole(self.field.size)
    }

    pub fn set_levelling(&mut self, is_on: bool) -> Result<()> {
        if is_on != self.heads.is_some() {
            let sheet = || Sheet::new(&self.gpu, "levelling", R32Uint, self.field.size);
            self.heads = if is_on { Some([sheet()?, sheet()?]) } else { None };
            self.slots.clear();
        }
        Ok(())
    }

    pub fn heads(&self) -> Option<&Sheet> {
        self.heads.as_ref().map(|heads| &heads[0])
    }

    /// Keeps the tiles round `area` awake for the next two steps at least.
    pub fn wake(&self, area: Area) {
        let first = (area.min / TILE).saturating_sub(UVec2::ONE);
        let tiles = Area { min: first, max: (area.max / TILE + 2).min(self.world.tiles.as_uvec2()) };
        let stamps = vec![self.world.clock; tiles.size().x as usize];
        for row in tiles.min.y..tiles.max.y {
            let first = u64::from(row * self.world.tiles.x as u32 + tiles.min.x);
            self.gpu.queue.write_buffer(&self.woken_at, 4 * first, bytemuck::cast_slice(&stamps));
        }
    }

    pub fn step(&mut self, seed: u64, steps: Range<u64>) -> Result<()> {
        if self.slots.is_empty() {
            self.slots = (0..SLOTS).map(|slot| self.slot(slot)).collect::<Result<_>>()?;
        }
        self.field.current = (steps.end % 2) as usize;
        self.gpu.compute_steps(steps, self.whole().cell_count(), SLOTS, |pass, batch| {
            let mut worlds = [[0u8; SLOT_BYTES]; SLOTS as usize];
            for step in batch {
                let slot = (step % SLOTS) as usize;
                self.world.clock = self.world.clock.wrapping_add(1);
                let world = World {
                    shifted: slot as i32 % 2,
                    key: random::step_key(seed, step) as u32,
                    ..self.world
                };
                worlds[slot][..size_of::<World>()].copy_from_slice(bytemuck::bytes_of(&world));
                self.slots[slot].schedule.dispatch(pass, world.tiles.as_uvec2());
                self.slots[slot]
                    .passes
                    .iter()
                    .for_each(|kernel| kernel.dispatch_indirect(pass, &self.rosters[slot % 2], 0));
            }
            self.gpu.write(&self.worlds, &worlds);
        })
    }

    /// All that a step runs, in order.
    pub fn step_variants(&self) -> Vec<Variant> {
        let shape = self.gpu.shape(&STEP_SHAPES, self.field.size);
        let step = shape.variant(&STEP, &[self.levelling(), ("MAKES_SOURCES", self.makes_sources.into())]);
        let mut variants = vec![Variant::new(&SCHEDULE, &[]), step];
        if self.heads.is_some() {
            variants.extend(
                [false, true]
                    .map(|moves| shape.variant(&LEVEL, &[self.levelling(), ("MOVES", moves.into())])),
            );
        }
        variants
    }

    /// What [`Self::count`] runs.
    pub fn count_variant(&self) -> Variant {
        self.gpu.shape(&COUNT_SHAPES, self.field.size).variant(&COUNT, &[])
    }

    fn levelling(&self) -> (&'static str, f64) {
        ("LEVELLING", self.heads.is_some().into())
    }

    /// All that [`Self::draw`] runs.
    pub fn draw_variants(&self, shows_chunks: bool) -> Vec<Variant> {
        [self.colour_variant(shows_chunks)].into_iter().chain(GridPainter::variants()).collect()
    }

    fn colour_variant(&self, shows_chunks: bool) -> Variant {
        GridPainter::shape(&self.gpu).variant(&COLOUR, &[("CHUNKS", shows_chunks.into()), self.levelling()])
    }

    fn slot(&self, slot: u64) -> Result<Slot> {
        let (old, new) = (slot as usize % 2, 1 - slot as usize % 2);
        let world = wgpu::BufferBinding {
            buffer: &self.worlds,
            offset: slot * SLOT_BYTES as u64,
            size: (SLOT_BYTES as u64).try_into().ok(),
        };
        let common = [
            (cells::WORLD, BindingResource::Buffer(world)),
            (tiles::WOKEN_AT, self.woken_at.as_entire_binding()),
        ];
        let bind = |variant: &Variant, more: &[_]| {
            anyhow::Ok(self.gpu.kernel(variant)?.bind(&[&common, more].concat()))
        };
        let variants = self.step_variants();
        let table = (cells::TABLE, self.table.binding());
        let roster = (strips::ROSTER, self.rosters[old].as_entire_binding());
        let buffers = &self.field.buffers;
        let resources = [
            table.clone(),
            roster.clone(),
            (cells::OLD_CELLS, buffers[old].binding()),
            (step::NEW_CELLS, buffers[new].binding()),
        ];
        let mut passes = vec![bind(&variants[1], &resources)?];
        for (sheets, from) in self.heads.iter().flat_map(|sheets| [(sheets, 0), (sheets, 1)]) {
            let resources = [
                table.clone(),
                roster.clone(),
                (level::CELLS, buffers[new].binding()),
                (heads::OLD_HEADS, sheets[from].binding()),
                (heads::NEW_HEADS, sheets[1 - from].binding()),
            ];
            passes.push(bind(&variants[2 + from], &resources)?);
        }
        let rosters = [
            (schedule::ROSTER, self.rosters[old].as_entire_binding()),
            (schedule::NEXT_ROSTER, self.rosters[new].as_entire_binding()),
        ];
        Ok(Slot { schedule: bind(&variants[0], &rosters)?, passes })
    }

    /// The number of cells of each material, by id.
    pub fn count(&self) -> Result<Pending<Vec<u32>>> {
        let (world, counts) = (self.current_world(), self.gpu.storage("powder counts", 256 * 4));
        let resources = [
            (cells::WORLD, world.as_entire_binding()),
            (cells::OLD_CELLS, self.field.cells().binding()),
            (count::COUNTS, counts.as_entire_binding()),
        ];
        let kernel = self.gpu.kernel(&self.count_variant())?.bind(&resources);
        let workgroups = self.gpu.shape(&COUNT_SHAPES, self.field.size).workgroups(self.field.size);
        self.gpu.compute(|pass| kernel.dispatch_workgroups(pass, workgroups));
        Ok(self.gpu.read(&counts))
    }

    pub fn draw(&mut self, canvas: &mut Canvas, shows_chunks: bool) -> Result<()> {
        let world = self.current_world();
        let resources = [
            (cells::WORLD, world.as_entire_binding()),
            (cells::OLD_CELLS, self.field.cells().binding()),
            (cells::TABLE, self.table.binding()),
            (tiles::WOKEN_AT, self.woken_at.as_entire_binding()),
        ];
        self.painter.paint(canvas, self.field.size, &self.colour_variant(shows_chunks), &resources)
    }

    /// As the next step will see it.
    fn current_world(&self) -> wgpu::Buffer {
        self.gpu.uniform(&World {
            shifted: self.field.current as i32,
            clock: self.world.clock.wrapping_add(1),
            ..self.world
        })
    }
}
