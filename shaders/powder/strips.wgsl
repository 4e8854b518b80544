// Gives each thread of a scheduled dispatch its strip: one chunk wide, in a tile that is awake.

import package::common::shape::STRIP_ROWS;
import super::cells::{unpack, world};
import super::tiles::{MOST_WORKGROUPS, TILE, is_stirred, wake_between};

// How far from what is stirred the tiles wake. A step carries news of a change at most 2 columns and 4 rows.
const WAKING_DISTANCE = 6;

struct Roster {
    workgroups: array<u32, 3>,
    count: u32,
    tiles: array<u32>,
}

@group(0) @binding(5) var<storage> roster: Roster;

struct Strip {
    tile: vec2<i32>,
    // In the grid that the step writes.
    chunk: i32,
    left: i32,
    bottom: i32,
    exists: bool,
}

var<private> lowest_stirred = 1 << 30u;
var<private> highest_stirred = -(1 << 30u);

fn strip_of(workgroup: vec2<u32>, thread: vec2<u32>) -> Strip {
    let place = workgroup.y * MOST_WORKGROUPS + workgroup.x;
    let tile = vec2<i32>(unpack(roster.tiles[min(place, roster.count - 1u)]));
    let chunk = tile.x * TILE.x / 2 + i32(thread.x);
    let left = 2 * chunk - (1 - world.shifted);
    let bottom = tile.y * TILE.y + i32(thread.y) * STRIP_ROWS;
    let exists = (place < roster.count) & (left < world.size.x) & (bottom <= world.size.y);
    return Strip(tile, chunk, left, bottom, exists);
}

// If anything was stirred since the last call, puts it down to these rows.
fn note_stirred_rows(lowest: i32, highest: i32) {
    if is_stirred {
        lowest_stirred = min(lowest_stirred, lowest);
        highest_stirred = max(highest_stirred, highest);
    }
    is_stirred = false;
}

// A strip is at most half as high as a tile, so what it wakes spans less than one.
fn wake_if_stirred(strip: Strip) {
    note_stirred_rows(strip.bottom - 1, strip.bottom + STRIP_ROWS);
    if lowest_stirred <= highest_stirred {
        let low = vec2(strip.left, lowest_stirred) - WAKING_DISTANCE;
        wake_between(low, vec2(strip.left + 1, highest_stirred) + WAKING_DISTANCE);
    }
}
