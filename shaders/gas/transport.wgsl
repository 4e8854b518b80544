// The classic rule as a gather. Each cell adds up its shares from the bottom row up, and from left to
// right. A source that sends nothing adds exactly zero, so how far a tile looks cannot change a bit.

import package::common::shape::{WORKGROUP_HEIGHT, WORKGROUP_WIDTH};
import super::far::gather_far;
import super::grid::{DYE, grid};
import super::near::{can_gather_near, gather_near};
import super::reach::{mark_reach, take_reach, unpack_reach};
import super::strips::{HAS_TALL_STRIPS, strip_corner};
import super::wide::{can_gather_wide, gather_wide};

@compute @workgroup_size(WORKGROUP_WIDTH, WORKGROUP_HEIGHT)
fn main(
    @builtin(workgroup_id) workgroup: vec3<u32>,
    @builtin(local_invocation_id) id: vec3<u32>,
    @builtin(local_invocation_index) thread: u32,
) {
    let tile = grid.first_tile + workgroup.xy;
    let marked = take_reach(tile, thread);
    let corner = strip_corner(tile, id.xy);
    if any(corner >= grid.size) {
        return;
    }
    if (marked != 0u) | !can_gather_near(tile) {
        let reach = unpack_reach(marked);
        // A software adapter runs each branch's code once even when it is not taken, so it does without one.
        if !DYE && !HAS_TALL_STRIPS && can_gather_wide(tile, reach) {
            gather_wide(corner, reach);
        } else {
            gather_far(corner, reach);
        }
    } else {
        gather_near(corner);
    }
    mark_reach(corner);
}
