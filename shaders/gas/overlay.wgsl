// Turns velocities into arrows, tracers into streaks, or smoke into lines, as quads for the renderer.

import package::render::forms::CAPSULE;
import super::grid::grid;
import super::look::look;
import super::sample::{sample_at, velocity_at};
import super::tracers::{PUFFS_PER_LINE, nozzle_of, tracers};

override OVERLAY = 0u;

const ARROWS = 0u;
const STREAKS = 1u;
const SMOKE = 2u;

// Smoke fades as it is stretched, and is gone where two puffs are this share of the grid's width apart.
const WIDEST_GAP = 0.04;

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
    return all(point < vec2<f32>(grid.size)) && sample_at(vec2<i32>(point)).density * look.exposure > 0.02;
}

fn within_grid(point: vec2<f32>) -> vec2<f32> {
    return clamp(point, vec2(0.0), vec2<f32>(grid.size));
}

fn draw_arrow(index: u32) {
    let middle = look.arrow_origin + vec2<f32>(vec2(index % look.arrow_columns, index / look.arrow_columns)) * look.arrow_spacing;
    let velocity = velocity_at(middle) / look.full_speed;
    let half = 0.45 * look.arrow_spacing * velocity / max(length(velocity), 1.0);
    let alpha = 0.85 * f32(holds_gas(middle)) * saturate(8.0 * length(velocity));
    let barb = 0.35 * vec2(-half.y, half.x);
    quads[3u * index] = line(middle - half, middle + half, 1.2, alpha);
    quads[3u * index + 1u] = line(middle + half, middle + 0.35 * half + barb, 1.2, alpha);
    quads[3u * index + 2u] = line(middle + half, middle + 0.35 * half - barb, 1.2, alpha);
}

fn draw_streak(index: u32) {
    let tracer = tracers[index];
    let velocity = velocity_at(tracer.position) / look.full_speed;
    let tail = 10.0 * look.point * velocity / max(length(velocity), 1.0);
    let alpha = 0.7 * f32(holds_gas(tracer.position)) * saturate(tracer.life / 40.0);
    quads[index] = line(within_grid(tracer.position - tail), tracer.position, 1.4, alpha);
}

// From a puff to the one that was let go next, or to the nozzle.
fn draw_smoke(index: u32) {
    let puff = tracers[index];
    let next = tracers[index - index % PUFFS_PER_LINE + (index + 1u) % PUFFS_PER_LINE];
    if puff.life <= 0.0 {
        let is_first = index % PUFFS_PER_LINE == 0u;
        quads[index] = line(nozzle_of(index), nozzle_of(index), 4.0, f32(is_first));
        return;
    }
    let end = select(nozzle_of(index), next.position, next.life < puff.life);
    let gap = distance(puff.position, end) / (WIDEST_GAP * f32(grid.size.x));
    let alpha = 0.9 * saturate(1.2 * (1.0 - gap)) * saturate(8.0 * (1.0 - puff.life));
    let is_inside = all(end == within_grid(end));
    quads[index] = line(within_grid(puff.position), within_grid(end), 1.6, select(0.0, alpha, is_inside));
}

@compute @workgroup_size(16, 2)
fn main(@builtin(global_invocation_id) id: vec3<u32>) {
    let index = 2u * id.x + id.y;
    if OVERLAY == ARROWS {
        draw_arrow(index);
    } else if OVERLAY == STREAKS {
        draw_streak(index);
    } else {
        draw_smoke(index);
    }
}
