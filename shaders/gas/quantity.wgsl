// The numbers that views show.

import super::edges::choose;
import super::grid::{Cell, MIN_DENSITY, grid};
import super::sample::sample_at;

const DENSITY = 0u;
const SPEED = 1u;
const PRESSURE = 2u;
const TEMPERATURE = 3u;
const MACH = 4u;
// These two take the cell's neighbours.
const VORTICITY = 5u;
const SCHLIEREN = 6u;

fn own_quantity(quantity: u32, cell: Cell) -> f32 {
    let speed = length(cell.velocity);
    var value = select(cell.density, speed, quantity == SPEED);
    value = select(value, grid.gas_constant * cell.density * cell.temperature, quantity == PRESSURE);
    value = select(value, cell.temperature, quantity == TEMPERATURE);
    let sound_speed = grid.sound_speed * sqrt(cell.temperature);
    let mach = select(0.0, speed / max(sound_speed, 1e-12), sound_speed > 0.0);
    return select(value, mach, quantity == MACH);
}

// An obstacle or a vacuum stands in with the cell's own values, so that its edge shows no gradient.
fn neighbour(cell: Cell, place: vec2<i32>) -> Cell {
    let other = sample_at(place);
    return choose(other, cell, other.density == 0.0);
}

// By central differences.
fn derived_quantity(quantity: u32, cell: Cell, place: vec2<i32>) -> f32 {
    let left = neighbour(cell, place - vec2(1, 0));
    let right = neighbour(cell, place + vec2(1, 0));
    let below = neighbour(cell, place - vec2(0, 1));
    let above = neighbour(cell, place + vec2(0, 1));
    let vorticity = 0.5 * ((right.velocity - left.velocity).y - (above.velocity - below.velocity).x);
    let gradient = 0.5 * vec2(right.density - left.density, above.density - below.density) / max(cell.density, MIN_DENSITY);
    return select(length(clamp(gradient, vec2(-1e6), vec2(1e6))), vorticity, quantity == VORTICITY);
}
