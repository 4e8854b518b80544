// Levelling. Liquid spreads the highest level that it is joined to, a little lower with each cell, as its
// head. Where a surface lies two rows under its head, a particle is lifted. The hole that it leaves walks
// up the heads to the high surface, and ends there. Each 2×2 block changes only itself.

// A cell's word: its head, for how many steps that has been falling, and what it is.
const HEAD = 0xffffffu;
const FALLING_SHIFT = 24u;
const IS_HOLE = 1u << 29u;
const IS_EXPOSED = 1u << 30u;
const IS_OPEN = 1u << 31u;

// A row's worth of head, which is also the cells of pipe that use one up.
const ROW = 512;
// A head that has fallen this long has lost its source, and fades fast.
const STALE_AFTER = 8u;
const STALE_COST = 96;
// Holes resist, so that a jam of them stops more from being made.
const HOLE_COST = 24;
// The chance of a lift is the rows of head over this. More haste would overshoot.
const LIFT_ROWS = 384u;

@group(0) @binding(3) var cells: texture_storage_2d<r32uint, read_write>;
@group(0) @binding(7) var old_heads: texture_2d<u32>;
@group(0) @binding(8) var new_heads: texture_storage_2d<r32uint, write>;

struct Site {
    cell: u32,
    is_liquid: bool,
    is_open: bool,
    // Its own head, and the part of that which it passes on.
    head: i32,
    passed: i32,
    is_steady: bool,
}

fn old_word(place: vec2<i32>) -> u32 {
    return select(0u, textureLoad(old_heads, clamp(place, vec2(0), world.size - 1), 0).x, is_inside(place));
}

fn height(y: i32) -> i32 {
    return (y + 1) * ROW;
}

fn falling_for(word: u32) -> u32 {
    return (word >> FALLING_SHIFT) & 15u;
}

// Liquid that touches air is under no pressure, so it passes on no more than its own height.
fn passed_on(word: u32, y: i32) -> i32 {
    return select(i32(word & HEAD), min(i32(word & HEAD), height(y)), (word & IS_EXPOSED) != 0u);
}

fn offered(word: u32, y: i32) -> i32 {
    return passed_on(word, y) - select(select(1, HOLE_COST, (word & IS_HOLE) != 0u), STALE_COST, falling_for(word) >= STALE_AFTER);
}

// Updates and stores one cell's head.
fn surveyed(cell: u32, place: vec2<i32>) -> Site {
    let traits = traits_of(cell);
    let is_liquid = (traits & FLOWS) != 0u;
    let is_open = (traits & DRIFTS) != 0u;
    let own = old_word(place);
    let around = vec4(old_word(place - vec2(1, 0)), old_word(place + vec2(1, 0)), old_word(place - vec2(0, 1)), old_word(place + vec2(0, 1)));
    let beside = max(max(offered(around.x, place.y), offered(around.y, place.y)), offered(own, place.y));
    let source = select(0, height(place.y), is_liquid & ((cell & SUPPORTED) != 0u));
    let head = max(max(source, beside), max(offered(around.z, place.y - 1), offered(around.w, place.y + 1)));
    let falling = select(0u, min(falling_for(own) + 1u, STALE_AFTER), head < i32(own & HEAD));

    let is_exposed = ((around.x | around.y | around.z | around.w) & IS_OPEN) != 0u;
    let wet = u32(head) | (falling << FALLING_SHIFT) | select(0u, IS_HOLE, cell == HOLE) | select(0u, IS_EXPOSED, is_exposed);
    let word = select(select(0u, IS_OPEN, is_open), wet, is_liquid | (cell == HOLE));
    if is_inside(place) {
        textureStore(new_heads, place, vec4(word));
    }
    is_stirred |= (word != own) | (cell == HOLE);

    // A hole has arrived when there is no head left above it.
    let has_arrived = (cell == HOLE) & (head < height(place.y + 1) - ROW / 2);
    return Site(select(cell, AIR, has_arrived), is_liquid, is_open, i32(word & HEAD), passed_on(word, place.y), falling == 0u);
}

fn leads(hole: Site, other: Site) -> bool {
    return (hole.cell == HOLE) & other.is_liquid & (other.passed > hole.passed) & (other.passed > hole.head - ROW / 2);
}

fn trade(first: ptr<function, Site>, second: ptr<function, Site>, is_wanted: bool) {
    let was = *first;
    (*first).cell = select(was.cell, (*second).cell, is_wanted);
    (*first).is_liquid = select(was.is_liquid, (*second).is_liquid, is_wanted);
    (*second).cell = select((*second).cell, was.cell, is_wanted);
    (*second).is_liquid = select((*second).is_liquid, was.is_liquid, is_wanted);
}

fn walk(first: ptr<function, Site>, second: ptr<function, Site>) {
    trade(first, second, leads(*first, *second) | leads(*second, *first));
}

fn lift(low: ptr<function, Site>, high: ptr<function, Site>, y: i32, bits: u32) {
    let rows = ((*low).head - height(y) - 1) / ROW;
    let could = (*low).is_liquid & (*low).is_steady & (((*low).cell & SUPPORTED) != 0u) & (rows > 0) & ((*high).cell == AIR);
    let does = could & (bits < 2u * u32(min(rows + 1, 48)) * (0x10000u / LIFT_ROWS));
    is_stirred |= could;
    (*high).cell = select((*high).cell, HOLE, does);
    trade(low, high, does);
}

fn load_block_row(chunk: i32, y: i32) -> vec2<u32> {
    let inside = (y >= 0) & (y < world.size.y);
    return select(vec2(WALL), unpack(textureLoad(cells, vec2(chunk, clamp(y, 0, world.size.y - 1))).x), inside);
}

@compute @workgroup_size(16, 2)
fn main(@builtin(workgroup_id) workgroup: vec3<u32>, @builtin(local_invocation_id) thread: vec3<u32>) {
    let strip = strip_of(workgroup.xy, thread.xy);
    if !strip.exists {
        return;
    }
    // The blocks shift up and down as the chunks shift sideways.
    let bottom = strip.bottom - world.shifted;
    for (var y = bottom; y < min(bottom + STRIP_ROWS, world.size.y); y += 2) {
        let lower = load_block_row(strip.chunk, y);
        let upper = load_block_row(strip.chunk, y + 1);
        var low_left = surveyed(lower.x, vec2(strip.left, y));
        var low_right = surveyed(lower.y, vec2(strip.left + 1, y));
        var high_left = surveyed(upper.x, vec2(strip.left, y + 1));
        var high_right = surveyed(upper.y, vec2(strip.left + 1, y + 1));
        walk(&low_left, &high_left);
        walk(&low_right, &high_right);
        walk(&low_left, &low_right);
        walk(&high_left, &high_right);
        let luck = unpack(draw(~world.key, vec2(strip.left, y)));
        lift(&low_left, &high_left, y, luck.x);
        lift(&low_right, &high_right, y, luck.y);
        if y >= 0 {
            textureStore(cells, vec2(strip.chunk, y), pack(vec2(low_left.cell, low_right.cell)));
        }
        if y + 1 < world.size.y {
            textureStore(cells, vec2(strip.chunk, y + 1), pack(vec2(high_left.cell, high_right.cell)));
        }
    }
    report(strip);
}
