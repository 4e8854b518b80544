// The gas's layout. A texel holds one quantity for four cells of a row, and the three quantities lie
// side by side. Each thread works up a strip one texel wide. Cells past the right edge are zero.

const STRIP = vec2(4, 16);
const LANES = vec4(0, 1, 2, 3);
const MAX_MOVE = 8.0;
// Less than this counts as empty, since a velocity is not worth much once its momentum underflows.
const TRACE = 1e-30;

const WRAP = 0u;
const WALLS = 1u;
const OPEN = 2u;

struct Grid {
    size: vec2<i32>,
    edges: vec2<u32>,
    acceleration: vec2<f32>,
    dt: f32,
    max_move: f32,
    velocity_kept: f32,
    mass_kept: f32,
    diffusion: f32,
    exposure: f32,
}

@group(0) @binding(0) var<uniform> grid: Grid;
@group(0) @binding(1) var old_cells: texture_2d<f32>;

struct Cells {
    density: vec4<f32>,
    vx: vec4<f32>,
    vy: vec4<f32>,
}

fn texel_columns() -> i32 {
    return (grid.size.x + 3) >> 2u;
}

fn load_cells(column: i32, y: i32) -> Cells {
    return Cells(
        textureLoad(old_cells, vec2(column, y), 0),
        textureLoad(old_cells, vec2(column + texel_columns(), y), 0),
        textureLoad(old_cells, vec2(column + 2 * texel_columns(), y), 0),
    );
}

fn lane(values: vec4<f32>, x: i32) -> f32 {
    let pair = select(values.xy, values.zw, (x & 2) != 0);
    return select(pair.x, pair.y, (x & 1) != 0);
}

// Density and velocity.
fn load_cell(cell: vec2<i32>) -> vec3<f32> {
    let cells = load_cells(cell.x >> 2u, cell.y);
    return vec3(lane(cells.density, cell.x), lane(cells.vx, cell.x), lane(cells.vy, cell.x));
}

// The cell that stands for a position which may be beyond the edges.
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

fn load_folded(x: Folded, y: Folded) -> vec3<f32> {
    return load_cell(vec2(x.index, y.index)) * vec3(x.present * y.present, x.sign, y.sign);
}

// Four cells of a row, and the neighbours of each.
struct Row {
    left: Cells,
    own: Cells,
    right: Cells,
}

fn load_row(x: i32, unfolded_y: i32) -> Row {
    let y = fold_y(unfolded_y);
    let before = load_folded(fold_x(x - 1), y);
    let after = load_folded(fold_x(min(x + 4, grid.size.x)), y);
    let stored = load_cells(x >> 2u, y.index);
    let past_edge = x + LANES == vec4(grid.size.x);
    let own = Cells(
        select(stored.density * y.present, vec4(after.x), past_edge),
        select(stored.vx, vec4(after.y), past_edge),
        select(stored.vy * y.sign, vec4(after.z), past_edge),
    );
    return Row(
        Cells(vec4(before.x, own.density.xyz), vec4(before.y, own.vx.xyz), vec4(before.z, own.vy.xyz)),
        own,
        Cells(vec4(own.density.yzw, after.x), vec4(own.vx.yzw, after.y), vec4(own.vy.yzw, after.z)),
    );
}
