// Colours the visible cells of a grid, at most one per pixel. The simulation supplies cell_colour,
// whose alpha says how much a cell glows.

struct PaintedCells {
    first: vec2<i32>,
    count: vec2<i32>,
    texels: vec2<u32>,
}

@group(0) @binding(20) var<uniform> painted: PaintedCells;
@group(0) @binding(21) var image: texture_storage_2d<rgba8unorm, write>;

@compute @workgroup_size(16, 2)
fn main(@builtin(global_invocation_id) id: vec3<u32>) {
    if any(id.xy >= painted.texels) {
        return;
    }
    let cells_per_texel = vec2<f32>(painted.count) / vec2<f32>(painted.texels);
    let cell = painted.first + vec2<i32>((vec2<f32>(id.xy) + 0.5) * cells_per_texel);
    // Rounded here, since devices may differ by one in how they convert.
    textureStore(image, id.xy, round(saturate(cell_colour(cell)) * 255.0) / 255.0);
}
