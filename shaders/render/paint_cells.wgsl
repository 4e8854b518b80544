// For the kernels that colour the visible cells of a grid, at most one per pixel. A colour's alpha says
// how much the cell glows.

import package::common::shape::STRIP_ROWS;

struct PaintedCells {
    first: vec2<f32>,
    cells_per_texel: vec2<f32>,
}

@group(0) @binding(20) var<uniform> painted: PaintedCells;
@group(0) @binding(21) var picture: texture_storage_2d<rgba8unorm, write>;

// A thread colours a column of texels, from this one up.
fn first_texel(thread: vec2<u32>) -> vec2<i32> {
    return vec2<i32>(thread) * vec2(1, STRIP_ROWS);
}

// The row above the last that the thread colours.
fn column_end(first: vec2<i32>) -> i32 {
    let size = vec2<i32>(textureDimensions(picture));
    return select(first.y, min(first.y + STRIP_ROWS, size.y), first.x < size.x);
}

fn cell_under(texel: vec2<i32>) -> vec2<i32> {
    let offset = (vec2<f32>(texel) + 0.5) * painted.cells_per_texel;
    return vec2<i32>(painted.first) + vec2<i32>(offset);
}

fn paint(texel: vec2<i32>, colour: vec4<f32>) {
    // Rounded here, since devices may differ by one in how they convert.
    textureStore(picture, texel, round(saturate(colour) * 255.0) * (1.0 / 255.0));
}
