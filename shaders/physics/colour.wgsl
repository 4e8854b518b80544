// Colours the grid under physics: as its materials, shaded by depth and motion, or by speed or pressure.

import package::common::shape::{WORKGROUP_HEIGHT, WORKGROUP_WIDTH};
import package::powder::bits::{HOLE, SPEED_COLOURS_ROW};
import package::powder::cells::{look_up, world};
import package::powder::shade::{material_colour, with_chunks};
import package::render::paint_cells::{cell_under, column_end, first_texel, paint};
import super::faces::{Site, UNIT_PRESSURE, load_site};
import super::particle::{TOP_SPEED, UNIT_SPEED, has_flag, is_air, is_pushable, load_texel};
import super::substance::{EMPTY, GAS, LIQUID, WATER_MASS, is_loose};

// Whether it shows speed or pressure.
override MEASURES = false;

// The depth, in cells, at which a liquid has half of its darkening.
const DUSK_DEPTH = 45.0;
const FOAM = vec3(0.93, 0.97, 1.0);

// How much of each lies round a cell.
struct Rim {
    air: f32,
    gas: f32,
    // The cell of one of those gases.
    gas_cell: u32,
}

fn with_side(rim: Rim, place: vec2<i32>, weight: f32) -> Rim {
    let texel = load_texel(place);
    let is_gas = is_pushable(texel);
    return Rim(rim.air + weight * f32(is_air(texel)), rim.gas + weight * f32(is_gas), select(rim.gas_cell, texel.x, is_gas));
}

fn speed_of(site: Site) -> f32 {
    return length(vec2<f32>(site.particle.velocity)) / f32(UNIT_SPEED);
}

// A liquid darkens with depth, catches the light at its surface, and foams where it is fast and broken.
fn shaded_liquid(colour: vec4<f32>, site: Site, rim: Rim) -> vec3<f32> {
    let row_pressure = f32(world.gravity * site.substance.mass) * f32(UNIT_PRESSURE / UNIT_SPEED) / f32(WATER_MASS);
    let depth = max(f32(site.pressure), 0.0) / max(row_pressure, 1.0);
    let speed = speed_of(site);
    let light = 1.1 - 0.6 * depth / (depth + DUSK_DEPTH);
    let is_broken = (rim.air > 0.0) | has_flag(site.particle, HOLE);
    let foam = select(0.22 * smoothstep(0.2, 3.0, speed), 0.15 + 0.55 * smoothstep(0.3, 2.2, speed), is_broken);
    // What glows gives its own light, and has a crust where it is slow.
    let glowing = colour.rgb * select(1.0, 0.72, rim.air > 0.0) + vec3(0.0, 0.3, 0.1) * smoothstep(0.0, 0.5, speed);
    return mix(mix(colour.rgb * light, FOAM, foam), glowing, colour.a);
}

fn material_view(site: Site, place: vec2<i32>) -> vec4<f32> {
    var rim = with_side(with_side(Rim(0.0, 0.0, 0u), place - vec2(1, 0), 1.0), place + vec2(1, 0), 1.0);
    rim = with_side(with_side(rim, place - vec2(0, 1), 1.0), place + vec2(0, 1), 1.0);
    let colour = material_colour(site.particle.cell);
    let phase = site.substance.phase;
    if phase == LIQUID {
        return vec4(shaded_liquid(colour, site, rim), colour.a);
    }
    rim = with_side(with_side(rim, place + vec2(-1, -1), 0.4), place + vec2(1, -1), 0.4);
    rim = with_side(with_side(rim, place + vec2(-1, 1), 0.4), place + vec2(1, 1), 0.4);
    // A gas is blurred into the air round it, so that it looks like a cloud and not like dust.
    if (phase == EMPTY) | (phase == GAS) {
        let other = material_colour(select(0u, rim.gas_cell, phase == EMPTY));
        return mix(colour, other, select(0.1 * rim.air, 1.2 * rim.gas / (rim.gas + 4.0), phase == EMPTY));
    }
    return vec4(colour.rgb * (1.0 + 0.07 * smoothstep(0.05, 1.5, speed_of(site))), colour.a);
}

fn measure_view(site: Site) -> vec4<f32> {
    if !is_loose(site.substance) {
        let dimming = select(0.55, 1.0, site.substance.phase == EMPTY);
        return vec4(material_colour(site.particle.cell).rgb * dimming, 0.0);
    }
    let speed_share = speed_of(site) / f32(TOP_SPEED / UNIT_SPEED);
    let pressure_share = (f32(site.pressure) - world.least_pressure) / (world.most_pressure - world.least_pressure);
    let share = saturate(select(pressure_share, speed_share, world.view_row == SPEED_COLOURS_ROW));
    return vec4(unpack4x8unorm(look_up(u32(round(255.0 * share)), world.view_row)).rgb, 0.0);
}

fn cell_colour(place: vec2<i32>) -> vec4<f32> {
    let site = load_site(place);
    if MEASURES {
        return with_chunks(measure_view(site), place, false);
    }
    return with_chunks(material_view(site, place), place, false);
}

@compute @workgroup_size(WORKGROUP_WIDTH, WORKGROUP_HEIGHT)
fn main(@builtin(global_invocation_id) id: vec3<u32>) {
    let first = first_texel(id.xy);
    for (var texel = first; texel.y < column_end(first); texel.y++) {
        paint(texel, cell_colour(cell_under(texel)));
    }
}
