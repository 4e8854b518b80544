//! The gas's parameters. At their defaults the step is the classic rule.

use crate::formats::npy::MAX_SIDE;
use crate::sims::{Param, Stage};

pub const TIME_SCALE: Param = Param::real(
    "time_scale",
    1.0,
    [0.0, 4.0],
    "How much time a step covers. Movement, every force and every rate scale with it.",
)
.slider([0.0, 2.0]);
pub const GRAVITY: Param = Param::real("gravity", 0.0, [-1.0, 1.0], "Acceleration downward.")
    .unit("cells/step²")
    .slider([-0.02, 0.02]);
pub const WIND: Param = Param::real("wind", 0.0, [-1.0, 1.0], "Acceleration to the right.")
    .unit("cells/step²")
    .slider([-0.02, 0.02]);
pub const DRAG: Param =
    Param::real("drag", 0.0, [0.0, 1.0], "The share of velocity lost each step.").slider([0.0, 0.1]);
pub const DECAY: Param =
    Param::real("decay", 0.0, [0.0, 1.0], "The share of mass lost each step.").slider([0.0, 0.05]);
pub const DIFFUSION: Param =
    Param::real("diffusion", 0.0, [0.0, 1.0], "How fast density spreads to neighbouring cells.")
        .unit("cells²/step")
        .slider([0.0, 0.2]);

pub const VISCOSITY: Param =
    Param::real("viscosity", 0.0, [0.0, 1.0], "How fast momentum spreads to neighbouring cells.")
        .unit("cells²/step")
        .slider([0.0, 0.2]);
pub const SOUND_SPEED: Param = Param::real(
    "sound_speed",
    0.0,
    [0.0, 2.0],
    "Gives the gas pressure, which makes it a real fluid with waves, shocks and eddies.",
)
.unit("cells/step")
.slider([0.0, 0.5]);
pub const SWIRL: Param =
    Param::real("swirl", 0.0, [0.0, 1.0], "Spins up eddies that the grid would wear down.")
        .slider([0.0, 0.1]);
pub const BUOYANCY: Param =
    Param::real("buoyancy", 0.0, [-1.0, 1.0], "The upward acceleration of dyed gas, as if it were hot.")
        .unit("cells/step²")
        .slider([-0.002, 0.002]);
pub const DYE_FADE: Param =
    Param::real("dye_fade", 0.0, [0.0, 1.0], "The share of dye lost each step.").slider([0.0, 0.02]);

pub const EDGES: Param = Param::choice(
    "edges",
    &["wrap", "walls", "open"],
    "What gas does at an edge: come in at the other side, bounce back, or leave for good.",
);
const EDGES_OF_AN_AXIS: &[&str] = &["same", "wrap", "walls", "open"];
pub const EDGES_X: Param =
    Param::choice("edges_x", EDGES_OF_AN_AXIS, "The left and right edges, where they differ from `edges`.");
pub const EDGES_Y: Param =
    Param::choice("edges_y", EDGES_OF_AN_AXIS, "The top and bottom edges, where they differ from `edges`.");

pub const EXPOSURE: Param =
    Param::real("exposure", 1.0, [0.0, 1000.0], "Scales density before it is coloured.")
        .at(Stage::View)
        .log_slider([0.05, 20.0]);

pub const VIEW: Param = Param::choice(
    "view",
    &["density", "speed", "direction", "vorticity", "schlieren", "dye"],
    "What the colours show. Schlieren shows where density changes, as at a shock.",
)
.at(Stage::View);
pub const COLOURS: Param =
    Param::choice("colours", &["classic", "inferno", "viridis"], "The colour map for density.")
        .at(Stage::View);
pub const SENSITIVITY: Param = Param::real(
    "sensitivity",
    1.0,
    [0.001, 1000.0],
    "Scales speed, vorticity and schlieren before they are coloured, and the arrows.",
)
.at(Stage::View)
.log_slider([0.1, 20.0]);
pub const ARROWS: Param = Param::switch("arrows", false, "Draws the velocity as arrows.").at(Stage::View);
pub const TRACERS: Param =
    Param::switch("tracers", false, "Scatters specks that drift with the gas.").at(Stage::View);
pub const SMOOTH: Param =
    Param::switch("smooth", false, "Blends each cell into its neighbours.").at(Stage::View);
pub const GLOW: Param =
    Param::real("glow", 0.0, [0.0, 1.0], "Puts a halo round what is bright.").at(Stage::View);
pub const PROFILE: Param = Param::choice(
    "profile",
    &["none", "density", "shock_tube"],
    "Plots density along the middle row; shock_tube adds the exact solution for density 3 beside 1.",
)
.at(Stage::View);
pub const IMAGE_AS: Param = Param::choice(
    "image_as",
    &["density", "obstacles", "dye"],
    "What a loaded image becomes: density where it is bright, obstacles where it is dark, or dye.",
);

pub const WIDTH: Param =
    Param::whole("width", 200, [1, MAX_SIDE], "The number of columns. The gas stretches to fit.")
        .costly()
        .unit("cells")
        .log_slider([16.0, 2048.0]);
pub const HEIGHT: Param =
    Param::whole("height", 200, [1, MAX_SIDE], "The number of rows. The gas stretches to fit.")
        .costly()
        .unit("cells")
        .log_slider([16.0, 2048.0]);
pub const FILL_CHANCE: Param =
    Param::real("fill_chance", 0.05, [0.0, 1.0], "The chance that a cell starts with gas in it.")
        .for_fresh_start();
pub const MAX_DENSITY: Param =
    Param::real("max_density", 100.0, [0.0, 1e6], "Starting densities are drawn between 0 and this.")
        .for_fresh_start()
        .slider([0.0, 200.0]);
pub const MAX_SPEED: Param = Param::real(
    "max_speed",
    3.0,
    [0.0, 8.0],
    "Starting velocity components are drawn within plus or minus this.",
)
.for_fresh_start()
.unit("cells/step");

pub const ALL: &[Param] = &[
    SOUND_SPEED,
    TIME_SCALE,
    GRAVITY,
    WIND,
    DRAG,
    DECAY,
    DIFFUSION,
    VISCOSITY,
    SWIRL,
    BUOYANCY,
    DYE_FADE,
    EDGES,
    EDGES_X,
    EDGES_Y,
    WIDTH,
    HEIGHT,
    IMAGE_AS,
    VIEW,
    COLOURS,
    EXPOSURE,
    SENSITIVITY,
    GLOW,
    SMOOTH,
    ARROWS,
    TRACERS,
    PROFILE,
    FILL_CHANCE,
    MAX_DENSITY,
    MAX_SPEED,
];
