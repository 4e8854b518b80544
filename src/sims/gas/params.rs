//! The gas's parameters. At their defaults the step is the classic rule.

use crate::formats::npy::MAX_SIDE;
use crate::sims::{Param, Params, Stage};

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
    Param::real("diffusion", 0.0, [0.0, 1.0], "How fast gas and dye spread to neighbouring cells.")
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
pub const GAMMA: Param = Param::real(
    "gamma",
    1.0,
    [1.0, 2.0],
    "The ratio of heats. Above 1 the gas has a temperature, and warms as it is squeezed; air has 1.4.",
);
pub const CONDUCTION: Param =
    Param::real("conduction", 0.0, [0.0, 1.0], "How fast heat spreads to neighbouring cells.")
        .unit("cells²/step")
        .slider([0.0, 0.2]);
pub const FLOW_SPEED: Param =
    Param::real("flow_speed", 0.1, [0.0, 4.0], "The mean speed of the tunnel's wind.")
        .unit("cells/step")
        .slider([0.0, 0.6]);
pub const FLOW_PROFILE: Param = Param::choice(
    "flow_profile",
    &["uniform", "parabolic"],
    "How the tunnel's wind is spread across the open cells of the left edge.",
);
pub const OBSTACLE_SLIP: Param =
    Param::switch("obstacle_slip", false, "Lets the gas slide along obstacles, where it would stick.");
pub const TONE_PERIOD: Param = Param::real(
    "tone_period",
    0.0,
    [0.0, 1e6],
    "Makes every emitter a loudspeaker, whose velocity swings back and forth in this time. At 0 they are steady.",
)
.unit("steps")
.slider([0.0, 120.0]);
pub const SWIRL: Param =
    Param::real("swirl", 0.0, [0.0, 1.0], "Spins up eddies that the grid would wear down.")
        .slider([0.0, 0.04]);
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
pub const EDGES_X: Param = Param::choice(
    "edges_x",
    &["same", "wrap", "walls", "open", "tunnel", "ambient"],
    "The left and right edges, where they differ from `edges`. In a tunnel, wind blows from left to right.",
);
pub const EDGES_Y: Param = Param::choice(
    "edges_y",
    &["same", "wrap", "walls", "open", "ambient"],
    "The top and bottom edges, where they differ from `edges`. Beyond an ambient one is more gas, which lets sound out.",
);

pub const EXPOSURE: Param =
    Param::real("exposure", 1.0, [0.0, 1000.0], "Scales density before it is coloured.")
        .at(Stage::View)
        .log_slider([0.05, 20.0]);

pub const VIEW: Param = Param::choice(
    "view",
    &["density", "speed", "direction", "vorticity", "schlieren", "dye", "pressure", "temperature", "mach"],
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
    "Scales what the view shows before it is coloured, and the arrows.",
)
.at(Stage::View)
.log_slider([0.1, 20.0]);
pub const SCALE: Param = Param::choice(
    "scale",
    &["auto", "fitted", "fixed"],
    "Whether the colours are fitted to the values in the scene. Auto fits them while `sensitivity` is 1.",
)
.at(Stage::View);
pub const STREAMLINES: Param =
    Param::switch("streamlines", false, "Draws curves that follow the velocity.").at(Stage::View);
pub const SMOKE: Param =
    Param::switch("smoke", false, "Lets lines of smoke go from a rake at the left edge.").at(Stage::View);
pub const FORCES: Param =
    Param::switch("forces", true, "Draws the drag and lift on each obstacle as an arrow.").at(Stage::View);
pub const LINE_SHOWS: Param = Param::choice(
    "line_shows",
    &["speed", "vx", "vy", "density", "pressure", "temperature", "mach"],
    "What the plot of the line probes shows.",
)
.at(Stage::View);
pub const ARROWS: Param = Param::switch("arrows", false, "Draws the velocity as arrows.").at(Stage::View);
pub const TRACERS: Param =
    Param::switch("tracers", false, "Scatters specks that drift with the gas.").at(Stage::View);
pub const SMOOTH: Param =
    Param::switch("smooth", false, "Blends each cell into its neighbours.").at(Stage::View);
pub const GLOW: Param =
    Param::real("glow", 0.0, [0.0, 1.0], "Puts a halo round what is bright.").at(Stage::View);
pub const PROFILE: Param = Param::choice(
    "profile",
    &["none", "density", "shock_tube", "sod"],
    "Plots density along the middle row. The last two add the exact solution of their scene.",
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

pub const ANGLE: Param =
    Param::real("angle", 0.0, [-360.0, 360.0], "Turns the obstacle clockwise about its centre.")
        .unit("degrees")
        .slider([-45.0, 45.0]);
pub const SPIN: Param = Param::real(
    "spin",
    0.0,
    [-1.0, 1.0],
    "Adds to how fast the obstacle's surface runs round, anticlockwise.",
)
.unit("radians/step")
.slider([-0.02, 0.02]);
pub const SHIFT_X: Param = Param::real("shift_x", 0.0, [-1e5, 1e5], "Moves the obstacle to the right.")
    .unit("cells")
    .slider([-100.0, 100.0]);
pub const SHIFT_Y: Param =
    Param::real("shift_y", 0.0, [-1e5, 1e5], "Moves the obstacle up.").unit("cells").slider([-100.0, 100.0]);

/// Each named obstacle has these.
pub const OF_A_BODY: &[Param] = &[ANGLE, SPIN, SHIFT_X, SHIFT_Y];

pub const ALL: &[Param] = &[
    SOUND_SPEED,
    FLOW_SPEED,
    VISCOSITY,
    GRAVITY,
    WIND,
    GAMMA,
    CONDUCTION,
    TIME_SCALE,
    DIFFUSION,
    SWIRL,
    DRAG,
    DECAY,
    BUOYANCY,
    DYE_FADE,
    TONE_PERIOD,
    EDGES,
    EDGES_X,
    EDGES_Y,
    FLOW_PROFILE,
    OBSTACLE_SLIP,
    WIDTH,
    HEIGHT,
    IMAGE_AS,
    VIEW,
    COLOURS,
    SCALE,
    EXPOSURE,
    SENSITIVITY,
    GLOW,
    SMOOTH,
    STREAMLINES,
    SMOKE,
    ARROWS,
    TRACERS,
    FORCES,
    PROFILE,
    LINE_SHOWS,
    FILL_CHANCE,
    MAX_DENSITY,
    MAX_SPEED,
];

/// Whether the gas is a fluid, and not under the classic rule.
pub fn has_pressure(params: &Params) -> bool {
    params.real(&SOUND_SPEED) > 0.0
}

/// Whether its temperature can be other than 1.
pub fn has_heat(params: &Params) -> bool {
    has_pressure(params) && params.real(&GAMMA) > 1.0
}

pub fn is_tunnel(params: &Params) -> bool {
    params.text(&EDGES_X) == "tunnel"
}

/// Pressure is density × temperature × this.
pub fn gas_constant(params: &Params) -> f64 {
    params.real(&SOUND_SPEED).powi(2) / params.real(&GAMMA)
}
