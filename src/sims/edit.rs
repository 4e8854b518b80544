//! Everything other than a step that can change a simulation.

use std::sync::Arc;

use glam::{DVec2, IVec2, UVec2};

use super::{Clip, Value};
use crate::base::error::Usage;
use crate::base::geometry::{Area, Shape};
use crate::formats::{image_size, resample};
use crate::render::Colour;

/// Far beyond any grid, and small enough that no arithmetic on a shape overflows.
const MAX_COORDINATE: f64 = 1e6;
const MOST_CORNERS: usize = 1000;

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
    /// The same by [`ImageRule::Version1`].
    Version1Picture(Arc<image::RgbaImage>),
}

/// How an image becomes cells.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ImageRule {
    Current,
    /// As a version 1 scene expects, so that it gives the cells that it always gave.
    Version1,
}

impl ImageRule {
    pub(crate) fn edit(self, image: Arc<image::RgbaImage>) -> Edit {
        match self {
            Self::Current => Edit::Picture(image),
            Self::Version1 => Edit::Version1Picture(image),
        }
    }

    /// `image` on a grid: centred, in proportion, and with its bottom row first.
    pub(crate) fn fit(self, image: &image::RgbaImage, grid: UVec2) -> image::RgbaImage {
        match self {
            Self::Current => resample::fitted(&resample::shrunk(image, grid), grid),
            Self::Version1 => resample::fitted(image, grid),
        }
    }
}

impl Edit {
    /// Refuses what no simulation could apply, and what a scene could not hold.
    pub(crate) fn check(&self) -> Result<(), Usage> {
        match self {
            Self::Set { .. } | Self::Sprinkle { .. } | Self::Fill { .. } => Ok(()),
            Self::Paint(paint) => paint.check(),
            Self::Picture(image) | Self::Version1Picture(image) => {
                check_image_size("image", UVec2::from(image.dimensions()))
            }
            Self::Paste { clip, corner } => {
                check_image_size("clip", clip.size)?;
                let cells = Area::whole(clip.size).cell_count();
                let length = clip.materials.len();
                require(length == cells, || {
                    format!("the clip has {length} materials for its {cells} cells")
                })?;
                require(clip.pours.is_empty() || clip.pours.len() == cells, || {
                    format!("the clip has {} of `pours` for its {cells} cells", clip.pours.len())
                })?;
                check_numbers(corner.as_dvec2().to_array())
            }
        }
    }

    /// For a simulation that takes no other kind of edit.
    pub(super) fn as_paint(&self) -> anyhow::Result<&Paint> {
        match self {
            Self::Paint(paint) => Ok(paint),
            _ => anyhow::bail!("this simulation can only be painted"),
        }
    }

    pub(crate) fn picture(&self) -> Option<(&Arc<image::RgbaImage>, ImageRule)> {
        match self {
            Self::Picture(image) => Some((image, ImageRule::Current)),
            Self::Version1Picture(image) => Some((image, ImageRule::Version1)),
            _ => None,
        }
    }

    pub fn tool(&self) -> Option<&str> {
        match self {
            Self::Paint(Paint { tool, .. }) | Self::Sprinkle { tool } | Self::Fill { tool, .. } => Some(tool),
            Self::Set { .. } | Self::Paste { .. } | Self::Picture(_) | Self::Version1Picture(_) => None,
        }
    }
}

fn require(holds: bool, otherwise: impl FnOnce() -> String) -> Result<(), Usage> {
    if holds { Ok(()) } else { Err(Usage(otherwise())) }
}

fn check_image_size(what: &str, size: UVec2) -> Result<(), Usage> {
    require(size.min_element() > 0, || format!("the {what} is empty"))?;
    image_size::check(size).map_err(|error| Usage(format!("the {what} is too large: {error}")))
}

fn check_numbers(numbers: impl IntoIterator<Item = f64>) -> Result<(), Usage> {
    for number in numbers {
        require(number.abs() <= MAX_COORDINATE, || {
            format!("{number} is not a number within ±{MAX_COORDINATE}")
        })?;
    }
    Ok(())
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
    pub(crate) fn check(&self) -> Result<(), Usage> {
        let points = match &self.shape {
            Shape::Rect(rect) => vec![rect.min, rect.max],
            Shape::Stroke { from, to, radius } => {
                check_numbers([*radius])?;
                require(*radius > 0.0, || format!("the radius must be above 0, not {radius}"))?;
                vec![*from, *to]
            }
            Shape::Polygon(corners) => {
                let is_polygon = (3..=MOST_CORNERS).contains(&corners.len());
                require(is_polygon, || format!("a polygon has from 3 to {MOST_CORNERS} corners"))?;
                corners.clone()
            }
        };
        check_numbers(points.iter().chain([&self.velocity]).flat_map(DVec2::to_array).chain(self.density))?;
        if let Shape::Rect(rect) = self.shape {
            require(rect.min.cmple(rect.max).all(), || "a rectangle's `min` lies beyond its `max`".into())?;
        }
        require(self.density.is_none_or(|density| density >= 0.0), || "`density` cannot be negative".into())?;
        let is_a_share = self.strength.is_none_or(|strength| (0.0..=1.0).contains(&strength));
        require(is_a_share, || "`strength` must be from 0 to 1".into())
    }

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
