// A crowd: many small rectangles of one size, as instances of eight bytes. Corners are snapped to pixels
// in integers, exactly as `pixels_of` in specks.rs does it for a software adapter.

// Lengths are in 2^-fraction_bits of a pixel.
struct SpeckUnits {
    size: vec2<i32>,
    clip_per_pixel: vec2<f32>,
    fraction_bits: u32,
    padding: u32,
}

@group(0) @binding(0) var<uniform> specks: SpeckUnits;

struct Corner {
    @builtin(position) clip: vec4<f32>,
    @location(0) @interpolate(flat) colour: vec4<f32>,
}

@vertex
fn corner(
    @builtin(vertex_index) index: u32,
    @location(0) top_right: vec2<u32>,
    @location(1) colour: vec4<f32>,
) -> Corner {
    let low = (vec2<i32>(top_right) - specks.size) >> vec2(specks.fraction_bits);
    let high = max(vec2<i32>(top_right >> vec2(specks.fraction_bits)), low + 1);
    let pixel = select(low, high, vec2((index & 1u) != 0u, index >= 2u));
    return Corner(vec4(vec2<f32>(pixel) * specks.clip_per_pixel - 1.0, 0.0, 1.0), colour);
}

@fragment
fn fill(in: Corner) -> @location(0) vec4<f32> {
    return vec4(in.colour.rgb, 1.0);
}
