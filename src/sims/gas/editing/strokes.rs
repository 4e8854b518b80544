//! The stamp that each tool makes of a shape.

use anyhow::{Result, bail};
use glam::{DVec2, Vec2, Vec3};
use wgpu::TextureFormat::{R8Uint, Rg32Uint};

use super::bodies;
use super::stamp::{Brush, Gap, Operation, Stamp};
use super::tools::{
    BODY_TOOL, MOVE_TOOL, OBSTACLE_TOOL, REMOVE_TOOL, TURN_TOOL, typical_speed, usual_density,
};
use crate::base::error::Usage;
use crate::base::geometry::{Area, Shape, cell_centre, nearest_on_segment};
use crate::base::pending::Pending;
use crate::gpu::Sheet;
use crate::render::Colour;
use crate::sims::device::sized_work;
use crate::sims::gas::field::Field;
use crate::sims::gas::params::has_heat;
use crate::sims::gas::solid::bodies::NO_BODY;
use crate::sims::gas::solid::{Emitter, Fixture};
use crate::sims::gas::stepping::rule::MAX_MOVE;
use crate::sims::{Paint, Params, Tool};

/// The speed that a dab of `attract` or `repel` gives, as a share of the typical one.
const PUSH_SHARE: f32 = 0.15;

/// Makes room in `field` for what `paint` needs, and starts on its stamp. None if it changes no cell.
pub fn paint(field: &mut Field, paint: &Paint, params: &Params) -> Result<Option<Pending<Stamp>>> {
    if paint.tool == OBSTACLE_TOOL && paint.name.is_some() {
        return bodies::add_part(field, paint, params).map(Some);
    }
    if [BODY_TOOL, MOVE_TOOL, TURN_TOOL].contains(&paint.tool.as_str()) {
        bail!(Usage(format!(
            "`{}` is for the pointer; a body is an `{OBSTACLE_TOOL}` with a `name`",
            paint.tool
        )));
    }
    if paint.name.is_some() {
        bail!(Usage(format!("only an obstacle or a probe has a `name`, and this is `{}`", paint.tool)));
    }
    let Some(area) = paint.shape.bounds().cells(field.size) else { return Ok(None) };
    let temperature = paint.temperature.unwrap_or(1.0) as f32;
    let brush = Brush {
        colour: paint.colour.map_or(Vec3::ZERO, Colour::rgb),
        density: paint.density.unwrap_or(usual_density(params)) as f32,
        velocity: paint.velocity.clamp_length_max(MAX_MOVE).as_vec2(),
        strength: paint.strength.unwrap_or(1.0) as f32,
        temperature: if has_heat(params) { temperature } else { 1.0 },
        ..Brush::default()
    };
    if paint.colour.is_some() {
        field.allow_dye()?;
    }
    let Brush { colour: dye, density, velocity, strength, .. } = brush;
    let pull = PUSH_SHARE * strength * typical_speed(params) as f32;
    let shape = paint.shape.clone();
    Ok(Some(match paint.tool.as_str() {
        "inject" => brushed(field, area, shape, Operation::Inject, brush),
        "stir" => brushed(field, area, shape, Operation::Stir, brush),
        "dye" => brushed(field, area, shape, Operation::Tint, brush),
        Tool::ERASE => brushed(field, area, shape, Operation::Erase, brush),
        "attract" => pulled(field, area, shape, pull),
        "repel" => pulled(field, area, shape, -pull),
        "emitter" => {
            let emitter = Emitter { density, velocity, strength, dye, temperature, tops_up: paint.tops_up };
            let kind = field.add_emitter(emitter)?;
            fixed(field, area, paint, Fixture::of_kind(kind))?
        }
        "sink" => {
            let kind = field.add_emitter(Emitter { strength, ..Emitter::default() })?;
            fixed(field, area, paint, Fixture::of_kind(kind))?
        }
        OBSTACLE_TOOL => fixed(field, area, paint, Fixture::of_body(NO_BODY))?,
        REMOVE_TOOL if field.fixtures.is_none() => return Ok(None),
        REMOVE_TOOL => fixed(field, area, paint, Fixture::default())?,
        other => bail!("the gas has no tool `{other}`"),
    }))
}

fn brushed(field: &Field, area: Area, shape: Shape, operation: Operation, brush: Brush) -> Pending<Stamp> {
    let gpu = field.gpu.clone();
    sized_work(area.cell_count(), async move {
        let covered: Vec<u8> = area.cells().map(|cell| u8::from(shape.covers(cell))).collect();
        let mask = Sheet::holding(&gpu, R8Uint, area.size(), &covered)?;
        Ok(Stamp { brush, ..Stamp::new(area, operation, mask) })
    })
}

/// Adds `speed` toward the middle of the shape.
fn pulled(field: &Field, area: Area, shape: Shape, speed: f32) -> Pending<Stamp> {
    let gpu = field.gpu.clone();
    sized_work(area.cell_count(), async move {
        let push =
            |cell| if shape.covers(cell) { speed * inward(&shape, cell_centre(cell)) } else { Vec2::ZERO };
        let mask = Sheet::holding(&gpu, Rg32Uint, area.size(), &area.cells().map(push).collect::<Vec<_>>())?;
        Ok(Stamp::new(area, Operation::Push, mask))
    })
}

/// Puts `fixture` in the shape's cells.
fn fixed(field: &mut Field, area: Area, paint: &Paint, mut fixture: Fixture) -> Result<Pending<Stamp>> {
    let gpu = field.gpu.clone();
    let fixtures = field.allow_fixtures()?.clone();
    let mut bodies = fixtures.bodies.clone();
    if fixture.is_solid() {
        fixture.body = bodies::surface_for(&mut bodies, paint)?;
    }
    let gap = if paint.tops_up { Gap::Filled } else { Gap::Vacuum };
    let shape = paint.shape.clone();
    Ok(sized_work(area.cell_count(), async move {
        bodies::cut_out(&mut bodies, &fixtures, area, &shape);
        let change = fixtures.plan(area, bodies, |cell, old| if shape.covers(cell) { fixture } else { old });
        Stamp::of_fixtures(&gpu, &fixtures, change, gap)
    }))
}

/// The direction in which a shape attracts: to a stroke's line, or else to the centre.
fn inward(shape: &Shape, point: DVec2) -> Vec2 {
    let target = match shape {
        Shape::Stroke { from, to, .. } => nearest_on_segment(point, *from, *to),
        _ => shape.bounds().centre(),
    };
    (target - point).as_vec2().normalize_or_zero()
}
