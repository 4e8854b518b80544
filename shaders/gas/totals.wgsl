// Partial sums for the stats, one per thread. The CPU adds them up in double precision.

struct Totals {
    mass: f32,
    momentum_x: f32,
    momentum_y: f32,
    kinetic_energy: f32,
    peak_density: f32,
}

@group(0) @binding(10) var<storage, read_write> totals: array<Totals>;

@compute @workgroup_size(16, 2)
fn main(@builtin(global_invocation_id) id: vec3<u32>, @builtin(num_workgroups) groups: vec3<u32>) {
    let threads = vec2<i32>(groups.xy) * vec2(16, 2);
    var sums = vec4(0.0);
    var peak = vec4(0.0);
    for (var y = i32(id.y); y < grid.size.y; y += threads.y) {
        var row = vec4(0.0);
        for (var column = i32(id.x); column < texel_columns(); column += threads.x) {
            let cells = load_cells(column, y);
            let energy = 0.5 * (cells.vx * cells.vx + cells.vy * cells.vy);
            row += cells.density * mat4x4(vec4(1.0), cells.vx, cells.vy, energy);
            peak = max(peak, cells.density);
        }
        sums += row;
    }
    totals[id.y * u32(threads.x) + id.x] = Totals(sums.x, sums.y, sums.z, sums.w, max(max(peak.x, peak.y), max(peak.z, peak.w)));
}
