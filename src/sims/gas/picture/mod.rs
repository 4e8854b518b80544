//! Draws the gas: its cells in the chosen view, and what is laid over them.

mod fit;
mod markers;
mod observation;
mod profile;
mod ramps;
pub mod specks;
mod streamlines;
pub mod survey;
pub mod views;

use anyhow::Result;
use glam::{Vec2, uvec2};

use super::Gas;
use super::instruments::gauges;
use super::instruments::probes::colour_of;
use super::params::{ARROWS, EXPOSURE, GLOW, LINE_SHOWS, SMOKE, SMOOTH, TRACERS};
use super::wiring::Wiring;
use crate::base::pending::{Pending, take_if_arrived};
use crate::gpu::wgsl::gas::{colour, fixtures, look, overlay, tracers};
use crate::gpu::{BoundKernel, Gpu, Shader, Sheet, Variant, shared_struct};
use crate::render::{Canvas, GridPainter, PaintedCells, Quad};
use crate::sims::{Curves, Param, PictureStatus};
use fit::Fit;
use markers::ForceArrows;
use observation::Observation;
use ramps::Ramp;
use specks::{PUFF_COUNT, Specks, TRACER_COUNT, in_pairs};
use views::Scale;

pub static COLOUR: Shader =
    Shader { name: "gas/colour", source: colour::SOURCE, layouts: &[PaintedCells::LAYOUT, Look::LAYOUT] };
pub static OVERLAY: Shader =
    Shader { name: "gas/overlay", source: overlay::SOURCE, layouts: &[Quad::LAYOUT] };

const ARROW_SPACING_POINTS: f64 = 26.0;
/// The switch of each thing that `overlay.wgsl` draws, from the bottom up.
const OVERLAYS: [(&Param, u32); 3] =
    [(&TRACERS, overlay::STREAKS), (&SMOKE, overlay::SMOKE), (&ARROWS, overlay::ARROWS)];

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
        quantity: u32,
        unused: u32,
    }
}

pub struct Picture {
    painter: GridPainter,
    ramps: Sheet,
    pub specks: Specks,
    /// The latest to have arrived, and what has been made of it.
    observation: Option<Observation>,
    fit: Option<Fit>,
    force_arrows: ForceArrows,
    arriving: Option<Pending<Observation>>,
    /// Whether the latest that was asked for is of the gas as it is now.
    has_asked: bool,
}

impl Picture {
    pub fn new(gpu: &Gpu) -> Result<Self> {
        let size = uvec2(256, Ramp::ALL.len() as u32);
        let colours: Vec<_> = Ramp::ALL.into_iter().flat_map(Ramp::colours).collect();
        Ok(Self {
            painter: GridPainter::new(gpu),
            ramps: Sheet::holding(gpu, wgpu::TextureFormat::Rgba8Unorm, size, &colours)?,
            specks: Specks::new(gpu),
            observation: None,
            fit: None,
            force_arrows: ForceArrows::default(),
            arriving: None,
            has_asked: false,
        })
    }

    /// Of the cells that hold gas, when they were last surveyed.
    pub fn mean_density(&self) -> f64 {
        self.fit.as_ref().map_or(1.0, |fit| fit.mean_density)
    }

    pub fn note_change(&mut self) {
        self.has_asked = false;
    }
}

impl Gas {
    pub(super) fn scale(&self) -> Scale {
        Scale::new(&self.params, self.picture.fit.as_ref())
    }

    fn colour_variant(&self) -> Variant {
        let wiring = self.wiring();
        let style = ("STYLE", f64::from(self.scale().style as u32));
        GridPainter::shape(&self.gpu)
            .variant(&COLOUR, &[wiring.packed(), wiring.dye(), wiring.fixtures(), style])
    }

    fn overlays(&self) -> impl Iterator<Item = (u32, Variant)> {
        let shown = OVERLAYS.into_iter().filter(|(param, _)| self.params.switch(param));
        shown.map(|(_, kind)| {
            (kind, Variant::new(&OVERLAY, &self.wiring().sampling(&[("OVERLAY", kind.into())])))
        })
    }

    pub(super) fn prepare_to_draw(&mut self) -> Result<PictureStatus> {
        let mut variants = vec![self.colour_variant(), gauges::variant(self.wiring())];
        variants.extend(GridPainter::variants());
        variants.extend(self.overlays().map(|(_, variant)| variant));
        variants.extend(self.observation_variants());
        if !self.gpu.are_compiled(&variants) {
            return Ok(PictureStatus::Unavailable);
        }
        self.collect_observation()?;
        if !self.picture.has_asked && self.picture.arriving.is_none() {
            self.picture.arriving = Some(self.observe()?);
            self.picture.has_asked = true;
            self.collect_observation()?;
        }
        // A new view would flash in its fixed scale, before the fitted one arrives.
        let quantity = self.scale().quantity;
        let lacks_fit = Scale::needs_survey(&self.params)
            && self.picture.fit.as_ref().is_none_or(|fit| fit.quantity != quantity);
        Ok(match (&self.picture.arriving, lacks_fit) {
            (None, _) => PictureStatus::Current,
            (Some(_), false) => PictureStatus::Lagging,
            (Some(_), true) => PictureStatus::Unavailable,
        })
    }

