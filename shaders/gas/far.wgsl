// The gather for any reach: a block of cells reads each of its possible sources once, one at a time.
// A block is one row of a strip, or four if the strip is tall.

import package::common::shape::STRIP_ROWS;
import super::edges::{fold_x, fold_y, load_one};
import super::grid::{LANES, cells_of, grid};
import super::moves::move_of;
import super::reach::Reach;
import super::shares::{Sums, overlap, receive, store_sums};
import super::strips::HAS_TALL_STRIPS;

fn store_block_row(x: i32, y: i32, sums: Sums) {
    if y < grid.size.y {
        store_sums(x, y, sums);
    }
}

fn gather_block(corner: vec2<i32>, height: i32, reach: Reach) {
    var rows = array<Sums, 4>();
    for (var rise = reach.up; rise > -reach.down - height; rise--) {
        let y = fold_y(corner.y - rise);
        for (var offset = reach.right; offset > -reach.left - 4; offset--) {
            let cell = load_one(fold_x(corner.x - offset), y);
            let source = cells_of(cell, cell, cell, cell);
            let across = overlap(move_of(source.vx) - vec4<f32>(offset + LANES));
            let up = overlap(move_of(source.vy) - vec4<f32>(rise + LANES));
            rows[0] = receive(rows[0], source, across * up.x);
            if HAS_TALL_STRIPS {
                rows[1] = receive(rows[1], source, across * up.y);
                rows[2] = receive(rows[2], source, across * up.z);
                rows[3] = receive(rows[3], source, across * up.w);
            }
        }
    }
    store_sums(corner.x, corner.y, rows[0]);
    if HAS_TALL_STRIPS {
        store_block_row(corner.x, corner.y + 1, rows[1]);
        store_block_row(corner.x, corner.y + 2, rows[2]);
        store_block_row(corner.x, corner.y + 3, rows[3]);
    }
}

fn gather_far(corner: vec2<i32>, reach: Reach) {
    let height = select(1, 4, HAS_TALL_STRIPS);
    for (var y = corner.y; y < min(corner.y + STRIP_ROWS, grid.size.y); y += height) {
        gather_block(vec2(corner.x, y), height, reach);
    }
}
