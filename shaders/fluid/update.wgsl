// A cell's new values, from what has crossed its two faces and what acts within it.
//
// Conserved quantities are never formed. Each value changes by what the fluxes bring beyond what the gas
// had already, so gas that is in balance keeps its bits, and rounding does not pile up.

import package::gas::fixtures::{apply_emitter, emitter_strength};
import package::gas::grid::{Cell, DYE, MIN_DENSITY};
import super::line::{line, turned};
import super::state::{Flux, Gas, HEAT, SOURCES, THIN, Volume, fluid, kinetic_energy};

// Whether there are emitters or sinks.
override EMITTERS = false;

// Along the line.
fn acceleration_of(gas: Gas) -> f32 {
    if !SOURCES {
        return 0.0;
    }
    var acceleration = line.acceleration;
    if DYE && line.is_vertical {
        acceleration += fluid().buoyancy * max(gas.dye.r, max(gas.dye.g, gas.dye.b));
    }
    return acceleration;
}

// The result is in the grid's axes.
fn updated(old: Volume, low: Flux, high: Flux, dt: f32) -> Cell {
    let gas = old.gas;
    let mass_gained = low.mass - high.mass;
    let density = gas.density + mass_gained;
    let per_mass = 1.0 / max(density, THIN);
    let acceleration = acceleration_of(gas);

    var momentum_gained = low.momentum - high.momentum;
    momentum_gained.x += dt * acceleration * 0.5 * (gas.density + density);
    let velocity_change = (momentum_gained - mass_gained * gas.velocity) * per_mass;

    var temperature = 1.0;
    if HEAT {
        // Gravity works on the mass that really moves, which conserves energy with the potential counted in.
        let energy_gained = low.energy - high.energy + acceleration * 0.5 * (low.mass + high.mass);
        let energy_per_mass = fluid().heat_capacity * old.temperature + kinetic_energy(gas.velocity);
        let energy_change = (energy_gained - mass_gained * energy_per_mass) * per_mass;
        let kinetic_change = dot(velocity_change, gas.velocity + 0.5 * velocity_change);
        temperature = old.temperature + (energy_change - kinetic_change) * (1.0 / fluid().heat_capacity);
    }
    let dye = saturate(gas.dye + (low.dye - high.dye - mass_gained * gas.dye) * per_mass);
    return Cell(density, turned(gas.velocity + velocity_change), temperature, dye, old.mark);
}

// The shares of velocity, mass and dye that a sweep keeps. Each of the two takes half of the time.
fn shares_kept(dt: f32) -> vec3<f32> {
    let logarithms = vec3(fluid().log_velocity_kept, fluid().log_mass_kept, fluid().log_dye_kept);
    return select(exp2(0.5 * dt * logarithms), vec3(1.0), logarithms == vec3(0.0));
}

fn with_losses_and_emitter(old: Cell, tone: f32, dt: f32) -> Cell {
    var cell = old;
    if SOURCES {
        let kept = shares_kept(dt);
        cell.velocity *= kept.x;
        cell.density *= kept.y;
        cell.dye *= kept.z;
    }
    if EMITTERS {
        let kept_in_a_step = 1.0 - emitter_strength(cell.mark);
        let pull = select(1.0 - pow(kept_in_a_step, 0.5 * dt), 1.0, kept_in_a_step == 0.0);
        cell = apply_emitter(cell, select(pull, 0.0, kept_in_a_step == 1.0), tone);
    }
    cell.density = select(0.0, cell.density, cell.density > MIN_DENSITY);
    return cell;
}
