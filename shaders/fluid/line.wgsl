// The line of cells that a thread sweeps: a row or a column, with what lies beyond its ends.

import package::gas::grid::{DYE, FIXTURES, WALLS, WRAP, grid, load_mark, old_cells, old_dye};
import package::gas::inflow::inflow_at;
import package::gas::marks::{FIXTURE, OBSTACLE};
import super::state::{Volume, fluid, gas_of, within_limits};

// Whether there are fixtures, or edges that do not wrap.
override BOUNDED = false;

// The mark of a cell beyond an edge that is a wall: an obstacle, with a bit that no other mark has.
const EDGE_WALL = 0x80000001u;

struct Line {
    is_vertical: bool,
    // Which row or column it is.
    number: i32,
    length: i32,
    edge: u32,
    // Whether it runs from a tunnel's inlet to its outlet, and the mass flux into it.
    is_along_tunnel: bool,
    inflow: f32,
    // Beyond any other open edge.
    outside_density: f32,
    acceleration: f32,
    viscosity: f32,
}

var<private> line: Line;

// The cells on either side of a face. Where one is solid, the other's mirror image stands in for it.
struct Face {
    low: Volume,
    high: Volume,
    // Whether either is solid or lies beyond an edge, so that no gas diffuses across.
    is_boundary: bool,
    // The velocity of a solid side's surface, at right angles to the face.
    wall_speed: f32,
}

// Turns a vector from the grid's axes to the line's, or back.
fn turned(vector: vec2<f32>) -> vec2<f32> {
    return select(vector, vector.yx, line.is_vertical);
}

fn begin_line(is_vertical: bool, number: i32) {
    line.is_vertical = is_vertical;
    line.number = number;
    line.length = select(grid.size.x, grid.size.y, is_vertical);
    line.edge = select(grid.edges.x, grid.edges.y, is_vertical);
    line.is_along_tunnel = BOUNDED && grid.is_tunnel != 0u && !is_vertical;
    if line.is_along_tunnel {
        line.inflow = inflow_at(number);
    }
    line.outside_density = f32((grid.ambient_edges >> u32(is_vertical)) & 1u);
    line.acceleration = turned(fluid().acceleration).x;
    // The outlet has no pressure gradient with which to balance a shear stress, so it is given none.
    let is_outlet = BOUNDED && grid.is_tunnel != 0u && is_vertical && number == grid.size.x - 1;
    line.viscosity = select(fluid().viscosity, 0.0, is_outlet);
}

fn place_of(index: i32) -> vec2<i32> {
    return select(vec2(index, line.number), vec2(line.number, index), line.is_vertical);
}

// The cell whose values are read for a position, which is at most two beyond either end.
fn index_of(position: i32) -> i32 {
    var index = position;
    if !BOUNDED || line.edge == WRAP {
        index += select(0, line.length, position < 0) - select(0, line.length, position >= line.length);
    }
    return clamp(index, 0, line.length - 1);
}

fn is_beyond_an_edge(position: i32) -> bool {
    return BOUNDED && line.edge != WRAP && (position < 0 || position >= line.length);
}

fn is_solid(cell: Volume) -> bool {
    return BOUNDED && (cell.mark & FIXTURE) == OBSTACLE;
}

// Beyond an edge, this is the cell just inside it. An obstacle's texel holds no gas, and reads as a vacuum.
fn load_volume(position: i32) -> Volume {
    let place = place_of(index_of(position));
    var cell = Volume();
    if FIXTURES {
        cell.mark = load_mark(place);
    }
    var texel = textureLoad(old_cells, place, 0);
    texel.x = select(texel.x, 0.0, is_solid(cell));
    texel = within_limits(texel);
    var dye = vec3(0.0);
    if DYE {
        dye = textureLoad(old_dye, place, 0).rgb;
    }
    cell.gas = gas_of(texel.x, turned(texel.yz), texel.w, dye);
    cell.temperature = texel.w;
    if is_beyond_an_edge(position) && line.edge == WALLS {
        cell.mark = EDGE_WALL;
    }
    return cell;
}
