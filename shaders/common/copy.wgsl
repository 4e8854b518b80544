// The yardstick for bandwidth: a copy, in the way that the grids are read and written.

import super::hash::random_bits;
import super::shape::{STRIP_ROWS, WORKGROUP_HEIGHT, WORKGROUP_WIDTH};

// Fills the target with noise instead, which unlike zeros no device can compress.
override MAKES_NOISE = false;

@group(0) @binding(0) var original: texture_2d<f32>;
@group(0) @binding(1) var copy: texture_storage_2d<rgba32float, write>;

fn noise(place: vec2<i32>) -> vec4<f32> {
    let bits = vec4(random_bits(0u, place), random_bits(1u, place), random_bits(2u, place), random_bits(3u, place));
    // Ordinary numbers: the exponent is neither all zeros nor all ones.
    return bitcast<vec4<f32>>((bits & vec4(0xbfffffffu)) | vec4(0x00800000u));
}

@compute @workgroup_size(WORKGROUP_WIDTH, WORKGROUP_HEIGHT)
fn main(@builtin(global_invocation_id) id: vec3<u32>) {
    for (var row = 0; row < STRIP_ROWS; row++) {
        let place = vec2(i32(id.x), i32(id.y) * STRIP_ROWS + row);
        if MAKES_NOISE {
            textureStore(copy, place, noise(place));
        } else {
            textureStore(copy, place, textureLoad(original, place, 0));
        }
    }
}
