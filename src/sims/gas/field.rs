//! The gas on the device, and the way between its layout there and plain cells.

use anyhow::Result;
use bytemuck::Pod;
use glam::{UVec2, uvec2};
use wgpu::TextureFormat::{Rgba32Float, Rgba32Uint};

use super::contents::{Contents, Patch};
use super::fixtures::Fixtures;
use crate::geometry::Area;
use crate::gpu::{Gpu, Sheet};

/// The cells that one thread works on; `STRIP` in `grid.wgsl`.
const STRIP: UVec2 = uvec2(4, 16);
const LANES: u32 = 4;

/// One of the two buffers that swap roles.
pub struct Buffer {
    pub cells: Sheet,
    pub dye: Sheet,
    /// Each strip's range of velocities.
    pub speeds: Sheet,
}

/// Until dye or fixtures are first used, their sheets are a single texel that no shader reads.
pub struct Field {
    gpu: Gpu,
    pub size: UVec2,
    pub buffers: [Buffer; 2],
    /// Which buffer holds the state.
    pub current: usize,
    pub has_dye: bool,
    pub fixtures: Option<Fixtures>,
    pub marks: Sheet,
    pub emitters: Sheet,
}

impl Field {
    /// An empty one. A size that the device cannot hold fails here, before any work is spent on it.
    pub fn new(gpu: &Gpu, size: UVec2) -> Result<Self> {
        let sheet = |size| Sheet::new(gpu, "the gas", Rgba32Float, size);
        let buffer = || {
            anyhow::Ok(Buffer {
                cells: sheet(texels(size, 3))?,
                dye: sheet(UVec2::ONE)?,
                speeds: sheet(strips(size))?,
            })
        };
        Ok(Self {
            gpu: gpu.clone(),
            size,
            buffers: [buffer()?, buffer()?],
            current: 0,
            has_dye: false,
            fixtures: None,
            marks: Sheet::new(gpu, "the obstacles", Rgba32Uint, UVec2::ONE)?,
            emitters: sheet(uvec2(256, 2))?,
        })
    }

    pub fn strips(&self) -> UVec2 {
        strips(self.size)
    }

    pub fn fill(&mut self, contents: Contents) -> Result<()> {
        let Contents { gas, fixtures } = contents.resized(self.size);
        if gas.dye.is_some() {
            self.allow_dye()?;
        }
        if let Some(fixtures) = fixtures {
            self.change_fixtures(gas.area, |own| {
                *own = fixtures;
                Ok(())
            })?;
        }
        self.write(&gas)
    }

    pub fn contents(&self) -> Result<Contents> {
        Ok(Contents { gas: self.read(Area::whole(self.size))?, fixtures: self.fixtures.clone() })
    }

    pub fn allow_dye(&mut self) -> Result<()> {
        if !self.has_dye {
            let sheet = || Sheet::new(&self.gpu, "the dye", Rgba32Float, texels(self.size, 3));
            [self.buffers[0].dye, self.buffers[1].dye] = [sheet()?, sheet()?];
            self.has_dye = true;
        }
        Ok(())
    }

    /// Lets `change` edit the fixtures within `area`, and passes the result on to the device.
    pub fn change_fixtures(
        &mut self,
        mut area: Area,
        change: impl FnOnce(&mut Fixtures) -> Result<()>,
    ) -> Result<()> {
        if self.fixtures.is_none() {
            self.marks = Sheet::new(&self.gpu, "the obstacles", Rgba32Uint, texels(self.size, 1))?;
            area = Area::whole(self.size);
        }
        let fixtures = self.fixtures.get_or_insert_with(|| Fixtures::new(self.size));
        change(fixtures)?;
        let area = aligned(fixtures.affected_by(area), self.size);
        write_planes::<u32, 1>(&self.marks, area, bytemuck::cast_slice(&fixtures.marks(area)))?;
        let gases = fixtures
            .emitters
            .iter()
            .map(|emitter| [emitter.density, emitter.velocity.x, emitter.velocity.y, emitter.strength]);
        let dyes = fixtures.emitters.iter().map(|emitter| emitter.dye.extend(0.0).to_array());
        self.emitters.write(Area::whole(self.emitters.size()), &gases.chain(dyes).collect::<Vec<_>>())
    }

    /// The cells of `area`, widened to whole texels.
    pub fn read(&self, area: Area) -> Result<Patch> {
        let (area, buffer) = (aligned(area, self.size), &self.buffers[self.current]);
        let dye = self.has_dye.then(|| read_planes(&buffer.dye, area)).transpose()?;
        Ok(Patch {
            area,
            cells: bytemuck::cast_vec(read_planes(&buffer.cells, area)?),
            dye: dye.map(bytemuck::cast_vec),
        })
    }

    pub fn write(&self, patch: &Patch) -> Result<()> {
        let buffer = &self.buffers[self.current];
        if let Some(dye) = &patch.dye {
            write_planes::<f32, 3>(&buffer.dye, patch.area, bytemuck::cast_slice(dye))?;
        }
        write_planes::<f32, 3>(&buffer.cells, patch.area, bytemuck::cast_slice(&patch.cells))
    }
}

fn strips(size: UVec2) -> UVec2 {
    (size + STRIP - 1) / STRIP
}

fn texels(size: UVec2, planes: u32) -> UVec2 {
    size.with_x(size.x.div_ceil(LANES) * planes)
}

fn aligned(area: Area, size: UVec2) -> Area {
    let right = area.max.x.next_multiple_of(LANES).min(size.x);
    Area { min: area.min.with_x(area.min.x / LANES * LANES), max: area.max.with_x(right) }
}

/// The texels of one of a sheet's `planes` that hold `area`.
fn plane_texels(sheet: &Sheet, area: Area, plane: usize, planes: usize) -> Area {
    let offset = plane as u32 * sheet.size().x / planes as u32;
    Area {
        min: area.min.with_x(offset + area.min.x / LANES),
        max: area.max.with_x(offset + area.max.x.div_ceil(LANES)),
    }
}

fn read_planes(sheet: &Sheet, area: Area) -> Result<Vec<[f32; 3]>> {
    let mut cells = vec![[0.0; 3]; area.cell_count()];
    let width = area.size().x as usize;
    for plane in 0..3 {
        let values: Vec<f32> = sheet.read(plane_texels(sheet, area, plane, 3))?;
        for (row, values) in
            cells.chunks_mut(width).zip(values.chunks(width.next_multiple_of(LANES as usize)))
        {
            row.iter_mut().zip(values).for_each(|(cell, value)| cell[plane] = *value);
        }
    }
    Ok(cells)
}

fn write_planes<T: Pod, const PLANES: usize>(sheet: &Sheet, area: Area, cells: &[[T; PLANES]]) -> Result<()> {
    let width = area.size().x as usize;
    let padded = width.next_multiple_of(LANES as usize);
    let mut values = vec![T::zeroed(); padded * area.size().y as usize];
    for plane in 0..PLANES {
        for (row, values) in cells.chunks(width).zip(values.chunks_mut(padded)) {
            row.iter().zip(values).for_each(|(cell, value)| *value = cell[plane]);
        }
        sheet.write(plane_texels(sheet, area, plane, PLANES), &values)?;
    }
    Ok(())
}
