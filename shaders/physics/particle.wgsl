// A cell under physics. Its texel holds all that travels with the particle, in four parts of 16 bits: the
// classic cell, its offset and flags, and its velocity along each axis. Moves and swaps copy whole texels.

import package::powder::bits::{AIR, AIRBORNE, HOLE, MATERIAL, SPENT, WALL};
import package::powder::cells::{is_inside, old_cells, world};

// A velocity of one cell a step, and the most along either axis.
const UNIT_SPEED = 4096;
const TOP_SPEED = 16384;
// An offset of one cell. It is how far a particle is ahead of its cell's centre, in 7 bits for each axis.
const UNIT_OFFSET = 8;
const OFFSET_BITS = 7u;
// The most cells that it moves along an axis in a step: one more than its top speed, to make up for a delay.
const LONGEST_MOVE = 5;

// The classic rule's flag has no use here. On what is airborne it marks gas, which others can push aside.
const PUSHABLE = SPENT;

struct Particle {
    cell: u32,
    offset: vec2<i32>,
    velocity: vec2<i32>,
    // HOLE and AIRBORNE.
    flags: u32,
}

@group(0) @binding(3) var new_cells: texture_storage_2d<rgba16uint, write>;

// Walls lie beyond the edges, but for air under the drain.
fn load_texel(place: vec2<i32>) -> vec4<u32> {
    let stored = textureLoad(old_cells, clamp(place, vec2(0), world.size - 1), 0);
    let is_drain = (place.y < 0) & (place.x >= world.drain.x) & (place.x < world.drain.y);
    return select(vec4(select(WALL, AIR, is_drain), 0u, 0u, 0u), stored, is_inside(place));
}

fn is_air(texel: vec4<u32>) -> bool {
    return (texel.x & MATERIAL) == AIR;
}

fn is_hole(texel: vec4<u32>) -> bool {
    return (texel.y & HOLE) != 0u;
}

// Whether a particle can move into it.
fn is_vacant(texel: vec4<u32>) -> bool {
    return is_air(texel) | is_hole(texel);
}

fn is_pushable(texel: vec4<u32>) -> bool {
    return ((texel.x & PUSHABLE) != 0u) & ((texel.y & AIRBORNE) != 0u);
}

// The hole that a particle leaves.
fn hole_like(texel: vec4<u32>) -> vec4<u32> {
    return vec4(texel.x, (texel.y & AIRBORNE) | HOLE, texel.zw);
}

fn has_flag(particle: Particle, flag: u32) -> bool {
    return (particle.flags & flag) != 0u;
}

fn sign_extended(bits: vec2<u32>, width: u32) -> vec2<i32> {
    return bitcast<vec2<i32>>(bits << vec2(32u - width)) >> vec2(32u - width);
}

fn decode(texel: vec4<u32>) -> Particle {
    let offset = sign_extended(vec2(texel.y, texel.y >> OFFSET_BITS), OFFSET_BITS);
    return Particle(texel.x, offset, sign_extended(texel.zw, 16u), texel.y & (HOLE | AIRBORNE));
}

fn encode(particle: Particle) -> vec4<u32> {
    let offset = bitcast<vec2<u32>>(particle.offset) & vec2((1u << OFFSET_BITS) - 1u);
    let velocity = bitcast<vec2<u32>>(particle.velocity) & vec2(0xffffu);
    return vec4(particle.cell, offset.x | (offset.y << OFFSET_BITS) | particle.flags, velocity);
}
