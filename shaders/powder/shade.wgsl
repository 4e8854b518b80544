// Each material's colour, changing with age, and a little lighter or darker from grain to grain.

import super::bits::{AGE_SHIFT, COLOUR_ROW, OLD_COLOUR_ROW};
import super::cells::{look_up, world};
import super::tiles::{TILE, is_awake};

override CHUNKS = false;

// The alpha is how much it glows.
fn material_colour(cell: u32) -> vec4<f32> {
    // Their alphas are how grainy the material is, and how much it glows.
    let young = unpack4x8unorm(look_up(cell, COLOUR_ROW));
    let old = unpack4x8unorm(look_up(cell, OLD_COLOUR_ROW));
    let age = cell >> AGE_SHIFT;
    let shade = 1.0 + world.grain * young.a * (f32(age & 7u) / 7.0 - 0.5);
    return vec4(mix(young.rgb, old.rgb, f32(age) / 31.0) * shade, old.a);
}

// Under `chunks`, tints the tiles by whether they are awake, and more strongly on a stripe.
fn with_chunks(colour: vec4<f32>, place: vec2<i32>, is_on_stripe: bool) -> vec4<f32> {
    if !CHUNKS {
        return colour;
    }
    let is_border = any(place % TILE == vec2(0));
    let tint = select(vec3(0.2, 0.3, 0.6), vec3(0.2, 1.0, 0.5), is_awake(place / TILE));
    return vec4(mix(colour.rgb, tint, select(select(0.08, 0.16, is_on_stripe), 0.5, is_border)), colour.a);
}
