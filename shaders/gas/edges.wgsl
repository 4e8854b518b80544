// Reads cells at any position, as if the grid went on: repeated, mirrored at walls, or empty.

import super::grid::{Cell, Cells, OPEN, WALLS, cell_in, grid, load_cells};

// The cell that stands for a position along one axis.
struct Folded {
    index: i32,
    // -1 in a wall's mirror image.
    sign: f32,
    // 0 beyond an open edge.
    present: f32,
}

fn fold(position: i32, length: i32, edge: u32) -> Folded {
    let laps = i32(floor((f32(position) + 0.5) / f32(length)));
    let index = position - laps * length;
    let mirrored = (edge == WALLS) & ((laps & 1) != 0);
    let is_present = (edge != OPEN) | (laps == 0);
    return Folded(select(index, length - 1 - index, mirrored), select(1.0, -1.0, mirrored), f32(is_present));
}

// For a position that is known to be inside the grid.
fn unfolded(position: i32) -> Folded {
    return Folded(position, 1.0, 1.0);
}

fn fold_x(x: i32) -> Folded {
    return fold(x, grid.size.x, grid.edges.x);
}

fn fold_y(y: i32) -> Folded {
    return fold(y, grid.size.y, grid.edges.y);
}

// The four cells from `x`, a multiple of four inside the grid.
fn load_four(x: i32, y: Folded) -> Cells {
    var cells = load_cells(x >> 2u, y.index);
    cells.density *= y.present;
    cells.vy *= y.sign;
    return cells;
}

// A stored cell as it appears at the column that was folded to `x`.
fn as_folded(stored: Cell, x: Folded) -> Cell {
    var cell = stored;
    cell.density *= x.present;
    cell.velocity.x *= x.sign;
    return cell;
}

fn load_one(x: Folded, y: Folded) -> Cell {
    return as_folded(cell_in(load_four(x.index, y), x.index), x);
}

fn choose(otherwise: Cell, chosen: Cell, condition: bool) -> Cell {
    return Cell(
        select(otherwise.density, chosen.density, condition),
        select(otherwise.velocity, chosen.velocity, condition),
        select(otherwise.temperature, chosen.temperature, condition),
        select(otherwise.dye, chosen.dye, condition),
        select(otherwise.mark, chosen.mark, condition),
    );
}
