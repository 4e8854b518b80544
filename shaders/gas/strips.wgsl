// How the stepping kernels divide the grid. A thread works up a strip that is one texel wide, and a
// workgroup's strips make up a tile.

import package::common::shape::{STRIP_ROWS, WORKGROUP_HEIGHT, WORKGROUP_WIDTH};
import super::edges::{Folded, as_folded, choose, fold_x, load_four, load_one};
import super::grid::{Cell, cell_in, grid};

// Whether the width is a multiple of four, so that no texel lies across the right edge.
override WHOLE_TEXELS = false;

// Tall strips are for a software adapter, which has no lack of registers.
override HAS_TALL_STRIPS: bool = STRIP_ROWS >= 16;

fn strip_size() -> vec2<i32> {
    return vec2(4, STRIP_ROWS);
}

fn tile_size() -> vec2<u32> {
    return vec2<u32>(strip_size()) * vec2(WORKGROUP_WIDTH, WORKGROUP_HEIGHT);
}

// The lower left cell of a thread's strip.
fn strip_corner(tile: vec2<u32>, thread: vec2<u32>) -> vec2<i32> {
    return vec2<i32>(tile * tile_size()) + vec2<i32>(thread) * strip_size();
}

// Whether all of a tile's texels, and those on either side of it, are whole.
fn is_tile_aligned(tile: vec2<u32>) -> bool {
    let right = i32((tile.x + 1u) * tile_size().x);
    return WHOLE_TEXELS | ((tile.x > 0u) & (right + 4 <= grid.size.x));
}

// A strip's columns and the one on either side, folded once for all of its rows.
struct Columns {
    left: i32,
    // Whether the texels on either side are whole too. It is known at compile time, and saves picking lanes.
    is_aligned: bool,
    // How many of the four are inside the grid.
    inside: i32,
    before: Folded,
    after: Folded,
}

fn columns_from(left: i32, is_aligned: bool) -> Columns {
    let inside = select(min(4, grid.size.x - left), 4, is_aligned);
    return Columns(left, is_aligned, inside, fold_x(left - 1), fold_x(left + inside));
}

fn load_beside(x: Folded, y: Folded, is_aligned: bool) -> Cell {
    if is_aligned {
        // Even across an edge, the cell beside a whole texel is the first or last of its own.
        let cells = load_four(x.index, y);
        return as_folded(choose(cell_in(cells, 0), cell_in(cells, 3), (x.index & 1) != 0), x);
    }
    return load_one(x, y);
}

// A strip's four cells between their two neighbours. Where the grid ends among them, the first cell
// beyond its edge is right, and the rest do not matter.
fn load_row(columns: Columns, y: Folded) -> array<Cell, 6> {
    let own = load_four(columns.left, y);
    let after = load_beside(columns.after, y, columns.is_aligned);
    return array(
        load_beside(columns.before, y, columns.is_aligned),
        cell_in(own, 0),
        choose(cell_in(own, 1), after, columns.inside == 1),
        choose(cell_in(own, 2), after, columns.inside == 2),
        choose(cell_in(own, 3), after, columns.inside == 3),
        after,
    );
}
