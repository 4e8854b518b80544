// Marks the tiles' reach afresh, after an edit or a change of parameters.

import package::common::shape::{STRIP_ROWS, WORKGROUP_HEIGHT, WORKGROUP_WIDTH};
import super::grid::{grid, load_cells};
import super::reach::{mark_reach, note_velocities};
import super::strips::strip_size;

@compute @workgroup_size(WORKGROUP_WIDTH, WORKGROUP_HEIGHT)
fn main(@builtin(global_invocation_id) id: vec3<u32>) {
    let corner = vec2<i32>(id.xy) * strip_size();
    if any(corner >= grid.size) {
        return;
    }
    for (var y = corner.y; y < min(corner.y + STRIP_ROWS, grid.size.y); y++) {
        let cells = load_cells(i32(id.x), y);
        let is_filled = cells.density > vec4(0.0);
        note_velocities(select(vec4(0.0), cells.vx, is_filled), select(vec4(0.0), cells.vy, is_filled));
    }
    mark_reach(corner);
}
