// Reads the gas on a lattice over the whole grid, for fitting scales and tracing streamlines.

import super::grid::grid;
import super::look::look;
import super::quantity::{VORTICITY, derived_quantity, own_quantity};
import super::sample::sample_cell;

// The view's quantity, vx, vy and density.
@group(0) @binding(12) var lattice: texture_storage_2d<rgba32float, write>;

@compute @workgroup_size(16, 2)
fn main(@builtin(global_invocation_id) id: vec3<u32>) {
    let size = vec2<i32>(textureDimensions(lattice));
    let point = vec2<i32>(id.xy);
    if any(point >= size) {
        return;
    }
    let place = (2 * point + 1) * grid.size / (2 * size);
    let cell = sample_cell(place);
    var value = own_quantity(look.quantity, cell);
    if look.quantity >= VORTICITY {
        value = derived_quantity(look.quantity, cell, place);
    }
    textureStore(lattice, point, vec4(value, cell.velocity, cell.density));
}
