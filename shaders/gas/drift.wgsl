// Carries each tracer for a substep. One that is old, or has left the gas, starts again somewhere else.

import package::common::hash::{hash, random_bits};
import super::edges::load_at;
import super::grid::grid;
import super::tracers::{TRACER_LIFE, Tracer, tracers, velocity_at};

fn carried(point: vec2<f32>) -> vec2<f32> {
    return clamp(velocity_at(point) * grid.dt, vec2(-grid.max_move), vec2(grid.max_move));
}

@compute @workgroup_size(16, 2)
fn main(@builtin(global_invocation_id) id: vec3<u32>) {
    let index = 2u * id.x + id.y;
    var tracer = tracers[index];
    // The midpoint rule keeps a tracer on its orbit round an eddy.
    tracer.position += carried(tracer.position + 0.5 * carried(tracer.position));
    let size = vec2<f32>(grid.size);
    let is_outside = any(tracer.position < vec2(0.0)) | any(tracer.position >= size);
    if tracer.life == 0u || is_outside || load_at(vec2<i32>(tracer.position)).density == 0.0 {
        let bits = random_bits(tracer.births, vec2(i32(index), 0));
        tracer = Tracer(unpack2x16unorm(bits) * size, TRACER_LIFE / 2u + hash(bits) % TRACER_LIFE, tracer.births + 1u);
    }
    tracer.life--;
    tracers[index] = tracer;
}
