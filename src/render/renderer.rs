//! Turns a [`Canvas`] into draw calls.

use anyhow::Result;
use glam::{UVec2, Vec2};

use super::canvas::{Finish, GridImage, Quad};
use super::{Canvas, Colour};
use crate::geometry::Area;
use crate::gpu::{Gpu, Shader, Sheet, shared_struct, wgsl};

pub static QUADS: Shader =
    Shader { name: "quads", source: wgsl!("render/quads"), layouts: &[Projection::LAYOUT] };

/// 32 MB of instances; more than that go in several buffers, which no adapter's limit refuses.
const QUADS_PER_BUFFER: usize = 1 << 20;

shared_struct! {
    struct Projection {
        centre: Vec2,
        clip_per_unit: Vec2,
        units_per_pixel: f32,
        padding: f32,
    }
}

pub struct Renderer {
    gpu: Gpu,
    projection: wgpu::Buffer,
    shapes: wgpu::RenderPipeline,
    grid: wgpu::RenderPipeline,
    light: wgpu::RenderPipeline,
    overlay: wgpu::RenderPipeline,
    raster: Option<Sheet>,
    crisp: wgpu::Sampler,
    smooth: wgpu::Sampler,
    instances: Vec<wgpu::Buffer>,
}

impl Renderer {
    /// `format` must not be an sRGB one, or the colours would shift.
    pub fn new(gpu: &Gpu, format: wgpu::TextureFormat) -> Self {
        let module = gpu.module(&QUADS);
        let screen = wgpu::BlendComponent {
            dst_factor: wgpu::BlendFactor::OneMinusSrc,
            ..wgpu::BlendComponent::REPLACE
        };
        let sampler = |filter| {
            gpu.device.create_sampler(&wgpu::SamplerDescriptor {
                mag_filter: filter,
                min_filter: filter,
                ..Default::default()
            })
        };
        Self {
            gpu: gpu.clone(),
            projection: gpu.uniform(&Projection::default()),
            shapes: pipeline(gpu, &module, "shape", format, Some(wgpu::BlendState::ALPHA_BLENDING)),
            grid: pipeline(gpu, &module, "grid", format, None),
            light: pipeline(
                gpu,
                &module,
                "grid",
                format,
                Some(wgpu::BlendState { color: screen, alpha: screen }),
            ),
            overlay: pipeline(
                gpu,
                &module,
                "grid",
                format,
                Some(wgpu::BlendState::PREMULTIPLIED_ALPHA_BLENDING),
            ),
            raster: None,
            crisp: sampler(wgpu::FilterMode::Nearest),
            smooth: sampler(wgpu::FilterMode::Linear),
            instances: Vec::new(),
        }
    }

