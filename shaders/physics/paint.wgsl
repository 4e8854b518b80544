// Puts the mask's cells on the grid with the edit's velocity, or takes hold of what is under the mask.

import package::powder::bits::AIRBORNE;
import package::powder::put::{UNTOUCHED, mask, placement, replaces};
import super::particle::{Particle, TOP_SPEED, UNIT_SPEED, decode, encode, load_texel, new_cells};
import super::substance::{is_loose, substance_of};

override HAND = false;

// The hand draws a particle toward its palm by this share of the distance in a step.
const PULL = 10;

fn held(texel: vec4<u32>, place: vec2<i32>) -> vec4<u32> {
    var particle = decode(texel);
    let pull = clamp(placement.palm - place, vec2(-1024), vec2(1024)) * (UNIT_SPEED / PULL);
    particle.velocity = clamp(placement.velocity + pull, vec2(-TOP_SPEED), vec2(TOP_SPEED));
    particle.flags |= AIRBORNE;
    return select(texel, encode(particle), is_loose(substance_of(particle.cell)));
}

fn painted(texel: vec4<u32>, cell: u32) -> vec4<u32> {
    let velocity = select(vec2(0), placement.velocity, is_loose(substance_of(cell)));
    let flags = select(0u, AIRBORNE, any(velocity != vec2(0)));
    return select(texel, encode(Particle(cell, vec2(0), velocity, flags)), replaces(cell, texel.x));
}

@compute @workgroup_size(16, 2)
fn main(@builtin(global_invocation_id) id: vec3<u32>) {
    if any(id.xy >= textureDimensions(mask)) {
        return;
    }
    let place = placement.corner + vec2<i32>(id.xy);
    let cell = textureLoad(mask, id.xy, 0).x;
    let texel = load_texel(place);
    if HAND {
        textureStore(new_cells, place, select(held(texel, place), texel, cell == UNTOUCHED));
    } else {
        textureStore(new_cells, place, painted(texel, cell));
    }
}
