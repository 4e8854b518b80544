// Counts each material's cells.

import package::common::shape::{STRIP_ROWS, WORKGROUP_HEIGHT, WORKGROUP_WIDTH};
import super::bits::{AIR, MATERIAL};
import super::cells::{load_cell, world};

@group(0) @binding(3) var<storage, read_write> counts: array<atomic<u32>, 256>;

var<workgroup> group_counts: array<atomic<u32>, 256>;

@compute @workgroup_size(WORKGROUP_WIDTH, WORKGROUP_HEIGHT)
fn main(@builtin(global_invocation_id) id: vec3<u32>, @builtin(local_invocation_index) thread: u32) {
    let x = i32(id.x);
    let bottom = i32(id.y) * STRIP_ROWS;
    let top = select(bottom, min(bottom + STRIP_ROWS, world.size.y), x < world.size.x);
    // Most of a column is long runs of one material, each of which costs one atomic.
    var material = AIR;
    var run = 0u;
    for (var y = bottom; y < top; y++) {
        let next = load_cell(vec2(x, y)) & MATERIAL;
        if next != material {
            atomicAdd(&group_counts[material], run);
            material = next;
            run = 0u;
        }
        run++;
    }
    atomicAdd(&group_counts[material], run);
    workgroupBarrier();
    for (var counted = thread; counted < 256u; counted += WORKGROUP_WIDTH * WORKGROUP_HEIGHT) {
        let count = atomicLoad(&group_counts[counted]);
        if count != 0u {
            atomicAdd(&counts[counted], count);
        }
    }
}
