// The fluid's variables and constants, as a sweep sees them: a velocity's x is along the line that is
// being swept, and its y is across it.

import package::common::shape::STRIP_ROWS;

// Long strips are for a software adapter.
const LONG_STRIP = 64;
override HAS_LONG_STRIPS: bool = STRIP_ROWS >= LONG_STRIP;

// Whether gamma is above 1. If not, the temperature stays 1 and there is no energy equation.
override HEAT = false;
// Whether anything diffuses, pushes or decays. If not, these are the Euler equations.
override SOURCES = false;

// Gas thinner than this is at rest, at temperature 1: so little momentum says nothing of a velocity.
const THIN = 1e-12;
const MIN_TEMPERATURE = 1e-6;
// Keeps a quotient finite in a vacuum.
const TINY = 1e-36;

// Rates are per unit of time, and vectors are in the grid's own axes.
struct Fluid {
    acceleration: vec2<f32>,
    sound_speed: f32,
    gamma: f32,
    // Pressure is density × temperature × this, which is c² / γ.
    gas_constant: f32,
    // Thermal energy is mass × temperature × this.
    heat_capacity: f32,
    viscosity: f32,
    diffusion: f32,
    conduction: f32,
    swirl: f32,
    buoyancy: f32,
    // Base 2 logarithms of the shares of velocity, mass and dye that are kept.
    log_velocity_kept: f32,
    log_mass_kept: f32,
    log_dye_kept: f32,
    // The limit on each component of a velocity.
    max_speed: f32,
    // 1 if gas slips along obstacles.
    slips: u32,
    // That of the gas beyond an ambient edge.
    ambient_velocity: vec2<f32>,
}

@group(0) @binding(13) var<uniform> fluid_uniform: Fluid;
var<private> fluid_copy: Fluid;

// A software adapter would read the buffer again for every cell, so it works from a copy. On hardware that
// would only take up registers.
fn fluid() -> Fluid {
    if HAS_LONG_STRIPS {
        return fluid_copy;
    }
    return fluid_uniform;
}

// A kernel calls this first.
fn copy_fluid() {
    if HAS_LONG_STRIPS {
        fluid_copy = fluid_uniform;
    }
}

// The primitive variables, or a difference of them.
struct Gas {
    density: f32,
    velocity: vec2<f32>,
    pressure: f32,
    dye: vec3<f32>,
}

// The conserved quantities that cross a face in a substep.
struct Flux {
    mass: f32,
    momentum: vec2<f32>,
    energy: f32,
    dye: vec3<f32>,
}

// A cell of the line.
struct Volume {
    gas: Gas,
    temperature: f32,
    mark: u32,
}

fn gas_of(density: f32, velocity: vec2<f32>, temperature: f32, dye: vec3<f32>) -> Gas {
    return Gas(density, velocity, fluid().gas_constant * density * temperature, dye);
}

// `gas` + `change` × `factor`.
fn offset(gas: Gas, change: Gas, factor: f32) -> Gas {
    return Gas(
        gas.density + change.density * factor,
        gas.velocity + change.velocity * factor,
        gas.pressure + change.pressure * factor,
        gas.dye + change.dye * factor,
    );
}

fn choose_gas(otherwise: Gas, chosen: Gas, condition: bool) -> Gas {
    return Gas(
        select(otherwise.density, chosen.density, condition),
        select(otherwise.velocity, chosen.velocity, condition),
        select(otherwise.pressure, chosen.pressure, condition),
        select(otherwise.dye, chosen.dye, condition),
    );
}

fn add_fluxes(a: Flux, b: Flux) -> Flux {
    return Flux(a.mass + b.mass, a.momentum + b.momentum, a.energy + b.energy, a.dye + b.dye);
}

// The square of the speed of sound, γ p / ρ.
fn sound_squared(gas: Gas) -> f32 {
    if HEAT {
        return fluid().gamma * gas.pressure / max(gas.density, TINY);
    }
    return fluid().gas_constant;
}

fn sound_speed_of(gas: Gas) -> f32 {
    if HEAT {
        return sqrt(sound_squared(gas));
    }
    return fluid().sound_speed;
}

fn kinetic_energy(velocity: vec2<f32>) -> f32 {
    return 0.5 * dot(velocity, velocity);
}

fn largest_component(velocity: vec2<f32>) -> f32 {
    return max(abs(velocity.x), abs(velocity.y));
}

// A texel (density, vx, vy, temperature) within the limits that bound the substeps of a step: no wave is
// faster than sound at temperature 1 on the fastest wind.
fn within_limits(texel: vec4<f32>) -> vec4<f32> {
    let velocity = clamp(texel.yz, vec2(-fluid().max_speed), vec2(fluid().max_speed));
    var temperature = 1.0;
    if HEAT {
        let spare_speed = fluid().max_speed - largest_component(velocity);
        let most_sound = fma(spare_speed, 1.0 / fluid().sound_speed, 1.0);
        temperature = clamp(texel.w, MIN_TEMPERATURE, most_sound * most_sound);
    }
    return select(vec4(texel.x, 0.0, 0.0, 1.0), vec4(texel.x, velocity, temperature), texel.x > THIN);
}

// The fastest wave that a texel sends along either axis.
fn wave_speed(texel: vec4<f32>) -> f32 {
    if HEAT {
        return fma(fluid().sound_speed, sqrt(texel.w), largest_component(texel.yz));
    }
    return fluid().sound_speed + largest_component(texel.yz);
}
