//! The tool in hand, and its settings.

use glam::DVec2;

use crate::Run;
use crate::geometry::Shape;
use crate::render::Colour;
use crate::sims::{Paint, Tool};

const SECONDS_PER_RAINBOW: f64 = 8.0;

pub struct Hand {
    /// Indexes the simulation's tools.
    pub index: usize,
    pub radius: f64,
    /// With none, the colour runs through the rainbow.
    pub colour: Option<Colour>,
    pub aim_degrees: f64,
}

impl Hand {
    pub fn new(run: &Run) -> Self {
        let radius = (run.sim().bounds().size().max_element() / 50.0).round().max(0.5);
        Self { index: 0, radius, colour: None, aim_degrees: 90.0 }
    }

    pub fn tool(&self, run: &Run) -> Option<Tool> {
        run.sim().tools().into_iter().nth(self.index)
    }

    /// What using `tool` on `shape` does, at `seconds` on the wall clock.
    pub fn paint(&self, tool: &Tool, shape: Shape, pointer_velocity: DVec2, seconds: f64) -> Paint {
        // In steps, since each colour of emitter takes up one of a limited number of places.
        let hue = ((seconds / SECONDS_PER_RAINBOW).fract() * 24.0).floor() / 24.0;
        let colour = self.colour.unwrap_or_else(|| colorous::SINEBOW.eval_continuous(hue).into());
        let aim = DVec2::from_angle(self.aim_degrees.to_radians());
        Paint {
            velocity: tool.aimed_speed.map_or(pointer_velocity, |speed| speed * aim),
            colour: tool.takes_colour.then_some(colour),
            ..Paint::new(&tool.name, shape)
        }
    }
}
