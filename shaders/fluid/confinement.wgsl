// Gathers what `swirl` needs as a sweep goes along its line: the vorticity at the ends of each face.

import package::gas::grid::{FIXTURES, WRAP, grid, old_cells};
import package::gas::marks::is_blocked;
import package::gas::swirl::curl;
import super::line::{index_of, is_beyond_an_edge, is_solid, line, turned};
import super::state::Volume;

// What a cell and its two neighbours add to the vorticity at the ends of the face behind it, and of that ahead.
struct Section {
    behind: vec2<f32>,
    ahead: vec2<f32>,
}

// The numbers of the lines on either side. Beyond an edge that does not wrap, a line is its own neighbour.
fn lines_beside() -> vec2<i32> {
    let count = select(grid.size.y, grid.size.x, line.is_vertical);
    let numbers = line.number + vec2(-1, 1);
    if select(grid.edges.y, grid.edges.x, line.is_vertical) == WRAP {
        return select(numbers, vec2(count - 1, 0), numbers == vec2(-1, count));
    }
    return clamp(numbers, vec2(0), vec2(count - 1));
}

// `side` is -1 or 1, and `number` is that of the line there.
fn velocity_beside(cell: Volume, position: i32, side: i32, number: i32) -> vec2<f32> {
    let way = select(vec2(0, side), vec2(side, 0), line.is_vertical);
    let place = select(vec2(index_of(position), number), vec2(number, index_of(position)), line.is_vertical);
    let velocity = turned(textureLoad(old_cells, place, 0).yz);
    if is_solid(cell) || is_beyond_an_edge(position) {
        return cell.gas.velocity;
    }
    return select(velocity, vec2(0.0), FIXTURES && is_blocked(cell.mark, way));
}

fn section_at(cell: Volume, position: i32, beside: vec2<i32>) -> Section {
    let below = velocity_beside(cell, position, -1, beside.x);
    let above = velocity_beside(cell, position, 1, beside.y);
    let middle = cell.gas.velocity;
    let none = vec2(0.0);
    return Section(
        vec2(curl(none, below, none, middle), curl(none, middle, none, above)),
        vec2(curl(below, none, middle, none), curl(middle, none, above, none)),
    );
}
