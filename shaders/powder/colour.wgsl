// Colours the classic grid.

import package::common::shape::{WORKGROUP_HEIGHT, WORKGROUP_WIDTH};
import package::render::paint_cells::{cell_under, column_end, first_texel, paint};
import super::cells::{load_cell, world};
import super::shade::{material_colour, with_chunks};

fn cell_colour(place: vec2<i32>) -> vec4<f32> {
    let is_in_odd_chunk = ((place.x + 1 - world.shifted) & 2) != 0;
    return with_chunks(material_colour(load_cell(place)), place, is_in_odd_chunk);
}

@compute @workgroup_size(WORKGROUP_WIDTH, WORKGROUP_HEIGHT)
fn main(@builtin(global_invocation_id) id: vec3<u32>) {
    let first = first_texel(id.xy);
    for (var texel = first; texel.y < column_end(first); texel.y++) {
        paint(texel, cell_colour(cell_under(texel)));
    }
}
