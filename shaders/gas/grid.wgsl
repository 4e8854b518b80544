// The gas's two layouts.
//
// For the classic rule, a texel holds one quantity for four cells of a row, and three quantities lie side
// by side: density, vx and vy in one texture, and the dye's red, green and blue in another. Cells past the
// right edge are zero.
//
// With pressure the layout is packed: a texel holds one cell's density, vx, vy and temperature, or its dye.
// The marks are four to a texel in both.

import super::marks::{FIXTURE, OBSTACLE};

override DYE = false;
override FIXTURES = false;

const LANES = vec4(0, 1, 2, 3);
const MAX_MOVE = 8.0;
// Less than this counts as empty, since a velocity is not worth much once its momentum underflows.
const MIN_DENSITY = 1e-30;

const WRAP = 0u;
const WALLS = 1u;
const OPEN = 2u;

// Every rate is for one substep of the classic rule. With pressure, `dt` is a whole step.
struct Grid {
    size: vec2<i32>,
    edges: vec2<u32>,
    acceleration: vec2<f32>,
    dt: f32,
    max_move: f32,
    velocity_kept: f32,
    mass_kept: f32,
    dye_kept: f32,
    diffusion: f32,
    viscosity: f32,
    sound_speed: f32,
    // Pressure is density × temperature × this.
    gas_constant: f32,
    // If 1, the left and right edges are a tunnel's, and otherwise count as open.
    is_tunnel: u32,
    swirl: f32,
    buoyancy: f32,
    // The tile of the first workgroup. It is above the bottom row only when a long step goes in bands.
    first_tile: vec2<u32>,
    // The share of its lifetime by which smoke ages.
    smoke_ageing: f32,
    // A bit for each axis beyond whose open edges there is gas at density 1, and not a vacuum.
    ambient_edges: u32,
}

@group(0) @binding(0) var<uniform> grid: Grid;
@group(0) @binding(1) var old_cells: texture_2d<f32>;
@group(0) @binding(2) var old_dye: texture_2d<f32>;
@group(0) @binding(3) var marks: texture_2d<u32>;

// Dye is a share of the cell's mass, like velocity.
struct Cell {
    density: f32,
    velocity: vec2<f32>,
    temperature: f32,
    dye: vec3<f32>,
    mark: u32,
}

// Four cells, one in each lane.
struct Cells {
    density: vec4<f32>,
    vx: vec4<f32>,
    vy: vec4<f32>,
    dye: mat3x4<f32>,
    marks: vec4<u32>,
}

fn texel_columns() -> i32 {
    return (grid.size.x + 3) >> 2u;
}

fn load_planes(planes: texture_2d<f32>, column: i32, y: i32) -> mat3x4<f32> {
    return mat3x4(
        textureLoad(planes, vec2(column, y), 0),
        textureLoad(planes, vec2(column + texel_columns(), y), 0),
        textureLoad(planes, vec2(column + 2 * texel_columns(), y), 0),
    );
}

fn load_cells(column: i32, y: i32) -> Cells {
    let gas = load_planes(old_cells, column, y);
    var cells = Cells(gas[0], gas[1], gas[2], mat3x4<f32>(), vec4(0u));
    if DYE {
        cells.dye = load_planes(old_dye, column, y);
    }
    if FIXTURES {
        cells.marks = textureLoad(marks, vec2(column, y), 0);
    }
    return cells;
}

fn lane(values: vec4<f32>, x: i32) -> f32 {
    let pair = select(values.xy, values.zw, (x & 2) != 0);
    return select(pair.x, pair.y, (x & 1) != 0);
}

fn mark_in(marks: vec4<u32>, x: i32) -> u32 {
    let pair = select(marks.xy, marks.zw, (x & 2) != 0);
    return select(pair.x, pair.y, (x & 1) != 0);
}

fn load_mark(place: vec2<i32>) -> u32 {
    return mark_in(textureLoad(marks, vec2(place.x >> 2u, place.y), 0), place.x);
}

fn cell_in(cells: Cells, x: i32) -> Cell {
    return Cell(
        lane(cells.density, x),
        vec2(lane(cells.vx, x), lane(cells.vy, x)),
        1.0,
        vec3(lane(cells.dye[0], x), lane(cells.dye[1], x), lane(cells.dye[2], x)),
        mark_in(cells.marks, x),
    );
}

fn cells_of(a: Cell, b: Cell, c: Cell, d: Cell) -> Cells {
    let velocity = transpose(mat4x2(a.velocity, b.velocity, c.velocity, d.velocity));
    let dye = transpose(mat4x3(a.dye, b.dye, c.dye, d.dye));
    return Cells(vec4(a.density, b.density, c.density, d.density), velocity[0], velocity[1], dye, vec4(a.mark, b.mark, c.mark, d.mark));
}

fn is_obstacle(cell: Cell) -> bool {
    return (cell.mark & FIXTURE) == OBSTACLE;
}