    /// Starts a pass that clears `target` to the backdrop.
    pub fn begin(
        encoder: &mut wgpu::CommandEncoder,
        target: &wgpu::TextureView,
    ) -> wgpu::RenderPass<'static> {
        let [r, g, b, a] = Colour::BACKDROP.0.map(|channel| f64::from(channel) / 255.0);
        let attachment = wgpu::RenderPassColorAttachment {
            view: target,
            depth_slice: None,
            resolve_target: None,
            ops: wgpu::Operations {
                load: wgpu::LoadOp::Clear(wgpu::Color { r, g, b, a }),
                store: wgpu::StoreOp::Store,
            },
        };
        let descriptor =
            wgpu::RenderPassDescriptor { color_attachments: &[Some(attachment)], ..Default::default() };
        encoder.begin_render_pass(&descriptor).forget_lifetime()
    }

    /// Draws `canvas` in the viewport whose top left pixel is `corner`. Once per submission.
    pub fn draw(&mut self, pass: &mut wgpu::RenderPass, canvas: &Canvas, corner: UVec2) -> Result<()> {
        let view = canvas.view;
        let projection = Projection {
            centre: view.centre.as_vec2(),
            clip_per_unit: (2.0 * view.pixels_per_unit / view.pixels).as_vec2(),
            units_per_pixel: view.pixels_per_unit.recip() as f32,
            padding: 0.0,
        };
        self.gpu.write(&self.projection, &projection);
        pass.set_viewport(
            corner.x as f32,
            corner.y as f32,
            view.pixels.x as f32,
            view.pixels.y as f32,
            0.0,
            1.0,
        );

        canvas.images.iter().enumerate().for_each(|(slot, image)| self.draw_image(pass, slot, image));
        self.select(pass, &self.shapes, &[]);
        for buffer in &canvas.device_quads {
            pass.set_vertex_buffer(0, buffer.slice(..));
            pass.draw(0..4, 0..(buffer.size() as usize / size_of::<Quad>()) as u32);
        }
        for (slot, quads) in (canvas.images.len() + 1..).zip(canvas.quads.chunks(QUADS_PER_BUFFER)) {
            self.draw_quads(pass, slot, quads);
        }
        if let Some(raster) = &canvas.raster {
            let kept = self.raster.take().filter(|sheet| sheet.size() == raster.size);
            let sheet = kept.map_or_else(
                || Sheet::new(&self.gpu, "a crowd", wgpu::TextureFormat::Rgba8Unorm, raster.size),
                Ok,
            )?;
            sheet.write(Area::whole(raster.size), &raster.pixels)?;
            self.draw_image(
                pass,
                canvas.images.len(),
                &GridImage::new(raster.rect, &sheet, Finish::Overlay, 1.0),
            );
            self.raster = Some(sheet);
        }
        Ok(())
    }

    fn draw_image(&mut self, pass: &mut wgpu::RenderPass, slot: usize, image: &GridImage) {
        let (pipeline, sampler) = match image.finish {
            Finish::Crisp => (&self.grid, &self.crisp),
            Finish::Smooth => (&self.grid, &self.smooth),
            Finish::Light => (&self.light, &self.smooth),
            Finish::Overlay => (&self.overlay, &self.crisp),
        };
        self.select(
            pass,
            pipeline,
            &[
                (1, wgpu::BindingResource::TextureView(&image.texture)),
                (2, wgpu::BindingResource::Sampler(sampler)),
            ],
        );
        self.draw_quads(pass, slot, &[image.quad]);
    }

    fn select(
        &self,
        pass: &mut wgpu::RenderPass,
        pipeline: &wgpu::RenderPipeline,
        resources: &[(u32, wgpu::BindingResource)],
    ) {
        let resources = [&[(0, self.projection.as_entire_binding())], resources].concat();
        pass.set_pipeline(pipeline);
        pass.set_bind_group(
            0,
            &Gpu::bind_group(&self.gpu.device, &pipeline.get_bind_group_layout(0), &resources),
            &[],
        );
    }

    fn draw_quads(&mut self, pass: &mut wgpu::RenderPass, slot: usize, quads: &[Quad]) {
        let bytes: &[u8] = bytemuck::cast_slice(quads);
        let create = |size: usize| {
            self.gpu.buffer("quads", size.next_power_of_two() as u64, wgpu::BufferUsages::VERTEX)
        };
        if self.instances.len() <= slot {
            self.instances.resize_with(slot + 1, || create(size_of::<Quad>()));
        }
        if self.instances[slot].size() < bytes.len() as u64 {
            self.instances[slot] = create(bytes.len());
        }
        self.gpu.queue.write_buffer(&self.instances[slot], 0, bytes);
        pass.set_vertex_buffer(0, self.instances[slot].slice(..));
        pass.draw(0..4, 0..quads.len() as u32);
    }
}

fn pipeline(
    gpu: &Gpu,
    module: &wgpu::ShaderModule,
    fragment: &str,
    format: wgpu::TextureFormat,
    blend: Option<wgpu::BlendState>,
) -> wgpu::RenderPipeline {
    gpu.device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
        label: Some(fragment),
        layout: None,
        vertex: wgpu::VertexState {
            module,
            entry_point: Some("corner"),
            compilation_options: Default::default(),
            buffers: &[Some(wgpu::VertexBufferLayout {
                array_stride: size_of::<Quad>() as u64,
                step_mode: wgpu::VertexStepMode::Instance,
                attributes: &wgpu::vertex_attr_array![
                    0 => Float32x2, 1 => Float32x2, 2 => Float32x2, 3 => Unorm8x4, 4 => Uint32
                ],
            })],
        },
        primitive: wgpu::PrimitiveState {
            topology: wgpu::PrimitiveTopology::TriangleStrip,
            ..Default::default()
        },
        depth_stencil: None,
        multisample: Default::default(),
        fragment: Some(wgpu::FragmentState {
            module,
            entry_point: Some(fragment),
            compilation_options: Default::default(),
            targets: &[Some(wgpu::ColorTargetState { format, blend, write_mask: wgpu::ColorWrites::COLOR })],
        }),
        multiview_mask: None,
        cache: None,
    })
}
