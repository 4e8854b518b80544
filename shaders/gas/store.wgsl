// Writes the new grid.

import super::grid::{Cells, DYE, LANES, MIN_DENSITY, grid, texel_columns};
import super::reach::note_velocities;
import super::strips::WHOLE_TEXELS;

@group(0) @binding(5) var new_cells: texture_storage_2d<rgba32float, write>;
@group(0) @binding(6) var new_dye: texture_storage_2d<rgba32float, write>;

fn times(planes: mat3x4<f32>, factor: vec4<f32>) -> mat3x4<f32> {
    return mat3x4(planes[0] * factor, planes[1] * factor, planes[2] * factor);
}

// The four cells from `x` in row `y`, which must be inside the grid.
fn store_cells(x: i32, y: i32, cells: Cells) {
    let is_inside = (x + LANES < vec4(grid.size.x)) | vec4(WHOLE_TEXELS);
    let is_filled = (cells.density > vec4(MIN_DENSITY)) & is_inside;
    let none = vec4(0.0);
    let vx = select(none, cells.vx, is_filled);
    let vy = select(none, cells.vy, is_filled);
    note_velocities(vx, vy);

    let columns = (x >> 2u) + vec3(0, 1, 2) * texel_columns();
    textureStore(new_cells, vec2(columns.x, y), select(none, cells.density, is_filled));
    textureStore(new_cells, vec2(columns.y, y), vx);
    textureStore(new_cells, vec2(columns.z, y), vy);
    if DYE {
        textureStore(new_dye, vec2(columns.x, y), select(none, cells.dye[0], is_filled));
        textureStore(new_dye, vec2(columns.y, y), select(none, cells.dye[1], is_filled));
        textureStore(new_dye, vec2(columns.z, y), select(none, cells.dye[2], is_filled));
    }
}
