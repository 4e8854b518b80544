//! The gas on a lattice over the whole grid: enough to fit a scale to, and to trace streamlines through.

use anyhow::Result;
use glam::{DVec2, UVec2, Vec2};

use super::Look;
use crate::base::geometry::Area;
use crate::base::pending::Pending;
use crate::gpu::wgsl::gas::{look, survey};
use crate::gpu::{Shader, Sheet, Variant};
use crate::sims::gas::wiring::Wiring;

pub static SURVEY: Shader = Shader { name: "gas/survey", source: survey::SOURCE, layouts: &[] };

/// How many points are enough for each purpose. The odd numbers keep them off any regular pattern in a scene.
const POINTS_FOR_A_SCALE: f64 = 6007.0;
const POINTS_FOR_STREAMLINES: f64 = 50_021.0;

#[repr(C)]
#[derive(Clone, Copy, bytemuck::Pod, bytemuck::Zeroable)]
pub struct Point {
    /// Of the view's quantity.
    pub value: f32,
    pub velocity: Vec2,
    pub density: f32,
}

pub struct Survey {
    pub grid: UVec2,
    pub lattice: UVec2,
    pub points: Vec<Point>,
}

impl Survey {
    pub fn variant(wiring: Wiring) -> Variant {
        Variant::new(&SURVEY, &wiring.sampling(&[]))
    }

    pub fn read(wiring: Wiring, quantity: u32, is_for_streamlines: bool) -> Result<Pending<Self>> {
        let Wiring { gpu, field, .. } = wiring;
        let grid = field.size;
        let count = if is_for_streamlines { POINTS_FOR_STREAMLINES } else { POINTS_FOR_A_SCALE };
        let spacing = (grid.as_dvec2().element_product() / count).sqrt();
        let lattice = (grid.as_dvec2() / spacing).as_uvec2().clamp(UVec2::ONE, grid);
        let sheet = Sheet::new(gpu, "the gas's survey", wgpu::TextureFormat::Rgba32Float, lattice)?;
        let settings = gpu.uniform(&Look { quantity, ..Look::default() });
        let resources = [(look::LOOK, settings.as_entire_binding()), (survey::LATTICE, sheet.binding())];
        let kernel = gpu.kernel(&Self::variant(wiring))?.bind(&wiring.reading(field.current, &resources));
        gpu.compute(|pass| kernel.dispatch(pass, lattice));
        Ok(sheet.read(Area::whole(lattice)).map(move |points| Self { grid, lattice, points }))
    }

    /// Bilinear. None outside the grid, and where there is no gas.
    pub fn velocity_at(&self, point: DVec2) -> Option<DVec2> {
        let place = point * self.lattice.as_dvec2() / self.grid.as_dvec2();
        let at = |index: UVec2| self.points[Area::whole(self.lattice).index(index.min(self.lattice - 1))];
        if at(Area::at(place, self.lattice)?.min).density == 0.0 {
            return None;
        }
        let between = (place - 0.5).max(DVec2::ZERO);
        let (low, part) = (between.as_uvec2(), between.fract().as_vec2());
        let along = |first: UVec2| at(first).velocity.lerp(at(first + UVec2::X).velocity, part.x);
        Some(along(low).lerp(along(low + UVec2::Y), part.y).as_dvec2())
    }
}
