// Each view's colour for a cell. Alpha is how much it glows.

import package::common::shape::{WORKGROUP_HEIGHT, WORKGROUP_WIDTH};
import package::render::paint_cells::{cell_under, column_end, first_texel, paint};
import super::edges::{choose, load_at};
import super::grid::{Cell, FIXTURES, MIN_DENSITY, cell_in, is_obstacle, load_cells};
import super::look::look;
import super::marks::FIXTURE;

override VIEW = 0u;

const CLASSIC = 0u;
const DENSITY = 1u;
const SPEED = 2u;
const DIRECTION = 3u;
const VORTICITY = 4u;
const SCHLIEREN = 5u;
const DYE_VIEW = 6u;

const OBSTACLE_COLOUR = vec3(0.42, 0.46, 0.54);
const EMITTER_COLOUR = vec3(0.35, 0.95, 0.65);
const SINK_COLOUR = vec3(0.55, 0.45, 1.0);

@group(0) @binding(8) var emitters: texture_2d<f32>;
@group(0) @binding(10) var ramps: texture_2d<f32>;

fn ramp(value: f32) -> vec3<f32> {
    let share = saturate((value - look.range.x) / (look.range.y - look.range.x));
    return textureLoad(ramps, vec2(u32(round(share * 255.0)), look.ramp), 0).rgb;
}

// An obstacle or a vacuum stands in with the cell's own values, so that its edge shows no gradient.
fn neighbour(cell: Cell, place: vec2<i32>) -> Cell {
    let other = load_at(place);
    return choose(other, cell, other.density == 0.0);
}

fn gas_colour(cell: Cell, place: vec2<i32>) -> vec3<f32> {
    let density = min(cell.density * look.exposure, 100.0);
    // Where there is next to no gas, its motion is not worth showing.
    let presence = saturate(20.0 * density);
    if VIEW == CLASSIC {
        return vec3(density, 0.05 * density * density, 0.0001 * density * density * density);
    } else if VIEW == DENSITY {
        return ramp(cell.density);
    } else if VIEW == SPEED {
        return ramp(length(cell.velocity)) * presence;
    } else if VIEW == DIRECTION {
        let degrees = degrees(atan2(cell.velocity.y, cell.velocity.x + 1e-20));
        return ramp(degrees) * saturate(2.0 * length(cell.velocity) / look.full_speed) * presence;
    } else if VIEW == VORTICITY || VIEW == SCHLIEREN {
        let left = neighbour(cell, place - vec2(1, 0));
        let right = neighbour(cell, place + vec2(1, 0));
        let below = neighbour(cell, place - vec2(0, 1));
        let above = neighbour(cell, place + vec2(0, 1));
        if VIEW == VORTICITY {
            return ramp(0.5 * ((right.velocity - left.velocity).y - (above.velocity - below.velocity).x)) * presence;
        }
        let gradient = 0.5 * vec2(right.density - left.density, above.density - below.density) / max(cell.density, MIN_DENSITY);
        return ramp(length(clamp(gradient, vec2(-1e6), vec2(1e6)))) * presence;
    }
    return (cell.dye + vec3(0.03, 0.035, 0.06) * (1.0 - cell.dye)) * saturate(2.0 * density);
}

fn cell_colour(place: vec2<i32>) -> vec4<f32> {
    let cell = cell_in(load_cells(place.x >> 2u, place.y), place.x);
    var colour = saturate(gas_colour(cell, place));
    let glow = max(colour.r, max(colour.g, colour.b));
    if FIXTURES {
        let emitter = textureLoad(emitters, vec2(cell.mark & FIXTURE, 0u), 0);
        colour = mix(colour, select(SINK_COLOUR, EMITTER_COLOUR, emitter.x > 0.0), 0.3 * emitter.w);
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
