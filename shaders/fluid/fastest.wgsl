// Finds the fastest wave afresh, after an edit or a change of parameters. The clock must be zeroed first.

import package::common::shape::{STRIP_ROWS, WORKGROUP_HEIGHT, WORKGROUP_WIDTH};
import package::gas::grid::{FIXTURES, grid, load_mark, old_cells};
import package::gas::marks::{FIXTURE, OBSTACLE};
import super::clock::note_wave_speed;
import super::state::{copy_fluid, wave_speed, within_limits};

@compute @workgroup_size(WORKGROUP_WIDTH, WORKGROUP_HEIGHT)
fn main(@builtin(global_invocation_id) id: vec3<u32>) {
    copy_fluid();
    let corner = vec2<i32>(id.xy) * vec2(1, STRIP_ROWS);
    if corner.x >= grid.size.x {
        return;
    }
    var fastest = 0.0;
    for (var place = corner; place.y < min(corner.y + STRIP_ROWS, grid.size.y); place.y++) {
        if !FIXTURES || (load_mark(place) & FIXTURE) != OBSTACLE {
            fastest = max(fastest, wave_speed(within_limits(textureLoad(old_cells, place, 0))));
        }
    }
    note_wave_speed(fastest, 0u);
}
