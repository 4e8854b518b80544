//! The window's surface, and the one pass that puts the picture and the panels on it.

use std::sync::Arc;

use anyhow::{Context, Result};
use glam::UVec2;
use wgpu::CurrentSurfaceTexture;
use winit::event_loop::OwnedDisplayHandle;
use winit::window::Window;

use crate::gpu::Gpu;
use crate::render::{Canvas, Renderer};

pub struct Screen {
    pub gpu: Gpu,
    instance: wgpu::Instance,
    window: Arc<Window>,
    surface: wgpu::Surface<'static>,
    config: wgpu::SurfaceConfiguration,
    is_configured: bool,
    renderer: Renderer,
    panels: egui_wgpu::Renderer,
}

/// What egui made of a frame.
pub struct Panels {
    pub primitives: Vec<egui::ClippedPrimitive>,
    pub textures: egui::TexturesDelta,
    pub pixels_per_point: f32,
}

impl Screen {
    pub fn new(window: Arc<Window>, display: OwnedDisplayHandle) -> Result<Self> {
        let instance = Gpu::instance(wgpu::InstanceDescriptor::new_with_display_handle(Box::new(display)));
        // This fails only when no backend could be loaded for the window.
        let surface = instance.create_surface(window.clone()).map_err(|_| Gpu::no_adapter())?;
        let gpu = Gpu::open(&instance, Some(&surface))?;
        let mut config = surface
            .get_default_config(&gpu.adapter, 1, 1)
            .context("the adapter cannot draw to the window")?;
        // An sRGB surface would shift the colour map's values.
        let plain = [wgpu::TextureFormat::Bgra8Unorm, wgpu::TextureFormat::Rgba8Unorm];
        let offered = surface.get_capabilities(&gpu.adapter).formats;
        config.format = offered.into_iter().find(|format| plain.contains(format)).unwrap_or(config.format);
        let format = config.format.remove_srgb_suffix();
        config.view_formats = Vec::from_iter((format != config.format).then_some(format));
        config.present_mode = wgpu::PresentMode::AutoVsync;
        let options = egui_wgpu::RendererOptions { dithering: false, ..Default::default() };
        let (renderer, panels) =
            (Renderer::new(&gpu, format), egui_wgpu::Renderer::new(&gpu.device, format, options));
        Ok(Self { gpu, instance, window, surface, config, is_configured: false, renderer, panels })
    }

    /// Returns whether the frame was shown; one that was not should be tried again.
    pub fn present(&mut self, picture: Option<&(Canvas, UVec2)>, mut panels: Panels) -> Result<bool> {
        let gpu = self.gpu.clone();
        // Polling brings a loss to light. One that comes after it makes egui's renderer panic.
        let is_shown =
            gpu.poll().and_then(|()| gpu.catching_loss(|| self.try_to_present(picture, &mut panels))?);
        panels.textures.clear();
        is_shown
    }

    fn try_to_present(&mut self, picture: Option<&(Canvas, UVec2)>, panels: &mut Panels) -> Result<bool> {
        for (id, changes) in panels.textures.set.drain() {
            changes
                .iter()
                .for_each(|change| self.panels.update_texture(&self.gpu.device, &self.gpu.queue, id, change));
        }
        let frame = self.acquire()?;
        let is_shown = frame.is_some();
        if let Some(frame) = frame {
            self.draw(&frame.texture, picture, panels)?;
            self.window.pre_present_notify();
            self.gpu.queue.present(frame);
        }
        panels.textures.free.drain().for_each(|id| self.panels.free_texture(&id));
        self.gpu.check().map(|()| is_shown)
    }

    fn acquire(&mut self) -> Result<Option<wgpu::SurfaceTexture>> {
        let limit = self.gpu.device.limits().max_texture_dimension_2d;
        let size = self.window.inner_size();
        let size = (size.width.clamp(1, limit), size.height.clamp(1, limit));
        if !self.is_configured || size != (self.config.width, self.config.height) {
            (self.config.width, self.config.height) = size;
            self.gpu.without_submissions(|| self.surface.configure(&self.gpu.device, &self.config));
        }
        let status = self.surface.get_current_texture();
        self.is_configured = matches!(
            status,
            CurrentSurfaceTexture::Success(_)
                | CurrentSurfaceTexture::Timeout
                | CurrentSurfaceTexture::Occluded
        );
        match status {
            CurrentSurfaceTexture::Success(frame) | CurrentSurfaceTexture::Suboptimal(frame) => {
                return Ok(Some(frame));
            }
            CurrentSurfaceTexture::Lost => {
                self.surface = self.instance.create_surface(self.window.clone())?
            }
            _ => {}
        }
        Ok(None)
    }

    fn draw(
        &mut self,
        texture: &wgpu::Texture,
        picture: Option<&(Canvas, UVec2)>,
        panels: &Panels,
    ) -> Result<()> {
        let mut drawn = Ok(());
        let format = Some(self.config.format.remove_srgb_suffix());
        let target = texture.create_view(&wgpu::TextureViewDescriptor { format, ..Default::default() });
        let size_in_pixels = [texture.width(), texture.height()];
        let screen =
            egui_wgpu::ScreenDescriptor { size_in_pixels, pixels_per_point: panels.pixels_per_point };
        self.gpu.submit(|encoder| {
            self.panels.update_buffers(
                &self.gpu.device,
                &self.gpu.queue,
                encoder,
                &panels.primitives,
                &screen,
            );
            let mut pass = Renderer::begin(encoder, &target);
            if let Some((canvas, corner)) = picture {
                drawn = self.renderer.draw(&mut pass, canvas, *corner);
            }
            self.panels.render(&mut pass, &panels.primitives, &screen);
        });
        drawn
    }
}
