//! Shows a grid that lives on the GPU, at a cost that goes by the pixel and not by the cell.

use anyhow::Result;
use glam::{IVec2, UVec2};

use super::Canvas;
use crate::geometry::Rect;
use crate::gpu::{Gpu, Kernel, Sheet, shared_struct};

shared_struct! {
    pub struct PaintedCells {
        first: IVec2,
        count: IVec2,
        texels: UVec2,
    }
}

pub struct GridPainter {
    gpu: Gpu,
    painted: wgpu::Buffer,
    image: Sheet,
}

impl GridPainter {
    pub fn new(gpu: &Gpu) -> Result<Self> {
        Ok(Self {
            gpu: gpu.clone(),
            painted: gpu.uniform(&PaintedCells::default()),
            image: image(gpu, UVec2::ONE)?,
        })
    }

    /// Runs `kernel`, which includes `render/paint_cells`, over the part of the grid that is in view.
    pub fn paint(
        &mut self,
        canvas: &mut Canvas,
        grid: UVec2,
        kernel: &Kernel,
        resources: &[(u32, wgpu::BindingResource)],
    ) -> Result<()> {
        let Some(cells) = canvas.view.visible().cells(grid) else { return Ok(()) };
        let pixels = (cells.size().as_dvec2() * canvas.view.pixels_per_unit).ceil().as_uvec2();
        let texels = cells.size().min(pixels).max(UVec2::ONE);
        if texels.cmpgt(self.image.size()).any() {
            self.image = image(&self.gpu, texels.max(self.image.size()))?;
        }
        let painted = PaintedCells { first: cells.min.as_ivec2(), count: cells.size().as_ivec2(), texels };
        self.gpu.write(&self.painted, &painted);
        let own = [(20, self.painted.as_entire_binding()), (21, self.image.binding())];
        let kernel = kernel.bind(&[resources, &own].concat());
        self.gpu.compute(|pass| kernel.dispatch(pass, texels));

        let rect = Rect { min: cells.min.as_dvec2(), max: cells.max.as_dvec2() };
        canvas.grid_image(rect, self.image.view.clone(), texels.as_dvec2() / self.image.size().as_dvec2());
        Ok(())
    }
}

fn image(gpu: &Gpu, size: UVec2) -> Result<Sheet> {
    Sheet::new(gpu, "the grid's picture", wgpu::TextureFormat::Rgba8Unorm, size)
}
