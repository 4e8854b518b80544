//! The gas on the device: the sheets that its shaders step and draw.

use std::sync::Arc;

use anyhow::Result;
use glam::{UVec2, uvec2};
use wgpu::TextureFormat::{R32Float, Rgba32Float, Rgba32Uint};

use super::contents::Contents;
use super::editing::stamp::Stamp;
use super::instruments::tunnel;
use super::instruments::wake::RECORDING_VALUES;
use super::layers::{ForceSteps, Layers};
use super::layout::{Layout, planes_size, write_planes};
use super::solid::{Emitter, Fixture, FixtureChange, Fixtures, TABLE_LENGTH};
use super::stepping::classic::reach_bytes;
use crate::base::geometry::Area;
use crate::base::pending::Pending;
use crate::gpu::wgsl::gas::fixtures::{EMITTED_DYE, EMITTED_GAS, SURFACE};
use crate::gpu::{Gpu, Sheet};
use crate::sims::Params;

const TABLE_ROWS: usize = SURFACE as usize + 1;

/// One of the two buffers that swap roles.
pub struct Buffer {
    pub cells: Sheet,
    pub dye: Sheet,
    /// How far each tile has to look for arriving gas; see `reach.wgsl`.
    pub reach: wgpu::Buffer,
}

/// Until dye or fixtures are first used, their sheets are a single texel that no shader reads.
pub struct Field {
    pub gpu: Gpu,
    pub size: UVec2,
    pub layout: Layout,
    pub buffers: [Buffer; 2],
    /// Which buffer holds the state.
    pub current: usize,
    pub has_dye: bool,
    /// Shared with checkpoints until it changes.
    pub fixtures: Option<Arc<Fixtures>>,
    pub marks: Sheet,
    pub force_steps: ForceSteps,
    /// The hot wire's recording.
    pub wake: wgpu::Buffer,
    /// These two follow from the fixtures and the parameters: see [`Self::write_tables`].
    pub fixture_table: Sheet,
    pub inflows: Sheet,
}

impl Field {
    /// An empty one. A size that the device cannot hold fails here, before any work is spent on it.
    pub fn new(gpu: &Gpu, size: UVec2, layout: Layout) -> Result<Self> {
        let sheet = |size| Sheet::new(gpu, "the gas", Rgba32Float, size);
        let buffer = || {
            anyhow::Ok(Buffer {
                cells: sheet(layout.sheet_size(size))?,
                dye: sheet(UVec2::ONE)?,
                reach: gpu.storage("the gas's reach", reach_bytes(gpu, size)),
            })
        };
        Ok(Self {
            gpu: gpu.clone(),
            size,
            layout,
            buffers: [buffer()?, buffer()?],
            current: 0,
            has_dye: false,
            fixtures: None,
            marks: Sheet::new(gpu, "the obstacles", Rgba32Uint, UVec2::ONE)?,
            force_steps: ForceSteps::None,
            wake: gpu.storage("the wake", (RECORDING_VALUES * size_of::<f32>()) as u64),
            fixture_table: sheet(uvec2(TABLE_LENGTH as u32, TABLE_ROWS as u32))?,
            inflows: Sheet::new(gpu, "the gas", R32Float, uvec2(size.y, 1))?,
        })
    }

    /// Handles to the sheets that hold the state now.
    pub fn layers(&self) -> Layers {
        let buffer = &self.buffers[self.current];
        Layers {
            gpu: self.gpu.clone(),
            size: self.size,
            layout: self.layout,
            cells: buffer.cells.clone(),
            dye: self.has_dye.then(|| buffer.dye.clone()),
            fixtures: self.fixtures.clone().map(|fixtures| (fixtures, self.marks.clone())),
            force_steps: self.force_steps,
            wake: self.wake.clone(),
        }
    }

    pub fn fixture_at(&self, cell: UVec2) -> Fixture {
        self.fixtures.as_ref().map(|fixtures| fixtures.at(cell)).unwrap_or_default()
    }

    pub fn has_obstacles(&self) -> bool {
        self.fixtures.as_ref().is_some_and(|fixtures| fixtures.has_obstacles())
    }

    /// Starts to upload `contents`, stretched to this field's size.
    pub fn fill(&mut self, contents: Contents) -> Result<Pending<()>> {
        let contents = contents.resized(self.size)?;
        if contents.dye.is_some() {
            self.allow_dye()?;
        }
        if let Some(fixtures) = &contents.fixtures {
            self.allow_marks()?;
            self.fixtures = Some(fixtures.clone());
        }
        if contents.wall_forces.is_some() && self.layout == Layout::Packed {
            self.force_steps = ForceSteps::TwoOrMore;
        }
        Ok(Pending::new(self.layers().upload(contents)))
    }

