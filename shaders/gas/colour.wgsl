// The classic colours: black, red, yellow, white.

fn cell_colour(cell: vec2<i32>) -> vec3<f32> {
    let density = min(lane(textureLoad(old_cells, vec2(cell.x >> 2u, cell.y), 0), cell.x) * grid.exposure, 100.0);
    return vec3(density, 0.05 * density * density, 0.0001 * density * density * density);
}
