//! Powder's two grids on the device, and the way between their layout and plain cells.

use anyhow::Result;
use glam::{UVec2, uvec2};

use super::materials::{Kind, Materials, WALL};
use crate::geometry::Area;
use crate::gpu::{Gpu, Sheet};
use crate::random;

/// A material's id in the low byte, and in the high one the flags that `cells.wgsl` names.
pub type Cell = u16;

/// Makes new particles, whose direction and age are drawn from a key and their place.
pub struct Nursery {
    key: u64,
    /// By material, the flags that start at random. Air has none, nor has a source, whose flags are its memory.
    random_flags: [u8; 256],
}

impl Nursery {
    pub fn new(materials: &Materials, key: u64) -> Self {
        const DIRECTION_AND_SMALL_AGE: u8 = 0b0011_1010;
        let mut random_flags = [0; 256];
        for material in
            materials.all.iter().filter(|material| !matches!(material.kind, Kind::Air | Kind::Source))
        {
            random_flags[usize::from(material.id)] = DIRECTION_AND_SMALL_AGE;
        }
        Self { key, random_flags }
    }

    pub fn cell(&self, material: u8, place: UVec2) -> Cell {
        let draw = random::hash(self.key, u64::from(place.y) << 32 | u64::from(place.x)) as u8;
        Cell::from_le_bytes([material, draw & self.random_flags[usize::from(material)]])
    }
}

pub fn material_of(cell: Cell) -> u8 {
    cell.to_le_bytes()[0]
}

pub struct Field {
    pub size: UVec2,
    /// The second is shifted a column to the right.
    pub buffers: [Sheet; 2],
    /// Which buffer holds the state: the parity of the step.
    pub current: usize,
}

impl Field {
    pub fn new(gpu: &Gpu, size: UVec2, step: u64) -> Result<Self> {
        let buffer =
            || Sheet::new(gpu, "the powder", wgpu::TextureFormat::R32Uint, uvec2(size.x / 2 + 1, size.y));
        Ok(Self { size, buffers: [buffer()?, buffer()?], current: (step % 2) as usize })
    }

    pub fn cells(&self) -> &Sheet {
        &self.buffers[self.current]
    }

    pub fn read(&self, area: Area) -> Result<Vec<Cell>> {
        let (texels, skipped) = self.texels(area);
        let stored: Vec<Cell> = self.cells().read(texels)?;
        let rows = stored.chunks(2 * texels.size().x as usize);
        Ok(rows.map(|row| &row[skipped..][..area.size().x as usize]).collect::<Vec<_>>().concat())
    }

    pub fn write(&self, area: Area, cells: &[Cell]) -> Result<()> {
        let (texels, skipped) = self.texels(area);
        // A chunk that the area cuts in two keeps its other half, which at the grid's edges is a wall.
        let mut stored = match area.size().x == self.size.x {
            true => vec![Cell::from(WALL); 2 * texels.cell_count()],
            false => self.cells().read(texels)?,
        };
        for (stored, row) in
            stored.chunks_mut(2 * texels.size().x as usize).zip(cells.chunks(area.size().x as usize))
        {
            stored[skipped..][..row.len()].copy_from_slice(row);
        }
        self.cells().write(texels, &stored)
    }

    /// The texels that hold `area`, and how many cells of each row come before it.
    fn texels(&self, area: Area) -> (Area, usize) {
        let (left, right) = (area.min.x + self.current as u32, area.max.x + self.current as u32);
        (Area { min: area.min.with_x(left / 2), max: area.max.with_x(right.div_ceil(2)) }, left as usize % 2)
    }
}
