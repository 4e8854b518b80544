//! The sheets that make up the gas's state, and their transfer to and from memory, a band at a time.

use std::sync::Arc;

use anyhow::Result;
use glam::{UVec2, Vec2, Vec3, vec2, vec3};

use super::contents::{Cell, Contents, WallForce};
use super::layout::{Layout, write_planes};
use super::solid::Fixtures;
use super::solid::marks::marks;
use crate::base::geometry::Area;
use crate::base::job;
use crate::base::memory;
use crate::gpu::{Gpu, Sheet, bands};

/// For how many steps the forces on the obstacles have been summed since those last changed.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum ForceSteps {
    None,
    One,
    TwoOrMore,
}

impl ForceSteps {
    pub fn after(self, steps: u64) -> Self {
        match (self, steps) {
            (_, 0) => self,
            (Self::None, 1) => Self::One,
            _ => Self::TwoOrMore,
        }
    }

    /// The force over the latest step and over the one before, from an obstacle's texel or a sum of them.
    pub fn forces_in(self, [x, y, earlier_x, earlier_y]: [f32; 4]) -> [Vec2; 2] {
        match self {
            Self::None => [Vec2::ZERO; 2],
            Self::One => [vec2(x, y); 2],
            Self::TwoOrMore => [vec2(x, y), vec2(earlier_x, earlier_y)],
        }
    }
}

/// Either the field's own sheets, or copies of them.
#[derive(Clone)]
pub struct Layers {
    pub gpu: Gpu,
    pub size: UVec2,
    pub layout: Layout,
    pub cells: Sheet,
    pub dye: Option<Sheet>,
    /// With their marks.
    pub fixtures: Option<(Arc<Fixtures>, Sheet)>,
    pub force_steps: ForceSteps,
    pub wake: wgpu::Buffer,
}

impl Layers {
    pub fn duplicate(&self) -> Result<Self> {
        let mut copy = self.clone();
        copy.cells = self.cells.duplicate()?;
        copy.dye = self.dye.as_ref().map(Sheet::duplicate).transpose()?;
        if let Some((_, marks)) = &mut copy.fixtures {
            *marks = marks.duplicate()?;
        }
        copy.wake = self.gpu.storage("a copy of the wake", self.wake.size());
        self.gpu.copy_buffer(&self.wake, &copy.wake);
        Ok(copy)
    }

    pub fn bytes(&self) -> usize {
        // The fixtures in memory take a quarter or a half of what their marks do.
        let fixtures = self.fixtures.as_ref().map_or(0, |(_, marks)| marks.bytes() * 3 / 2);
        self.cells.bytes() + self.dye.as_ref().map_or(0, Sheet::bytes) + fixtures
    }

    fn is_solid(&self, cell: UVec2) -> bool {
        self.fixtures.as_ref().is_some_and(|(fixtures, _)| fixtures.at(cell).is_solid())
    }

    /// Writes `contents`, which are of this size, and the marks of the fixtures.
    pub async fn upload(self, contents: Contents) -> Result<()> {
        if let Some(wake) = &contents.wake {
            self.gpu.queue.write_buffer(&self.wake, 0, bytemuck::cast_slice(wake));
        }
        let whole = Area::whole(self.size);
        for band in bands(whole) {
            job::report("Filling the grid", band.min.y as usize, self.size.y as usize)?;
            // Staging memory is only released by a finished submission.
            if band.min.y > 0 {
                self.gpu.fence().passed().await?;
            }
            let indices = whole.index(band.min)..whole.index(band.min) + band.cell_count();
            let mut texels: Vec<_> = indices.clone().map(|index| contents.values_at(index)).collect();
            if self.layout == Layout::Packed && self.fixtures.is_some() {
                self.put_in_forces(band, &mut texels, contents.wall_forces.as_deref().unwrap_or_default());
            }
            self.layout.write(&self.cells, band, &texels)?;
            if let Some((sheet, dye)) = self.dye.as_ref().zip(contents.dye.as_ref()) {
                let texels: Vec<_> = dye[indices].iter().map(|dye| dye.extend(0.0).to_array()).collect();
                self.layout.write(sheet, band, &texels)?;
            }
            if let Some((fixtures, sheet)) = &self.fixtures {
                let marks = marks(self.size, band, |cell| fixtures.at(cell));
                write_planes::<u32, 1>(sheet, band, 1, bytemuck::cast_slice(&marks))?;
            }
        }
        Ok(())
    }

    fn put_in_forces(&self, band: Area, texels: &mut [[f32; 4]], forces: &[WallForce]) {
        for (_, texel) in band.cells().zip(&mut *texels).filter(|(cell, _)| self.is_solid(*cell)) {
            *texel = [0.0; 4];
        }
        for WallForce { cell, latest, earlier } in forces {
            let cell = cell.as_uvec2();
            if band.contains(cell) && self.is_solid(cell) {
                texels[band.index(cell)] = [latest.x, latest.y, earlier.x, earlier.y];
            }
        }
    }

    /// Leaves a vacuum in the texels that held forces.
    fn take_out_forces(&self, band: Area, texels: &mut [[f32; 4]], forces: &mut Vec<WallForce>) {
        for (cell, texel) in band.cells().zip(texels).filter(|(cell, _)| self.is_solid(*cell)) {
            let [latest, earlier] =
                self.force_steps.forces_in(std::mem::replace(texel, [0.0, 0.0, 0.0, 1.0]));
            if [latest, earlier] != [Vec2::ZERO; 2] {
                forces.push(WallForce { cell: cell.as_vec2(), latest, earlier });
            }
        }
    }

    pub async fn contents(self, has_heat: bool) -> Result<Contents> {
        let count = Area::whole(self.size).cell_count();
        let mut contents = Contents::new(self.size, memory::with_room(count)?);
        contents.temperatures = has_heat.then(|| memory::with_room(count)).transpose()?;
        contents.dye = self.dye.as_ref().map(|_| memory::with_room::<Vec3>(count)).transpose()?;
        let holds_forces = self.layout == Layout::Packed && self.fixtures.is_some();
        let mut forces = Vec::new();
        let wake = self.gpu.read::<f32>(&self.wake);
        for band in bands(Area::whole(self.size)) {
            job::report("Reading the grid", band.min.y as usize, self.size.y as usize)?;
            let texels = self.layout.read(&self.cells, band);
            if let Some((sheet, dye)) = self.dye.as_ref().zip(contents.dye.as_mut()) {
                let texels = self.layout.read(sheet, band).await?;
                dye.extend(texels.into_iter().map(|[red, green, blue, _]| vec3(red, green, blue)));
            }
            let mut texels = texels.await?;
            if holds_forces {
                self.take_out_forces(band, &mut texels, &mut forces);
            }
            contents
                .cells
                .extend(texels.iter().map(|&[density, vx, vy, _]| Cell { density, velocity: vec2(vx, vy) }));
            if let Some(temperatures) = &mut contents.temperatures {
                temperatures.extend(texels.iter().map(|[.., temperature]| temperature));
            }
        }
        contents.wall_forces = (holds_forces && self.force_steps != ForceSteps::None).then_some(forces);
        contents.wake = Some(wake.await?).filter(|wake| wake.iter().any(|value| *value != 0.0));
        contents.fixtures = self.fixtures.map(|(fixtures, _)| fixtures);
        Ok(contents)
    }
}
