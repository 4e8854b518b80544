//! The gas's tools, and their settings in the window.

use glam::DVec2;

use crate::render::Colour;
use crate::sims::gas::params::{SOUND_SPEED, VIEW, has_heat, has_pressure};
use crate::sims::{Edit, Grip, Paint, Param, Params, Tool};

pub const OBSTACLE_TOOL: &str = "obstacle";
pub const REMOVE_TOOL: &str = "remove";
pub const BODY_TOOL: &str = "body";
pub const MOVE_TOOL: &str = "move";
pub const TURN_TOOL: &str = "turn";

/// A tool's speeds without pressure, in cells per step. With it they follow the speed of sound.
const TYPICAL_SPEED: f64 = 0.5;

/// As a multiple of the mean.
const JET_DENSITY: f64 = 1.8;

pub const TOP_SPEED: Param =
    Param::real("top_mach", 0.6, [0.01, 20.0], "The fastest that the pointer can make the gas go.")
        .unit("times the speed of sound")
        .log_slider([0.1, 4.0]);
const AMOUNT: Param = Param::real("amount", 1.0, [0.01, 100.0], "How much gas it brings, against the usual.")
    .log_slider([0.1, 10.0]);
const STRENGTH: Param = Param::real("strength", 1.0, [0.0, 1.0], "How hard it acts.");
pub const TEMPERATURE: Param =
    Param::real("temperature", 1.0, [0.01, 1000.0], "The temperature of the gas that it brings.")
        .log_slider([0.2, 10.0]);
pub const HELD_AT: Param =
    Param::real("surface_temp", 0.0, [0.0, 1000.0], "The temperature of its surface. At 0 it insulates.")
        .slider([0.0, 4.0]);
const DIRECTION: Param =
    Param::whole("direction", 90, [0, 360], "Which way it blows, anticlockwise from the right.")
        .unit("degrees");
const SPEED: Param = Param::real("jet_speed", 0.6, [0.0, 20.0], "How fast it blows.")
    .unit("times the speed of sound, or of 0.5 with none")
    .slider([0.0, 3.0]);
pub const SHAPE: Param = Param::choice("shape", &["wing", "disc", "plate", "wedge"], "What a click places.");
pub const SIZE: Param =
    Param::whole("size_percent", 30, [1, 100], "Its length.").unit("% of the grid's shorter side");
pub const CAMBER: Param =
    Param::whole("camber", 2, [0, 9], "The first NACA digit: how arched the wing is.").unit("% of the chord");
pub const CREST: Param =
    Param::whole("crest", 4, [1, 9], "The second NACA digit: where the arch is highest.")
        .unit("tenths of the chord");
pub const THICKNESS: Param =
    Param::whole("thickness", 12, [4, 40], "The last two NACA digits.").unit("% of the chord");

pub fn list(params: &Params) -> Vec<Tool> {
    let takes_colour = params.text(&VIEW) == "dye";
    let tool = |name, colour, settings, help| Tool { settings, ..Tool::new(name, Colour::hex(colour), help) };
    let fixture =
        |name, colour, settings, help| Tool { eraser: REMOVE_TOOL, ..tool(name, colour, settings, help) };
    let handle =
        |name, colour, settings, help| Tool { grip: Grip::Handle, ..tool(name, colour, settings, help) };
    vec![
        Tool {
            takes_colour,
            ..tool(
                "inject",
                0xffa028,
                &[AMOUNT, TOP_SPEED, TEMPERATURE],
                "Adds gas that moves with the pointer.",
            )
        },
        tool("stir", 0x6fd3e8, &[TOP_SPEED, STRENGTH], "Drags the gas along with the pointer."),
        Tool {
            takes_colour: true,
            view: Some((VIEW.name, "dye")),
            ..tool("dye", 0xf05fb4, &[TOP_SPEED, STRENGTH], "Colours the gas, and stirs it.")
        },
        tool("attract", 0xffe066, &[STRENGTH], "Pulls the gas in."),
        tool("repel", 0xff6b5e, &[STRENGTH], "Pushes the gas away."),
        fixture(OBSTACLE_TOOL, 0x6b758a, &[HELD_AT], "Draws something solid."),
        Tool {
            takes_colour,
            ..fixture(
                "emitter",
                0x59f2a6,
                &[DIRECTION, SPEED, AMOUNT, TEMPERATURE],
                "Places a steady jet of gas.",
            )
        },
        fixture("sink", 0x8c73ff, &[STRENGTH], "Places a hole that swallows gas."),
        Tool::new(Tool::ERASE, Colour::VESSEL, "Removes gas."),
        fixture(REMOVE_TOOL, 0x2b303b, &[], "Removes obstacles, emitters and sinks."),
        handle(
            BODY_TOOL,
            0xaab6cc,
            &[SHAPE, SIZE, CAMBER, CREST, THICKNESS, HELD_AT],
            "Click to place a body, or drag one that is there. The right button takes it away.",
        ),
        handle(MOVE_TOOL, 0xd7e0f0, &[], "Drag a body or a probe. The right button takes it away."),
        handle(TURN_TOOL, 0x8fc7ff, &[], "Drag round a body to turn it."),
        Tool {
            plots: Some("vy"),
            ..handle(
                Tool::PROBE,
                0xffe066,
                &[],
                "Click for a point probe, or drag out a line. The right button takes one away.",
            )
        },
    ]
}

