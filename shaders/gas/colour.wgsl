// Each view's colour for a cell. Alpha is how much it glows.

import package::common::shape::{WORKGROUP_HEIGHT, WORKGROUP_WIDTH};
import package::render::paint_cells::{cell_under, column_end, first_texel, paint};
import super::fixtures::emitted_gas;
import super::grid::{Cell, DYE, FIXTURES, is_obstacle};
import super::look::look;
import super::quantity::{DENSITY, PRESSURE, derived_quantity, own_quantity};
import super::sample::sample_cell;

override STYLE = 0u;

// Density in the classic colours, a quantity of the cell's own, one that takes its neighbours, and two more.
const CLASSIC = 0u;
const OWN = 1u;
const DERIVED = 2u;
const DIRECTION = 3u;
const DYED = 4u;

// The density at which the classic colours reach white.
const CLASSIC_WHITE = 21.6;

const OBSTACLE_COLOUR = vec3(0.42, 0.46, 0.54);
const EMITTER_COLOUR = vec3(0.35, 0.95, 0.65);
const SINK_COLOUR = vec3(0.55, 0.45, 1.0);

@group(0) @binding(10) var ramps: texture_2d<f32>;

fn ramp(value: f32) -> vec3<f32> {
    let share = saturate((value - look.range.x) / (look.range.y - look.range.x));
    return textureLoad(ramps, vec2(u32(round(share * 255.0)), look.ramp), 0).rgb;
}

fn gas_colour(cell: Cell, place: vec2<i32>) -> vec3<f32> {
    let density = min(cell.density * look.exposure, 100.0);
    // Where there is next to no gas, its motion is not worth showing.
    let presence = saturate(20.0 * density);
    if STYLE == CLASSIC {
        let level = clamp((cell.density - look.range.x) * (CLASSIC_WHITE / (look.range.y - look.range.x)), 0.0, 100.0);
        return vec3(level, 0.05 * level * level, 0.0001 * level * level * level);
    } else if STYLE == OWN {
        let shows_vacuum = look.quantity == DENSITY || look.quantity == PRESSURE;
        return ramp(own_quantity(look.quantity, cell)) * select(presence, 1.0, shows_vacuum);
    } else if STYLE == DERIVED {
        return ramp(derived_quantity(look.quantity, cell, place)) * presence;
    } else if STYLE == DIRECTION {
        let degrees = degrees(atan2(cell.velocity.y, cell.velocity.x + 1e-20));
        return ramp(degrees) * saturate(2.0 * length(cell.velocity) / look.full_speed) * presence;
    }
    // With no dye at all, a dim relief of the density shows that there is gas.
    let undyed = select(ramp(cell.density), vec3(0.03, 0.035, 0.06), DYE);
    return (cell.dye + undyed * (1.0 - cell.dye)) * saturate(2.0 * density);
}

fn cell_colour(place: vec2<i32>) -> vec4<f32> {
    let cell = sample_cell(place);
    var colour = saturate(gas_colour(cell, place));
    let glow = max(colour.r, max(colour.g, colour.b));
    if FIXTURES {
        let emitter = emitted_gas(cell.mark);
        colour = mix(colour, select(SINK_COLOUR, EMITTER_COLOUR, emitter.x != 0.0), 0.3 * emitter.w);
    }
    return select(vec4(colour, glow * glow), vec4(OBSTACLE_COLOUR, 0.0), is_obstacle(cell));
}

@compute @workgroup_size(WORKGROUP_WIDTH, WORKGROUP_HEIGHT)
fn main(@builtin(global_invocation_id) id: vec3<u32>) {
    let first = first_texel(id.xy);
    for (var texel = first; texel.y < column_end(first); texel.y++) {
        paint(texel, cell_colour(cell_under(texel)));
    }
}
