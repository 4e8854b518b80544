// Gives each particle the flow at its faces, now free of divergence, and adds its velocity to its offset.

import package::common::hash::hash;
import package::common::shape::{WORKGROUP_HEIGHT, WORKGROUP_WIDTH};
import package::powder::bits::{AIRBORNE, HOLE};
import package::powder::cells::{is_inside, world};
import package::powder::tiles::{is_stirred, needs_work};
import super::columns::{strip_end, strip_start, wake_if_strip_is_stirred};
import super::eddies::gas_drift;
import super::faces::{Face, Site, acceleration, face_between, load_site};
import super::holes::{Surroundings, with_holes_updated, with_neighbour};
import super::particle::{
    LONGEST_MOVE, PUSHABLE, Particle, TOP_SPEED, UNIT_OFFSET, UNIT_SPEED, encode, has_flag, load_texel, new_cells
};
import super::sky::sky_start;
import super::substance::{EMPTY, FIXED, GAS, LIQUID, SOLID, is_loose};

// A particle takes the change at its faces (FLIP), blended with so many 256ths of their value (PIC).
const FLUID_BLEND = 32;
const GRAIN_BLEND = 128;
// A falling grain that loses this much speed in a step has landed, though no support has reached it yet.
const LANDING = 800;
// The most offset that a particle which was held up keeps.
const MOST_DELAY = 12;
const BEARS_LIQUID = 1u;
const BEARS_GRAINS = 2u;

@group(0) @binding(8) var changes: texture_2d<i32>;

fn load_change(place: vec2<i32>) -> i32 {
    return select(0, textureLoad(changes, clamp(place, vec2(0), world.size - 1), 0).x, is_inside(place));
}

// Along one axis. `drops` are the changes in pressure across the faces behind and ahead.
fn new_velocity(site: Site, old: i32, behind: Face, ahead: Face, drops: vec2<i32>) -> i32 {
    let correction = acceleration(drops.x, behind.mobility) + acceleration(drops.y, ahead.mobility);
    let flow = behind.velocity + ahead.velocity + correction;
    let pic = flow / 2;
    let flip = old + (flow - behind.mean_velocity - ahead.mean_velocity) / 2;
    let is_stuck = (behind.velocity == 0) & (ahead.velocity == 0);
    let follows_faces = has_flag(site.particle, HOLE) | (behind.mobility == 0) | (ahead.mobility == 0) | is_stuck;
    let blend = select(select(GRAIN_BLEND, FLUID_BLEND, site.substance.phase >= LIQUID), 256, follows_faces);
    return clamp(pic + (flip - pic) * (256 - blend) / 256, -TOP_SPEED, TOP_SPEED);
}

// What a cell can bear, as flags.
fn firmness(site: Site) -> u32 {
    let phase = site.substance.phase;
    let is_supported = is_loose(site.substance) & !has_flag(site.particle, AIRBORNE) & (phase != GAS);
    let bears = select(BEARS_LIQUID | BEARS_GRAINS, BEARS_LIQUID, phase == LIQUID);
    return select(0u, bears, (phase == FIXED) | is_supported);
}

// Every particle is rounded by the same random amount, so that those with one velocity move as one body.
fn with_velocity_added(offset: vec2<i32>, velocity: vec2<i32>) -> vec2<i32> {
    const SPEED_PER_OFFSET = UNIT_SPEED / UNIT_OFFSET;
    let dither = vec2<i32>(vec2(hash(world.key), hash(world.key + 1u)) % u32(SPEED_PER_OFFSET));
    let kept = select(vec2(MOST_DELAY), vec2(UNIT_OFFSET / 2), velocity == vec2(0));
    let moved = clamp(offset, -kept, kept) + sign(velocity) * ((abs(velocity) + dither) / SPEED_PER_OFFSET);
    return clamp(moved, vec2(-LONGEST_MOVE * UNIT_OFFSET), vec2(LONGEST_MOVE * UNIT_OFFSET));
}

