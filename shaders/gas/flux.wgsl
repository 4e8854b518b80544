// What crosses the face between two cells before the transport: pressure, viscosity and diffusion, and
// two corrections that make the whole step second order. One takes back in advance the smearing that
// the transport will cause. The other damps, at the speed of sound, only jumps too sharp to resolve.

import super::edges::choose;
import super::grid::{Cell, DYE, MIN_DENSITY, cells_of, grid};
import super::marks::{FIXTURE, OBSTACLE};

// The most of its mass that a cell gives through one face, so that it always keeps some.
const MAX_SHARE = 0.24;

struct Flux {
    mass: f32,
    momentum: vec2<f32>,
    dye: vec3<f32>,
}

// The smooth part of the difference between the middle two values: none at a peak, a jump or an obstacle.
fn slope(values: vec4<f32>, open: vec3<f32>) -> f32 {
    let steps = (values.yzw - values.xyz) * open;
    let bounds = vec4(2.0 * steps.xz, steps.y, 0.25 * (steps.x + steps.z) + 0.5 * steps.y);
    let lowest = min(min(bounds.x, bounds.y), min(bounds.z, bounds.w));
    let highest = max(max(bounds.x, bounds.y), max(bounds.z, bounds.w));
    return max(lowest, 0.0) + min(highest, 0.0);
}

// From `b` to `c`, along x or along y.
fn flux(a: Cell, b: Cell, c: Cell, d: Cell, is_vertical: bool) -> Flux {
    let line = cells_of(a, b, c, d);
    let free = select(vec4(1.0), vec4(0.0), (line.marks & vec4(FIXTURE)) == vec4(OBSTACLE));
    let open = free.xyz * free.yzw;
    let part_moved = fract(abs(select(line.vx, line.vy, is_vertical)) * grid.dt);
    let smear = grid.sharpening * part_moved * (1.0 - part_moved) * line.density;

    let jump = c.density - b.density;
    let wanted = slope(smear, open) - grid.diffusion * jump - grid.damping * (jump - slope(line.density, open));
    let mass = open.y * clamp(wanted, -MAX_SHARE * c.density, MAX_SHARE * b.density);
    let donor = choose(c, b, mass > 0.0);

    // The harmonic mean bounds a thin cell's acceleration beside a dense one. An obstacle pushes back in full.
    let both = b.density + c.density;
    let face_density = select(both, 2.0 * b.density * (c.density / max(both, MIN_DENSITY)), open.y > 0.0);
    let lighter = select(both, min(b.density, c.density), open.y > 0.0);
    let shear = c.velocity - b.velocity;
    let velocity_slope = vec2(slope(line.vx, open), slope(line.vy, open));
    let push = grid.pressure * face_density - grid.damping * lighter * (shear - velocity_slope);
    let sharpening = min(smear.y, smear.z);
    let momentum = mass * donor.velocity
        + sharpening * velocity_slope
        - grid.viscosity * lighter * shear
        + select(vec2(push.x, 0.0), vec2(0.0, push.y), is_vertical);

    var dye = vec3(0.0);
    if DYE {
        dye = mass * donor.dye + sharpening * vec3(slope(line.dye[0], open), slope(line.dye[1], open), slope(line.dye[2], open));
    }
    return Flux(mass, momentum, dye);
}

fn balance(left: Flux, right: Flux, bottom: Flux, top: Flux) -> Flux {
    return Flux(
        (left.mass - right.mass) + (bottom.mass - top.mass),
        (left.momentum - right.momentum) + (bottom.momentum - top.momentum),
        (left.dye - right.dye) + (bottom.dye - top.dye),
    );
}
