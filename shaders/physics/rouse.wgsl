// Wakes each sleeping tile that the coarse levels have brought a change in pressure to. A thread takes a tile.

import package::powder::cells::world;
import package::powder::tiles::{TILE, is_awake, wake_between};
import super::equation::COARSENING;

// The coarse cells beyond a tile whose change can reach it in this step.
const MARGIN = 2;

@group(0) @binding(8) var coarser_changes: texture_2d<i32>;

@compute @workgroup_size(16, 2)
fn main(@builtin(global_invocation_id) id: vec3<u32>) {
    let tile = vec2<i32>(id.xy);
    if any(tile >= world.tiles) || is_awake(tile) {
        return;
    }
    let first = max(tile * TILE / COARSENING - MARGIN, vec2(0));
    let end = min((tile + 1) * TILE / COARSENING + MARGIN, vec2<i32>(textureDimensions(coarser_changes)));
    var any_change = 0;
    for (var y = first.y; y < end.y; y++) {
        for (var x = first.x; x < end.x; x++) {
            any_change |= textureLoad(coarser_changes, vec2(x, y), 0).x;
        }
    }
    if any_change != 0 {
        wake_between(tile * TILE, tile * TILE);
    }
}
