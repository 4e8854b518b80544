//! The gas on the device: the sheets that its shaders step and draw.

use std::sync::Arc;

use anyhow::Result;
use glam::{UVec2, uvec2};
use wgpu::TextureFormat::{Rgba32Float, Rgba32Uint};

use super::contents::{Cell, Contents};
use super::fixtures::{Emitter, FixtureChange, Fixtures};
use super::layers::Layers;
use super::planes::{aligned, read_planes, texels, write_planes};
use crate::base::geometry::Area;
use crate::base::pending::Pending;
use crate::gpu::{Gpu, Sheet};

/// One of the two buffers that swap roles.
pub struct Buffer {
    pub cells: Sheet,
    pub dye: Sheet,
    /// How far each tile has to look for arriving gas; see `reach.wgsl`.
    pub reach: wgpu::Buffer,
}

/// Until dye or fixtures are first used, their sheets are a single texel that no shader reads.
pub struct Field {
    gpu: Gpu,
    pub size: UVec2,
    pub buffers: [Buffer; 2],
    /// Which buffer holds the state.
    pub current: usize,
    pub has_dye: bool,
    /// Shared with checkpoints until it changes.
    pub fixtures: Option<Arc<Fixtures>>,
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
                reach: gpu.storage("the gas's reach", super::kernels::reach_bytes(gpu, size)),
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

    /// Handles to the sheets that hold the state now.
    pub fn layers(&self) -> Layers {
        let buffer = &self.buffers[self.current];
        Layers {
            size: self.size,
            cells: buffer.cells.clone(),
            dye: self.has_dye.then(|| buffer.dye.clone()),
            fixtures: self.fixtures.clone().map(|fixtures| (fixtures, self.marks.clone())),
        }
    }

    /// Starts to upload `contents`, stretched to this field's size.
    pub fn fill(&mut self, contents: Contents) -> Result<Pending<()>> {
        let Contents { gas, fixtures } = contents.resized(self.size)?;
        if gas.dye.is_some() {
            self.allow_dye()?;
        }
        if let Some(fixtures) = fixtures {
            self.set_fixtures(fixtures)?;
        }
        Ok(Pending::new(self.layers().upload(self.gpu.clone(), gas)))
    }

    /// Takes on a copy of a field of the same size.
    pub fn restore(&mut self, copy: &Layers) -> Result<()> {
        if let Some(dye) = &copy.dye {
            self.allow_dye()?;
            self.buffers[self.current].dye.copy_from(dye);
        }
        self.has_dye = copy.dye.is_some();
        match &copy.fixtures {
            Some((fixtures, marks)) => {
                self.set_fixtures(fixtures.clone())?;
                self.marks.copy_from(marks);
            }
            None => self.fixtures = None,
        }
        self.buffers[self.current].cells.copy_from(&copy.cells);
        Ok(())
    }

    pub fn allow_dye(&mut self) -> Result<()> {
        if !self.has_dye {
            let sheet = || Sheet::new(&self.gpu, "the dye", Rgba32Float, texels(self.size, 3));
            [self.buffers[0].dye, self.buffers[1].dye] = [sheet()?, sheet()?];
            self.has_dye = true;
        }
        Ok(())
    }

    /// The fixtures, which are created, empty, when they are first needed.
    pub fn allow_fixtures(&mut self) -> Result<&mut Arc<Fixtures>> {
        if self.fixtures.is_none() {
            self.marks = Sheet::new(&self.gpu, "the obstacles", Rgba32Uint, texels(self.size, 1))?;
            self.emitters.write(Area::whole(self.emitters.size()), &[[0f32; 4]; 2 * 256])?;
        }
        Ok(self.fixtures.get_or_insert_with(|| Arc::new(Fixtures::new(self.size))))
    }

    /// Leaves the marks to the caller.
    fn set_fixtures(&mut self, fixtures: Arc<Fixtures>) -> Result<()> {
        *self.allow_fixtures()? = fixtures;
        self.write_emitters()
    }

    /// The kind of fixture that stands for `emitter` from now on.
    pub fn add_emitter(&mut self, emitter: Emitter) -> Result<u8> {
        let fixtures = self.allow_fixtures()?;
        let kind = fixtures.kind_for(emitter)?;
        Arc::make_mut(fixtures).emitters[usize::from(kind)] = emitter;
        self.write_emitters()?;
        Ok(kind)
    }

    fn write_emitters(&self) -> Result<()> {
        let emitters = || self.fixtures.iter().flat_map(|fixtures| &fixtures.emitters);
        let gases = emitters()
            .map(|emitter| [emitter.density, emitter.velocity.x, emitter.velocity.y, emitter.strength]);
        let dyes = emitters().map(|emitter| emitter.dye.extend(0.0).to_array());
        self.emitters.write(Area::whole(self.emitters.size()), &gases.chain(dyes).collect::<Vec<_>>())
    }

    pub fn change_fixtures(&mut self, change: &FixtureChange) -> Result<()> {
        Arc::make_mut(self.allow_fixtures()?).apply(change);
        for (area, marks) in &change.marks {
            write_planes::<u32, 1>(&self.marks, *area, bytemuck::cast_slice(marks))?;
        }
        Ok(())
    }

    /// So many cells of a row, from `first`, as they are now.
    pub fn read_row(&self, first: UVec2, count: u32) -> Pending<Vec<Cell>> {
        let area = aligned(Area { min: first, max: first + uvec2(count, 1) }, self.size);
        read_planes(&self.buffers[self.current].cells, area)
            .map(move |cells| bytemuck::cast_slice(&cells[area.index(first)..][..count as usize]).to_vec())
    }
}
