// Thins a mask of the top row to a few cells where the grid is empty. One thread does it all.

import super::bits::{AIR, MATERIAL};
import super::cells::{load_cell, world};
import super::put::{UNTOUCHED, mask};

// Column n - 1 says which of n empty cells to fill, counting from the left.
@group(0) @binding(3) var picks: texture_2d<u32>;
@group(0) @binding(5) var thinned: texture_storage_2d<r32uint, write>;

fn is_empty(x: i32) -> bool {
    return (load_cell(vec2(x, world.size.y - 1)) & MATERIAL) == AIR;
}

fn is_picked(rank: u32, empty_count: u32) -> bool {
    for (var row = 0u; row < textureDimensions(picks).y; row++) {
        if textureLoad(picks, vec2(empty_count - 1u, row), 0).x == rank {
            return true;
        }
    }
    return false;
}

@compute @workgroup_size(16, 2)
fn main(@builtin(local_invocation_index) thread: u32) {
    if thread != 0u {
        return;
    }
    let width = i32(textureDimensions(mask).x);
    var empty_count = 0u;
    for (var x = 0; x < width; x++) {
        empty_count += u32(is_empty(x));
    }
    var rank = 0u;
    for (var x = 0; x < width; x++) {
        var cell = UNTOUCHED;
        if is_empty(x) {
            cell = select(UNTOUCHED, textureLoad(mask, vec2(x, 0), 0).x, is_picked(rank, empty_count));
            rank++;
        }
        textureStore(thinned, vec2(x, 0), vec4(cell));
    }
}
