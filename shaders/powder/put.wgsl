// What an edit is under either rule: a mask of new cells, and where it goes.

import super::bits::MATERIAL;

// In the mask, a cell that the edit leaves alone.
const UNTOUCHED = 0xffffu;
// As the material to paint over, every one.
const ANY_MATERIAL = 256u;

struct Placement {
    // The cell under the mask's first texel.
    corner: vec2<i32>,
    // Under physics: of the new particles, or of the hand.
    velocity: vec2<i32>,
    // The cell that the hand draws things toward.
    palm: vec2<i32>,
    // 1 if the grid's chunks are shifted a column to the right.
    shifted: i32,
    replaced: u32,
}

@group(0) @binding(10) var<uniform> placement: Placement;
@group(0) @binding(11) var mask: texture_2d<u32>;

// Whether the mask's `cell` takes the place of `old`. A particle of the right material stays as it is.
fn replaces(cell: u32, old: u32) -> bool {
    let material = old & MATERIAL;
    let may_replace = placement.replaced == ANY_MATERIAL || placement.replaced == material;
    return cell != UNTOUCHED && (cell & MATERIAL) != material && may_replace;
}
