//! Everything other than a step that can change a simulation.

use std::sync::Arc;

use glam::{DVec2, IVec2, UVec2};

use super::{Clip, Value};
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
    /// Floods the region of one material that holds a cell.
    Fill {
        tool: String,
        at: UVec2,
    },
    /// Air in the clip leaves what is there.
    Paste {
        clip: Arc<Clip>,
        corner: IVec2,
    },
    /// Loads an image, fitted to the grid.
    Picture(Arc<image::RgbaImage>),
}

impl Edit {
    /// For a simulation that takes no other kind of edit.
    pub(super) fn as_paint(&self) -> anyhow::Result<&Paint> {
        match self {
            Self::Paint(paint) => Ok(paint),
            _ => anyhow::bail!("this simulation can only be painted"),
        }
    }

    pub fn tool(&self) -> Option<&str> {
        match self {
            Self::Paint(Paint { tool, .. }) | Self::Sprinkle { tool } | Self::Fill { tool, .. } => Some(tool),
            Self::Set { .. } | Self::Paste { .. } | Self::Picture(_) => None,
        }
    }
}

/// An edit, and the step after which it is made.
#[derive(Clone, Debug, PartialEq)]
pub struct Event {
    pub step: u64,
    pub edit: Edit,
}

/// How the pointer works a tool.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Grip {
    /// It paints the cells that it passes over.
    Brush,
    /// It is dragged from one point to another, and paints that line once.
    Arrow,
    /// It moves something: see [`super::Handle`].
    Handle,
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
    /// For the gas: the dye.
    pub colour: Option<Colour>,
    /// For the gas, from 0 to 1, in place of the tool's own strength.
    pub strength: Option<f64>,
    /// For powder: the only material to paint over.
    pub replace: Option<String>,
}

impl Paint {
    pub fn new(tool: &str, shape: Shape) -> Self {
        Self {
            tool: tool.into(),
            shape,
            velocity: DVec2::ZERO,
            density: None,
            colour: None,
            strength: None,
            replace: None,
        }
    }
}

/// Something to paint with.
#[derive(Clone, Debug, PartialEq)]
pub struct Tool {
    pub name: String,
    pub help: String,
    pub colour: Colour,
    pub grip: Grip,
    /// The tool that the right button uses while this one is in hand.
    pub eraser: &'static str,
    /// Whether the user picks [`Paint::colour`].
    pub takes_colour: bool,
    /// If so, the user picks the direction of [`Paint::velocity`], and this is its length.
    pub aimed_speed: Option<f64>,
    /// A view parameter and the value under which this tool's work shows.
    pub view: Option<(&'static str, &'static str)>,
}

impl Tool {
    pub const ERASE: &str = "erase";

    pub fn new(name: &str, colour: Colour, help: &str) -> Self {
        Self {
            name: name.into(),
            help: help.into(),
            colour,
            grip: Grip::Brush,
            eraser: Self::ERASE,
            takes_colour: false,
            aimed_speed: None,
            view: None,
        }
    }
}
