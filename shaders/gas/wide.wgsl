// The gather for gas that moves at most four cells sideways: the sources of a texel then lie in its own
// column of texels and the two beside it. Only the offsets within the tile's reach are tried.

import package::common::shape::STRIP_ROWS;
import super::edges::{Folded, fold_y, unfolded};
import super::grid::{Cells, grid, load_cells};
import super::moves::unlimited_move;
import super::reach::Reach;
import super::shares::{Sums, overlap, receive, store_sums};
import super::strips::{Columns, columns_from, is_tile_aligned};

// Four sources, with what each sends to the row in hand worked out once for all offsets.
struct Sources {
    cells: Cells,
    sideways_move: vec4<f32>,
    row_share: vec4<f32>,
}

// Farther than any gas moves.
const OUT_OF_REACH = 1e3;

// The texel at `x` and `y`, which must not lie across an edge, as sources for the row `rise` above it.
fn load_sources(x: Folded, y: Folded, rise: f32) -> Sources {
    var cells = load_cells(x.index >> 2u, y.index);
    let is_mirrored = x.sign < 0.0;
    cells.density = select(cells.density, cells.density.wzyx, is_mirrored);
    cells.vx = select(cells.vx, -cells.vx.wzyx, is_mirrored);
    cells.vy = select(cells.vy, cells.vy.wzyx, is_mirrored) * y.sign;
    // Moving what lies beyond an open edge out of reach is cheaper than emptying each cell.
    let distance = select(OUT_OF_REACH, rise, x.present * y.present > 0.0);
    return Sources(cells, unlimited_move(cells.vx), overlap(unlimited_move(cells.vy) - distance));
}

// Four lanes in a row of the eight in `left` and `right`, from lane `first`.
fn slide(left: vec4<f32>, right: vec4<f32>, first: i32) -> vec4<f32> {
    let lanes = array(left.x, left.y, left.z, left.w, right.x, right.y, right.z, right.w);
    return vec4(lanes[first], lanes[first + 1], lanes[first + 2], lanes[first + 3]);
}

// Adds what four sources, from lane `first` of `left` on, send to the cells `offset` to their right.
fn receive_slid(sums: Sums, left: Sources, right: Sources, first: i32, offset: f32) -> Sums {
    var source = Cells();
    source.density = slide(left.cells.density, right.cells.density, first);
    source.vx = slide(left.cells.vx, right.cells.vx, first);
    source.vy = slide(left.cells.vy, right.cells.vy, first);
    let across = overlap(slide(left.sideways_move, right.sideways_move, first) - offset);
    return receive(sums, source, across * slide(left.row_share, right.row_share, first));
}

fn receive_wide_row(sums: Sums, columns: Columns, y: Folded, rise: f32, reach: Reach) -> Sums {
    let left = load_sources(columns.before, y, rise);
    let own = load_sources(unfolded(columns.left), y, rise);
    var total = sums;
    if reach.right >= 4 {
        total = receive_slid(total, left, own, 0, 4.0);
    }
    if reach.right >= 3 {
        total = receive_slid(total, left, own, 1, 3.0);
    }
    if reach.right >= 2 {
        total = receive_slid(total, left, own, 2, 2.0);
    }
    total = receive_slid(total, left, own, 3, 1.0);
    total = receive_slid(total, left, own, 4, 0.0);
    // Loaded only now, into the registers that `left` no longer needs.
    let right = load_sources(columns.after, y, rise);
    total = receive_slid(total, own, right, 1, -1.0);
    if reach.left >= 2 {
        total = receive_slid(total, own, right, 2, -2.0);
    }
    if reach.left >= 3 {
        total = receive_slid(total, own, right, 3, -3.0);
    }
    if reach.left >= 4 {
        total = receive_slid(total, own, right, 4, -4.0);
    }
    return total;
}

fn can_gather_wide(tile: vec2<u32>, reach: Reach) -> bool {
    let sideways = max(reach.left, reach.right);
    // Then gas that the limit holds back flies past every offset that is tried, whether it is held back or not.
    let is_within_limit = f32(max(sideways, max(reach.down, reach.up)) + 1) <= grid.max_move;
    return (sideways <= 4) & is_within_limit & is_tile_aligned(tile);
}

// Carries no dye, for which twelve sources would take too many registers.
fn gather_wide(corner: vec2<i32>, reach: Reach) {
    let columns = columns_from(corner.x, true);
    for (var y = corner.y; y < min(corner.y + STRIP_ROWS, grid.size.y); y++) {
        var sums = Sums();
        for (var rise = reach.up; rise >= -reach.down; rise--) {
            sums = receive_wide_row(sums, columns, fold_y(y - rise), f32(rise), reach);
        }
        store_sums(corner.x, y, sums);
    }
}
