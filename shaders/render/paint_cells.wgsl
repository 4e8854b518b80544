// Colours the visible cells of a grid, at most one per pixel. The simulation supplies cell_colour,
// whose alpha says how much a cell glows.

struct PaintedCells {
    first: vec2<f32>,
    cells_per_texel: vec2<f32>,
}

@group(0) @binding(20) var<uniform> painted: PaintedCells;
@group(0) @binding(21) var picture: texture_storage_2d<rgba8unorm, write>;

@compute @workgroup_size(16, 2)
fn main(@builtin(global_invocation_id) id: vec3<u32>) {
    if any(id.xy >= textureDimensions(picture)) {
        return;
    }
    let centre = vec2<f32>(id.xy) + 0.5;
    let colour = cell_colour(vec2<i32>(painted.first) + vec2<i32>(centre * painted.cells_per_texel));
    // Rounded here, since devices may differ by one in how they convert.
    textureStore(picture, id.xy, round(saturate(colour) * 255.0) / 255.0);
}
