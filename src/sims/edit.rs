//! Everything other than a step that can change a simulation.

use glam::DVec2;

use super::Value;
use crate::geometry::Shape;
use crate::render::Colour;

#[derive(Clone, Debug, PartialEq)]
pub enum Edit {
    /// Changes a live or view parameter.
    Set {
        name: String,
        value: Value,
    },
    Paint(Paint),
    /// Drops a few dots of a tool's material in at the top.
    Sprinkle {
        tool: String,
    },
}

/// One use of a tool.
#[derive(Clone, Debug, PartialEq)]
pub struct Paint {
    pub tool: String,
    pub shape: Shape,
    /// The velocity given to what is painted, in world units per step.
    pub velocity: DVec2,
    /// For the gas, in place of the tool's own density.
    pub density: Option<f64>,
}

impl Paint {
    pub fn new(tool: &str, shape: Shape) -> Self {
        Self { tool: tool.into(), shape, velocity: DVec2::ZERO, density: None }
    }
}

/// Something to paint with. Every simulation that has tools has one called [`Tool::ERASE`].
#[derive(Clone, Debug, PartialEq)]
pub struct Tool {
    pub name: String,
    pub help: String,
    pub colour: Colour,
}

impl Tool {
    pub const ERASE: &str = "erase";

    pub fn new(name: &str, colour: Colour, help: &str) -> Self {
        Self { name: name.into(), help: help.into(), colour }
    }
}
