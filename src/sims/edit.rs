//! Everything other than a step that can change a simulation.

use std::sync::Arc;

use glam::{DVec2, IVec2, UVec2};

use super::parts::check_name;
use super::{Clip, Value};
use crate::base::error::Usage;
use crate::base::geometry::{Area, MOST_CORNERS, Rect, Shape};
use crate::formats::{image_size, resample};
use crate::render::Colour;

/// Far beyond any grid, and small enough that no arithmetic on a shape overflows.
const MAX_COORDINATE: f64 = 1e6;
const MAX_TEMPERATURE: f64 = 1e9;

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
    /// Loads a wing section, of any size, as the part named [`Self::OUTLINE_NAME`].
    Outline(Arc<[DVec2]>),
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
    /// The names of the parts that an image and an outline become.
    pub const IMAGE_NAME: &str = "image";
    pub const OUTLINE_NAME: &str = "wing";

    /// Refuses what no simulation could apply, and what a scene could not hold.
    pub(crate) fn check(&self) -> Result<(), Usage> {
        match self {
            Self::Set { .. } | Self::Sprinkle { .. } | Self::Fill { .. } => Ok(()),
            Self::Paint(paint) => paint.check(),
            Self::Outline(corners) => {
                check_shape(&Shape::Polygon(corners.to_vec()))?;
                let size = Rect::around(corners.iter().copied()).size();
                require(size.x > 0.0 && size.y <= 100.0 * size.x, || {
                    "the outline has next to no length".into()
                })
            }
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
            _ => None,
        }
    }

    /// The name of the part that it may make, change or remove.
    pub(crate) fn part_name(&self) -> Option<&str> {
        match self {
            Self::Paint(paint) => paint.name.as_deref(),
            Self::Picture(_) | Self::Version1Picture(_) => Some(Self::IMAGE_NAME),
            Self::Outline(_) => Some(Self::OUTLINE_NAME),
            _ => None,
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

pub(super) fn check_shape(shape: &Shape) -> Result<(), Usage> {
    let points = match shape {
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
    check_numbers(points.iter().flat_map(DVec2::to_array))?;
    let is_inside_out = matches!(shape, Shape::Rect(rect) if rect.min.cmpgt(rect.max).any());
    require(!is_inside_out, || "a rectangle's `min` lies beyond its `max`".into())
}

/// An edit, and the step after which it is made.
#[derive(Clone, Debug, PartialEq)]
pub struct Event {
    pub step: u64,
    pub edit: Edit,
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
    /// For the gas: of what is injected or emitted, or at which an obstacle is held.
    pub temperature: Option<f64>,
    /// For the gas: an obstacle's surface turns by this many radians a step, anticlockwise.
    pub spin: f64,
    /// For the gas: the obstacle or probe that this makes, adds to, or removes.
    pub name: Option<String>,
    /// For the gas: an emitter then never takes gas away, and the gas closes over what is removed.
    pub tops_up: bool,
    /// For powder: the only material to paint over.
    pub replace: Option<String>,
}

impl Paint {
    pub(crate) fn check(&self) -> Result<(), Usage> {
        check_shape(&self.shape)?;
        check_numbers(self.velocity.to_array().into_iter().chain(self.density).chain([self.spin]))?;
        if let Some(name) = &self.name {
            check_name(name)?;
        }
        let is_a_temperature = self.temperature.is_none_or(|value| value > 0.0 && value <= MAX_TEMPERATURE);
        require(is_a_temperature, || {
            format!("`temperature` must be above 0, and at most {MAX_TEMPERATURE}")
        })?;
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
            temperature: None,
            spin: 0.0,
            name: None,
            tops_up: false,
            replace: None,
        }
    }
}
