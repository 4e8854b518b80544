// One step. A thread works up its strip, and lets the columns on either side and a few rows at each end
// take their course too, to know what its own cells meet. It writes only its own.

@group(0) @binding(3) var new_cells: texture_storage_2d<r32uint, write>;

fn load_row(left: i32, y: i32) -> Row {
    let first = (left - 1 + world.shifted) >> 1u;
    let cells = vec4(load_chunk(first, y), load_chunk(first + 1, y));
    return Row(cells, vec4(traits_of(cells.x), traits_of(cells.y), traits_of(cells.z), traits_of(cells.w)));
}

fn drained(row: Row, place: vec2<i32>) -> Row {
    let x = place.x + vec4(-1, 0, 1, 2);
    let is_own = vec4(false, true, true, false) & vec4(place.y == 0);
    let in_drain = is_own & (x >= vec4(world.drain.x)) & (x < vec4(world.drain.y)) & has(row.traits, RESTS);
    return Row(select(row.cells, vec4(AIR), in_drain), select(row.traits, vec4(0u), in_drain));
}

// A chunk from after its fall until it has reacted within itself.
fn lived(fallen: Row, below: vec4<u32>, place: vec2<i32>, bits: u32) -> vec2<u32> {
    let chunk = sidestep(drained(fallen, place), below, (bits & 1u) != 0u);
    let luck = unpack(hash(bits + 1u));
    let cells = vec2(aged(chunk.cells.x, chunk.traits.x, luck.x), aged(chunk.cells.y, chunk.traits.y, luck.y));
    return reacted(cells, is_inside(place) & is_inside(place + vec2(1, 0)), bits);
}

@compute @workgroup_size(16, 2)
fn main(@builtin(workgroup_id) workgroup: vec3<u32>, @builtin(local_invocation_id) thread: vec3<u32>) {
    let strip = strip_of(workgroup.xy, thread.xy);
    if !strip.exists {
        return;
    }
    var below = load_row(strip.left, strip.bottom - 3);
    var row = load_row(strip.left, strip.bottom - 2);
    var below_sinks = displaces(below.traits, load_row(strip.left, strip.bottom - 4).traits);
    var fallen_below = vec4(0u);
    var lived_below = vec2(0u);
    for (var y = strip.bottom - 2; y <= min(strip.bottom + STRIP_ROWS, world.size.y); y++) {
        let place = vec2(strip.left, y);
        let bits = draw(world.key, place);
        let above = load_row(strip.left, y + 1);
        let sinks = displaces(row.traits, below.traits);
        let fallen = fall(below, row, above, below_sinks, sinks);
        let cells = lived(fallen, fallen_below, place, bits);
        // The first row is only worked out for its traits, from guesses about what lies under it.
        is_stirred &= y >= strip.bottom - 1;

        // One column reacts downward and the other upward. As the chunks shift, every pair has its turn.
        let down = vec2(0, 1) == vec2(y & 1);
        let upright = select(vec2(lived_below.y, cells.y), vec2(lived_below.x, cells.x), down.x);
        let may_react = (y >= max(strip.bottom, 1)) & is_inside(place + vec2(y & 1, 0));
        let pair = reacted(upright, may_react, hash(bits + 2u));
        if y > strip.bottom {
            let finished = select(lived_below, vec2(pair.x), down);
            is_stirred |= any(finished != below.cells.yz);
            textureStore(new_cells, vec2(strip.chunk, y - 1), pack(finished));
        }
        below = row;
        row = above;
        below_sinks = sinks;
        fallen_below = fallen.traits;
        lived_below = select(cells, vec2(pair.y), down);
    }
    report(strip);
}
