//! A grid of powder on the device, and the way between its layout and plain cells.

use anyhow::Result;
use bytemuck::Pod;
use glam::{UVec2, uvec2};
use wgpu::TextureFormat::{R32Uint, Rgba16Uint};

use super::cells::Cell;
use super::materials::WALL;
use super::physics::Particle;
use crate::base::geometry::Area;
use crate::base::job;
use crate::base::memory;
use crate::base::pending::Pending;
use crate::gpu::{Gpu, Sheet, bands};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Layout {
    /// The classic rule's: a texel holds two cells, and the chunks are shifted right by 0 or 1 columns.
    Chunks { shift: u32 },
    /// A texel holds one [`Particle`].
    Particles,
}

/// A handle to a grid that a rule steps, or to a copy of one.
#[derive(Clone)]
pub struct Grid {
    pub size: UVec2,
    pub sheet: Sheet,
    pub layout: Layout,
}

impl Grid {
    pub fn new(gpu: &Gpu, size: UVec2, layout: Layout) -> Result<Self> {
        let (format, texels) = match layout {
            Layout::Chunks { .. } => (R32Uint, uvec2(size.x / 2 + 1, size.y)),
            Layout::Particles => (Rgba16Uint, size),
        };
        Ok(Self { size, sheet: Sheet::new(gpu, "the powder", format, texels)?, layout })
    }

    pub fn shift(&self) -> u32 {
        match self.layout {
            Layout::Chunks { shift } => shift,
            Layout::Particles => 0,
        }
    }

    /// The cells that `area` holds now.
    pub fn read(&self, area: Area) -> Pending<Vec<Cell>> {
        if self.layout == Layout::Particles {
            return self
                .sheet
                .read(area)
                .map(|particles| particles.iter().map(Particle::visible_cell).collect());
        }
        let texels = self.chunks_of(area);
        let skipped = (area.min.x + self.shift()) as usize % 2;
        self.sheet.read::<Cell>(texels).map(move |stored| {
            let rows = stored.chunks(2 * texels.size().x as usize);
            rows.map(|row| &row[skipped..][..area.size().x as usize]).collect::<Vec<_>>().concat()
        })
    }

    /// All the cells. They must not change meanwhile.
    pub async fn read_whole(&self) -> Result<Vec<Cell>> {
        read_in_bands(self.size, |band| self.read(band)).await
    }

    /// Replaces all the cells. Under physics they are at rest.
    pub async fn write_whole(&self, gpu: &Gpu, cells: &[Cell]) -> Result<()> {
        write_in_bands(gpu, self.size, cells, |band, cells| self.write_rows(band, cells)).await
    }

    fn write_rows(&self, band: Area, cells: &[Cell]) -> Result<()> {
        if self.layout == Layout::Particles {
            let particles: Vec<_> = cells.iter().copied().map(Particle::at_rest).collect();
            return self.sheet.write(band, &particles);
        }
        // Half a chunk that lies beyond an edge holds a wall.
        let width = self.size.x as usize;
        let texels = self.chunks_of(band);
        let mut stored = vec![Cell::from(WALL); 2 * texels.cell_count()];
        for (stored, row) in stored.chunks_mut(2 * texels.size().x as usize).zip(cells.chunks(width)) {
            stored[self.shift() as usize..][..width].copy_from_slice(row);
        }
        self.sheet.write(texels, &stored)
    }

    /// The texels that hold `area` under the classic rule.
    fn chunks_of(&self, area: Area) -> Area {
        let left = area.min.x + self.shift();
        let right = area.max.x + self.shift();
        Area { min: area.min.with_x(left / 2), max: area.max.with_x(right.div_ceil(2)) }
    }
}

/// A value for each cell of a grid, read a band at a time.
pub async fn read_in_bands<T: Send + 'static>(
    size: UVec2,
    read: impl Fn(Area) -> Pending<Vec<T>>,
) -> Result<Vec<T>> {
    let whole = Area::whole(size);
    let mut values = memory::with_room(whole.cell_count())?;
    for band in bands(whole) {
        job::report("Reading the grid", band.min.y as usize, size.y as usize)?;
        values.extend(read(band).await?);
    }
    Ok(values)
}

/// Gives `write` each band of a grid, with its share of `values`.
pub async fn write_in_bands<T: Pod>(
    gpu: &Gpu,
    size: UVec2,
    values: &[T],
    write: impl Fn(Area, &[T]) -> Result<()>,
) -> Result<()> {
    let whole = Area::whole(size);
    for band in bands(whole) {
        job::report("Filling the grid", band.min.y as usize, size.y as usize)?;
        // Staging memory is only released by a finished submission.
        if band.min.y > 0 {
            gpu.fence().passed().await?;
        }
        write(band, &values[whole.index(band.min)..][..band.cell_count()])?;
    }
    Ok(())
}
