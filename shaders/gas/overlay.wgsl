// Turns velocities into arrows, or tracers into streaks, as quads for the renderer.

import package::render::forms::CAPSULE;
import super::edges::load_at;
import super::grid::grid;
import super::look::look;
import super::tracers::{tracers, velocity_at};

override ARROWS = true;

// As `Quad` in canvas.rs.
struct Quad {
    a: vec2<f32>,
    b: vec2<f32>,
    c: vec2<f32>,
    colour: u32,
    form: u32,
}

@group(0) @binding(12) var<storage, read_write> quads: array<Quad>;

fn line(start: vec2<f32>, end: vec2<f32>, points: f32, alpha: f32) -> Quad {
    return Quad(start, end, vec2(0.5 * points * look.point, 0.0), pack4x8unorm(vec4(1.0, 1.0, 1.0, alpha)), CAPSULE);
}

fn holds_gas(point: vec2<f32>) -> bool {
    return all(point < vec2<f32>(grid.size)) && load_at(vec2<i32>(point)).density * look.exposure > 0.02;
}

@compute @workgroup_size(16, 2)
fn main(@builtin(global_invocation_id) id: vec3<u32>) {
    let index = 2u * id.x + id.y;
    if ARROWS {
        let middle = look.arrow_origin + vec2<f32>(vec2(index % look.arrow_columns, index / look.arrow_columns)) * look.arrow_spacing;
        let velocity = velocity_at(middle) / look.full_speed;
        let half = 0.45 * look.arrow_spacing * velocity / max(length(velocity), 1.0);
        let alpha = 0.85 * f32(holds_gas(middle)) * saturate(8.0 * length(velocity));
        let barb = 0.35 * vec2(-half.y, half.x);
        quads[3u * index] = line(middle - half, middle + half, 1.2, alpha);
        quads[3u * index + 1u] = line(middle + half, middle + 0.35 * half + barb, 1.2, alpha);
        quads[3u * index + 2u] = line(middle + half, middle + 0.35 * half - barb, 1.2, alpha);
    } else {
        let tracer = tracers[index];
        let velocity = velocity_at(tracer.position) / look.full_speed;
        let tail = 10.0 * look.point * velocity / max(length(velocity), 1.0);
        let alpha = 0.7 * f32(holds_gas(tracer.position)) * saturate(f32(tracer.life) / 40.0);
        quads[index] = line(clamp(tracer.position - tail, vec2(0.0), vec2<f32>(grid.size)), tracer.position, 1.4, alpha);
    }
}
