//! Powder's parameters.

use crate::formats::npy::MAX_SIDE;
use crate::sims::{Param, Stage};

pub const PHYSICS: Param = Param::switch(
    "physics",
    false,
    "Gives matter momentum, pressure and friction. Without it, the classic rule moves a particle a cell at a time.",
)
.headline().replacing("levelling");
pub const GRAVITY: Param =
    Param::real("gravity", 0.05, [0.0, 0.25], "How fast a falling particle gains speed.")
        .unit("cells a step²");
pub const DRAIN: Param =
    Param::switch("drain", false, "Opens a drain at the bottom centre, which removes what reaches it.");
pub const SLEEP: Param = Param::switch(
    "sleep",
    true,
    "Skips the parts of the world that are at rest. It never changes the result.",
);
pub const VIEW: Param = Param::choice("view", &["materials", "speed", "pressure"], "What the colours show.")
    .at(Stage::View)
    .headline();
pub const GRAIN: Param =
    Param::switch("grain", true, "Shades each grain a little differently.").at(Stage::View);
pub const GLOW: Param = Param::real("glow", 0.8, [0.0, 1.0], "The halo round fire and lava.").at(Stage::View);
pub const CHUNKS: Param =
    Param::switch("chunks", false, "Shows the chunks as stripes, and tints green the tiles that are awake.")
        .at(Stage::View);
pub const WIDTH: Param = Param::whole("width", 240, [1, MAX_SIDE], "The number of columns.")
    .at(Stage::Start)
    .unit("cells")
    .log_slider([16.0, 8192.0]);
pub const HEIGHT: Param = Param::whole("height", 180, [1, MAX_SIDE], "The number of rows.")
    .at(Stage::Start)
    .unit("cells")
    .log_slider([12.0, 8192.0]);
pub const MATERIALS: Param = Param::file("materials", "A TOML file that adds or changes materials.");

pub const ALL: &[Param] =
    &[PHYSICS, GRAVITY, DRAIN, SLEEP, VIEW, GRAIN, GLOW, CHUNKS, WIDTH, HEIGHT, MATERIALS];
