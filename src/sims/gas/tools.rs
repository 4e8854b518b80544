//! What each tool, and a loaded image, does to the cells.

use anyhow::Result;
use glam::{Vec2, Vec3};
use image::{Pixel, RgbaImage};

use super::contents::{Cell, Patch};
use super::field::Field;
use super::fixtures::{Emitter, NONE, OBSTACLE};
use super::params::{IMAGE_AS, SOUND_SPEED, VIEW};
use super::rule::MAX_MOVE;
use crate::geometry::{Area, Shape, cell_centre, nearest_on_segment};
use crate::render::Colour;
use crate::sims::{Paint, Params, Tool};

/// White in an image becomes this many times the usual density.
const DABS_FOR_WHITE: f64 = 5.0;
/// A tool's speeds without pressure, in cells per step. With it they follow the speed of sound.
const TYPICAL_SPEED: f64 = 0.5;

pub fn list(params: &Params) -> Vec<Tool> {
    let takes_colour = params.text(&VIEW) == "dye";
    let tool = |name, colour, help| Tool::new(name, Colour::hex(colour), help);
    let fixture = |name, colour, help| Tool { eraser: "remove", ..tool(name, colour, help) };
    vec![
        Tool { takes_colour, ..tool("inject", 0xffa028, "Adds gas that moves with the pointer.") },
        tool("stir", 0x6fd3e8, "Drags the gas along with the pointer."),
        Tool {
            takes_colour: true,
            view: Some((VIEW.name, "dye")),
            ..tool("dye", 0xf05fb4, "Colours the gas, and stirs it.")
        },
        tool("attract", 0xffe066, "Pulls the gas in."),
        tool("repel", 0xff6b5e, "Pushes the gas away."),
        fixture("obstacle", 0x6b758a, "Draws something solid."),
        Tool {
            takes_colour,
            aimed_speed: Some(0.6 * typical_speed(params)),
            ..fixture("emitter", 0x59f2a6, "Places a steady jet of gas.")
        },
        fixture("sink", 0x8c73ff, "Places a hole that swallows gas."),
        Tool::new(Tool::ERASE, Colour::VESSEL, "Removes gas."),
        fixture("remove", 0x2b303b, "Removes obstacles, emitters and sinks."),
    ]
}

/// What a dab adds, and an emitter holds. With pressure, as much as without would be a blast.
fn usual_density(params: &Params) -> f64 {
    if params.real(&SOUND_SPEED) > 0.0 { 1.0 } else { 4.0 }
}

fn typical_speed(params: &Params) -> f64 {
    Some(params.real(&SOUND_SPEED)).filter(|speed| *speed > 0.0).unwrap_or(TYPICAL_SPEED)
}

pub fn paint(field: &mut Field, paint: &Paint, params: &Params) -> Result<()> {
    let Some(area) = paint.shape.bounds().cells(field.size) else { return Ok(()) };
    if paint.colour.is_some() {
        field.allow_dye()?;
    }
    let velocity = paint.velocity.clamp_length_max(MAX_MOVE).as_vec2();
    let colour = paint.colour.map_or(Vec3::ZERO, Colour::rgb);
    let strength = paint.strength.unwrap_or(1.0) as f32;

    let density = paint.density.unwrap_or(usual_density(params)) as f32;

    let tool = paint.tool.as_str();
    if ["obstacle", "emitter", "sink"].contains(&tool) || tool == "remove" && field.fixtures.is_some() {
        field.change_fixtures(area, |fixtures| {
            let kind = match tool {
                "obstacle" => OBSTACLE,
                "emitter" => fixtures.kind_of(Emitter { density, velocity, strength, dye: colour })?,
                "sink" => fixtures.kind_of(Emitter { strength, ..Emitter::default() })?,
                _ => NONE,
            };
            area.cells().filter(|&cell| paint.shape.covers(cell)).for_each(|cell| fixtures.set(cell, kind));
            Ok(())
        })?;
    }

    let pull = 0.15 * strength * typical_speed(params) as f32;
    change_gas(field, area, |place, cell, dye| {
        let inward =
            || (heart(&paint.shape, cell_centre(place)) - cell_centre(place)).as_vec2().normalize_or_zero();
        match tool {
            _ if !paint.shape.covers(place) => {}
            "inject" if density > 0.0 => {
                cell.density += density;
                cell.velocity = cell.velocity.lerp(velocity, density / cell.density);
                *dye = dye.lerp(colour, density / cell.density);
            }
            "stir" => cell.velocity = cell.velocity.lerp(velocity, strength),
            "dye" => {
                *dye = dye.lerp(colour, strength);
                cell.velocity =
                    if velocity == Vec2::ZERO { cell.velocity } else { cell.velocity.lerp(velocity, 0.25) };
            }
            "attract" => cell.velocity += pull * inward(),
            "repel" => cell.velocity -= pull * inward(),
            Tool::ERASE => cell.density = 0.0,
            _ => {}
        }
    })
}

/// The point that a shape attracts to or repels from.
fn heart(shape: &Shape, point: glam::DVec2) -> glam::DVec2 {
    match shape {
        Shape::Stroke { from, to, .. } => nearest_on_segment(point, *from, *to),
        _ => shape.bounds().centre(),
    }
}

pub fn load_picture(field: &mut Field, picture: &RgbaImage, params: &Params) -> Result<()> {
    let whole = Area::whole(field.size);
    let pixel = |place: glam::UVec2| picture.get_pixel(place.x, place.y);
    if params.text(&IMAGE_AS) == "obstacles" {
        field.change_fixtures(whole, |fixtures| {
            for place in whole.cells() {
                let [brightness, opacity] = pixel(place).to_luma_alpha().0;
                let was = fixtures.kind_at(place);
                let otherwise = if was == OBSTACLE { NONE } else { was };
                fixtures.set(place, if brightness < 128 && opacity >= 128 { OBSTACLE } else { otherwise });
            }
            Ok(())
        })?;
        return change_gas(field, whole, |_, _, _| {});
    }
    let is_dye = params.text(&IMAGE_AS) == "dye";
    if is_dye {
        field.allow_dye()?;
    }
    let white = (DABS_FOR_WHITE * usual_density(params)) as f32;
    change_gas(field, whole, |place, cell, dye| {
        let [brightness, opacity] = pixel(place).to_luma_alpha().0.map(|level| f32::from(level) / 255.0);
        if is_dye {
            *dye = opacity * Colour(pixel(place).0).rgb();
        } else {
            *cell = Cell { density: white * brightness * brightness * opacity, velocity: Vec2::ZERO };
        }
    })
}

/// Lets `change` edit the cells round `area`, and then keeps obstacles empty and empty cells plain zero.
fn change_gas(field: &Field, area: Area, change: impl Fn(glam::UVec2, &mut Cell, &mut Vec3)) -> Result<()> {
    let mut patch = field.read(area)?;
    let Patch { area, cells, dye } = &mut patch;
    for (index, (place, cell)) in area.cells().zip(cells).enumerate() {
        let mut unused = Vec3::ZERO;
        let dye = dye.as_mut().map_or(&mut unused, |dye| &mut dye[index]);
        change(place, cell, dye);
        if cell.density == 0.0
            || field.fixtures.as_ref().is_some_and(|fixtures| fixtures.kind_at(place) == OBSTACLE)
        {
            (*cell, *dye) = (Cell::default(), Vec3::ZERO);
        }
    }
    field.write(&patch)
}
