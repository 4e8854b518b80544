// The HLLC approximate Riemann solver, with Davis's estimates of the wave speeds.
// Toro, Riemann Solvers and Numerical Methods for Fluid Dynamics, chapter 10.
//
// The outer waves are kept on their own sides of the face. In supersonic flow one of them then stands on
// it, and the flux of the star region is exactly the upwind flux, so there is no separate case.

import super::state::{Flux, Gas, HEAT, TINY, choose_gas, fluid, kinetic_energy, sound_speed_of, sound_squared};

// `most_mass` is what the left and the right cell can spare.
fn hllc_flux(left: Gas, right: Gas, dt: f32, most_mass: vec2<f32>) -> Flux {
    let left_speed = left.velocity.x;
    let right_speed = right.velocity.x;
    let left_sound = sound_speed_of(left);
    let right_sound = sound_speed_of(right);

    // How fast each outer wave runs into its own gas, and so how much mass it sweeps up.
    let closing = left_speed - right_speed;
    let left_wave = max(max(left_sound, closing + right_sound), left_speed);
    let right_wave = max(max(right_sound, closing + left_sound), -right_speed);
    let left_swept = left.density * left_wave;
    let right_swept = right.density * right_wave;

    let imbalance = left.pressure - right.pressure + left_swept * left_speed + right_swept * right_speed;
    let contact_speed = imbalance / (left_swept + right_swept + TINY);

    let is_from_left = contact_speed >= 0.0;
    let upwind = choose_gas(right, left, is_from_left);
    let swept = select(-right_swept, left_swept, is_from_left);
    let wave_from_face = select(right_wave + right_speed, left_wave - left_speed, is_from_left);
    let speed_gain = contact_speed - upwind.velocity.x;
    let star_pressure = upwind.pressure - swept * speed_gain;

    // The share of the swept mass that ends up beyond the face.
    let share = abs(contact_speed) / (abs(contact_speed) + wave_from_face + TINY);
    let mass = clamp(dt * share * swept, -most_mass.y, most_mass.x);

    var flux = Flux(mass, mass * vec2(contact_speed, upwind.velocity.y), 0.0, mass * upwind.dye);
    flux.momentum.x += dt * star_pressure;
    if HEAT {
        let temperature = select(sound_squared(right), sound_squared(left), is_from_left) * (1.0 / (fluid().gamma * fluid().gas_constant));
        let energy = fluid().heat_capacity * temperature + kinetic_energy(upwind.velocity) + speed_gain * contact_speed;
        let work = star_pressure * contact_speed - share * speed_gain * upwind.pressure;
        flux.energy = mass * energy + dt * work;
    }
    return flux;
}

// The same solver between gas and its mirror image, which it nears at `approach`.
fn wall_pressure(gas: Gas, approach: f32) -> f32 {
    let wave = sound_speed_of(gas) + 2.0 * max(approach, 0.0);
    return max(gas.pressure + gas.density * wave * approach, 0.0);
}
