// Puts the mask's cells on the grid. A thread takes one chunk.

import super::put::{address, cells, mask, placement, with_new_cell};

@compute @workgroup_size(16, 2)
fn main(@builtin(global_invocation_id) id: vec3<u32>) {
    let cells_before_mask = (placement.corner.x + placement.shifted) & 1;
    let left = vec2(2 * i32(id.x) - cells_before_mask, i32(id.y));
    if any(left >= vec2<i32>(textureDimensions(mask))) {
        return;
    }
    let texel = address(left).xy;
    let chunk = with_new_cell(with_new_cell(textureLoad(cells, texel).x, left), left + vec2(1, 0));
    textureStore(cells, texel, vec4(chunk));
}
