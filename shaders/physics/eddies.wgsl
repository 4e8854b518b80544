// What carries a gas besides its own velocity: eddies, jostling, and a push away from crowds.

import package::common::hash::random_bits;
import package::powder::cells::world;

const EDDY_SHIFT = 4u;
const EDDY_SIDE = 16;

// The curl of a stream function of value noise, which has no divergence (Bridson's curl noise).
fn eddy_velocity(place: vec2<i32>) -> vec2<i32> {
    let in_pattern = vec2(place.x, (place.y - world.eddy_rise) & 0xffff);
    let node = in_pattern >> vec2(EDDY_SHIFT);
    let within = in_pattern & vec2(EDDY_SIDE - 1);
    let corners = vec4(
        random_bits(world.eddy_key, node),
        random_bits(world.eddy_key, node + vec2(1, 0)),
        random_bits(world.eddy_key, node + vec2(0, 1)),
        random_bits(world.eddy_key, node + vec2(1, 1)),
    );
    let stream = vec4<i32>(corners & vec4(0xffu));
    let rise = (stream.z - stream.x) * (EDDY_SIDE - within.x) + (stream.w - stream.y) * within.x;
    let run = (stream.y - stream.x) * (EDDY_SIDE - within.y) + (stream.w - stream.z) * within.y;
    return vec2(rise, -run) / 2;
}

// `crowding` is, for each axis, 1 if only the cell behind is taken and −1 if only the cell ahead is.
fn gas_drift(place: vec2<i32>, crowding: vec2<i32>) -> vec2<i32> {
    let bits = random_bits(world.key, place);
    let jostle = vec2<i32>(vec2(bits, bits >> 8u) & vec2(0xffu)) * 2 - 255;
    return eddy_velocity(place) + 8 * jostle + 1024 * crowding;
}
