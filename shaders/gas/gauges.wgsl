// Takes a list of readings: of the gas in a cell, or of the force on a run of an obstacle's cells.

import super::grid::old_cells;
import super::sample::sample_cell;

// Column, row and length. A length of 0 asks for the gas.
@group(0) @binding(11) var gauges: texture_2d<u32>;
// Density, vx, vy and temperature; or the force over the latest step, and over the one before.
@group(0) @binding(12) var readings: texture_storage_2d<rgba32float, write>;

@compute @workgroup_size(16, 2)
fn main(@builtin(global_invocation_id) id: vec3<u32>) {
    if any(id.xy >= textureDimensions(readings)) {
        return;
    }
    let gauge = vec3<i32>(textureLoad(gauges, id.xy, 0).xyz);
    var reading = vec4(0.0);
    if gauge.z == 0 {
        let cell = sample_cell(gauge.xy);
        reading = vec4(cell.density, cell.velocity, cell.temperature);
    }
    for (var x = gauge.x; x < gauge.x + gauge.z; x++) {
        reading += textureLoad(old_cells, vec2(x, gauge.y), 0);
    }
    textureStore(readings, id.xy, reading);
}
