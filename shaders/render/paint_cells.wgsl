// Colours the visible cells of a grid, at most one per pixel. The simulation supplies cell_colour,
// whose alpha says how much a cell glows.

struct PaintedCells {
    first: vec2<f32>,
    cells_per_texel: vec2<f32>,
}

@group(0) @binding(20) var<uniform> painted: PaintedCells;
@group(0) @binding(21) var picture: texture_storage_2d<rgba8unorm, write>;

@compute @workgroup_size(WORKGROUP_WIDTH, WORKGROUP_HEIGHT)
fn main(@builtin(global_invocation_id) id: vec3<u32>) {
    let size = vec2<i32>(textureDimensions(picture));
    let corner = vec2<i32>(id.xy) * vec2(1, STRIP_ROWS);
    if corner.x >= size.x {
        return;
    }
    for (var y = corner.y; y < min(corner.y + STRIP_ROWS, size.y); y++) {
        let texel = vec2(corner.x, y);
        let offset = (vec2<f32>(texel) + 0.5) * painted.cells_per_texel;
        let colour = cell_colour(vec2<i32>(painted.first) + vec2<i32>(offset));
        // Rounded here, since devices may differ by one in how they convert.
        textureStore(picture, texel, round(saturate(colour) * 255.0) * (1.0 / 255.0));
    }
}
