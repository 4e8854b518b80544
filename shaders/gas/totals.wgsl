// Partial sums for the stats, one per workgroup. The CPU adds them up in double precision.
// Rounding depends on the order of a sum, so this kernel's shape goes by the grid's size alone.

import package::common::shape::{STRIP_ROWS, WORKGROUP_HEIGHT, WORKGROUP_WIDTH};
import super::grid::{Cell, Cells, cells_of, grid, load_cells, texel_columns};
import super::sample::{PACKED, sample_cell};

const THREADS = 32u;

struct Totals {
    mass: f32,
    momentum_x: f32,
    momentum_y: f32,
    kinetic_energy: f32,
    peak_density: f32,
    // The sum of density × temperature.
    heat: f32,
}

@group(0) @binding(10) var<storage, read_write> totals: array<Totals>;

// Each thread's mass, momentum and kinetic energy, its peak density, and its heat.
var<workgroup> thread_sums: array<vec4<f32>, THREADS>;
var<workgroup> thread_peaks: array<f32, THREADS>;
var<workgroup> thread_heats: array<f32, THREADS>;

fn cell_or_nothing(x: i32, y: i32) -> Cell {
    var cell = sample_cell(vec2(min(x, grid.size.x - 1), y));
    cell.density = select(0.0, cell.density, x < grid.size.x);
    return cell;
}

fn sum_strip(column: i32, bottom: i32, thread: u32) {
    var sums = vec4(0.0);
    var peaks = vec4(0.0);
    var heat = 0.0;
    let top = select(bottom, min(bottom + STRIP_ROWS, grid.size.y), column < texel_columns());
    for (var y = bottom; y < top; y++) {
        var cells: Cells;
        if PACKED {
            let x = 4 * column;
            let row = array(cell_or_nothing(x, y), cell_or_nothing(x + 1, y), cell_or_nothing(x + 2, y), cell_or_nothing(x + 3, y));
            cells = cells_of(row[0], row[1], row[2], row[3]);
            heat += dot(cells.density, vec4(row[0].temperature, row[1].temperature, row[2].temperature, row[3].temperature));
        } else {
            cells = load_cells(column, y);
        }
        let energy = 0.5 * (cells.vx * cells.vx + cells.vy * cells.vy);
        sums += cells.density * mat4x4(vec4(1.0), cells.vx, cells.vy, energy);
        peaks = max(peaks, cells.density);
    }
    thread_sums[thread] = sums;
    thread_peaks[thread] = max(max(peaks.x, peaks.y), max(peaks.z, peaks.w));
    thread_heats[thread] = heat;
}

fn sum_threads() -> Totals {
    var sums = vec4(0.0);
    var peak = 0.0;
    var heat = 0.0;
    for (var thread = 0u; thread < THREADS; thread++) {
        sums += thread_sums[thread];
        peak = max(peak, thread_peaks[thread]);
        heat += thread_heats[thread];
    }
    return Totals(sums.x, sums.y, sums.z, sums.w, peak, heat);
}

@compute @workgroup_size(WORKGROUP_WIDTH, WORKGROUP_HEIGHT)
fn main(
    @builtin(global_invocation_id) id: vec3<u32>,
    @builtin(local_invocation_index) thread: u32,
    @builtin(workgroup_id) group: vec3<u32>,
    @builtin(num_workgroups) groups: vec3<u32>,
) {
    sum_strip(i32(id.x), i32(id.y) * STRIP_ROWS, thread);
    workgroupBarrier();
    if thread == 0u {
        totals[group.y * groups.x + group.x] = sum_threads();
    }
}
