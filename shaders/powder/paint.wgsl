// Puts the mask's cells on the classic grid. A thread takes one chunk.

import super::put::{mask, placement, replaces};

@group(0) @binding(1) var cells: texture_storage_2d<r32uint, read_write>;

// The texel that holds the cell under a place in the mask (xy), and the cell's first bit in it (z).
fn address(place: vec2<i32>) -> vec3<i32> {
    let cell = placement.corner + place + vec2(placement.shifted, 0);
    return vec3(cell.x >> 1u, cell.y, 16 * (cell.x & 1));
}

// `chunk`, with the mask's cell in it.
fn with_new_cell(chunk: u32, place: vec2<i32>) -> u32 {
    if place.x < 0 || place.x >= i32(textureDimensions(mask).x) {
        return chunk;
    }
    let first_bit = u32(address(place).z);
    let cell = textureLoad(mask, place, 0).x;
    if !replaces(cell, chunk >> first_bit) {
        return chunk;
    }
    return (chunk & ~(0xffffu << first_bit)) | (cell << first_bit);
}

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
