//! Powder's two grids on the device, and the way between their layout and plain cells.

use anyhow::Result;
use glam::{UVec2, uvec2};

use super::materials::{Kind, Materials, WALL};
use crate::base::geometry::Area;
use crate::base::job;
use crate::base::memory;
use crate::base::pending::Pending;
use crate::base::random;
use crate::gpu::wgsl::powder::bits::{AGE_SHIFT, RIGHTWARD};
use crate::gpu::{Gpu, Sheet, bands};

/// A material's id in the low byte, and in the high one the flags that `bits.wgsl` names.
pub type Cell = u16;

/// Makes new particles, whose direction and age are drawn from a key and their place.
pub struct CellFactory {
    key: u64,
    /// By material, the flags that start at random. Air has none, nor has a source, whose flags are its memory.
    random_flags: [u8; 256],
    kinds: [Option<Kind>; 256],
}

impl CellFactory {
    pub fn new(materials: &Materials, key: u64) -> Self {
        const DIRECTION_AND_SMALL_AGE: u8 = ((RIGHTWARD | 7 << AGE_SHIFT) >> 8) as u8;
        let mut random_flags = [0; 256];
        for material in
            materials.all.iter().filter(|material| !matches!(material.kind, Kind::Air | Kind::Source))
        {
            random_flags[usize::from(material.id)] = DIRECTION_AND_SMALL_AGE;
        }
        Self { key, random_flags, kinds: std::array::from_fn(|id| Some(materials.with_id(id as u8)?.kind)) }
    }

    pub fn cell(&self, material: u8, place: UVec2) -> Cell {
        let draw = random::hash(self.key, u64::from(place.y) << 32 | u64::from(place.x)) as u8;
        Cell::from_le_bytes([material, draw & self.random_flags[usize::from(material)]])
    }

    pub fn is_source(&self, material: u8) -> bool {
        self.kinds[usize::from(material)] == Some(Kind::Source)
    }

    /// A cell with flags from outside. A source forgets whatever it could not have learnt.
    pub fn with_flags(&self, material: u8, flags: u8) -> Cell {
        let forgets = self.is_source(material) && !self.kinds[usize::from(flags)].is_some_and(Kind::is_loose);
        Cell::from_le_bytes([material, if forgets { 0 } else { flags }])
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

    /// A handle to the grid that holds the state now.
    pub fn grid(&self) -> CellSheet {
        CellSheet { size: self.size, sheet: self.cells().clone(), shift: self.current as u32 }
    }
}

/// One of the field's grids, or a copy of one.
#[derive(Clone)]
pub struct CellSheet {
    pub size: UVec2,
    pub sheet: Sheet,
    /// The columns by which its chunks are shifted.
    pub shift: u32,
}

impl CellSheet {
    /// The cells that `area` holds now.
    pub fn read(&self, area: Area) -> Pending<Vec<Cell>> {
        let texels = self.texels(area);
        let skipped = (area.min.x + self.shift) as usize % 2;
        self.sheet.read::<Cell>(texels).map(move |stored| {
            let rows = stored.chunks(2 * texels.size().x as usize);
            rows.map(|row| &row[skipped..][..area.size().x as usize]).collect::<Vec<_>>().concat()
        })
    }

    /// All the cells, a band at a time. They must not change meanwhile.
    pub async fn read_whole(&self) -> Result<Vec<Cell>> {
        let whole = Area::whole(self.size);
        let mut cells = memory::with_room(whole.cell_count())?;
        for band in bands(whole) {
            job::report("Reading the grid", band.min.y as usize, self.size.y as usize)?;
            cells.extend(self.read(band).await?);
        }
        Ok(cells)
    }

    /// Replaces all the cells, a band at a time.
    pub async fn write_whole(&self, gpu: &Gpu, cells: &[Cell]) -> Result<()> {
        let whole = Area::whole(self.size);
        let width = self.size.x as usize;
        for band in bands(whole) {
            job::report("Filling the grid", band.min.y as usize, self.size.y as usize)?;
            // Staging memory is only released by a finished submission.
            if band.min.y > 0 {
                gpu.fence().passed().await?;
            }
            // Half a chunk that lies beyond an edge holds a wall.
            let texels = self.texels(band);
            let mut stored = vec![Cell::from(WALL); 2 * texels.cell_count()];
            let rows = cells[whole.index(band.min)..].chunks(width);
            for (stored, row) in stored.chunks_mut(2 * texels.size().x as usize).zip(rows) {
                stored[self.shift as usize..][..width].copy_from_slice(row);
            }
            self.sheet.write(texels, &stored)?;
        }
        Ok(())
    }

    /// The texels that hold `area`.
    fn texels(&self, area: Area) -> Area {
        let left = area.min.x + self.shift;
        let right = area.max.x + self.shift;
        Area { min: area.min.with_x(left / 2), max: area.max.with_x(right.div_ceil(2)) }
    }
}
