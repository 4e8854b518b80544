//! Draws the gas: its cells in the chosen view, and arrows and tracers over them.

use anyhow::Result;
use glam::{UVec2, Vec2, uvec2};

use super::kernels::Wiring;
use super::params::{ARROWS, EXPOSURE, GLOW, SMOOTH, TRACERS};
use super::views::{Ramp, Scale, full_speed};
use crate::base::geometry::Area;
use crate::gpu::wgsl::gas::{colour, drift, look, overlay, tracers};
use crate::gpu::{BoundKernel, Gpu, Shader, Sheet, Variant, shared_struct};
use crate::render::{Canvas, GridPainter, PaintedCells, Quad};
use crate::sims::{Param, Params};

pub static COLOUR: Shader =
    Shader { name: "gas/colour", source: colour::SOURCE, layouts: &[PaintedCells::LAYOUT, Look::LAYOUT] };
pub static DRIFT: Shader = Shader { name: "gas/drift", source: drift::SOURCE, layouts: &[] };
pub static OVERLAY: Shader =
    Shader { name: "gas/overlay", source: overlay::SOURCE, layouts: &[Quad::LAYOUT] };

const TRACER_COUNT: u32 = 2048;
const TRACER_BYTES: u64 = 16;
const ARROW_SPACING_POINTS: f64 = 26.0;

shared_struct! {
    struct Look {
        range: Vec2,
        exposure: f32,
        ramp: u32,
        arrow_origin: Vec2,
        arrow_spacing: f32,
        arrow_columns: u32,
        full_speed: f32,
        point: f32,
    }
}

pub struct Picture {
    painter: GridPainter,
    ramps: Sheet,
    tracers: wgpu::Buffer,
}

impl Picture {
    pub fn new(gpu: &Gpu) -> Result<Self> {
        let ramps = Sheet::new(
            gpu,
            "the colour maps",
            wgpu::TextureFormat::Rgba8Unorm,
            uvec2(256, Ramp::ALL.len() as u32),
        )?;
        ramps.write(
            Area::whole(ramps.size()),
            &Ramp::ALL.into_iter().flat_map(Ramp::colours).collect::<Vec<_>>(),
        )?;
        Ok(Self {
            painter: GridPainter::new(gpu),
            ramps,
            tracers: gpu.storage("tracers", u64::from(TRACER_COUNT) * TRACER_BYTES),
        })
    }

    /// What [`Self::drift`] runs.
    pub fn step_variants(params: &Params) -> Vec<Variant> {
        Vec::from_iter(params.switch(&TRACERS).then(|| Variant::new(&DRIFT, &[])))
    }

    /// All that [`Self::draw`] runs.
    pub fn draw_variants(wiring: Wiring, params: &Params) -> Vec<Variant> {
        let mut variants = vec![colour_variant(wiring, params)];
        variants.extend(GridPainter::variants());
        variants.extend(
            [&TRACERS, &ARROWS].into_iter().filter(|param| params.switch(param)).map(overlay_variant),
        );
        variants
    }

    /// What carries the tracers for a substep, if they are shown.
    pub fn drift(&self, wiring: Wiring, params: &Params) -> Result<Option<Drift>> {
        if !params.switch(&TRACERS) {
            return Ok(None);
        }
        let kernel = wiring.gpu.kernel(&Variant::new(&DRIFT, &[]))?;
        let bind = |from| {
            kernel.bind(&wiring.reading(from, &[(tracers::TRACERS, self.tracers.as_entire_binding())]))
        };
        Ok(Some(Drift([0, 1].map(bind))))
    }

    pub fn draw(&mut self, canvas: &mut Canvas, wiring: Wiring, params: &Params) -> Result<()> {
        let (field, scale) = (wiring.field, Scale::new(params));
        let Some(visible) = canvas.view.visible().cells(field.size) else { return Ok(()) };
        // A whole number of cells apart, on a lattice that stays put while panning.
        let spacing = canvas.view.points(ARROW_SPACING_POINTS).ceil() as u32;
        let arrows = visible.size() / spacing + 2;
        let look = wiring.gpu.uniform(&Look {
            range: scale.range.map(|end| end as f32).into(),
            exposure: params.real(&EXPOSURE) as f32,
            ramp: scale.ramp as u32,
            arrow_origin: (visible.min / spacing * spacing + spacing / 2).as_vec2() + 0.5,
            arrow_spacing: spacing as f32,
            arrow_columns: arrows.x,
            full_speed: full_speed(params) as f32,
            point: canvas.view.points(1.0) as f32,
        });

        (self.painter.is_smooth, self.painter.glow) = (params.switch(&SMOOTH), params.real(&GLOW));
        let resources = [
            (colour::EMITTERS, field.emitters.binding()),
            (look::LOOK, look.as_entire_binding()),
            (colour::RAMPS, self.ramps.binding()),
        ];
        self.painter.paint(
            canvas,
            field.size,
            &colour_variant(wiring, params),
            &wiring.reading(field.current, &resources),
        )?;

        let arrow_count = arrows.element_product().next_multiple_of(BoundKernel::WORKGROUP.element_product());
        for (param, count, quads_each) in [(&TRACERS, TRACER_COUNT, 1), (&ARROWS, arrow_count, 3)] {
            if params.switch(param) {
                let quads = canvas.device_quads(wiring.gpu, count * quads_each);
                let resources = [
                    (look::LOOK, look.as_entire_binding()),
                    (tracers::TRACERS, self.tracers.as_entire_binding()),
                    (overlay::QUADS, quads.as_entire_binding()),
                ];
                let kernel = wiring.gpu.kernel(&overlay_variant(param))?;
                let kernel = kernel.bind(&wiring.reading(field.current, &resources));
                wiring.gpu.compute(|pass| kernel.dispatch(pass, in_pairs(count)));
            }
        }
        Ok(())
    }
}

fn colour_variant(wiring: Wiring, params: &Params) -> Variant {
    let view = f64::from(Scale::new(params).view as u8);
    GridPainter::shape(wiring.gpu).variant(&COLOUR, &wiring.constants(&[("VIEW", view)]))
}

fn overlay_variant(overlay: &Param) -> Variant {
    Variant::new(&OVERLAY, &[("ARROWS", (overlay.name == ARROWS.name).into())])
}

pub struct Drift([BoundKernel; 2]);

impl Drift {
    pub fn dispatch(&self, pass: &mut wgpu::ComputePass, buffer: usize) {
        self.0[buffer].dispatch(pass, in_pairs(TRACER_COUNT));
    }
}

/// Threads for a plain list, in workgroups that are two rows high.
fn in_pairs(count: u32) -> UVec2 {
    uvec2(count / 2, 2)
}
