// The view's settings.

struct Look {
    // What the ends of the view's colour map stand for.
    range: vec2<f32>,
    exposure: f32,
    // A row of `ramps`.
    ramp: u32,
    // Where the lower left arrow is, in cells, and how far apart they are.
    arrow_origin: vec2<f32>,
    arrow_spacing: f32,
    arrow_columns: u32,
    // The speed that an arrow shows at full length, and a screen point's length in cells.
    full_speed: f32,
    point: f32,
    // One of those in `quantity.wgsl`.
    quantity: u32,
    unused: u32,
}

@group(0) @binding(9) var<uniform> look: Look;
