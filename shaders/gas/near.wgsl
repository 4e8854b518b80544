// The gather for tiles with only slow gas in and beside them: a 3×3 stencil.

import package::common::shape::STRIP_ROWS;
import super::edges::{fold_y, unfolded};
import super::grid::{Cell, Cells, DYE, cells_of, grid};
import super::moves::unlimited_move;
import super::shares::{Sums, overlap, receive, store_sums};
import super::strips::{Columns, HAS_TALL_STRIPS, WHOLE_TEXELS, columns_from, is_tile_aligned, load_row};

// Exactly `overlap(distance - offset)`, for a distance of at most 1 and an offset of -1, 0 or 1.
fn slow_overlap(distance: vec4<f32>, offset: f32) -> vec4<f32> {
    return select(saturate(offset * distance), overlap(distance), offset == 0.0);
}

// Adds what `source` sends to the cells that are `offset` from its own.
fn receive_at(sums: Sums, source: Cells, offset: vec2<f32>) -> Sums {
    let across = slow_overlap(unlimited_move(source.vx), offset.x);
    let up = slow_overlap(unlimited_move(source.vy), offset.y);
    return receive(sums, source, across * up);
}

// Adds what `row` sends to the row that is `rise` above it.
fn receive_row(sums: Sums, row: array<Cell, 6>, rise: f32) -> Sums {
    var total = receive_at(sums, cells_of(row[0], row[1], row[2], row[3]), vec2(1.0, rise));
    total = receive_at(total, cells_of(row[1], row[2], row[3], row[4]), vec2(0.0, rise));
    return receive_at(total, cells_of(row[2], row[3], row[4], row[5]), vec2(-1.0, rise));
}

// Each row is read once, and feeds three.
fn stream_rows(columns: Columns, bottom: i32, top: i32) {
    // The sums so far of the row under the one that is read, and of that row itself.
    var below = Sums();
    var level = Sums();
    for (var y = bottom - 1; y <= top; y++) {
        let row = load_row(columns, fold_y(y));
        let finished = receive_row(below, row, -1.0);
        below = receive_row(level, row, 0.0);
        level = receive_row(Sums(), row, 1.0);
        if y > bottom {
            store_sums(columns.left, y - 1, finished);
        }
    }
}

// Each row reads three. That wastes nothing on a strip of one row.
fn gather_row(columns: Columns, y: i32) {
    var sums = receive_row(Sums(), load_row(columns, fold_y(y - 1)), 1.0);
    sums = receive_row(sums, load_row(columns, unfolded(y)), 0.0);
    sums = receive_row(sums, load_row(columns, fold_y(y + 1)), -1.0);
    store_sums(columns.left, y, sums);
}

// As `gather_row`, in the fewest registers: one row of sums, and one of sources at a time.
fn gather_rows_frugally(columns: Columns, bottom: i32, top: i32) {
    for (var y = bottom; y < top; y++) {
        var sums = Sums();
        for (var source = y - 1; source <= y + 1; source++) {
            sums = receive_row(sums, load_row(columns, fold_y(source)), f32(y - source));
        }
        store_sums(columns.left, y, sums);
    }
}

// Picking lanes across a ragged edge takes more registers than hardware can spare, so only tall strips do it.
fn can_gather_near(tile: vec2<u32>) -> bool {
    return HAS_TALL_STRIPS | is_tile_aligned(tile);
}

fn gather_near(corner: vec2<i32>) {
    let columns = columns_from(corner.x, WHOLE_TEXELS || !HAS_TALL_STRIPS);
    let top = min(corner.y + STRIP_ROWS, grid.size.y);
    if DYE && !HAS_TALL_STRIPS {
        gather_rows_frugally(columns, corner.y, top);
    } else if STRIP_ROWS == 1 {
        gather_row(columns, corner.y);
    } else {
        stream_rows(columns, corner.y, top);
    }
}
