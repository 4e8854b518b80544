// The flow across the face between two cells: the mean of their velocities, after gravity, the last step's
// pressure and friction. Friction stops a slow face dead, so matter at rest is an exact fixed point.

import package::powder::bits::AIRBORNE;
import package::powder::cells::world;
import super::particle::{Particle, TOP_SPEED, decode, has_flag, load_texel};
import super::substance::{FIXED, FULL_WEIGHT, GAS, LIQUID, SOLID, Substance, is_loose, substance_of};

// The difference in pressure that speeds water up by one cell a step.
const UNIT_PRESSURE = 16384;
const MOST_PRESSURE = 16777216;
// A liquid bears this much tension, which is 160 rows of water at the usual gravity.
const MOST_SUCTION = 131072;
// Larger differences would overflow.
const MOST_DIFFERENCE = 262144;

// What a surface holds back at rest, in 256ths of gravity. Whole cells cannot lie quite level, so it must
// bear more than half a row either way. Downward it is less than gravity, so that nothing hangs.
const OUTWARD_SKIN = 600;
const INWARD_SKIN = 180;
// The further friction of grains that are nearly still, in the same unit.
const STATIC_FRICTION = 32;
// The depth in cells over which grains' friction takes up their weight, as in Janssen's silo.
const JANSSEN_DEPTH = 8;
// The most that the damping of ripples takes from a velocity.
const RIPPLE_DAMPING = 6;

@group(0) @binding(5) var pressure: texture_2d<i32>;

struct Site {
    particle: Particle,
    substance: Substance,
    pressure: i32,
}

struct Face {
    // In inverse proportion to the mass on its two sides: 512 inside water, and 0 if it is closed.
    mobility: i32,
    mean_velocity: i32,
    velocity: i32,
}

fn load_site(place: vec2<i32>) -> Site {
    let particle = decode(load_texel(place));
    let substance = substance_of(particle.cell);
    let stored = textureLoad(pressure, clamp(place, vec2(0), world.size - 1), 0).x;
    return Site(particle, substance, select(0, stored, is_loose(substance)));
}

fn acceleration(pressure_drop: i32, mobility: i32) -> i32 {
    return clamp(pressure_drop, -MOST_DIFFERENCE, MOST_DIFFERENCE) * mobility / 2048;
}

// Coulomb's law on a bed at rest, as in Savage and Hutter's avalanches. `load` is gravity times the depth.
fn grain_friction(coefficient: i32, load: i32, speed: i32, is_vertical: bool) -> i32 {
    let on_bed = select(min(4 * load, world.gravity), 0, is_vertical);
    let sticking = max(world.gravity * STATIC_FRICTION / 256 - speed / 16, 0);
    let friction = coefficient * (on_bed + load / JANSSEN_DEPTH) / 64 + sticking;
    return select(0, friction, (load > 0) & (coefficient > 0));
}

// `contrast` runs from 0 between equal masses to 256 at a free surface.
fn skin_friction(contrast: i32, speed: i32, is_outward: bool) -> i32 {
    let at_rest = world.gravity * select(INWARD_SKIN, OUTWARD_SKIN, is_outward) / 256;
    return (max(at_rest - speed / 4, 0) * contrast) >> 8u;
}

// It takes a little more to move than to keep moving. Otherwise rounding would keep a face trembling.
fn after_friction(velocity: i32, friction: i32, was_still: bool) -> i32 {
    let threshold = friction + friction / 8 + select(0, 3, was_still);
    return select(velocity - sign(velocity) * friction, 0, abs(velocity) <= threshold);
}

// `second` lies above `first`, or to its right.
fn face_between(first: Site, second: Site, is_vertical: bool) -> Face {
    let a = first.substance;
    let b = second.substance;
    let loose = vec2(is_loose(a), is_loose(b));
    // A solid stands in columns, which pressure cannot push sideways.
    let has_solid = (a.phase == SOLID) | (b.phase == SOLID);
    let is_open = any(loose) & (a.phase != FIXED) & (b.phase != FIXED) & (is_vertical | !has_solid);
    if !is_open {
        return Face(0, 0, 0);
    }
    let mobility = i32(262144u / u32(a.mass + b.mass));

    let across = select(
        vec2(first.particle.velocity.x, second.particle.velocity.x),
        vec2(first.particle.velocity.y, second.particle.velocity.y),
        is_vertical,
    );
    // A gas has too little momentum to count beside anything else.
    let dense = loose & (vec2(a.phase, b.phase) != vec2(GAS));
    let counted = select(loose, dense, any(dense));
    let sum = dot(select(vec2(0), across, counted), vec2(1));
    let mean = select(sum, sum / 2, all(counted));

    let first_is_heavier = a.mass >= b.mass;
    let heavier_phase = select(b.phase, a.phase, first_is_heavier);
    let weight = select(b.weight, a.weight, first_is_heavier);
    let fall = select(0, world.gravity * weight / FULL_WEIGHT, is_vertical);
    var velocity = mean + acceleration(first.pressure - second.pressure, mobility) - fall;
    velocity = clamp(velocity, -2 * TOP_SPEED, 2 * TOP_SPEED);

    // Matter in free fall is under no load, and feels no friction but the least.
    let load = acceleration(first.pressure + second.pressure, mobility) / 2;
    let is_supported = !(loose.x & has_flag(first.particle, AIRBORNE)) & !(loose.y & has_flag(second.particle, AIRBORNE));
    var friction = 1;
    if load != 0 {
        let is_in_heap = is_supported & (heavier_phase < LIQUID);
        let is_outward = (first_is_heavier == (velocity > 0)) & !(is_vertical & (velocity < 0)) & !is_in_heap;
        let contrast = select((abs(a.mass - b.mass) * mobility) >> 10u, 0, heavier_phase == GAS);
        friction += skin_friction(contrast, abs(mean), is_outward) + min(abs(velocity) / 32, RIPPLE_DAMPING);
        if is_supported {
            let coefficient = select(max(a.friction, b.friction), min(a.friction, b.friction), all(loose));
            friction += grain_friction(coefficient, load, abs(mean), is_vertical);
            // Viscosity, as the drag of two plates that the world lies between (Hele-Shaw flow).
            let thickness = max(a.thickness, b.thickness);
            velocity -= velocity * ((thickness * thickness) >> 4u) / 4096;
        }
    }
    velocity = clamp(after_friction(velocity, friction, mean == 0), -TOP_SPEED, TOP_SPEED);
    return Face(mobility, mean, velocity);
}
