// Each material's colour, a little lighter or darker from grain to grain.

fn cell_colour(place: vec2<i32>) -> vec4<f32> {
    let cell = load_cell(place);
    let colour = unpack4x8unorm(textureLoad(materials, vec2(cell & MATERIAL, 1u), 0).x);
    let shade = f32(cell >> SHADE_SHIFT) / 31.0 - 0.5;
    return vec4(colour.rgb * (1.0 + world.grain * colour.a * shade), 0.0);
}
