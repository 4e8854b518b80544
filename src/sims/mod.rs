//! The simulations, and the one interface through which the window and the commands use them.

mod device;
mod edit;
pub mod gas;
mod params;
pub mod particle_box;
pub mod powder;
pub mod precipitate;
pub mod pushers;
mod sandbox;
mod settings;
mod simulation;
mod state;

use std::io::Write;
use std::path::Path;

use anyhow::Result;

pub use device::{DeviceState, OnDevice, PictureStatus};
pub use edit::{Edit, Event, Grip, Paint, Tool};
pub use params::{Domain, PROGRAM_PREFIX, Param, Slider, Stage, Value};
pub use sandbox::{Clip, Sandbox};
pub use settings::Params;
pub use simulation::{Explain, Game, Handle, Simulation};
pub use state::{Array, Element, State};

use crate::error::Usage;
use crate::gpu::{LazyGpu, Shader};
use crate::render::Colour;

/// The most of them that a simulation takes, which is about a gigabyte.
const MAX_PARTICLES: u32 = 20_000_000;

/// Every simulation, in the order of their keys.
pub static KINDS: &[&Kind] =
    &[&gas::KIND, &powder::KIND, &precipitate::KIND, &particle_box::KIND, &pushers::KIND];

/// All that is known of a simulation before one exists.
pub struct Kind {
    pub name: &'static str,
    pub title: &'static str,
    pub params: &'static [Param],
    pub formats: &'static [Format],
    /// Whether it loads an image: see [`Edit::Picture`].
    pub takes_pictures: bool,
    pub shortcuts: &'static [Shortcut],
    pub shaders: &'static [&'static Shader],
    /// Built-in scenes as (name, TOML). The first is the default, and has the simulation's own name.
    pub scenes: &'static [(&'static str, &'static str)],
    /// The stats to plot, unless a scene says otherwise.
    pub plot: &'static [&'static str],
    /// The window's pace, unless a scene says otherwise.
    pub steps_per_second: f64,
    pub create: fn(&Start) -> Result<Box<dyn Simulation>>,
}

impl Kind {
    pub fn named(name: &str) -> Result<&'static Self, Usage> {
        let found = KINDS.iter().copied().find(|kind| kind.name.eq_ignore_ascii_case(name));
        found.ok_or_else(|| Usage::unknown("simulation", name, KINDS.iter().map(|kind| kind.name)))
    }

    /// The data format that `path`'s extension names.
    pub fn format(&self, path: &Path) -> Option<&'static Format> {
        self.formats.iter().find(|format| crate::files::has_extension(path, format.extension))
    }
}

/// Lists files under `assets/scenes/` for [`Kind::scenes`].
macro_rules! scenes {
    ($($name:literal),+) => {
        &[$(($name, include_str!(concat!(env!("CARGO_MANIFEST_DIR"), "/assets/scenes/", $name, ".toml")))),+]
    };
}
use scenes;

/// What a simulation is created from.
pub struct Start<'a> {
    pub gpu: &'a LazyGpu,
    pub seed: u64,
    pub step: u64,
    pub params: &'a Params,
    /// In place of the start that the seed and parameters would give.
    pub state: Option<&'a State>,
}

/// A data file that holds a simulation's state.
pub struct Format {
    pub extension: &'static str,
    /// None if it cannot be a starting state.
    pub read: Option<Reader>,
    pub write: fn(&State, &Params, &mut dyn Write) -> Result<()>,
}

type Reader = fn(&Path) -> Result<Input>;

/// A starting state, and the parameters that its file settles.
pub struct Input {
    pub state: State,
    pub params: Vec<(&'static str, Value)>,
}

/// A key of one simulation's own.
pub struct Shortcut {
    pub key: &'static str,
    pub help: &'static str,
    pub action: Action,
}

pub enum Action {
    Toggle(&'static Param),
    /// [`Edit::Sprinkle`] with the chosen tool, again and again while the key is held.
    Sprinkle,
}

/// One measurement of the state.
#[derive(Clone, Debug, PartialEq)]
pub struct Stat {
    pub name: String,
    pub value: Value,
    /// The colour of the thing counted, which makes the stats a legend too.
    pub colour: Option<Colour>,
    /// What a law says that it should be, by name, to plot it against.
    pub expected: Option<(&'static str, f64)>,
}

impl Stat {
    pub fn real(name: &str, value: f64) -> Self {
        Self { name: name.into(), value: Value::Real(value), colour: None, expected: None }
    }

    pub fn count(name: &str, value: u64) -> Self {
        Self { name: name.into(), value: Value::Whole(value as i64), colour: None, expected: None }
    }

    pub fn coloured(self, colour: Colour) -> Self {
        Self { colour: Some(colour), ..self }
    }
}

/// How many particles fall in each of a row of equal bins that starts at 0.
pub struct Histogram {
    pub title: &'static str,
    pub bin_width: f64,
    pub counts: Vec<u64>,
}

/// What a view's colours stand for.
pub struct Legend {
    pub title: &'static str,
    /// Evenly spaced over `range`.
    pub colours: Vec<Colour>,
    pub range: [f64; 2],
}
