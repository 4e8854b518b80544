// One step. A thread works up its strip, and lets the columns on either side and a row at each end take
// their course too, to know what its own cells meet. It writes only its own.

import package::common::hash::{hash, random_bits};
import package::common::shape::{STRIP_ROWS, WORKGROUP_HEIGHT, WORKGROUP_WIDTH};
import super::bits::{AIR, HELD, REACTIVE, RESTS, WALL};
import super::cells::{is_inside, old_cells, pack, traits_of, unpack, world};
import super::motion::{Chunk, Row, displaces, fall, has, sidestep};
import super::reactions::{age_cell, react};
import super::strips::{Strip, note_stirred_rows, strip_of, wake_if_stirred};
import super::tiles::{TILE, is_stirred};

@group(0) @binding(3) var new_cells: texture_storage_2d<r32uint, write>;

// A row that no strip comes to.
const NEVER = -2;

// The two stored chunks that a strip and its neighbouring columns lie in.
struct Sources {
    chunks: vec2<i32>,
    // The grid's height, or 0 for a chunk beyond its sides.
    heights: vec2<u32>,
}

fn sources_of(strip: Strip) -> Sources {
    let chunks = ((strip.left - 1 + world.shifted) >> 1u) + vec2(0, 1);
    let is_stored = (chunks >= vec2(0)) & (2 * chunks - world.shifted < vec2(world.size.x));
    return Sources(select(vec2(0), chunks, is_stored), select(vec2(0u), vec2(u32(world.size.y)), is_stored));
}

// Walls, beyond the edges.
fn load_row(sources: Sources, y: i32) -> Row {
    let nearest = min(u32(y), u32(world.size.y - 1));
    let stored = vec2(
        textureLoad(old_cells, vec2(u32(sources.chunks.x), nearest), 0).x,
        textureLoad(old_cells, vec2(u32(sources.chunks.y), nearest), 0).x,
    );
    let chunks = select(pack(vec2(WALL)).xy, stored, vec2(u32(y)) < sources.heights);
    let cells = vec4(unpack(chunks.x), unpack(chunks.y));
    return Row(cells, vec4(traits_of(cells.x), traits_of(cells.y), traits_of(cells.z), traits_of(cells.w)));
}

// Empties those of the chunk's two cells that lie in the drain.
fn drain(row: Row, place: vec2<i32>) -> Row {
    let x = place.x + vec4(-1, 0, 1, 2);
    let is_own = vec4(false, true, true, false) & vec4(place.y == 0);
    let in_drain = is_own & (x >= vec4(world.drain.x)) & (x < vec4(world.drain.y)) & has(row.traits, RESTS);
    return Row(select(row.cells, vec4(AIR), in_drain), select(row.traits, vec4(HELD), in_drain));
}

// A chunk's cells once they have aged, and reacted with each other.
fn update_chunk(chunk: Chunk, place: vec2<i32>, bits: u32) -> vec2<u32> {
    let ageing_bits = unpack(hash(bits + 1u));
    let left = age_cell(chunk.cells.x, chunk.traits.x, ageing_bits.x);
    let right = age_cell(chunk.cells.y, chunk.traits.y, ageing_bits.y);
    return react(vec2(left, right), is_inside(place) & is_inside(place + vec2(1, 0)), bits);
}

// A chunk (zw) and the one below it (xy), after their reaction. One column reacts downward and the other
// upward, so that every pair has its turn as the chunks shift.
fn react_downward(cells: vec4<u32>, place: vec2<i32>, has_row_below: bool, bits: u32) -> vec4<u32> {
    let is_right = (place.y & 1) != 0;
    let may_react = has_row_below & is_inside(place + vec2(i32(is_right), 0));
    let pair = react(select(cells.xz, cells.yw, is_right), may_react, hash(bits + 2u));
    return select(vec4(pair.x, cells.y, pair.y, cells.w), vec4(cells.x, pair.x, cells.z, pair.y), is_right);
}

fn update_strip(strip: Strip) {
    let sources = sources_of(strip);
    // Where the first row's cells may go depends on the fall in the row under it, and so on two more.
    let fourth = load_row(sources, strip.bottom - 4);
    let third = load_row(sources, strip.bottom - 3);
    var below = load_row(sources, strip.bottom - 2);
    var row = load_row(sources, strip.bottom - 1);
    var floor = fall(third, below, row, displaces(third.traits, fourth.traits)).traits;
    var below_sinks = displaces(below.traits, third.traits);
    var cells_below = vec2(0u);
    var traits_below = 0u;
    var changes = 0u;
    let own_rows = u32(world.size.y - strip.bottom);

    // These two are the same for all of a workgroup, which makes the loop and the drain's branch cheap.
    let may_drain = (strip.tile.y == 0) & (world.drain.x < world.drain.y);
    let drain_rise = select(NEVER, 0, may_drain);
    let rows = min(STRIP_ROWS, world.size.y - strip.tile.y * TILE.y);
    for (var rise = -1; rise <= rows; rise++) {
        let place = vec2(strip.left, strip.bottom + rise);
        let bits = random_bits(world.key, place);
        let above = load_row(sources, place.y + 1);
        var fallen = fall(below, row, above, below_sinks);
        let next_floor = fallen.traits;
        if rise == drain_rise {
            fallen = drain(fallen, place);
        }
        let chunk = sidestep(fallen, floor, (bits & 1u) != 0u);

        var cells = vec4(cells_below, chunk.cells);
        let traits = fallen.traits.y | fallen.traits.z;
        if ((traits | traits_below) & REACTIVE) != 0u {
            let has_row_below = (rise >= 0) & (place.y > 0);
            cells = react_downward(vec4(cells_below, update_chunk(chunk, place, bits)), place, has_row_below, bits);
        }
        if u32(rise - 1) < own_rows {
            textureStore(new_cells, vec2(strip.chunk, place.y - 1), pack(cells.xy));
            changes |= (cells.x ^ below.cells.y) | (cells.y ^ below.cells.z);
        }

        // A tall strip finds out where it is stirred, to wake fewer tiles. For a short one that does not pay.
        if STRIP_ROWS > 16 {
            is_stirred |= changes != 0u;
            changes = 0u;
            note_stirred_rows(place.y - 1, place.y);
        }

        below_sinks = displaces(row.traits, below.traits);
        below = row;
        row = above;
        floor = next_floor;
        cells_below = cells.zw;
        traits_below = traits;
    }
    is_stirred |= changes != 0u;
}

@compute @workgroup_size(WORKGROUP_WIDTH, WORKGROUP_HEIGHT)
fn main(@builtin(workgroup_id) workgroup: vec3<u32>, @builtin(local_invocation_id) thread: vec3<u32>) {
    let strip = strip_of(workgroup.xy, thread.xy);
    if strip.exists {
        update_strip(strip);
        wake_if_stirred(strip);
    }
}
