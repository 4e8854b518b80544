// Carries each tracer, or each puff of smoke, for the time `grid.dt`.

import package::common::hash::{hash, random_bits};
import super::grid::grid;
import super::sample::{sample_at, velocity_at};
import super::tracers::{PUFFS_PER_LINE, TRACER_LIFE, Tracer, nozzle_of, tracers};

override SMOKE = false;

// The midpoint rule keeps a speck on its orbit round an eddy.
fn carried(point: vec2<f32>, dt: f32) -> vec2<f32> {
    let limit = vec2(grid.max_move);
    let midpoint = point + 0.5 * clamp(velocity_at(point) * dt, -limit, limit);
    return point + clamp(velocity_at(midpoint) * dt, -limit, limit);
}

// One that is old, or has left the gas, starts again somewhere else.
fn drifted_tracer(old: Tracer, index: u32) -> Tracer {
    var tracer = old;
    tracer.position = carried(tracer.position, grid.dt);
    let size = vec2<f32>(grid.size);
    let is_outside = any(tracer.position < vec2(0.0)) | any(tracer.position >= size);
    if tracer.life <= 0.0 || is_outside || sample_at(vec2<i32>(tracer.position)).density == 0.0 {
        let bits = random_bits(tracer.births, vec2(i32(index), 0));
        let life = TRACER_LIFE * (0.5 + unpack2x16unorm(hash(bits)).x);
        tracer = Tracer(unpack2x16unorm(bits) * size, life, tracer.births + 1u);
    }
    tracer.life -= 1.0;
    return tracer;
}

fn drifted_puff(old: Tracer, index: u32) -> Tracer {
    var puff = old;
    if puff.births == 0u {
        puff = Tracer(nozzle_of(index), -f32(index % PUFFS_PER_LINE) / f32(PUFFS_PER_LINE), 1u);
    }
    puff.life += grid.smoke_ageing;
    if puff.life >= 1.0 {
        puff = Tracer(nozzle_of(index), fract(puff.life), 1u);
    }
    // A puff that was let go during this substep drifts for the rest of it.
    let share_of_time = saturate(puff.life / grid.smoke_ageing);
    if all(puff.position >= vec2(0.0)) && all(puff.position < vec2<f32>(grid.size)) {
        puff.position = carried(puff.position, share_of_time * grid.dt);
    }
    return puff;
}

@compute @workgroup_size(16, 2)
fn main(@builtin(global_invocation_id) id: vec3<u32>) {
    let index = 2u * id.x + id.y;
    if SMOKE {
        tracers[index] = drifted_puff(tracers[index], index);
    } else {
        tracers[index] = drifted_tracer(tracers[index], index);
    }
}
