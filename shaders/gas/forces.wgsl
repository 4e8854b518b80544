// All that acts on the gas before the classic rule moves it. The step leaves this out when nothing does.

import package::common::shape::{STRIP_ROWS, WORKGROUP_HEIGHT, WORKGROUP_WIDTH};
import super::edges::{fold_x, fold_y, load_one};
import super::exchange::{Gains, with_exchange};
import super::fixtures::{apply_emitter, emitter_strength};
import super::grid::{Cell, Cells, FIXTURES, MIN_DENSITY, cell_in, cells_of, grid, load_cells};
import super::inflow::inflow_at;
import super::obstacles::avoid_obstacles;
import super::reach::{mark_reach, take_reach};
import super::store::store_cells;
import super::strips::strip_corner;
import super::swirl::{SWIRL, confinement, curl};

// Whether there is diffusion or viscosity.
override FLUXES = false;

// What is gathered of the nine cells round one, as they come row by row from the lower left.
struct Surroundings {
    gains: Gains,
    // The velocities of the latest three cells, of the three before those, and of the three before those.
    above: mat3x2<f32>,
    level: mat3x2<f32>,
    below: mat3x2<f32>,
}

fn with_neighbour(so_far: Surroundings, cell: Cell, other: Cell, shares_a_face: bool) -> Surroundings {
    var around = so_far;
    if FLUXES && shares_a_face {
        around.gains = with_exchange(so_far.gains, cell, other);
    }
    if SWIRL {
        around.below = mat3x2(so_far.below[1], so_far.below[2], so_far.level[0]);
        around.level = mat3x2(so_far.level[1], so_far.level[2], so_far.above[0]);
        around.above = mat3x2(so_far.above[1], so_far.above[2], other.velocity);
    }
    return around;
}

fn swirl_of(around: Surroundings) -> vec2<f32> {
    return grid.swirl * confinement(vec4(
        curl(around.below[0], around.below[1], around.level[0], around.level[1]),
        curl(around.below[1], around.below[2], around.level[1], around.level[2]),
        curl(around.level[0], around.level[1], around.above[0], around.above[1]),
        curl(around.level[1], around.level[2], around.above[1], around.above[2]),
    ));
}

// `inflow` is the mass flux of a tunnel's gas into the cell. It comes at density 1, so that is its speed too.
fn update_cell(old: Cell, around: Surroundings, inflow: f32) -> Cell {
    var gains = around.gains;
    let let_in = inflow * grid.dt;
    gains.momentum += let_in * (vec2(inflow, 0.0) - old.velocity);
    gains.dye -= let_in * old.dye;

    let mass = old.density + grid.diffusion * gains.excess + let_in;
    let per_mass = 1.0 / max(mass, MIN_DENSITY);
    var acceleration = grid.acceleration + vec2(0.0, grid.buoyancy * max(old.dye.r, max(old.dye.g, old.dye.b)));
    if SWIRL {
        acceleration += swirl_of(around);
    }
    // Speed past what the transport honours would only build up unseen. What the gas has already, it keeps.
    let limit = max(vec2(grid.max_move / max(grid.dt, 1.0 / 64.0)), abs(old.velocity));
    let velocity = old.velocity + gains.momentum * per_mass + acceleration;

    var cell = old;
    cell.density = mass * grid.mass_kept;
    cell.velocity = clamp(velocity * grid.velocity_kept, -limit, limit);
    cell.dye = saturate(old.dye + gains.dye * per_mass) * grid.dye_kept;
    if FIXTURES {
        cell = apply_emitter(cell, min(emitter_strength(cell.mark) * grid.dt, 1.0), 1.0);
        cell.velocity = avoid_obstacles(cell.velocity, cell.mark);
    }
    return cell;
}

// For when no cell needs another.
fn update_each_alone(cells: Cells, inflow: f32) -> Cells {
    return cells_of(
        update_cell(cell_in(cells, 0), Surroundings(), inflow),
        update_cell(cell_in(cells, 1), Surroundings(), 0.0),
        update_cell(cell_in(cells, 2), Surroundings(), 0.0),
        update_cell(cell_in(cells, 3), Surroundings(), 0.0),
    );
}

// One cell and one neighbour at a time, which takes the fewest registers. The cache serves the repeated reads.
fn update_in_turn(cells: Cells, corner: vec2<i32>, inflow: f32) -> Cells {
    var queue = cells;
    for (var lane = 0; lane < 4; lane++) {
        let cell = cell_in(queue, 0);
        var around = Surroundings();
        // The odd ones share a face with it, and only the swirl needs the rest.
        for (var neighbour = select(1, 0, SWIRL); neighbour < 9; neighbour += select(2, 1, SWIRL)) {
            let place = corner + vec2(lane + neighbour % 3 - 1, neighbour / 3 - 1);
            around = with_neighbour(around, cell, load_one(fold_x(place.x), fold_y(place.y)), neighbour % 2 == 1);
        }
        let updated = update_cell(cell, around, select(0.0, inflow, lane == 0));
        queue = cells_of(cell_in(queue, 1), cell_in(queue, 2), cell_in(queue, 3), updated);
    }
    return queue;
}

fn update_strip(corner: vec2<i32>) {
    for (var y = corner.y; y < min(corner.y + STRIP_ROWS, grid.size.y); y++) {
        var inflow = 0.0;
        if grid.is_tunnel != 0u && corner.x == 0 {
            inflow = inflow_at(y);
        }
        let cells = load_cells(corner.x >> 2u, y);
        if FLUXES || SWIRL {
            store_cells(corner.x, y, update_in_turn(cells, vec2(corner.x, y), inflow));
        } else {
            store_cells(corner.x, y, update_each_alone(cells, inflow));
        }
    }
}

@compute @workgroup_size(WORKGROUP_WIDTH, WORKGROUP_HEIGHT)
fn main(
    @builtin(workgroup_id) workgroup: vec3<u32>,
    @builtin(local_invocation_id) id: vec3<u32>,
    @builtin(local_invocation_index) thread: u32,
) {
    let tile = grid.first_tile + workgroup.xy;
    // The forces have no use for the reach, but the transport will mark this buffer's afresh.
    take_reach(tile, thread);
    let corner = strip_corner(tile, id.xy);
    if all(corner < grid.size) {
        update_strip(corner);
        mark_reach(corner);
    }
}
