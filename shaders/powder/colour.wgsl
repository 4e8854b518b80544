// Each material's colour, changing with age, and a little lighter or darker from grain to grain.

import package::common::shape::{WORKGROUP_HEIGHT, WORKGROUP_WIDTH};
import package::render::paint_cells::{cell_under, column_end, first_texel, paint};
import super::bits::{AGE_SHIFT, COLOUR_ROW, FLOWS, HOLE, OLD_COLOUR_ROW};
import super::cells::{LEVELLING, load_cell, look_up, traits_of, world};
import super::tiles::{TILE, is_awake};

override CHUNKS = false;

fn cell_colour(place: vec2<i32>) -> vec4<f32> {
    var cell = load_cell(place);
    if LEVELLING && cell == HOLE {
        // A hole only keeps account of liquid on the move, so it is shown as that liquid.
        let above = load_cell(place + vec2(0, 1));
        cell = select(cell, above, (traits_of(above) & FLOWS) != 0u);
    }
    // Their alphas are how grainy the material is, and how much it glows.
    let young = unpack4x8unorm(look_up(cell, COLOUR_ROW));
    let old = unpack4x8unorm(look_up(cell, OLD_COLOUR_ROW));
    let age = cell >> AGE_SHIFT;
    var colour = mix(young.rgb, old.rgb, f32(age) / 31.0) * (1.0 + world.grain * young.a * (f32(age & 7u) / 7.0 - 0.5));
    if CHUNKS {
        let next_chunks = place + vec2(1 - world.shifted, 0);
        let is_border = any(place % TILE == vec2(0));
        let tint = select(vec3(0.2, 0.3, 0.6), vec3(0.2, 1.0, 0.5), is_awake(place / TILE));
        colour = mix(colour, tint, select(select(0.08, 0.16, (next_chunks.x & 2) != 0), 0.5, is_border));
    }
    return vec4(colour, old.a);
}

@compute @workgroup_size(WORKGROUP_WIDTH, WORKGROUP_HEIGHT)
fn main(@builtin(global_invocation_id) id: vec3<u32>) {
    let first = first_texel(id.xy);
    for (var texel = first; texel.y < column_end(first); texel.y++) {
        paint(texel, cell_colour(cell_under(texel)));
    }
}
