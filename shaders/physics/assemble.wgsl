// The first pass of a step: writes each cell's equation for the change in pressure.

import package::common::shape::{WORKGROUP_HEIGHT, WORKGROUP_WIDTH};
import package::powder::bits::HOLE;
import package::powder::tiles::needs_work;
import super::columns::{strip_end, strip_start};
import super::equation::{Equation, MOST_INFLOW, SOURCE_PER_INFLOW, pack_finest};
import super::faces::{Face, MOST_SUCTION, Site, face_between, load_site};
import super::particle::has_flag;
import super::sky::sky_start;
import super::substance::{EMPTY, LIQUID, is_loose};

// How fast a hole is closed: this, and a quarter of its speed, up to a limit.
const LEAST_SQUEEZE = 200;
const MOST_SQUEEZE = 1200;

@group(0) @binding(7) var new_equations: texture_storage_2d<r32uint, write>;

// Rounded up, since too small a weight would make the solver overshoot.
fn weight_of(face: Face) -> i32 {
    return min((face.mobility + 15) >> 4u, 255);
}

fn squeeze_of(site: Site) -> i32 {
    let speed = abs(site.particle.velocity.x) + abs(site.particle.velocity.y);
    return select(0, min(LEAST_SQUEEZE + speed / 4, MOST_SQUEEZE), has_flag(site.particle, HOLE));
}

@compute @workgroup_size(WORKGROUP_WIDTH, WORKGROUP_HEIGHT)
fn main(@builtin(workgroup_id) workgroup: vec3<u32>, @builtin(local_invocation_id) thread: vec3<u32>) {
    let first = strip_start(workgroup.xy, thread.xy);
    if !needs_work(first) {
        return;
    }
    let sky = sky_start(first);
    for (var y = sky; y < strip_end(first); y++) {
        textureStore(new_equations, vec2(first.x, y), vec4(0u));
    }
    if sky == first.y {
        return;
    }

    let below = load_site(first - vec2(0, 1));
    var site = load_site(first);
    var down = face_between(below, site, true);
    var is_over_air = below.substance.phase == EMPTY;
    for (var place = first; place.y < sky; place.y++) {
        let above = load_site(place + vec2(0, 1));
        let left = face_between(load_site(place - vec2(1, 0)), site, false);
        let right = face_between(site, load_site(place + vec2(1, 0)), false);
        let up = face_between(site, above, true);
        let net_inflow = left.velocity - right.velocity + down.velocity - up.velocity - squeeze_of(site);
        let inflow = clamp(net_inflow, -MOST_INFLOW, MOST_INFLOW);

        // Matter that is being torn apart is left out, as in an active-set method. Only a liquid bears
        // tension, and not where it could drip.
        let bears_suction = (site.substance.phase == LIQUID) & !is_over_air;
        let is_torn = (inflow < 0) & (site.pressure <= select(0, -MOST_SUCTION, bears_suction));
        let is_active = is_loose(site.substance) & !is_torn;
        let equation = Equation(is_active, weight_of(left), weight_of(down), 0, inflow * SOURCE_PER_INFLOW);
        textureStore(new_equations, place, pack_finest(equation, bears_suction));

        is_over_air = site.substance.phase == EMPTY;
        site = above;
        down = up;
    }
}
