// The field that levelling runs on.

import package::common::hash::random_bits;
import super::bits::{AIR, DRIFTS, FLOWS, HOLE, SUPPORTED};
import super::cells::{is_inside, traits_of, world};
import super::strips::is_stirred;

// A cell's word: its head, the ways in which that rises, and its flags. Where it is dry, only IS_OPEN may be set.
const HEAD = 0xffffffu;
const LEFT = 1u << 24u;
const RIGHT = 1u << 25u;
const DOWN = 1u << 26u;
const UP = 1u << 27u;
const WAYS = LEFT | RIGHT | DOWN | UP;
const IS_HOLE = 1u << 28u;
// Its head is not falling, so the level that it tells of is still there.
const IS_STEADY = 1u << 29u;
const IS_OPEN = 1u << 30u;
const IS_UNDER_AIR = 1u << 31u;

// A row's worth of head. That is also the cells of pipe that use one up, and the passes that one takes to fade.
const ROW = 96;
// Holes resist, so that a jam of them stops more from being made.
const HOLE_COST = 8;
// The mean number of passes before a hole that cannot get on gives up.
const PATIENCE = 8u;

@group(0) @binding(7) var old_heads: texture_2d<u32>;
@group(0) @binding(8) var new_heads: texture_storage_2d<r32uint, write>;

struct Site {
    cell: u32,
    is_liquid: bool,
    word: u32,
}

fn old_word(place: vec2<i32>) -> u32 {
    return select(0u, textureLoad(old_heads, clamp(place, vec2(0), world.size - 1), 0).x, is_inside(place));
}

fn height(y: i32) -> i32 {
    return (y + 1) * ROW;
}

// Updates and stores one cell's word.
fn update_head(cell: u32, place: vec2<i32>) -> Site {
    let traits = traits_of(cell);
    let is_liquid = (traits & FLOWS) != 0u;
    let own = old_word(place);
    let around = vec4(old_word(place - vec2(1, 0)), old_word(place + vec2(1, 0)), old_word(place - vec2(0, 1)), old_word(place + vec2(0, 1)));
    // A surface is under no pressure, so a film running down a slope passes none on.
    let stored = vec4<i32>(around & vec4(HEAD));
    let heads = select(stored, min(stored, height(place.y) + vec4(0, 0, -ROW, ROW)), (around & vec4(IS_UNDER_AIR)) != vec4(0u));
    let offers = heads - select(vec4(1), vec4(HOLE_COST), (around & vec4(IS_HOLE)) != vec4(0u));
    let source = select(1, height(place.y), is_liquid & ((cell & SUPPORTED) != 0u));
    let old_head = i32(own & HEAD);
    let head = max(max(max(offers.x, offers.y), max(offers.z, offers.w)), max(source, old_head - 1));

    // While a head falls it points the wrong way, so the ways from before are kept.
    let rising = select(vec4(0u), vec4(LEFT, RIGHT, DOWN, UP), heads > vec4(head));
    let ways = select(rising.x | rising.y | rising.z | rising.w, own & WAYS, head < old_head);
    let flags = select(0u, IS_HOLE, cell == HOLE) | select(0u, IS_STEADY, (old_head > 0) & (head >= old_head))
        | select(0u, IS_UNDER_AIR, around.w == IS_OPEN);
    let word = select(select(0u, IS_OPEN, (traits & DRIFTS) != 0u), u32(head) | ways | flags, is_liquid | (cell == HOLE));
    if is_inside(place) {
        textureStore(new_heads, place, vec4(word));
    }
    is_stirred |= (word != own) | (cell == HOLE);

    // A hole that has no head left to climb becomes a bubble, and so in time does one that cannot get on
    // or that lingers under a surface.
    let is_passable = (stored > vec4(0)) & ((around & vec4(IS_HOLE)) == vec4(0u));
    let is_stuck = !any(is_passable & ((vec4(ways) & vec4(LEFT, RIGHT, DOWN, UP)) != vec4(0u)));
    let bursts = (head < height(place.y)) | ((is_stuck | ((around.w & IS_UNDER_AIR) != 0u)) & (random_bits(world.key + 1u, place) % PATIENCE == 0u));
    return Site(select(cell, AIR, (cell == HOLE) & bursts), is_liquid, word);
}
