//! The sheets that make up the gas's state, and their transfer to and from memory, a band at a time.

use std::sync::Arc;

use anyhow::Result;
use glam::UVec2;

use super::clock::SoundClock;
use super::contents::{Contents, Patch};
use super::fixtures::{Fixtures, marks};
use super::planes::{read_planes, write_planes};
use crate::base::geometry::Area;
use crate::base::job;
use crate::base::memory;
use crate::base::pending::Pending;
use crate::gpu::{Gpu, Sheet, bands};
use crate::sims::{DeviceState, State};

/// Either the field's own sheets, or copies of them.
#[derive(Clone)]
pub struct Layers {
    pub size: UVec2,
    pub cells: Sheet,
    pub dye: Option<Sheet>,
    /// With their marks.
    pub fixtures: Option<(Arc<Fixtures>, Sheet)>,
}

impl Layers {
    pub fn duplicate(&self) -> Result<Self> {
        let fixtures = match &self.fixtures {
            Some((fixtures, marks)) => Some((fixtures.clone(), marks.duplicate()?)),
            None => None,
        };
        let dye = self.dye.as_ref().map(Sheet::duplicate).transpose()?;
        Ok(Self { size: self.size, cells: self.cells.duplicate()?, dye, fixtures })
    }

    /// Writes `gas`, which covers the grid, and the marks of the fixtures.
    pub async fn upload(self, gpu: Gpu, gas: Patch) -> Result<()> {
        for band in bands(gas.area) {
            job::report("Filling the grid", band.min.y as usize, self.size.y as usize)?;
            // Staging memory is only released by a finished submission.
            if band.min.y > 0 {
                gpu.fence().passed().await?;
            }
            let cells = gas.area.index(band.min)..gas.area.index(band.min) + band.cell_count();
            write_planes::<f32, 3>(&self.cells, band, bytemuck::cast_slice(&gas.cells[cells.clone()]))?;
            if let Some((sheet, dye)) = self.dye.as_ref().zip(gas.dye.as_ref()) {
                write_planes::<f32, 3>(sheet, band, bytemuck::cast_slice(&dye[cells]))?;
            }
            if let Some((fixtures, sheet)) = &self.fixtures {
                let marks = marks(self.size, band, |cell| fixtures.kind_at(cell));
                write_planes::<u32, 1>(sheet, band, bytemuck::cast_slice(&marks))?;
            }
        }
        Ok(())
    }

    pub async fn contents(self) -> Result<Contents> {
        let area = Area::whole(self.size);
        let mut cells = memory::with_room(area.cell_count())?;
        let mut dye = self.dye.as_ref().map(|_| memory::with_room(area.cell_count())).transpose()?;
        for band in bands(area) {
            job::report("Reading the grid", band.min.y as usize, self.size.y as usize)?;
            let band_of_cells = read_planes(&self.cells, band);
            if let Some((sheet, dye)) = self.dye.as_ref().zip(dye.as_mut()) {
                let band_of_dye = read_planes(sheet, band).await?;
                dye.extend_from_slice(bytemuck::cast_slice(&band_of_dye));
            }
            let band_of_cells = band_of_cells.await?;
            cells.extend_from_slice(bytemuck::cast_slice(&band_of_cells));
        }
        Ok(Contents {
            gas: Patch { area, cells, dye },
            fixtures: self.fixtures.map(|(fixtures, _)| fixtures),
        })
    }
}

/// All of the gas's state.
pub struct GasCopy {
    pub layers: Layers,
    pub clock: SoundClock,
}

impl DeviceState for GasCopy {
    fn bytes(&self) -> usize {
        let Layers { cells, dye, fixtures, .. } = &self.layers;
        let fixtures = fixtures.as_ref().map_or(0, |(fixtures, marks)| fixtures.kinds.len() + marks.bytes());
        cells.bytes() + dye.as_ref().map_or(0, Sheet::bytes) + fixtures
    }

    fn read(&self) -> Pending<State> {
        let clock = self.clock;
        Pending::new(self.layers.clone().contents()).map(move |contents| clock.add_to(contents.into_state()))
    }
}
