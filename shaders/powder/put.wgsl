// What both kinds of edit share: the mask of new cells, and access to single cells of the grid.

import super::bits::MATERIAL;

// In the mask, a cell that the edit leaves alone.
const UNTOUCHED = 0xffffu;
// As the material to paint over, every one.
const ANY_MATERIAL = 256u;

struct Placement {
    // The cell under the mask's first texel.
    corner: vec2<i32>,
    // 1 if the grid's chunks are shifted a column to the right.
    shifted: i32,
    replaced: u32,
}

@group(0) @binding(0) var<uniform> placement: Placement;
@group(0) @binding(1) var cells: texture_storage_2d<r32uint, read_write>;
@group(0) @binding(2) var mask: texture_2d<u32>;

// The texel that holds the cell under a place in the mask (xy), and the cell's first bit in it (z).
fn address(place: vec2<i32>) -> vec3<i32> {
    let cell = placement.corner + place + vec2(placement.shifted, 0);
    return vec3(cell.x >> 1u, cell.y, 16 * (cell.x & 1));
}

fn material_under(place: vec2<i32>) -> u32 {
    let at = address(place);
    return (textureLoad(cells, at.xy).x >> u32(at.z)) & MATERIAL;
}

// `chunk`, with the mask's cell in it. A particle that is of the right material already stays as it is.
fn with_new_cell(chunk: u32, place: vec2<i32>) -> u32 {
    if place.x < 0 || place.x >= i32(textureDimensions(mask).x) {
        return chunk;
    }
    let first_bit = u32(address(place).z);
    let old = (chunk >> first_bit) & MATERIAL;
    let cell = textureLoad(mask, place, 0).x;
    let may_replace = placement.replaced == ANY_MATERIAL || placement.replaced == old;
    if cell == UNTOUCHED || (cell & MATERIAL) == old || !may_replace {
        return chunk;
    }
    return (chunk & ~(0xffffu << first_bit)) | (cell << first_bit);
}
