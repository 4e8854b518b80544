//! How powder is shown: its views, their colour maps, and the kernel that colours the cells.

use anyhow::Result;
use glam::dvec2;

use super::engine::Engine;
use super::params::{CHUNKS, GLOW, GRAIN, GRAVITY, VIEW};
use super::physics::MOST_SPEED;
use super::world::World;
use crate::base::geometry::Rect;
use crate::gpu::wgsl::physics::faces::{self, UNIT_PRESSURE};
use crate::gpu::wgsl::powder::bits::{PRESSURE_COLOURS_ROW, SPEED_COLOURS_ROW};
use crate::gpu::wgsl::{physics, powder};
use crate::gpu::{Gpu, Shader, Variant};
use crate::render::{Canvas, Colour, GridPainter};
use crate::sims::{Legend, Params};

pub static COLOUR: Shader = Shader { name: "powder/colour", source: powder::colour::SOURCE, layouts: &[] };
pub static PHYSICS_COLOUR: Shader =
    Shader { name: "physics/colour", source: physics::colour::SOURCE, layouts: &[] };

/// The share of the pressure's scale that lies below zero. The whole is as many rows as the world has.
const SUCTION_SHARE: f64 = 0.25;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Measure {
    Speed,
    Pressure,
}

impl Measure {
    pub const ALL: [Self; 2] = [Self::Speed, Self::Pressure];

    /// Where the table has its colours.
    pub fn row(self) -> u32 {
        match self {
            Self::Speed => SPEED_COLOURS_ROW,
            Self::Pressure => PRESSURE_COLOURS_ROW,
        }
    }

    /// Square roots spread out the low values, where most matter is.
    pub fn colour(self, level: u8) -> Colour {
        let share = f64::from(level) / 255.0;
        let pressure = |size: f64| Colour::from(colorous::INFERNO.eval_continuous(0.2 + 0.8 * size.sqrt()));
        match self {
            Self::Speed => colorous::VIRIDIS.eval_continuous(share.sqrt()).into(),
            Self::Pressure if share >= SUCTION_SHARE => {
                pressure((share - SUCTION_SHARE) / (1.0 - SUCTION_SHARE))
            }
            Self::Pressure => pressure(0.0).mix(Colour::hex(0x4fe3ff), (1.0 - share / SUCTION_SHARE).sqrt()),
        }
    }
}

/// The pressure under a row of water, as the state's array counts it. With no gravity, that at the usual one.
pub fn pressure_of_a_row(params: &Params) -> f64 {
    Some(params.real(&GRAVITY)).filter(|gravity| *gravity > 0.0).or(GRAVITY.default().number()).unwrap_or(1.0)
}

pub struct Picture {
    painter: GridPainter,
    shows_chunks: bool,
    /// What the view shows in place of the materials, under physics.
    measure: Option<Measure>,
    /// In rows of water.
    pressure_range: [f64; 2],
}

impl Picture {
    pub fn new(gpu: &Gpu) -> Self {
        Self { painter: GridPainter::new(gpu), shows_chunks: false, measure: None, pressure_range: [0.0; 2] }
    }

    pub fn configure(&mut self, params: &Params, world: &mut World) {
        self.painter.glow = params.real(&GLOW);
        self.shows_chunks = params.switch(&CHUNKS);
        self.measure = match params.text(&VIEW).as_str() {
            "speed" => Some(Measure::Speed),
            "pressure" => Some(Measure::Pressure),
            _ => None,
        };
        self.pressure_range =
            [-SUCTION_SHARE, 1.0 - SUCTION_SHARE].map(|share| share * f64::from(world.size.y));
        let [least, most] =
            self.pressure_range.map(|rows| rows * pressure_of_a_row(params) * f64::from(UNIT_PRESSURE));
        world.least_pressure = least as f32;
        world.most_pressure = most as f32;
        world.view_row = self.measure.map_or(0, Measure::row);
        world.grain = params.switch(&GRAIN).into();
    }

    pub fn legend(&self, engine: &Engine) -> Option<Legend> {
        let measure = self.measure.filter(|_| engine.has_physics())?;
        let (title, range) = match measure {
            Measure::Speed => ("speed, in cells a step", [0.0, MOST_SPEED]),
            Measure::Pressure => ("pressure, in rows of water", self.pressure_range),
        };
        Some(Legend { title, colours: (0..=u8::MAX).map(|level| measure.colour(level)).collect(), range })
    }

    /// All that [`Self::draw`] runs.
    pub fn variants(&self, engine: &Engine) -> Vec<Variant> {
        [self.colour_variant(engine)].into_iter().chain(GridPainter::variants()).collect()
    }

    pub fn draw(&mut self, engine: &Engine, canvas: &mut Canvas) -> Result<()> {
        draw_drain(&engine.world, canvas);
        let world = engine.current_world();
        let mut resources = vec![
            (powder::cells::WORLD, world.as_entire_binding()),
            (powder::cells::OLD_CELLS, engine.grid().sheet.binding()),
            engine.shared.table(),
            engine.shared.woken_at(),
        ];
        resources.extend(engine.physics().map(|physics| (faces::PRESSURE, physics.pressure.binding())));
        self.painter.paint(canvas, engine.size(), &self.colour_variant(engine), &resources)
    }

    fn colour_variant(&self, engine: &Engine) -> Variant {
        let shape = GridPainter::shape(engine.gpu());
        let chunks = ("CHUNKS", self.shows_chunks.into());
        if engine.has_physics() {
            shape.variant(
                &PHYSICS_COLOUR,
                &[chunks, engine.layout_switch(), ("MEASURES", self.measure.is_some().into())],
            )
        } else {
            shape.variant(&COLOUR, &[chunks])
        }
    }
}

fn draw_drain(world: &World, canvas: &mut Canvas) {
    let drain = world.drain.as_dvec2();
    if drain.x >= drain.y {
        return;
    }
    let colour = Colour::hex(0xff6b5e);
    let below = |points| dvec2(drain.element_sum() / 2.0, -canvas.view.points(points));
    let top = below(2.0);
    let tip = below(12.0);
    let width = canvas.view.points(2.0);
    canvas.rect(Rect::around([dvec2(drain.x, 0.0), dvec2(drain.y, top.y - width)]), colour);
    canvas.arrow(top, tip, width, colour);
}
