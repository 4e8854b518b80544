// The mass flux into a tunnel, for each row.

@group(0) @binding(19) var inflows: texture_2d<f32>;

fn inflow_at(y: i32) -> f32 {
    return textureLoad(inflows, vec2(y, 0), 0).x;
}
