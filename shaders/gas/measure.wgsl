// Works out the strips' ranges of velocity afresh, after an edit.

@compute @workgroup_size(16, 2)
fn main(@builtin(global_invocation_id) id: vec3<u32>) {
    let corner = vec2<i32>(id.xy) * STRIP;
    if any(corner >= grid.size) {
        return;
    }
    for (var y = corner.y; y < min(corner.y + STRIP.y, grid.size.y); y++) {
        let cells = load_cells(i32(id.x), y);
        note_speeds(cells, cells.density > vec4(0.0));
    }
    store_speeds(id.xy);
}
