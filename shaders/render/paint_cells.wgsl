// Colours the visible cells of a grid, at most one per pixel. The simulation supplies cell_colour,
// whose alpha says how much a cell glows.

struct PaintedCells {
    first: vec2<f32>,
    cells_per_texel: vec2<f32>,
}

@group(0) @binding(20) var<uniform> painted: PaintedCells;

// One triangle that covers the whole picture.
@vertex
fn cover(@builtin(vertex_index) index: u32) -> @builtin(position) vec4<f32> {
    return vec4(select(vec2(-1.0), vec2(3.0), vec2(index == 1u, index == 2u)), 0.0, 1.0);
}

@fragment
fn paint(@builtin(position) texel: vec4<f32>) -> @location(0) vec4<f32> {
    let colour = cell_colour(vec2<i32>(painted.first) + vec2<i32>(texel.xy * painted.cells_per_texel));
    // Rounded here, since devices may differ by one in how they convert.
    return round(saturate(colour) * 255.0) / 255.0;
}
