// How far gas moves in a substep, in cells.

import super::grid::grid;

// Moves are whole multiples of 2^-23 cells, so that the shares of a square add up to exactly 1.
// Scaling by a power of two is exact, so it is done to the time and the limit, and not to each cell.
const STEPS_PER_CELL = 8388608.0;

fn steps_moved(velocity: vec4<f32>) -> vec4<f32> {
    return velocity * (grid.dt * STEPS_PER_CELL);
}

fn in_cells(steps: vec4<f32>) -> vec4<f32> {
    return round(steps) / STEPS_PER_CELL;
}

fn move_of(velocity: vec4<f32>) -> vec4<f32> {
    let limit = vec4(grid.max_move * STEPS_PER_CELL);
    return in_cells(clamp(steps_moved(velocity), -limit, limit));
}

// Slow gas moves at most a cell, and is not held back by the limit.
fn is_slow(velocity: vec4<f32>) -> bool {
    return all(abs(steps_moved(velocity)) <= vec4(min(grid.max_move, 1.0) * STEPS_PER_CELL));
}

// Half the work of `move_of`, for where the limit is known to make no difference.
fn unlimited_move(velocity: vec4<f32>) -> vec4<f32> {
    return in_cells(steps_moved(velocity));
}
