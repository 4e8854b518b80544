// Writes the new grid.

@group(0) @binding(2) var new_cells: texture_storage_2d<rgba32float, write>;

// Mass and momentum, which unlike velocities can be added up.
struct Sums {
    mass: vec4<f32>,
    px: vec4<f32>,
    py: vec4<f32>,
}

fn store_sums(x: i32, y: i32, sums: Sums) {
    let filled = (sums.mass > vec4(TRACE)) & (x + LANES < vec4(grid.size.x)) & vec4(y < grid.size.y);
    let mass = max(sums.mass, vec4(TRACE));
    let none = vec4(0.0);
    let cells = Cells(select(none, mass, filled), select(none, sums.px / mass, filled), select(none, sums.py / mass, filled));
    note_speeds(cells, filled);
    if y < grid.size.y {
        let column = x >> 2u;
        textureStore(new_cells, vec2(column, y), cells.density);
        textureStore(new_cells, vec2(column + texel_columns(), y), cells.vx);
        textureStore(new_cells, vec2(column + 2 * texel_columns(), y), cells.vy);
    }
}
