// Moves particles one way along rows or columns, as far as their offsets say and the way is clear. The front
// one goes first, so a whole run moves at once, and none passes another or a wall.
//
// A thread writes one chunk of a line. It first looks ahead to the end of the run that leaves the chunk, so
// the result is that of the whole line at once, and a falling body has no seams.

import package::common::hash::hash;
import package::common::shape::{STRIP_ROWS, WORKGROUP_HEIGHT, WORKGROUP_WIDTH};
import package::powder::bits::AIR;
import package::powder::cells::{is_inside, world};
import package::powder::tiles::needs_work;
import super::columns::strip_start;
import super::particle::{
    LONGEST_MOVE, UNIT_OFFSET, decode, encode, hole_like, is_air, is_pushable, is_vacant, load_texel, new_cells
};

// A push passes through this many cells of gas.
const PUSH_REACH = 16;

// Which of a step's four passes this is: two along one axis, and then two along the other.
@group(0) @binding(9) var<storage> turn: u32;

// The chunk's hindmost cell, and the way that it moves.
var<private> origin: vec2<i32>;
var<private> along: vec2<i32>;

fn load_at(index: i32) -> vec4<u32> {
    return load_texel(origin + index * along);
}

fn store_at(index: i32, texel: vec4<u32>) {
    let place = origin + index * along;
    if (index >= 0) & (index < STRIP_ROWS) & is_inside(place) {
        textureStore(new_cells, place, texel);
    }
}

// The cells that a particle would go by itself: its offset, rounded with halves toward its own cell.
fn own_move(texel: vec4<u32>) -> i32 {
    let offset = dot(decode(texel).offset, along);
    return clamp((offset + UNIT_OFFSET / 2 - 1) >> 3u, 0, LONGEST_MOVE);
}

// A gas also gives way to whatever comes up behind it.
fn wanted_move(index: i32, texel: vec4<u32>) -> i32 {
    var wanted = own_move(texel);
    var gaps = 0;
    var is_pushed = is_pushable(texel);
    for (var behind = index - 1; is_pushed; behind--) {
        let other = load_at(behind);
        let is_pusher = !is_vacant(other) & !is_pushable(other);
        wanted = select(wanted, max(wanted, own_move(other) - gaps), is_pusher);
        gaps += i32(is_vacant(other));
        is_pushed = !is_pusher & (gaps < LONGEST_MOVE) & (index - behind < PUSH_REACH);
    }
    return wanted;
}

// Where the first particle from `start` on will come to be, or further than any behind it can go.
fn limit_ahead(start: i32) -> i32 {
    var limit = start + LONGEST_MOVE;
    var passed = 0;
    for (var index = start; index - passed < limit; index++) {
        let texel = load_at(index);
        if !is_vacant(texel) {
            limit = min(limit, index + wanted_move(index, texel) - passed);
            passed++;
        }
    }
    return limit;
}

fn after_moving(texel: vec4<u32>, cells: i32) -> vec4<u32> {
    var particle = decode(texel);
    particle.offset -= along * UNIT_OFFSET * min(cells, own_move(texel));
    return encode(particle);
}

// Copies the cells at the front that stay put, which in most chunks is all. Gives the index of the next.
fn copy_still_front() -> i32 {
    var index = STRIP_ROWS - 1;
    for (; index >= -LONGEST_MOVE; index--) {
        let texel = load_at(index);
        if (own_move(texel) > 0) | is_pushable(texel) {
            break;
        }
        store_at(index, texel);
    }
    return index;
}

fn shift_chunk() {
    let front = copy_still_front();
    if front < -LONGEST_MOVE {
        return;
    }
    var limit = limit_ahead(front + 1);
    // What the cell just ahead held, and where that went.
    var leader = vec4(AIR);
    var leader_end = front + 1;
    for (var index = front; index >= -LONGEST_MOVE; index--) {
        let texel = load_at(index);
        let end = select(min(index + wanted_move(index, texel), limit - 1), index, is_vacant(texel));
        limit = select(end, limit, is_vacant(texel));
        store_at(end, after_moving(texel, end - index));

        // A gap that opens with matter or a wall behind it is made of holes.
        let trail = select(hole_like(leader), vec4(AIR), is_air(texel) | is_pushable(leader));
        for (var gap = end + 1; gap < leader_end; gap++) {
            store_at(gap, trail);
        }
        leader = texel;
        leader_end = end;
    }
}

@compute @workgroup_size(WORKGROUP_WIDTH, WORKGROUP_HEIGHT)
fn main(@builtin(workgroup_id) workgroup: vec3<u32>, @builtin(local_invocation_id) thread: vec3<u32>) {
    // The axes take turns to go first, and a coin picks the way that does.
    let is_vertical = ((turn / 2u + u32(world.shifted)) & 1u) != 0u;
    let is_forward = ((hash(world.key + 2u + turn / 2u) + turn) & 1u) != 0u;
    let axis = select(vec2(1, 0), vec2(0, 1), is_vertical);
    let first = select(strip_start(workgroup.yx, thread.xy).yx, strip_start(workgroup.xy, thread.xy), is_vertical);
    if needs_work(first) {
        along = select(-axis, axis, is_forward);
        origin = select(first + (STRIP_ROWS - 1) * axis, first, is_forward);
        shift_chunk();
    }
}
