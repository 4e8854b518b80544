// One step: a fall, then a sideways move within the chunk. A thread works up a strip of one chunk.
// It lets the columns on either side fall as well, to know what its own cells see, but writes only its own.

const STRIP_ROWS = 32;

@group(0) @binding(3) var new_cells: texture_storage_2d<r32uint, write>;

// Marks, above a cell's 16 bits, one that has had its move for this step.
const MOVED = 0x10000u;

// The chunk (y, z) and its neighbours (x, w).
struct Row {
    cells: vec4<u32>,
    traits: vec4<u32>,
}

fn has(bits: vec4<u32>, flag: u32) -> vec4<bool> {
    return (bits & vec4(flag)) != vec4(0u);
}

fn load_row(left: i32, y: i32) -> Row {
    let first = (left - 1 + world.shifted) >> 1u;
    let cells = vec4(load_chunk(first, y), load_chunk(first + 1, y));
    return Row(cells, vec4(traits_of(cells.x), traits_of(cells.y), traits_of(cells.z), traits_of(cells.w)));
}

// Whether particles of the first traits can take the place of the second.
fn displaces(mover: vec4<u32>, other: vec4<u32>) -> vec4<bool> {
    return has(mover, FALLS) & has(other, FLUID) & ((mover & vec4(RANK)) > (other & vec4(RANK)));
}

// `row` after the fall. Of particles that could each sink into the next, only the lowest does.
fn fall(below: Row, row: Row, above: Row, below_sinks: vec4<bool>, sinks: vec4<bool>) -> Row {
    let leaves = sinks & !below_sinks;
    let receives = displaces(above.traits, row.traits) & !sinks;
    let arrival = select(below.cells, above.cells & vec4(~SPENT), receives);
    let firm_below = (has(below.cells, SUPPORTED) | !has(below.traits, FALLS | FLUID)) & !below_sinks;
    let support = select(vec4(0u), vec4(SUPPORTED), firm_below & !sinks & has(row.traits, FALLS));
    return Row(
        (select(row.cells, arrival, leaves | receives) & vec4(~SUPPORTED)) | select(support, vec4(MOVED), leaves | receives),
        select(select(row.traits, below.traits, leaves), above.traits, receives),
    );
}

// The chunk's cells after the sideways pass. Only the denser of the two can move: into the other's place.
fn sidestep(row: Row, below: vec4<u32>, coin: bool) -> vec2<u32> {
    let rightward = (row.traits.y & RANK) > (row.traits.z & RANK);
    // Seen from the mover: behind, itself, ahead.
    let cells = select(row.cells.wzy, row.cells.xyz, rightward);
    let traits = select(row.traits.wzy, row.traits.xyz, rightward);
    let floor = select(below.wy, below.xz, rightward);

    let open = displaces(vec4(traits.y), vec4(traits.xz, floor));
    let drop_behind = open.x & open.z;
    let drop_ahead = open.y & open.w;
    let prefers_ahead = !open.x | (((cells.y & RIGHTWARD) != 0u) == rightward);
    let slides = select(prefers_ahead, drop_ahead & (prefers_ahead | !drop_behind), (cells.y & SPENT) != 0u);
    let wants = (((traits.y & FLOWS) != 0u) & (!open.x | coin)) | (((traits.y & SLIDES) != 0u) & slides);
    let moves = wants & open.y & ((cells.y & SUPPORTED) != 0u) & ((cells.z & MOVED) == 0u);

    let swapped = vec2(cells.z, cells.y | select(0u, SPENT, (traits.y & SLIDES) != 0u));
    return select(row.cells.yz, select(swapped.yx, swapped, rightward), moves) & vec2(~MOVED);
}

fn drained(cells: vec2<u32>, left: i32, y: i32, traits: vec2<u32>) -> vec2<u32> {
    let x = vec2(left, left + 1);
    let in_drain = (x >= vec2(world.drain.x)) & (x < vec2(world.drain.y)) & vec2(y == 0);
    return select(cells, vec2(AIR), in_drain & ((traits & vec2(FALLS)) != vec2(0u)));
}

@compute @workgroup_size(16, 2)
fn main(@builtin(global_invocation_id) id: vec3<u32>) {
    let left = 2 * i32(id.x) - (1 - world.shifted);
    let bottom = i32(id.y) * STRIP_ROWS;
    if (left >= world.size.x) | (bottom >= world.size.y) {
        return;
    }
    var below = load_row(left, bottom - 2);
    var row = load_row(left, bottom - 1);
    var below_sinks = displaces(below.traits, load_row(left, bottom - 3).traits);
    var fallen_below = vec4(0u);
    for (var y = bottom - 1; y < min(bottom + STRIP_ROWS, world.size.y); y++) {
        let above = load_row(left, y + 1);
        let sinks = displaces(row.traits, below.traits);
        let fallen = fall(below, row, above, below_sinks, sinks);
        if y >= bottom {
            let kept = Row(vec4(fallen.cells.x, drained(fallen.cells.yz, left, y, fallen.traits.yz), fallen.cells.w), fallen.traits);
            let cells = sidestep(kept, fallen_below, (draw(world.key, vec2(left, y)) & 1u) != 0u);
            textureStore(new_cells, vec2(i32(id.x), y), vec4(cells.x | (cells.y << 16u)));
        }
        below = row;
        row = above;
        below_sinks = sinks;
        fallen_below = fallen.traits;
    }
}
