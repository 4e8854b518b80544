//! Shows a grid that lives on the GPU, at a cost that goes by the pixel and not by the cell.

use anyhow::Result;
use glam::{UVec2, Vec2};

use super::Canvas;
use super::canvas::{Finish, GridImage};
use crate::base::geometry::Rect;
use crate::gpu::wgsl::render::{glow, paint_cells};
use crate::gpu::{Binding, Gpu, Shader, Shape, ShapeTable, Sheet, Variant, shared_struct};

pub static GLOW: Shader = Shader { name: "render/glow", source: glow::SOURCE, layouts: &[] };

/// For each simulation's shader that imports `render/paint_cells`. A thread colours a column of texels.
pub static COLOUR_SHAPES: ShapeTable = ShapeTable {
    shaders: &[],
    software: Shape::new([64, 1], 16),
    hardware: &[(0, Shape::new([16, 8], 1))],
    alternatives: &[],
};

const FORMAT: wgpu::TextureFormat = wgpu::TextureFormat::Rgba8Unorm;
/// The most texels along a halo's longer side.
const HALO_SIDE: u32 = 96;

shared_struct! {
    pub struct PaintedCells {
        first: Vec2,
        cells_per_texel: Vec2,
    }
}

pub struct GridPainter {
    gpu: Gpu,
    painted: wgpu::Buffer,
    /// The picture, and the two stages of its halo.
    sheets: [Option<Sheet>; 3],
    pub is_smooth: bool,
    /// How bright the halo round glowing cells is, from 0 to 1.
    pub glow: f64,
}

impl GridPainter {
    pub fn new(gpu: &Gpu) -> Self {
        let painted = gpu.uniform(&PaintedCells::default());
        Self { gpu: gpu.clone(), painted, sheets: Default::default(), is_smooth: false, glow: 0.0 }
    }

    /// The shape in which [`Self::paint`] expects the simulation's shader.
    pub fn shape(gpu: &Gpu) -> Shape {
        gpu.shape(&COLOUR_SHAPES, UVec2::ZERO)
    }

    /// What [`Self::paint`] runs beside the simulation's own shader.
    pub fn variants() -> [Variant; 2] {
        [false, true].map(|blurs| Variant::new(&GLOW, &[("BLUR", blurs.into())]))
    }

    /// Runs `colour`, which includes `render/paint_cells`, over the part of the grid that is in view.
    pub fn paint(
        &mut self,
        canvas: &mut Canvas,
        grid: UVec2,
        colour: &Variant,
        resources: &[(Binding, wgpu::BindingResource)],
    ) -> Result<()> {
        let Some(cells) = canvas.view.visible().grown(1.0).cells(grid) else { return Ok(()) };
        let pixels = (cells.size().as_dvec2() * canvas.view.pixels_per_unit).ceil().as_uvec2();
        let texels = cells.size().min(pixels).max(UVec2::ONE);
        let picture = self.sheet(0, texels)?;
        let cells_per_texel = cells.size().as_vec2() / texels.as_vec2();
        self.gpu.write(&self.painted, &PaintedCells { first: cells.min.as_vec2(), cells_per_texel });
        let own = [
            (paint_cells::PAINTED, self.painted.as_entire_binding()),
            (paint_cells::PICTURE, picture.binding()),
        ];
        let kernel = self.gpu.kernel(colour)?.bind(&[resources, &own].concat());
        self.gpu.compute(|pass| kernel.dispatch_workgroups(pass, Self::shape(&self.gpu).workgroups(texels)));

        let rect = Rect { min: cells.min.as_dvec2(), max: cells.max.as_dvec2() };
        let finish = if self.is_smooth { Finish::Smooth } else { Finish::Crisp };
        let mut image = GridImage::new(rect, &picture, finish);
        if self.glow > 0.0 {
            image.add_halo(&self.halo(picture)?, self.glow);
        }
        canvas.images.push(image);
        Ok(())
    }

    fn halo(&mut self, picture: Sheet) -> Result<Sheet> {
        let size = (picture.size() / picture.size().max_element().div_ceil(HALO_SIDE)).max(UVec2::ONE);
        (1..=2).try_fold(picture, |source, stage| {
            let halo = self.sheet(stage, size)?;
            let kernel = self.gpu.kernel(&Self::variants()[stage - 1])?;
            let kernel = kernel.bind(&[(glow::PICTURE, source.binding()), (glow::HALO, halo.binding())]);
            self.gpu.compute(|pass| kernel.dispatch(pass, size));
            Ok(halo)
        })
    }

    fn sheet(&mut self, stage: usize, size: UVec2) -> Result<Sheet> {
        let sheet = match self.sheets[stage].take().filter(|sheet| sheet.size() == size) {
            Some(sheet) => sheet,
            None => Sheet::new(&self.gpu, "the grid's picture", FORMAT, size)?,
        };
        Ok(self.sheets[stage].insert(sheet).clone())
    }
}
