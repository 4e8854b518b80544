//! The gas's two grids on the device, and the way between their layout and plain cells.

use anyhow::Result;
use glam::{UVec2, Vec2, uvec2};

use crate::geometry::Area;
use crate::gpu::{Gpu, Sheet};

/// The cells that one thread works on; `STRIP` in `grid.wgsl`.
const STRIP: UVec2 = uvec2(4, 16);
const LANES: u32 = 4;
const QUANTITIES: u32 = 3;

#[repr(C)]
#[derive(Clone, Copy, Default, bytemuck::Pod, bytemuck::Zeroable)]
pub struct Cell {
    pub density: f32,
    pub velocity: Vec2,
}

/// One of the two buffers that swap roles.
pub struct Buffer {
    pub cells: Sheet,
    /// Each strip's range of velocities.
    pub speeds: Sheet,
}

pub struct Field {
    pub size: UVec2,
    pub buffers: [Buffer; 2],
    /// Which buffer holds the state.
    pub current: usize,
}

impl Field {
    pub fn new(gpu: &Gpu, size: UVec2) -> Result<Self> {
        let strips = strips(size);
        let sheet = |size| Sheet::new(gpu, "the gas", wgpu::TextureFormat::Rgba32Float, size);
        let buffer = || {
            anyhow::Ok(Buffer { cells: sheet(uvec2(strips.x * QUANTITIES, size.y))?, speeds: sheet(strips)? })
        };
        Ok(Self { size, buffers: [buffer()?, buffer()?], current: 0 })
    }

    pub fn strips(&self) -> UVec2 {
        strips(self.size)
    }

    pub fn cells(&self) -> &Sheet {
        &self.buffers[self.current].cells
    }

    /// Widens `area` to whole texels, as [`Self::read`] and [`Self::write`] need.
    pub fn aligned(&self, area: Area) -> Area {
        let right = area.max.x.next_multiple_of(LANES).min(self.size.x);
        Area { min: area.min.with_x(area.min.x / LANES * LANES), max: area.max.with_x(right) }
    }

    pub fn read(&self, area: Area) -> Result<Vec<Cell>> {
        let mut cells = vec![[0.0; 3]; area.cell_count()];
        let width = area.size().x as usize;
        for quantity in 0..QUANTITIES {
            let plane: Vec<f32> = self.cells().read(self.texels(area, quantity))?;
            for (row, values) in
                cells.chunks_mut(width).zip(plane.chunks(width.next_multiple_of(LANES as usize)))
            {
                row.iter_mut().zip(values).for_each(|(cell, value)| cell[quantity as usize] = *value);
            }
        }
        Ok(bytemuck::cast_vec(cells))
    }

    pub fn write(&self, area: Area, cells: &[Cell]) -> Result<()> {
        let cells: &[[f32; 3]] = bytemuck::cast_slice(cells);
        let width = area.size().x as usize;
        let padded = width.next_multiple_of(LANES as usize);
        let mut plane = vec![0.0; padded * area.size().y as usize];
        for quantity in 0..QUANTITIES {
            for (row, values) in cells.chunks(width).zip(plane.chunks_mut(padded)) {
                row.iter().zip(values).for_each(|(cell, value)| *value = cell[quantity as usize]);
            }
            self.cells().write(self.texels(area, quantity), &plane)?;
        }
        Ok(())
    }

    fn texels(&self, area: Area, quantity: u32) -> Area {
        let offset = quantity * self.strips().x;
        Area {
            min: area.min.with_x(offset + area.min.x / LANES),
            max: area.max.with_x(offset + area.max.x.div_ceil(LANES)),
        }
    }
}

fn strips(size: UVec2) -> UVec2 {
    (size + STRIP - 1) / STRIP
}
