// The classic rule as a gather: each cell sums, in a fixed order, the shares of the unit squares that
// land on it. Only as much of the neighbourhood is read as the speeds nearby call for.

@group(0) @binding(4) var old_speeds: texture_2d<f32>;

// Distances are whole multiples of 2^-23, so that the shares of a square add up to exactly 1.
const STEPS_PER_CELL = 8388608.0;

fn moved(velocity: vec4<f32>) -> vec4<f32> {
    let distance = clamp(velocity * grid.dt, vec4(-grid.max_move), vec4(grid.max_move));
    return round(distance * STEPS_PER_CELL) / STEPS_PER_CELL;
}

// How much of a unit interval lies in a cell that it misses by `miss`.
fn overlap(miss: vec4<f32>) -> vec4<f32> {
    return max(1.0 - abs(miss), vec4(0.0));
}

// Mass, momentum and dye, which unlike velocities can be added up.
struct Sums {
    mass: vec4<f32>,
    px: vec4<f32>,
    py: vec4<f32>,
    dye: mat3x4<f32>,
}

fn receive(sums: Sums, source: Cells, share: vec4<f32>) -> Sums {
    let mass = source.density * share;
    var total = Sums(sums.mass + mass, sums.px + mass * source.vx, sums.py + mass * source.vy, mat3x4<f32>());
    if DYE {
        total.dye = sums.dye + times(source.dye, mass);
    }
    return total;
}

// Adds what `source` sends to the cells that are `offset` from its own.
fn receive_at(sums: Sums, source: Cells, offset: vec2<f32>) -> Sums {
    return receive(sums, source, overlap(moved(source.vx) - offset.x) * overlap(moved(source.vy) - offset.y));
}

fn receive_row(sums: Sums, row: array<Cell, 6>, rise: f32) -> Sums {
    var total = receive_at(sums, cells_of(row[0], row[1], row[2], row[3]), vec2(1.0, rise));
    total = receive_at(total, cells_of(row[1], row[2], row[3], row[4]), vec2(0.0, rise));
    return receive_at(total, cells_of(row[2], row[3], row[4], row[5]), vec2(-1.0, rise));
}

fn store_sums(x: i32, y: i32, sums: Sums) {
    let mass = max(sums.mass, vec4(TRACE));
    store_cells(x, y, Cells(sums.mass, sums.px / mass, sums.py / mass, times(sums.dye, 1.0 / mass), vec4(0u)));
}

// Where nothing moves more than a cell, each row is read once and feeds three.
fn gather_near(corner: vec2<i32>) {
    var below = Sums();
    var level = Sums();
    for (var y = corner.y - 1; y <= min(corner.y + STRIP.y, grid.size.y); y++) {
        let row = load_row(corner.x, y);
        if y > corner.y {
            store_sums(corner.x, y - 1, receive_row(below, row, -1.0));
        }
        below = receive_row(level, row, 0.0);
        level = receive_row(Sums(), row, 1.0);
    }
}

// For any `reach`, a block of 4×4 cells reads each of its possible sources once.
fn gather_far(corner: vec2<i32>, reach: vec4<i32>) {
    var rows = array<Sums, 4>();
    let first = corner - reach.zw;
    let last = corner + 3 - reach.xy;
    for (var y = first.y; y <= last.y; y++) {
        let folded_y = fold_y(y);
        for (var x = first.x; x <= last.x; x++) {
            let cell = load_one(fold_x(x), folded_y);
            let source = cells_of(cell, cell, cell, cell);
            let across = overlap(moved(source.vx) - vec4<f32>(corner.x + LANES - x));
            let up = overlap(moved(source.vy) - vec4<f32>(corner.y + LANES - y));
            rows[0] = receive(rows[0], source, across * up.x);
            rows[1] = receive(rows[1], source, across * up.y);
            rows[2] = receive(rows[2], source, across * up.z);
            rows[3] = receive(rows[3], source, across * up.w);
        }
    }
    store_sums(corner.x, corner.y, rows[0]);
    store_sums(corner.x, corner.y + 1, rows[1]);
    store_sums(corner.x, corner.y + 2, rows[2]);
    store_sums(corner.x, corner.y + 3, rows[3]);
}

// How many cells from `start` on, beyond the edges too, stand for the same strip.
fn run_length(start: Folded, length: i32, strip: i32) -> i32 {
    let within = start.index & (strip - 1);
    return select(min(strip - within, length - start.index), within + 1, start.sign < 0.0);
}

// The least (xy) and greatest (zw) whole number of cells by which gas can come to this strip.
fn reach_into(corner: vec2<i32>) -> vec4<i32> {
    var lowest = vec2(i32(MAX_MOVE));
    var highest = -lowest;
    let end = corner + STRIP;
    for (var y = corner.y - i32(MAX_MOVE); y < end.y + i32(MAX_MOVE);) {
        let folded_y = fold_y(y);
        let rows = run_length(folded_y, grid.size.y, STRIP.y);
        for (var x = corner.x - i32(MAX_MOVE); x < end.x + i32(MAX_MOVE);) {
            let folded_x = fold_x(x);
            let columns = run_length(folded_x, grid.size.x, STRIP.x);
            let speeds = textureLoad(old_speeds, vec2(folded_x.index, folded_y.index) / STRIP, 0);
            let moves = moved(speeds * vec2(folded_x.sign, folded_y.sign).xyxy);
            let low = vec2<i32>(floor(min(moves.xy, moves.zw)));
            let high = vec2<i32>(ceil(max(moves.xy, moves.zw)));
            let has_gas = (speeds.x <= speeds.z) & (folded_x.present * folded_y.present > 0.0);
            let arrives = all(vec2(x, y) + low < end) & all(vec2(x + columns, y + rows) + high > corner);
            lowest = select(lowest, min(lowest, low), has_gas & arrives);
            highest = select(highest, max(highest, high), has_gas & arrives);
            x += columns;
        }
        y += rows;
    }
    return vec4(lowest, highest);
}

@compute @workgroup_size(16, 2)
fn main(@builtin(global_invocation_id) id: vec3<u32>) {
    let corner = vec2<i32>(id.xy) * STRIP;
    if any(corner >= grid.size) {
        return;
    }
    let reach = reach_into(corner);
    if all(reach.xy >= vec2(-1)) & all(reach.zw <= vec2(1)) {
        gather_near(corner);
    } else {
        for (var y = corner.y; y < min(corner.y + STRIP.y, grid.size.y); y += 4) {
            gather_far(vec2(corner.x, y), reach);
        }
    }
    store_speeds(id.xy);
}