// The particle in a loose `site`, given the `flow` that its faces would have it take.
fn accelerated(site: Site, flow: vec2<i32>, is_borne: bool, drift: vec2<i32>) -> Particle {
    let old = site.particle;
    let phase = site.substance.phase;
    let flags = (old.flags & HOLE) | select(0u, AIRBORNE, !is_borne | (phase == GAS));
    var particle = Particle(old.cell & ~PUSHABLE, old.offset, flow, flags);
    var travel = flow;
    if phase == SOLID {
        // It keeps a throw until it lands, and never bounces.
        particle.velocity.x = select(old.velocity.x / 2, old.velocity.x, has_flag(old, AIRBORNE));
        particle.velocity.y = min(flow.y, max(old.velocity.y, 0));
        travel = particle.velocity;
    }
    if phase == GAS {
        // The air slows it, and it bounces off whatever held it up.
        particle.cell |= PUSHABLE;
        particle.velocity = flow * 7 / 8;
        particle.offset = select(old.offset, -old.offset, abs(old.offset) > vec2(UNIT_OFFSET / 2));
        travel = particle.velocity + drift;
    }
    particle.offset = select(with_velocity_added(particle.offset, travel), vec2(0), has_flag(old, HOLE));
    return particle;
}

fn is_taken(site: Site) -> i32 {
    return i32(site.substance.phase != EMPTY);
}

fn accelerate_rows(first: vec2<i32>, end: i32) {
    var below = load_site(first - vec2(0, 1));
    var site = load_site(first);
    var down = face_between(below, site, true);
    var change_below = load_change(first - vec2(0, 1));
    var change = load_change(first);
    var diagonal_firmness = firmness(load_site(first + vec2(-1, -1))) | firmness(load_site(first + vec2(1, -1)));
    // Not zero once anything has changed, or is moving.
    var unrest = 0u;
    for (var place = first; place.y < end; place.y++) {
        let left = load_site(place - vec2(1, 0));
        let right = load_site(place + vec2(1, 0));
        let above = load_site(place + vec2(0, 1));
        let up = face_between(site, above, true);
        let change_above = load_change(place + vec2(0, 1));
        let phase = site.substance.phase;
        var texel = vec4(site.particle.cell, 0u, 0u, 0u);
        if is_loose(site.substance) {
            let old = site.particle.velocity;
            let sideways_drops = vec2(load_change(place - vec2(1, 0)) - change, change - load_change(place + vec2(1, 0)));
            let flow = vec2(
                new_velocity(site, old.x, face_between(left, site, false), face_between(site, right, false), sideways_drops),
                new_velocity(site, old.y, down, up, vec2(change_below - change, change - change_above)),
            );

            // Support spreads up and outward, so an arch of free fall stands over an opening.
            let bearing = firmness(below) | select(diagonal_firmness, 0u, phase == SOLID);
            let is_borne = (bearing & select(BEARS_GRAINS, BEARS_LIQUID, phase == LIQUID)) != 0u;
            let is_checked = (old.y < 0) & (flow.y - old.y > LANDING);
            let has_landed = is_checked & (phase < LIQUID) & (below.substance.phase != GAS);
            var drift = vec2(0);
            if phase == GAS {
                drift = gas_drift(place, vec2(is_taken(left) - is_taken(right), is_taken(below) - is_taken(above)));
            }
            texel = encode(accelerated(site, flow, is_borne | has_landed, drift));
        }
        if (phase == EMPTY) | has_flag(site.particle, HOLE) {
            var surroundings = Surroundings(0u, 0u, vec4(0u), 0);
            surroundings = with_neighbour(with_neighbour(surroundings, left), right);
            surroundings = with_neighbour(with_neighbour(surroundings, below), above);
            texel = with_holes_updated(texel, site, surroundings);
        }
        textureStore(new_cells, place, texel);
        let difference = texel ^ encode(site.particle);
        unrest |= difference.x | difference.y | difference.z | difference.w;
        unrest |= texel.z | texel.w | bitcast<u32>(change) | u32(phase == GAS);

        diagonal_firmness = firmness(left) | firmness(right);
        below = site;
        site = above;
        down = up;
        change_below = change;
        change = change_above;
    }
    is_stirred |= unrest != 0u;
}

@compute @workgroup_size(WORKGROUP_WIDTH, WORKGROUP_HEIGHT)
fn main(@builtin(workgroup_id) workgroup: vec3<u32>, @builtin(local_invocation_id) thread: vec3<u32>) {
    let first = strip_start(workgroup.xy, thread.xy);
    if !needs_work(first) {
        return;
    }
    let sky = sky_start(first);
    for (var place = vec2(first.x, sky); place.y < strip_end(first); place.y++) {
        let texel = load_texel(place);
        textureStore(new_cells, place, vec4(texel.x, 0u, 0u, 0u));
        is_stirred |= any(texel.yzw != vec3(0u));
    }
    if sky > first.y {
        accelerate_rows(first, sky);
    }
    wake_if_strip_is_stirred(first);
}
