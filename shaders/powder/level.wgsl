// Levelling. Liquid spreads the highest level that it is joined to, a little lower with each cell, as its
// head. Where a surface lies two rows under its head, a particle is lifted. The hole that it leaves walks
// up the heads to the high surface, and ends there.
// Each 2×2 block changes only itself.

import package::common::hash::random_bits;
import package::common::shape::{STRIP_ROWS, WORKGROUP_HEIGHT, WORKGROUP_WIDTH};
import super::bits::{AIR, HOLE, SUPPORTED, WALL};
import super::cells::{pack, unpack, world};
import super::heads::{DOWN, HEAD, IS_STEADY, LEFT, RIGHT, ROW, Site, UP, height, update_head};
import super::strips::{is_stirred, strip_of, wake_if_stirred};

// Heads spread twice a step, to keep up with the liquid. Only the second pass moves anything.
override MOVES = true;

// The chance of a lift is the rows of head over this. More haste would overshoot.
const LIFT_ROWS = 256u;
// The chance of a spurt, in 256ths.
const SPURT_PER_ROW = 24;

@group(0) @binding(3) var cells: texture_storage_2d<r32uint, read_write>;

fn leads(hole: Site, other: Site, way: u32) -> bool {
    return (hole.cell == HOLE) & other.is_liquid & ((hole.word & way) != 0u);
}

fn trade(first: ptr<function, Site>, second: ptr<function, Site>, is_wanted: bool) {
    let was = *first;
    (*first).cell = select(was.cell, (*second).cell, is_wanted);
    (*first).is_liquid = select(was.is_liquid, (*second).is_liquid, is_wanted);
    (*second).cell = select((*second).cell, was.cell, is_wanted);
    (*second).is_liquid = select((*second).is_liquid, was.is_liquid, is_wanted);
}

fn walk(first: ptr<function, Site>, second: ptr<function, Site>, forward: u32, back: u32) {
    trade(first, second, leads(*first, *second, forward) | leads(*second, *first, back));
}

// At a surface, a hole ends or a particle may be lifted.
fn surface(low: ptr<function, Site>, high: ptr<function, Site>, y: i32, bits: u32) {
    let rows = (i32((*low).word & HEAD) - height(y) - 1) / ROW;
    let is_steady = (((*low).word & IS_STEADY) != 0u) & (((*low).cell & SUPPORTED) != 0u);
    let could = (*low).is_liquid & is_steady & (rows > 0) & ((*high).cell == AIR);
    let does = could & (bits < u32(min(2 * rows + 2, 48)) * (0x10000u / LIFT_ROWS));
    is_stirred |= could;
    (*high).cell = select((*high).cell, HOLE, does);
    trade(low, high, does);
    (*low).cell = select((*low).cell, AIR, ((*low).cell == HOLE) & ((*high).cell == AIR));
}

// Liquid under pressure spurts into the air beside it.
fn spurt(source: ptr<function, Site>, beside: ptr<function, Site>, y: i32, bits: u32) {
    let rows = (i32((*source).word & HEAD) - height(y)) / ROW - 2;
    let could = (*source).is_liquid & (((*source).word & IS_STEADY) != 0u) & (rows > 0) & ((*beside).cell == AIR);
    let does = could & (i32(bits & 0xffu) < rows * SPURT_PER_ROW);
    is_stirred |= could;
    (*beside).cell = select((*beside).cell, HOLE, does);
    trade(source, beside, does);
}

fn load_block_row(chunk: i32, y: i32) -> vec2<u32> {
    let inside = (y >= 0) & (y < world.size.y);
    return select(vec2(WALL), unpack(textureLoad(cells, vec2(chunk, clamp(y, 0, world.size.y - 1))).x), inside);
}

@compute @workgroup_size(WORKGROUP_WIDTH, WORKGROUP_HEIGHT)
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
        var low_left = update_head(lower.x, vec2(strip.left, y));
        var low_right = update_head(lower.y, vec2(strip.left + 1, y));
        var high_left = update_head(upper.x, vec2(strip.left, y + 1));
        var high_right = update_head(upper.y, vec2(strip.left + 1, y + 1));
        walk(&low_left, &high_left, UP, DOWN);
        walk(&low_right, &high_right, UP, DOWN);
        walk(&low_left, &low_right, RIGHT, LEFT);
        walk(&high_left, &high_right, RIGHT, LEFT);
        let bits = unpack(random_bits(~world.key, vec2(strip.left, y)));
        surface(&low_left, &high_left, y, bits.x);
        surface(&low_right, &high_right, y, bits.y);
        spurt(&low_left, &low_right, y, bits.x);
        spurt(&low_right, &low_left, y, bits.x);
        spurt(&high_left, &high_right, y + 1, bits.y);
        spurt(&high_right, &high_left, y + 1, bits.y);
        if MOVES && y >= 0 {
            textureStore(cells, vec2(strip.chunk, y), pack(vec2(low_left.cell, low_right.cell)));
        }
        if MOVES && y + 1 < world.size.y {
            textureStore(cells, vec2(strip.chunk, y + 1), pack(vec2(high_left.cell, high_right.cell)));
        }
    }
    wake_if_stirred(strip);
}
