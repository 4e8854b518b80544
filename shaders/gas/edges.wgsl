// Reads cells at any position, as if the grid went on: repeated, mirrored at walls, or empty.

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
    return Folded(select(index, length - 1 - index, mirrored), select(1.0, -1.0, mirrored), f32((edge != OPEN) | (laps == 0)));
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

fn load_one(x: Folded, y: Folded) -> Cell {
    var cell = cell_in(load_four(x.index, y), x.index);
    cell.density *= x.present;
    cell.velocity.x *= x.sign;
    return cell;
}

fn load_at(place: vec2<i32>) -> Cell {
    return load_one(fold_x(place.x), fold_y(place.y));
}

fn choose(otherwise: Cell, chosen: Cell, condition: bool) -> Cell {
    return Cell(
        select(otherwise.density, chosen.density, condition),
        select(otherwise.velocity, chosen.velocity, condition),
        select(otherwise.dye, chosen.dye, condition),
        select(otherwise.mark, chosen.mark, condition),
    );
}

// The four cells from `x` between their two neighbours. Where the grid ends among them, the first
// cell beyond its edge is right, and the rest do not matter.
fn load_row(x: i32, unfolded_y: i32) -> array<Cell, 6> {
    let y = fold_y(unfolded_y);
    let inside = min(4, grid.size.x - x);
    let own = load_four(x, y);
    let after = load_one(fold_x(x + inside), y);
    return array(
        load_one(fold_x(x - 1), y),
        cell_in(own, 0),
        choose(cell_in(own, 1), after, inside == 1),
        choose(cell_in(own, 2), after, inside == 2),
        choose(cell_in(own, 3), after, inside == 3),
        after,
    );
}