/// What a dab adds, and an emitter holds. With pressure, as much as without would be a blast.
pub fn usual_density(params: &Params) -> f64 {
    if has_pressure(params) { 1.0 } else { 4.0 }
}

pub fn typical_speed(params: &Params) -> f64 {
    if has_pressure(params) { params.real(&SOUND_SPEED) } else { TYPICAL_SPEED }
}

/// An obstacle's temperature, if it is to have one.
pub fn held_at(settings: &Params, params: &Params) -> Option<f64> {
    Some(settings.real(&HELD_AT)).filter(|temperature| *temperature > 0.0 && has_heat(params))
}

/// A stroke in the window, with its tool's settings. Its velocity comes as the pointer's.
pub fn with_settings(mut paint: Paint, settings: &Params, params: &Params, mean_density: f64) -> Paint {
    let has = |setting: &Param| settings.find(setting.name).is_ok();
    if !has(&TOP_SPEED) {
        paint.velocity = DVec2::ZERO;
    } else if has_pressure(params) {
        paint.velocity = paint.velocity.clamp_length_max(settings.real(&TOP_SPEED) * typical_speed(params));
    }
    if has(&DIRECTION) {
        let aim = DVec2::from_angle(settings.real(&DIRECTION).to_radians());
        paint.velocity = settings.real(&SPEED) * typical_speed(params) * aim;
        paint.tops_up = true;
    }
    if has(&AMOUNT) && settings.real(&AMOUNT) != 1.0 {
        paint.density = Some(settings.real(&AMOUNT) * usual_density(params));
    }
    // A jet with no dye shows only if it is denser than the gas round it.
    if has(&DIRECTION) && has_pressure(params) && paint.colour.is_none() {
        // In steps, since each density of emitter takes up one of a limited number of places.
        let density = (JET_DENSITY * mean_density.max(1.0)).ceil();
        paint.density = Some(settings.real(&AMOUNT) * density);
    }
    if has(&STRENGTH) && settings.real(&STRENGTH) != 1.0 {
        paint.strength = Some(settings.real(&STRENGTH));
    }
    if has(&TEMPERATURE) && has_heat(params) {
        paint.temperature = Some(settings.real(&TEMPERATURE));
    }
    if has(&HELD_AT) {
        paint.temperature = held_at(settings, params);
    }
    // A vacuum where an obstacle was would implode.
    paint.tops_up |= paint.tool == REMOVE_TOOL && has_pressure(params);
    paint
}

/// Version 1 saved the pointer's velocity with each stroke of an obstacle, where it meant nothing.
pub fn upgrade_event(edit: &mut Edit) {
    if let Edit::Paint(paint) = edit
        && paint.tool == OBSTACLE_TOOL
        && paint.name.is_none()
    {
        paint.velocity = DVec2::ZERO;
    }
}
