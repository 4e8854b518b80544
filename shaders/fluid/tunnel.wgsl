// What lies beyond an edge that is not a wall: a vacuum, ambient gas, or the two ends of a wind tunnel.
//
// The outlet copies the gas inside, so that waves leave with no echo, and only slowly draws the pressure to
// that of density 1. That is the partly non-reflecting condition of Rudy and Strikwerda.

import super::line::{is_beyond_an_edge, is_solid, line, turned};
import super::state::{Flux, HEAT, Volume, fluid, gas_of, kinetic_energy};

// The share of the outlet's error in pressure that is corrected while sound crosses the tunnel.
const OUTLET_RELAXATION = 0.7;
// Without this much pressure outside, a tunnel that starts empty would stay thin and supersonic.
const LEAST_OUTLET_PRESSURE = 0.7;
// Limits on gas that comes back in, which could otherwise feed on itself. The speed is a multiple of that of sound.
const MOST_OUTSIDE_DENSITY = 1.5;
const MOST_BACKFLOW = 0.3;

fn is_supersonic() -> bool {
    return line.inflow >= fluid().sound_speed;
}

// A subsonic inlet takes on the pressure inside. A supersonic one cannot feel it.
fn inlet_cell(inside: Volume) -> Volume {
    let choked_density = max(line.inflow * (1.0 / fluid().sound_speed), 1e-6);
    let density = select(max(inside.gas.density * inside.temperature, choked_density), 1.0, is_supersonic());
    return Volume(gas_of(density, vec2(line.inflow / density, 0.0), 1.0, vec3(0.0)), 1.0, 0u);
}

fn outlet_cell(inside: Volume) -> Volume {
    // No echo can go up a supersonic wind.
    let relaxation = select(OUTLET_RELAXATION / f32(line.length), 1.0, is_supersonic());
    // As a multiple of that at density 1.
    let pressure = max(mix(inside.gas.density * inside.temperature, 1.0, relaxation), LEAST_OUTLET_PRESSURE);
    var density = min(pressure / inside.temperature, max(inside.gas.density, MOST_OUTSIDE_DENSITY));
    var temperature = select(1.0, pressure / density, HEAT);
    if inside.gas.velocity.x < 0.0 {
        density = min(pressure, MOST_OUTSIDE_DENSITY);
        temperature = 1.0;
    }
    let velocity = vec2(max(inside.gas.velocity.x, -MOST_BACKFLOW * fluid().sound_speed), inside.gas.velocity.y);
    return Volume(gas_of(density, velocity, temperature, inside.gas.dye), temperature, 0u);
}

// `cell` is what `load_volume` gave for the position.
fn with_open_edges(cell: Volume, position: i32) -> Volume {
    if !is_beyond_an_edge(position) || is_solid(cell) {
        return cell;
    }
    if !line.is_along_tunnel {
        let density = line.outside_density;
        return Volume(gas_of(density, density * turned(fluid().ambient_velocity), 1.0, vec3(0.0)), 1.0, 0u);
    }
    if position < 0 {
        return inlet_cell(cell);
    }
    return outlet_cell(cell);
}

// Makes up the flux through the inlet to the mass that is held there.
fn held_inflow(flux: Flux, inlet: Volume, dt: f32) -> Flux {
    let mass = dt * line.inflow;
    let lacking = mass - flux.mass;
    let speed = inlet.gas.velocity.x;
    var held = Flux(mass, vec2(flux.momentum.x + lacking * speed, 0.0), 0.0, vec3(0.0));
    if HEAT {
        held.energy = mass * (fluid().gamma * fluid().heat_capacity + kinetic_energy(inlet.gas.velocity));
    }
    return held;
}
