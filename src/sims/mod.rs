//! The simulations, and the one interface through which the window and the commands use them.

mod arrays;
mod device;
mod edit;
pub mod gas;
mod handle;
mod kind;
mod params;
pub mod particle_box;
mod parts;
pub mod powder;
pub mod precipitate;
pub mod pushers;
mod sandbox;
mod settings;
mod simulation;
mod stat;
mod state;
mod tool;

pub use device::{DeviceState, OnDevice, PictureStatus, StepPart};
pub use edit::{Edit, Event, ImageRule, Paint};
pub use handle::{Grab, Handle, Press};
pub use kind::{Action, Format, Input, Kind, RecordingFormat, Shortcut, Start, StatLayout};
pub use params::{Domain, PROGRAM_PREFIX, Param, Slider, Stage, Value};
pub use parts::Parts;
pub(crate) use parts::is_same_name;
pub use sandbox::{Clip, Sandbox};
pub use settings::Params;
pub use simulation::{Explain, Game, Simulation};
pub use stat::{Curves, Histogram, Legend, Stat};
pub use state::{Array, Element, State};
pub use tool::{Grip, Tool};

/// Upper limit on particles: about 1 GB of state.
const MAX_PARTICLES: u32 = 20_000_000;

/// Every simulation, in the order of their keys.
pub static KINDS: &[&Kind] =
    &[&gas::KIND, &powder::KIND, &precipitate::KIND, &particle_box::KIND, &pushers::KIND];

/// Lists files under `assets/scenes/` for [`Kind::scenes`].
macro_rules! scenes {
    ($($name:literal),+) => {
        &[$(($name, include_str!(concat!(env!("CARGO_MANIFEST_DIR"), "/assets/scenes/", $name, ".toml")))),+]
    };
}
use scenes;
