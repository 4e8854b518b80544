// Each material's colour, changing with age, and a little lighter or darker from grain to grain.

override CHUNKS = false;

fn cell_colour(place: vec2<i32>) -> vec4<f32> {
    var cell = load_cell(place);
    if LEVELLING && cell == HOLE {
        // A hole only keeps account of liquid on the move, so it is shown as that liquid.
        let above = load_cell(place + vec2(0, 1));
        cell = select(cell, above, (traits_of(above) & FLOWS) != 0u);
    }
    // Their alphas are how grainy the material is, and how much it glows.
    let young = unpack4x8unorm(look_up(cell, COLOUR_ROW));
    let old = unpack4x8unorm(look_up(cell, OLD_COLOUR_ROW));
    let age = cell >> AGE_SHIFT;
    var colour = mix(young.rgb, old.rgb, f32(age) / 31.0) * (1.0 + world.grain * young.a * (f32(age & 7u) / 7.0 - 0.5));
    if CHUNKS {
        let next_chunks = place + vec2(1 - world.shifted, 0);
        let is_border = any(place % TILE == vec2(0));
        let tint = select(vec3(0.2, 0.3, 0.6), vec3(0.2, 1.0, 0.5), is_awake(place / TILE));
        colour = mix(colour, tint, select(select(0.08, 0.16, (next_chunks.x & 2) != 0), 0.5, is_border));
    }
    return vec4(colour, old.a);
}