    fn collect_observation(&mut self) -> Result<()> {
        let picture = &mut self.picture;
        let Some(observation) = take_if_arrived(&mut picture.arriving)? else { return Ok(()) };
        let Observation { survey, scale, step, .. } = &observation;
        let earlier = picture.fit.take();
        picture.fit = survey
            .as_ref()
            .map(|survey| Fit::new(survey, scale.quantity, scale.extent, *step, earlier.as_ref()));
        let mean_density = picture.mean_density();
        picture.force_arrows =
            picture.force_arrows.after(&observation, mean_density, &self.field, &self.params);
        picture.observation = Some(observation);
        Ok(())
    }

    pub(super) fn draw_picture(&mut self, canvas: &mut Canvas) -> Result<()> {
        self.draw_on_device(canvas)?;
        if let Some(observation) = &self.picture.observation {
            streamlines::draw(canvas, &observation.streamlines);
            if !observation.middle_row.is_empty() {
                profile::draw(canvas, &observation.middle_row, &self.params, observation.sound_travel);
            }
        }
        self.picture.force_arrows.draw(canvas);
        markers::draw_probes(canvas, &self.probes);
        Ok(())
    }

    fn draw_on_device(&mut self, canvas: &mut Canvas) -> Result<()> {
        let Some(visible) = canvas.view.visible().cells(self.field.size) else { return Ok(()) };
        let scale = self.scale();
        // A whole number of cells apart, on a lattice that stays put while panning.
        let spacing = canvas.view.points(ARROW_SPACING_POINTS).ceil() as u32;
        let arrows = visible.size() / spacing + 2;
        let look = self.gpu.uniform(&Look {
            range: scale.range.map(|end| end as f32).into(),
            exposure: self.params.real(&EXPOSURE) as f32,
            ramp: scale.ramp as u32,
            arrow_origin: (visible.min / spacing * spacing + spacing / 2).as_vec2() + 0.5,
            arrow_spacing: spacing as f32,
            arrow_columns: arrows.x,
            full_speed: scale.full_speed as f32,
            point: canvas.view.points(1.0) as f32,
            quantity: scale.quantity,
            unused: 0,
        });
        self.colour_cells(canvas, &look)?;

        let arrow_count = arrows.element_product().next_multiple_of(BoundKernel::WORKGROUP.element_product());
        let specks = &self.picture.specks;
        for (kind, variant) in self.overlays() {
            let (specks, count, quads_each) = match kind {
                overlay::STREAKS => (&specks.tracers, TRACER_COUNT, 1),
                overlay::SMOKE => (&specks.smoke, PUFF_COUNT, 1),
                _ => (&specks.tracers, arrow_count, 3),
            };
            let quads = canvas.device_quads(&self.gpu, count * quads_each);
            let resources = [
                (look::LOOK, look.as_entire_binding()),
                (tracers::TRACERS, specks.as_entire_binding()),
                (overlay::QUADS, quads.as_entire_binding()),
            ];
            let kernel =
                self.gpu.kernel(&variant)?.bind(&self.wiring().reading(self.field.current, &resources));
            self.gpu.compute(|pass| kernel.dispatch(pass, in_pairs(count)));
        }
        Ok(())
    }

    fn colour_cells(&mut self, canvas: &mut Canvas, look: &wgpu::Buffer) -> Result<()> {
        let variant = self.colour_variant();
        let wiring = Wiring { gpu: &self.gpu, grid: &self.grid, field: &self.field };
        let Picture { painter, ramps, .. } = &mut self.picture;
        painter.is_smooth = self.params.switch(&SMOOTH);
        painter.glow = self.params.real(&GLOW);
        let resources = [
            (fixtures::FIXTURES, self.field.fixture_table.binding()),
            (look::LOOK, look.as_entire_binding()),
            (colour::RAMPS, ramps.binding()),
        ];
        painter.paint(canvas, self.field.size, &variant, &wiring.reading(self.field.current, &resources))
    }

    /// Of the line probes, as they were last observed. They leave out the cells of obstacles.
    pub(super) fn line_curves(&self) -> Option<Curves> {
        let observed =
            &self.picture.observation.as_ref().filter(|observation| !observation.lines.is_empty())?.lines;
        let quantity = self.params.text(&LINE_SHOWS);
        let mut lines = Vec::new();
        for (index, probe, readings) in observed {
            let points = probe
                .stations(self.field.size)
                .zip(readings)
                .filter(|(station, _)| !self.field.fixture_at(station.cell).is_solid())
                .map(|(station, reading)| [station.distance, reading.value_of(&quantity, &self.params)]);
            lines.push((probe.name.clone(), colour_of(*index), points.collect()));
        }
        Some(Curves { quantity: &LINE_SHOWS, lines })
    }
}
