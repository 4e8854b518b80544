// Puts a few of the mask's cells, which is one row, where the grid is empty. One thread does it all.

import super::bits::AIR;
import super::put::{address, cells, mask, material_under, with_new_cell};

// Column n - 1 says which of n empty cells to fill, counting from the left.
@group(0) @binding(3) var picks: texture_2d<u32>;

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
        empty_count += u32(material_under(vec2(x, 0)) == AIR);
    }
    var rank = 0u;
    for (var x = 0; x < width; x++) {
        let place = vec2(x, 0);
        if material_under(place) != AIR {
            continue;
        }
        if is_picked(rank, empty_count) {
            let texel = address(place).xy;
            textureStore(cells, texel, vec4(with_new_cell(textureLoad(cells, texel).x, place)));
        }
        rank++;
    }
}
