//! The gas's tools, and the stamp that each of them, or a loaded image, makes.

use std::sync::Arc;

use anyhow::{Result, bail};
use glam::{DVec2, UVec2, Vec2, Vec3};
use image::{Pixel, RgbaImage};
use wgpu::TextureFormat::{R8Uint, R32Uint, Rg32Uint, Rgba8Uint};

use super::field::Field;
use super::fixtures::{Emitter, NONE, OBSTACLE};
use super::params::{IMAGE_AS, SOUND_SPEED, VIEW};
use super::rule::MAX_MOVE;
use super::stamp::{Brush, Operation, Stamp};
use crate::base::geometry::{Area, Shape, cell_centre, nearest_on_segment};
use crate::base::memory;
use crate::base::pending::Pending;
use crate::gpu::{Gpu, Sheet};
use crate::render::Colour;
use crate::sims::device::sized_work;
use crate::sims::{ImageRule, Paint, Params, Tool};

/// The speed that a dab of `attract` or `repel` gives, as a share of the typical one.
const PUSH_SHARE: f32 = 0.15;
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

/// What a tool does to the cells that its shape covers.
enum Effect {
    Gas(Operation),
    /// Adds this speed toward the middle of the shape.
    Pull(f32),
    /// Makes them fixtures of this kind.
    Fixture(u8),
}

/// Makes room in `field` for what `paint` needs, and starts on its stamp. None if it changes no cell.
pub fn paint(gpu: &Gpu, field: &mut Field, paint: &Paint, params: &Params) -> Result<Option<Pending<Stamp>>> {
    let Some(area) = paint.shape.bounds().cells(field.size) else { return Ok(None) };
    let brush = Brush {
        colour: paint.colour.map_or(Vec3::ZERO, Colour::rgb),
        density: paint.density.unwrap_or(usual_density(params)) as f32,
        velocity: paint.velocity.clamp_length_max(MAX_MOVE).as_vec2(),
        strength: paint.strength.unwrap_or(1.0) as f32,
        ..Brush::default()
    };
    let Brush { colour: dye, density, velocity, strength, .. } = brush;
    let pull = PUSH_SHARE * strength * typical_speed(params) as f32;
    let effect = match paint.tool.as_str() {
        "inject" => Effect::Gas(Operation::Inject),
        "stir" => Effect::Gas(Operation::Stir),
        "dye" => Effect::Gas(Operation::Tint),
        Tool::ERASE => Effect::Gas(Operation::Erase),
        "attract" => Effect::Pull(pull),
        "repel" => Effect::Pull(-pull),
        "obstacle" => Effect::Fixture(OBSTACLE),
        "emitter" => Effect::Fixture(field.add_emitter(Emitter { density, velocity, strength, dye })?),
        "sink" => Effect::Fixture(field.add_emitter(Emitter { strength, ..Emitter::default() })?),
        "remove" if field.fixtures.is_none() => Effect::Gas(Operation::Tidy),
        "remove" => Effect::Fixture(NONE),
        other => bail!("the gas has no tool `{other}`"),
    };
    if paint.colour.is_some() {
        field.allow_dye()?;
    }
    let gpu = gpu.clone();
    let shape = paint.shape.clone();
    let stamp = match effect {
        Effect::Gas(operation) => sized_work(area.cell_count(), async move {
            let covered: Vec<u8> = area.cells().map(|cell| u8::from(shape.covers(cell))).collect();
            let mask = Sheet::holding(&gpu, R8Uint, area.size(), &covered)?;
            Ok(Stamp { area, operation, brush, mask, fixtures: None })
        }),
        Effect::Pull(speed) => sized_work(area.cell_count(), async move {
            let push = |cell| {
                if shape.covers(cell) { speed * inward(&shape, cell_centre(cell)) } else { Vec2::ZERO }
            };
            let mask =
                Sheet::holding(&gpu, Rg32Uint, area.size(), &area.cells().map(push).collect::<Vec<_>>())?;
            Ok(Stamp { area, operation: Operation::Push, brush, mask, fixtures: None })
        }),
        Effect::Fixture(kind) => {
            let fixtures = field.allow_fixtures()?.clone();
            sized_work(area.cell_count(), async move {
                let change = fixtures.plan(area, |cell, old| if shape.covers(cell) { kind } else { old });
                Stamp::of_fixtures(&gpu, area, change)
            })
        }
    };
    Ok(Some(stamp))
}

/// The direction in which a shape attracts: to a stroke's line, or else to the centre.
fn inward(shape: &Shape, point: DVec2) -> Vec2 {
    let target = match shape {
        Shape::Stroke { from, to, .. } => nearest_on_segment(point, *from, *to),
        _ => shape.bounds().centre(),
    };
    (target - point).as_vec2().normalize_or_zero()
}

/// As [`paint`], for an image that is fitted to the grid.
pub fn load_image(
    gpu: &Gpu,
    field: &mut Field,
    image: &Arc<RgbaImage>,
    rule: ImageRule,
    params: &Params,
) -> Result<Pending<Stamp>> {
    let area = Area::whole(field.size);
    let cells = area.cell_count().max(image.pixels().len());
    let gpu = gpu.clone();
    let image = image.clone();
    let fitted = move || rule.fit(&image, area.size());
    let stamp =
        move |operation, mask| Stamp { area, operation, brush: Brush::default(), mask, fixtures: None };
    Ok(match params.text(&IMAGE_AS).as_str() {
        "obstacles" => {
            let fixtures = field.allow_fixtures()?.clone();
            sized_work(cells, async move {
                let image = fitted();
                let change = fixtures.plan(area, |cell, old| kind_under_image(&image, cell, old));
                if rule == ImageRule::Version1 || !fixtures.kinds.contains(&OBSTACLE) {
                    return Stamp::of_fixtures(&gpu, area, change);
                }
                // Where the image takes an obstacle's place, the gas round that closes over it.
                let nearest = fixtures.nearest_open_cells()?.into_iter();
                let sources = memory::collect(
                    area.cell_count(),
                    nearest.map(|open| open.map_or(UVec2::ZERO, |open| open + UVec2::X)),
                )?;
                let mask = Sheet::holding(&gpu, Rg32Uint, area.size(), &sources)?;
                Ok(Stamp { fixtures: Some(change), ..stamp(Operation::Refill, mask) })
            })
        }
        "dye" => {
            field.allow_dye()?;
            sized_work(cells, async move {
                Ok(stamp(Operation::SetDye, Sheet::holding(&gpu, Rgba8Uint, area.size(), &fitted())?))
            })
        }
        _ => {
            let white = (DABS_FOR_WHITE * usual_density(params)) as f32;
            let density = move |pixel: &image::Rgba<u8>| {
                let [brightness, opacity] = pixel.to_luma_alpha().0.map(|level| f32::from(level) / 255.0);
                white * brightness * brightness * opacity
            };
            sized_work(cells, async move {
                let densities: Vec<f32> = fitted().pixels().map(density).collect();
                Ok(stamp(Operation::SetDensity, Sheet::holding(&gpu, R32Uint, area.size(), &densities)?))
            })
        }
    })
}

/// An image replaces the obstacles with its dark parts, and leaves emitters alone elsewhere.
fn kind_under_image(image: &RgbaImage, cell: UVec2, old: u8) -> u8 {
    let [brightness, opacity] = image.get_pixel(cell.x, cell.y).to_luma_alpha().0;
    match old {
        _ if brightness < 128 && opacity >= 128 => OBSTACLE,
        OBSTACLE => NONE,
        other => other,
    }
}
