//! Renders to a picture instead of a window.

use anyhow::{Context, Result};
use glam::UVec2;

use super::{Camera, Canvas, Renderer};
use crate::base::geometry::{Area, Rect};
use crate::base::pending::Pending;
use crate::gpu::{Gpu, Sheet};

const FORMAT: wgpu::TextureFormat = wgpu::TextureFormat::Rgba8Unorm;
/// Lines and dots in a picture this large are as thick as in a window at scale factor 1.
const REFERENCE_SIDE: f64 = 800.0;

pub struct Offscreen {
    gpu: Gpu,
    renderer: Renderer,
    target: Sheet,
}

impl Offscreen {
    pub fn new(gpu: &Gpu, size: UVec2) -> Result<Self> {
        let target =
            Sheet::with_usage(gpu, "the picture", FORMAT, size, wgpu::TextureUsages::RENDER_ATTACHMENT)?;
        Ok(Self { gpu: gpu.clone(), renderer: Renderer::new(gpu, FORMAT), target })
    }

    /// A size that `world` fills exactly, with a whole number of pixels to each unit if it is a grid.
    pub fn natural_size(world: Rect, is_grid: bool) -> UVec2 {
        let pixels_per_unit = 1000.0 / world.size().max_element();
        let pixels_per_unit = if is_grid { pixels_per_unit.floor().max(1.0) } else { pixels_per_unit };
        (world.size() * pixels_per_unit).round().as_uvec2().max(UVec2::ONE)
    }

    /// An empty canvas on which `world` is fitted to the picture.
    pub fn canvas(&self, world: Rect) -> Canvas {
        let pixels = self.target.size().as_dvec2();
        let pixels_per_point = (pixels.max_element() / REFERENCE_SIDE).max(1.0);
        Canvas::new(Camera::default().view(world, pixels, 0.0, pixels_per_point))
    }

    pub fn gpu(&self) -> &Gpu {
        &self.gpu
    }

    /// Queues the drawing of `canvas`.
    pub fn render(&mut self, canvas: &Canvas) -> Result<()> {
        let mut drawn = Ok(());
        self.gpu.submit(|encoder| {
            drawn = self.renderer.draw(&mut Renderer::begin(encoder, &self.target.view), canvas, UVec2::ZERO)
        });
        drawn.and(self.gpu.check())
    }

    /// What was last rendered.
    pub fn image(&self) -> Pending<image::RgbaImage> {
        let size = self.target.size();
        let pixels = self.target.read(Area::whole(size));
        Pending::new(async move {
            image::RgbaImage::from_raw(size.x, size.y, pixels.await?)
                .context("the picture came back incomplete")
        })
    }
}
