// Specks that drift with the gas. They belong to the picture, and never touch the state.

import super::edges::load_at;

const TRACER_LIFE = 400u;

struct Tracer {
    position: vec2<f32>,
    // Substeps left, and lives so far.
    life: u32,
    births: u32,
}

@group(0) @binding(11) var<storage, read_write> tracers: array<Tracer>;

fn velocity_at(point: vec2<f32>) -> vec2<f32> {
    let low = vec2<i32>(floor(point - 0.5));
    let part = fract(point - 0.5);
    let bottom = mix(load_at(low).velocity, load_at(low + vec2(1, 0)).velocity, part.x);
    let top = mix(load_at(low + vec2(0, 1)).velocity, load_at(low + vec2(1, 1)).velocity, part.x);
    return mix(bottom, top, part.y);
}
