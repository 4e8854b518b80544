//! Turns a [`Canvas`] into draw calls.

use anyhow::Result;
use glam::{UVec2, Vec2};

use super::canvas::{Finish, GridImage, Quad};
use super::instances::Instances;
use super::specks::{SPECKS, Speck, SpeckUnits, Specks};
use super::{Canvas, Colour};
use crate::base::geometry::{Area, Rect};
use crate::gpu::wgsl::render::quads;
use crate::gpu::{Binding, Gpu, Kernels, Shader, Sheet, shared_struct, wgsl};

pub static QUADS: Shader = Shader { name: "quads", source: quads::SOURCE, layouts: &[Projection::LAYOUT] };

const QUAD_LAYOUT: wgpu::VertexBufferLayout = wgpu::VertexBufferLayout {
    array_stride: size_of::<Quad>() as u64,
    step_mode: wgpu::VertexStepMode::Instance,
    attributes: &wgpu::vertex_attr_array![0 => Float32x2, 1 => Float32x2, 2 => Float32x2, 3 => Unorm8x4, 4 => Uint32],
};
const SPECK_LAYOUT: wgpu::VertexBufferLayout = wgpu::VertexBufferLayout {
    array_stride: size_of::<Speck>() as u64,
    step_mode: wgpu::VertexStepMode::Instance,
    attributes: &wgpu::vertex_attr_array![0 => Uint16x2, 1 => Unorm8x4],
};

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
    glowing_grid: wgpu::RenderPipeline,
    overlay: wgpu::RenderPipeline,
    /// None with the software kernels, for which specks go through `raster`.
    speck_instances: Option<wgpu::RenderPipeline>,
    speck_units: wgpu::Buffer,
    raster: Option<Sheet>,
    crisp: wgpu::Sampler,
    smooth: wgpu::Sampler,
    instances: Instances,
}

impl Renderer {
    /// `format` must not be an sRGB one, or the colours would shift.
    pub fn new(gpu: &Gpu, format: wgpu::TextureFormat) -> Self {
        let module = gpu.module(&QUADS);
        let quads = |fragment, blend| pipeline(gpu, &module, QUAD_LAYOUT, fragment, format, blend);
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
            shapes: quads("shape", Some(wgpu::BlendState::ALPHA_BLENDING)),
            grid: quads("grid", None),
            glowing_grid: quads("glowing_grid", None),
            overlay: quads("overlay", Some(wgpu::BlendState::PREMULTIPLIED_ALPHA_BLENDING)),
            speck_instances: (gpu.kernels() == Kernels::Hardware)
                .then(|| pipeline(gpu, &gpu.module(&SPECKS), SPECK_LAYOUT, "fill", format, None)),
            speck_units: gpu.uniform(&SpeckUnits::default()),
            raster: None,
            crisp: sampler(wgpu::FilterMode::Nearest),
            smooth: sampler(wgpu::FilterMode::Linear),
            instances: Instances::new(gpu),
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

        self.instances.start_frame();
        for image in &canvas.images {
            self.draw_image(pass, image);
        }
        self.select(pass, &self.shapes, &[]);
        for buffer in &canvas.device_quads {
            pass.set_vertex_buffer(0, buffer.slice(..));
            pass.draw(0..4, 0..(buffer.size() as usize / size_of::<Quad>()) as u32);
        }
        self.instances.draw(pass, &canvas.quads);
        if let Some(specks) = &canvas.specks {
            match self.speck_instances.clone() {
                Some(pipeline) => self.draw_specks(pass, &pipeline, specks),
                None => self.draw_raster(pass, specks, view.visible())?,
            }
        }
        Ok(())
    }

    fn draw_specks(&mut self, pass: &mut wgpu::RenderPass, pipeline: &wgpu::RenderPipeline, specks: &Specks) {
        self.gpu.write(&self.speck_units, &specks.grid.units);
        let resources = [(wgsl::render::specks::SPECKS, self.speck_units.as_entire_binding())];
        let group = Gpu::bind_group(&self.gpu.device, &pipeline.get_bind_group_layout(0), &resources);
        pass.set_pipeline(pipeline);
        pass.set_bind_group(0, &group, &[]);
        self.instances.draw(pass, &specks.list);
    }

    fn draw_raster(&mut self, pass: &mut wgpu::RenderPass, specks: &Specks, visible: Rect) -> Result<()> {
        let size = specks.grid.pixels;
        let sheet = match self.raster.take().filter(|sheet| sheet.size() == size) {
            Some(sheet) => sheet,
            None => Sheet::new(&self.gpu, "a crowd", wgpu::TextureFormat::Rgba8Unorm, size)?,
        };
        sheet.write(Area::whole(size), &specks.rasterize())?;
        self.draw_image(pass, &GridImage::new(visible, &sheet, Finish::Overlay));
        self.raster = Some(sheet);
        Ok(())
    }

    fn draw_image(&mut self, pass: &mut wgpu::RenderPass, image: &GridImage) {
        use wgpu::BindingResource::{Sampler, TextureView};
        let sampler = if image.finish == Finish::Smooth { &self.smooth } else { &self.crisp };
        let mut resources =
            vec![(quads::CELLS, TextureView(&image.texture)), (quads::CELL_SAMPLER, Sampler(sampler))];
        let mut pipeline = if image.finish == Finish::Overlay { &self.overlay } else { &self.grid };
        if let Some(halo) = &image.halo {
            resources
                .extend([(quads::HALO, TextureView(halo)), (quads::HALO_SAMPLER, Sampler(&self.smooth))]);
            pipeline = &self.glowing_grid;
        }
        self.select(pass, pipeline, &resources);
        self.instances.draw(pass, &[image.quad]);
    }

    fn select(
        &self,
        pass: &mut wgpu::RenderPass,
        pipeline: &wgpu::RenderPipeline,
        resources: &[(Binding, wgpu::BindingResource)],
    ) {
        let resources = [&[(quads::PROJECTION, self.projection.as_entire_binding())], resources].concat();
        pass.set_pipeline(pipeline);
        pass.set_bind_group(
            0,
            &Gpu::bind_group(&self.gpu.device, &pipeline.get_bind_group_layout(0), &resources),
            &[],
        );
    }
}

fn pipeline(
    gpu: &Gpu,
    module: &wgpu::ShaderModule,
    instance: wgpu::VertexBufferLayout,
    fragment: &str,
    format: wgpu::TextureFormat,
    blend: Option<wgpu::BlendState>,
) -> wgpu::RenderPipeline {
    // The target stays opaque. What does not blend writes all channels, so that it need not read them first.
    let write_mask = if blend.is_some() { wgpu::ColorWrites::COLOR } else { wgpu::ColorWrites::ALL };
    gpu.device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
        label: Some(fragment),
        layout: None,
        vertex: wgpu::VertexState {
            module,
            entry_point: Some("corner"),
            compilation_options: Default::default(),
            buffers: &[Some(instance)],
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
            targets: &[Some(wgpu::ColorTargetState { format, blend, write_mask })],
        }),
        multiview_mask: None,
        cache: None,
    })
}
