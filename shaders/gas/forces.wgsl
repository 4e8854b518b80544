// All that acts on the gas before it moves. The step leaves this out when nothing does.

import package::common::shape::{STRIP_ROWS, WORKGROUP_HEIGHT, WORKGROUP_WIDTH};
import super::edges::{choose, fold_y, load_at, load_four};
import super::fixtures::{apply_emitter, avoid_obstacles};
import super::flux::{Flux, balance, flux};
import super::grid::{Cell, FIXTURES, MIN_DENSITY, WALLS, cell_in, cells_of, grid};
import super::reach::{mark_reach, take_reach};
import super::store::store_cells;
import super::strips::{Columns, WHOLE_TEXELS, columns_from, load_row, strip_corner};
import super::swirl::swirls;

override FLUXES = false;
override SWIRL = false;

// Through the five faces beside and between the row's four cells.
fn side_fluxes(row: array<Cell, 6>, columns: Columns, y: i32) -> array<Flux, 5> {
    let x = columns.left;
    let inside = columns.inside;
    let beyond = load_at(vec2(x + inside + 1, y));
    return array(
        flux(load_at(vec2(x - 2, y)), row[0], row[1], row[2], false),
        flux(row[0], row[1], row[2], choose(row[3], beyond, inside == 1), false),
        flux(row[1], row[2], row[3], choose(row[4], beyond, inside == 2), false),
        flux(row[2], row[3], row[4], choose(row[5], beyond, inside == 3), false),
        flux(row[3], row[4], row[5], beyond, false),
    );
}

fn top_fluxes(x: i32, y: i32) -> array<Flux, 4> {
    let a = load_four(x, fold_y(y - 1));
    let b = load_four(x, fold_y(y));
    let c = load_four(x, fold_y(y + 1));
    let d = load_four(x, fold_y(y + 2));
    return array(
        flux(cell_in(a, 0), cell_in(b, 0), cell_in(c, 0), cell_in(d, 0), true),
        flux(cell_in(a, 1), cell_in(b, 1), cell_in(c, 1), cell_in(d, 1), true),
        flux(cell_in(a, 2), cell_in(b, 2), cell_in(c, 2), cell_in(d, 2), true),
        flux(cell_in(a, 3), cell_in(b, 3), cell_in(c, 3), cell_in(d, 3), true),
    );
}

fn update_cell(old: Cell, place: vec2<i32>, gained: Flux, swirl: vec2<f32>) -> Cell {
    let mass = old.density + gained.mass;
    let per_mass = 1.0 / max(mass, MIN_DENSITY);
    // Against a wall a cell feels half the gradient of pressure, so half its weight keeps it in balance.
    let at_wall = (grid.edges == vec2(WALLS)) & ((place == vec2(0)) | (place == grid.size - 1)) & vec2(grid.pressure > 0.0);
    let lift = vec2(0.0, grid.buoyancy * max(old.dye.r, max(old.dye.g, old.dye.b)));
    let acceleration = grid.acceleration * select(vec2(1.0), vec2(0.5), at_wall) + lift + swirl;
    // Speed past what the transport honours would only build up unseen. What the gas has already, it keeps.
    let limit = max(vec2(grid.max_move / max(grid.dt, 1.0 / 64.0)), abs(old.velocity));
    let velocity = old.velocity + (gained.momentum - gained.mass * old.velocity) * per_mass + acceleration;
    let dye = saturate(old.dye + (gained.dye - gained.mass * old.dye) * per_mass);

    var cell = Cell(mass * grid.mass_kept, clamp(velocity * grid.velocity_kept, -limit, limit), dye * grid.dye_kept, old.mark);
    if FIXTURES {
        cell = apply_emitter(cell);
        cell.velocity = avoid_obstacles(cell.velocity, cell.mark);
    }
    return cell;
}

fn update_strip(corner: vec2<i32>) {
    let x = corner.x;
    let columns = columns_from(x, WHOLE_TEXELS);
    var bottom = array<Flux, 4>();
    // The row under the strip gives its first row's bottom faces.
    for (var y = corner.y - i32(FLUXES); y < min(corner.y + STRIP_ROWS, grid.size.y); y++) {
        var top = array<Flux, 4>();
        if FLUXES {
            top = top_fluxes(x, y);
        }
        if y >= corner.y {
            let row = load_row(columns, fold_y(y));
            var side = array<Flux, 5>();
            var swirl = mat4x2<f32>();
            if FLUXES {
                side = side_fluxes(row, columns, y);
            }
            if SWIRL {
                swirl = swirls(load_row(columns, fold_y(y - 1)), row, load_row(columns, fold_y(y + 1)));
            }
            store_cells(x, y, cells_of(
                update_cell(row[1], vec2(x, y), balance(side[0], side[1], bottom[0], top[0]), swirl[0]),
                update_cell(row[2], vec2(x + 1, y), balance(side[1], side[2], bottom[1], top[1]), swirl[1]),
                update_cell(row[3], vec2(x + 2, y), balance(side[2], side[3], bottom[2], top[2]), swirl[2]),
                update_cell(row[4], vec2(x + 3, y), balance(side[3], side[4], bottom[3], top[3]), swirl[3]),
            ));
        }
        bottom = top;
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