    /// The same gas in another layout, at temperature 1. It never leaves the device.
    pub fn converted(&self, layout: Layout) -> Result<Self> {
        let mut new = Self::new(&self.gpu, self.size, layout)?;
        if self.has_dye {
            new.allow_dye()?;
        }
        Stamp::cooling(self)?.paint(self, &new.buffers[new.current], layout)?;
        new.fixtures = self.fixtures.clone();
        new.marks = self.marks.clone();
        Ok(new)
    }

    /// Takes on a copy of a field of the same size and layout.
    pub fn restore(&mut self, copy: &Layers) -> Result<()> {
        if let Some(dye) = &copy.dye {
            self.allow_dye()?;
            self.buffers[self.current].dye.copy_from(dye);
        }
        self.has_dye = copy.dye.is_some();
        if let Some((_, marks)) = &copy.fixtures {
            self.allow_marks()?;
            self.marks.copy_from(marks);
        }
        self.fixtures = copy.fixtures.as_ref().map(|(fixtures, _)| fixtures.clone());
        self.buffers[self.current].cells.copy_from(&copy.cells);
        self.force_steps = copy.force_steps;
        self.gpu.copy_buffer(&copy.wake, &self.wake);
        Ok(())
    }

    pub fn allow_dye(&mut self) -> Result<()> {
        if !self.has_dye {
            let sheet = || Sheet::new(&self.gpu, "the dye", Rgba32Float, self.layout.sheet_size(self.size));
            [self.buffers[0].dye, self.buffers[1].dye] = [sheet()?, sheet()?];
            self.has_dye = true;
        }
        Ok(())
    }

    /// Gives the marks a sheet of the grid's size, all zero, unless there are fixtures already.
    fn allow_marks(&mut self) -> Result<()> {
        if self.fixtures.is_none() {
            self.marks = Sheet::new(&self.gpu, "the obstacles", Rgba32Uint, planes_size(self.size, 1))?;
        }
        Ok(())
    }

    /// The fixtures, which are created, empty, when they are first needed.
    pub fn allow_fixtures(&mut self) -> Result<&mut Arc<Fixtures>> {
        self.allow_marks()?;
        let fixtures = match self.fixtures.take() {
            Some(fixtures) => fixtures,
            None => Arc::new(Fixtures::new(self.size)?),
        };
        Ok(self.fixtures.insert(fixtures))
    }

    /// The kind of fixture that stands for `emitter` from now on.
    pub fn add_emitter(&mut self, emitter: Emitter) -> Result<u8> {
        let fixtures = self.allow_fixtures()?;
        let kind = fixtures.kind_for(emitter)?;
        Arc::make_mut(fixtures).emitters[usize::from(kind)] = emitter;
        Ok(kind)
    }

    pub fn change_fixtures(&mut self, change: &FixtureChange) -> Result<()> {
        Arc::make_mut(self.allow_fixtures()?).apply(change)?;
        self.force_steps = ForceSteps::None;
        for (area, marks) in &change.marks {
            write_planes::<u32, 1>(&self.marks, *area, 1, bytemuck::cast_slice(marks))?;
        }
        Ok(())
    }

    /// Writes the tables of `fixtures.wgsl` and `inflow.wgsl`.
    pub fn write_tables(&self, params: &Params) -> Result<()> {
        self.inflows.write(Area::whole(self.inflows.size()), &tunnel::inflows(self, params))?;
        let Some(fixtures) = &self.fixtures else { return Ok(()) };
        let mut table = [[[0f32; 4]; TABLE_LENGTH]; TABLE_ROWS];
        for (kind, emitter) in fixtures.emitters.iter().enumerate() {
            let density = if emitter.tops_up { -emitter.density } else { emitter.density };
            table[EMITTED_GAS as usize][kind] =
                [density, emitter.velocity.x, emitter.velocity.y, emitter.strength];
            table[EMITTED_DYE as usize][kind] = emitter.dye.extend(emitter.temperature).to_array();
        }
        for (id, body) in fixtures.bodies.iter() {
            let spin = body.spin(params);
            let at_origin = body.surface.velocity - spin * body.centre().perp();
            let temperature = body.surface.temperature.unwrap_or_default();
            table[SURFACE as usize][usize::from(id)] =
                [at_origin.x, at_origin.y, spin, temperature].map(|value| value as f32);
        }
        self.fixture_table.write(Area::whole(self.fixture_table.size()), &table.concat())
    }
}
