// The classic rule as a gather. Each cell adds up its shares from the bottom row up, and from left to
// right. A source that sends nothing adds exactly zero, so how far a tile looks cannot change a bit.

@compute @workgroup_size(WORKGROUP_WIDTH, WORKGROUP_HEIGHT)
fn main(
    @builtin(global_invocation_id) id: vec3<u32>,
    @builtin(workgroup_id) tile: vec3<u32>,
    @builtin(local_invocation_index) thread: u32,
) {
    let marked = take_reach(tile.xy, thread);
    let corner = vec2<i32>(id.xy) * strip_size();
    if any(corner >= grid.size) {
        return;
    }
    if (marked != 0u) | !can_gather_near(tile.xy) {
        let reach = unpack_reach(marked);
        // A software adapter runs each branch's code once even when it is not taken, so it does without one.
        if !DYE && !HAS_TALL_STRIPS && can_gather_wide(tile.xy, reach) {
            gather_wide(corner, reach);
        } else {
            gather_far(corner, reach);
        }
    } else {
        gather_near(corner);
    }
    mark_reach(corner);
}
