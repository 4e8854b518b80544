// Walls and obstacles, by ghost cells. A solid cell stands in as the mirror image of the gas beside it, so
// that their mean is the surface's own velocity and temperature, and the surface lies exactly on the face.

import package::gas::fixtures::surface_of;
import super::line::{EDGE_WALL, Face, is_beyond_an_edge, is_solid, line, place_of, turned};
import super::riemann::wall_pressure;
import super::state::{Flux, Gas, HEAT, SOURCES, Volume, choose_gas, fluid};

// Whether any obstacle moves, spins or is held at a temperature.
override SURFACES = false;

// `cell` keeps its own mark and dye.
fn or_ghost(cell: Volume, ghost: Volume) -> Volume {
    var chosen = cell;
    chosen.gas = choose_gas(cell.gas, ghost.gas, is_solid(cell));
    chosen.gas.dye = cell.gas.dye;
    chosen.temperature = select(cell.temperature, ghost.temperature, is_solid(cell));
    return chosen;
}

// The face below `position`, between two cells.
fn face_between(low: Volume, high: Volume, position: i32) -> Face {
    let is_open_edge = is_beyond_an_edge(position - 1) || is_beyond_an_edge(position);
    if !is_solid(low) && !is_solid(high) {
        return Face(low, high, is_open_edge, 0.0);
    }
    let inside = or_ghost(low, high);
    let mark = select(high.mark, low.mark, is_solid(low));

    var wall_velocity = vec2(0.0);
    var wall_temperature = 0.0;
    if SURFACES {
        let middle = vec2<f32>(place_of(position)) + turned(vec2(0.0, 0.5));
        let surface = surface_of(mark, middle);
        wall_velocity = turned(surface.velocity);
        wall_temperature = surface.temperature;
    }
    let slips = fluid().slips != 0u || mark == EDGE_WALL;
    wall_velocity = select(wall_velocity, vec2(0.0), slips);

    var ghost = inside;
    ghost.gas.velocity = 2.0 * wall_velocity - inside.gas.velocity;
    ghost.gas.velocity.y = select(ghost.gas.velocity.y, inside.gas.velocity.y, slips);
    if HEAT && wall_temperature > 0.0 {
        ghost.temperature = 2.0 * wall_temperature - inside.temperature;
    }
    if SOURCES {
        // Pressure goes on into the wall with the gradient that holds the gas up.
        let inward = select(1.0, -1.0, is_solid(low));
        ghost.gas.pressure += inward * line.acceleration * inside.gas.density;
        if !HEAT {
            ghost.gas.density = ghost.gas.pressure * (1.0 / fluid().gas_constant);
        }
    }
    return Face(or_ghost(low, ghost), or_ghost(high, ghost), true, wall_velocity.x);
}

// Only pressure crosses a wall. `low` and `high` are the values that were reconstructed at the face.
fn wall_flux(face: Face, low: Gas, high: Gas, dt: f32) -> Flux {
    let gas = choose_gas(low, high, is_solid(face.low));
    let approach = (gas.velocity.x - face.wall_speed) * select(1.0, -1.0, is_solid(face.low));
    var flux = Flux();
    flux.momentum.x = dt * wall_pressure(gas, approach);
    return flux;
}
