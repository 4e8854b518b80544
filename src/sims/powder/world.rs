//! What the kernels of both rules share: the uniform of a step, the table of materials, and the sleeping tiles.

use anyhow::Result;
use glam::{IVec2, UVec2, uvec2};
use wgpu::BindingResource;
use wgpu::TextureFormat::R32Uint;

use super::materials::Materials;
use super::table;
use crate::base::geometry::Area;
use crate::gpu::wgsl::powder::{cells, tiles};
use crate::gpu::{Binding, Gpu, Sheet, shared_struct};

/// The most steps in a submission. Each has its own slot in one uniform buffer.
pub const MOST_SLOTS: u64 = 64;
/// The largest alignment that an adapter may ask of a uniform.
pub const SLOT_BYTES: usize = 256;
const TILE: UVec2 = uvec2(tiles::TILE_WIDTH as u32, tiles::TILE_HEIGHT as u32);

shared_struct! {
    pub struct World {
        pub size: IVec2,
        pub drain: IVec2,
        pub tiles: IVec2,
        pub block_shift: IVec2,
        pub shifted: i32,
        pub key: u32,
        pub clock: u32,
        pub may_sleep: u32,
        pub grain: f32,
        pub gravity: i32,
        pub eddy_key: u32,
        pub eddy_rise: i32,
        pub view_row: u32,
        pub least_pressure: f32,
        pub most_pressure: f32,
        pub padding: u32,
    }
}

pub struct Shared {
    pub gpu: Gpu,
    /// One more than fits, where the shifted chunks reach past a whole number of tiles.
    pub tiles: UVec2,
    pub slots: wgpu::Buffer,
    /// Whether ageing or a reaction can leave a source.
    makes_sources: bool,
    table: Sheet,
    woken_at: wgpu::Buffer,
}

impl Shared {
    pub fn new(gpu: &Gpu, size: UVec2, materials: &Materials) -> Result<Self> {
        let rows = table::pack(materials);
        let table = Sheet::new(gpu, "the materials", R32Uint, uvec2(256, rows.len() as u32))?;
        table.write(Area::whole(table.size()), rows.as_flattened())?;
        let tiles = size / TILE + 1;
        Ok(Self {
            gpu: gpu.clone(),
            tiles,
            slots: gpu.buffer("powder steps", MOST_SLOTS * SLOT_BYTES as u64, wgpu::BufferUsages::UNIFORM),
            makes_sources: materials.makes_sources(),
            table,
            woken_at: gpu.storage("woken tiles", 4 * u64::from(tiles.element_product())),
        })
    }

    /// Marks the tiles round `area` as woken when the clock read `clock`.
    pub fn wake(&self, area: Area, clock: u32) {
        let first = (area.min / TILE).saturating_sub(UVec2::ONE);
        let tiles = Area { min: first, max: (area.max / TILE + 2).min(self.tiles) };
        let stamps = vec![clock; tiles.size().x as usize];
        for row in tiles.min.y..tiles.max.y {
            let first = u64::from(row * self.tiles.x + tiles.min.x);
            self.gpu.queue.write_buffer(&self.woken_at, 4 * first, bytemuck::cast_slice(&stamps));
        }
    }

    pub fn world_in_slot(&self, slot: u64) -> (Binding, BindingResource<'_>) {
        let size = (SLOT_BYTES as u64).try_into().ok();
        let binding = wgpu::BufferBinding { buffer: &self.slots, offset: slot * SLOT_BYTES as u64, size };
        (cells::WORLD, BindingResource::Buffer(binding))
    }

    pub fn table(&self) -> (Binding, BindingResource<'_>) {
        (cells::TABLE, self.table.binding())
    }

    pub fn woken_at(&self) -> (Binding, BindingResource<'_>) {
        (tiles::WOKEN_AT, self.woken_at.as_entire_binding())
    }

    pub fn makes_sources_switch(&self) -> (&'static str, f64) {
        ("MAKES_SOURCES", self.makes_sources.into())
    }
}
