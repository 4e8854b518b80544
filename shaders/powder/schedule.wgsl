// Lists the tiles that are awake, and sizes the dispatch that works on them.

import super::cells::world;
import super::tiles::{MOST_WORKGROUPS, is_awake};

struct Roster {
    workgroups: array<atomic<u32>, 3>,
    count: atomic<u32>,
    tiles: array<u32>,
}

@group(0) @binding(5) var<storage, read_write> roster: Roster;
@group(0) @binding(6) var<storage, read_write> next_roster: array<u32, 4>;

// A workgroup claims its places in the roster all at once, since atomics on one address take turns.
var<workgroup> awake_count: atomic<u32>;
var<workgroup> first_place: u32;

fn claim_places(count: u32) -> u32 {
    let first = atomicAdd(&roster.count, count);
    let end = first + count;
    atomicMax(&roster.workgroups[0], min(end, MOST_WORKGROUPS));
    atomicMax(&roster.workgroups[1], (end + MOST_WORKGROUPS - 1u) / MOST_WORKGROUPS);
    return first;
}

@compute @workgroup_size(16, 2)
fn main(@builtin(global_invocation_id) id: vec3<u32>, @builtin(local_invocation_index) thread: u32) {
    let tile = vec2<i32>(id.xy);
    if all(tile == vec2(0)) {
        next_roster = array(0u, 0u, 0u, 0u);
        atomicStore(&roster.workgroups[2], 1u);
    }
    let is_listed = all(tile < world.tiles) && is_awake(tile);
    var rank = 0u;
    if is_listed {
        rank = atomicAdd(&awake_count, 1u);
    }
    workgroupBarrier();
    if thread == 0u {
        first_place = claim_places(atomicLoad(&awake_count));
    }
    workgroupBarrier();
    if is_listed {
        roster.tiles[first_place + rank] = id.x | (id.y << 16u);
    }
}
