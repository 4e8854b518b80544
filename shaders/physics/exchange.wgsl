// The last pass of a step, on blocks of 2×2 cells whose borders shift (Margolus's neighbourhood). The dense
// sinks through the light, liquids slip past each other, what stands at a drop slides off, and particles
// age and react. The pressure takes up its change here, since no other pass then reads it.

import package::common::hash::{hash, random_bits};
import package::common::shape::{STRIP_ROWS, WORKGROUP_HEIGHT, WORKGROUP_WIDTH};
import package::powder::bits::{AIR, AIRBORNE, MATERIAL, RANK};
import package::powder::cells::{is_inside, traits_of, world};
import package::powder::reactions::{age_cell, react};
import package::powder::tiles::{is_stirred, needs_work};
import super::columns::{strip_start, wake_if_strip_is_stirred};
import super::equation::{BEARS_SUCTION, equations, unpack_finest};
import super::faces::{MOST_PRESSURE, MOST_SUCTION};
import super::particle::{Particle, decode, encode, has_flag, is_air, is_hole, is_vacant, load_texel, new_cells};
import super::substance::{FIXED, GAS, LIQUID, SOLID, Substance, is_loose, substance_of};

// Below these speeds a particle drops into a hole, and slides off an edge.
const DROPPING_SPEED = 400;
const SLIDING_SPEED = 1024;
// Above this circulation round a block, two liquids side by side may change places.
const LEAST_CIRCULATION = 8;
const BIRTH_SPEED = 3072;
// A particle whose offset is still this large after the moves has been held up, whatever its velocity says.
const HELD_UP = 12;
// The chance of sinking, in 256ths, is at most this. If it were certain, whole rows would sink in stripes.
const MOST_SINKING = 160;

@group(0) @binding(7) var kept_pressure: texture_storage_2d<r32sint, read_write>;
@group(0) @binding(8) var changes: texture_2d<i32>;

struct Occupant {
    texel: vec4<u32>,
    substance: Substance,
    traits: u32,
}

// A column of a block.
struct Stack {
    lower: Occupant,
    upper: Occupant,
}

// A block's cells, in the order lower left, lower right, upper left, upper right.
struct Reacted {
    along_rows: vec4<u32>,
    // After those along the columns too.
    cells: vec4<u32>,
}

fn load_occupant(place: vec2<i32>) -> Occupant {
    let texel = load_texel(place);
    return Occupant(texel, substance_of(texel.x), traits_of(texel.x));
}

// Gives the new pressure. It takes up a quarter of the change, which damps sound and any overshoot.
fn update_pressure(place: vec2<i32>) -> i32 {
    if !is_inside(place) {
        return 0;
    }
    let word = textureLoad(equations, place, 0).x;
    let change = textureLoad(changes, place, 0).x;
    let old = textureLoad(kept_pressure, place).x;
    let least = select(0, -MOST_SUCTION, (word & BEARS_SUCTION) != 0u);
    let pressure = select(0, clamp(old + change - change * 3 / 4, least, MOST_PRESSURE), unpack_finest(word).is_active);
    if pressure != old {
        textureStore(kept_pressure, place, vec4(pressure));
        is_stirred = true;
    }
    return pressure;
}

fn can_displace(mover: Occupant, other: Occupant) -> bool {
    let is_dense = is_loose(mover.substance) & (mover.substance.phase != GAS) & !is_hole(mover.texel);
    let is_lighter_liquid = (other.substance.phase == LIQUID) & ((mover.traits & RANK) > (other.traits & RANK));
    return is_dense & (world.gravity > 0) & (is_vacant(other.texel) | (other.substance.phase == GAS) | is_lighter_liquid);
}

// Stokes's law in outline: faster for a larger difference in density, and slower in a thicker liquid.
fn settles(grain: Substance, liquid: Substance, draw: i32) -> bool {
    return (draw < 2) | (draw * grain.mass * (16 + liquid.thickness) < 12288 * (grain.mass - liquid.mass));
}

// `arrival`, with the offset and the velocity of `leaver`. When two change places, the flow stays as it was.
fn in_place_of(arrival: Occupant, leaver: Occupant) -> Occupant {
    let offset_and_flags = (arrival.texel.y & AIRBORNE) | (leaver.texel.y & ~AIRBORNE);
    return Occupant(vec4(arrival.texel.x, offset_and_flags, leaver.texel.zw), arrival.substance, arrival.traits);
}

// `draw` is from 0 to 255.
fn after_sinking(stack: Stack, draw: i32) -> Stack {
    let lower = stack.lower;
    let upper = stack.upper;
    let can_sink = can_displace(upper, lower) & !is_air(lower.texel);
    is_stirred |= can_sink;
    let drops = all(abs(decode(upper.texel).velocity) < vec2(DROPPING_SPEED)) & (draw < 128);
    let passes = (draw < MOST_SINKING) & ((lower.substance.phase == GAS) | settles(upper.substance, lower.substance, draw));
    if !(can_sink & select(passes, drops, is_hole(lower.texel))) {
        return stack;
    }
    // A hole or a gas has no flow to speak of.
    if is_hole(lower.texel) | (lower.substance.phase == GAS) {
        return Stack(upper, lower);
    }
    return Stack(in_place_of(upper, lower), in_place_of(lower, upper));
}

// Anticlockwise.
fn circulation(left: Stack, right: Stack) -> i32 {
    let lower = dot(decode(left.lower.texel).velocity, vec2(1, -1)) + dot(decode(right.lower.texel).velocity, vec2(1, 1));
    let upper = dot(decode(right.upper.texel).velocity, vec2(-1, 1)) + dot(decode(left.upper.texel).velocity, vec2(-1, -1));
    return lower + upper;
}

// Whether the denser of two liquids in the lower row slips past the other. A full liquid has no room for a run
// to move round a loop, so this is how a sloping border follows the circulation that it drives.
fn slips(left: Stack, right: Stack) -> bool {
    let are_liquids = (left.lower.substance.phase == LIQUID) & (right.lower.substance.phase == LIQUID);
    let has_hole = is_hole(left.lower.texel) | is_hole(right.lower.texel);
    let way = sign(i32(left.lower.traits & RANK) - i32(right.lower.traits & RANK));
    return are_liquids & !has_hole & (way * circulation(left, right) > LEAST_CIRCULATION);
}

// Whether the upper cell of `stack` slides to the lower one of `beside`. No cliff of grains stands.
fn slides_off(stack: Stack, beside: Stack, pressure_below: i32) -> bool {
    let mover = decode(stack.upper.texel);
    let phase = stack.upper.substance.phase;
    let base = stack.lower.substance.phase;
    let is_firm = (base < LIQUID) | ((phase == LIQUID) & !can_displace(stack.upper, stack.lower));
    let is_loaded = (base == FIXED) | (pressure_below > 0);
    let is_resting = is_firm & is_loaded & !is_vacant(stack.lower.texel) & !has_flag(mover, AIRBORNE);
    let is_slow = abs(mover.velocity.x) + abs(mover.velocity.y) < SLIDING_SPEED;
    let is_held_up = mover.offset.y <= -HELD_UP;
    let has_room = can_displace(stack.upper, beside.upper) & can_displace(stack.upper, beside.lower);
    return is_resting & (is_slow | is_held_up) & has_room & (phase != SOLID);
}

// `bits` are 16 random ones.
fn aged(occupant: Occupant, bits: u32) -> u32 {
    return age_cell(occupant.texel.x, select(occupant.traits, 0u, is_hole(occupant.texel)), bits);
}

fn can_react(occupant: Occupant, place: vec2<i32>) -> bool {
    return is_inside(place) & !is_hole(occupant.texel);
}

fn after_reactions(left: Stack, right: Stack, corner: vec2<i32>, bits: u32) -> Reacted {
    let lower_bits = hash(bits + 1u);
    let upper_bits = hash(bits + 2u);
    let cells = vec4(
        aged(left.lower, lower_bits & 0xffffu),
        aged(right.lower, lower_bits >> 16u),
        aged(left.upper, upper_bits & 0xffffu),
        aged(right.upper, upper_bits >> 16u),
    );
    let reactive = vec4(
        can_react(left.lower, corner),
        can_react(right.lower, corner + vec2(1, 0)),
        can_react(left.upper, corner + vec2(0, 1)),
        can_react(right.upper, corner + 1),
    );
    let lower = react(cells.xy, all(reactive.xy), hash(bits + 3u));
    let upper = react(cells.zw, all(reactive.zw), hash(bits + 4u));
    let on_left = react(vec2(lower.x, upper.x), all(reactive.xz), hash(bits + 5u));
    let on_right = react(vec2(lower.y, upper.y), all(reactive.yw), hash(bits + 6u));
    return Reacted(vec4(lower, upper), vec4(on_left.x, on_right.x, on_left.y, on_right.y));
}

// What a particle turns into goes on with its motion. What is made in the air is thrown clear of its maker, or
// a source would have to wait for each drop to fall away.
fn store_occupant(corner: vec2<i32>, within: vec2<i32>, occupant: Occupant, reacted: Reacted) {
    let index = within.x + 2 * within.y;
    let cell = reacted.cells[index];
    let axis = select(vec2(1, 0), vec2(0, 1), (reacted.along_rows[index] & MATERIAL) == AIR);
    let thrown = encode(Particle(cell, vec2(0), (2 * within - 1) * axis * BIRTH_SPEED, AIRBORNE));
    let texel = select(vec4(cell, occupant.texel.yzw), thrown, is_air(occupant.texel));
    if is_inside(corner + within) {
        textureStore(new_cells, corner + within, select(texel, vec4(AIR), (cell & MATERIAL) == AIR));
    }
}

fn update_block(corner: vec2<i32>) {
    let bits = random_bits(~world.key, corner);
    let left_pressure = update_pressure(corner);
    let right_pressure = update_pressure(corner + vec2(1, 0));
    _ = update_pressure(corner + vec2(0, 1));
    _ = update_pressure(corner + 1);
    var left = after_sinking(Stack(load_occupant(corner), load_occupant(corner + vec2(0, 1))), i32(bits & 0xffu));
    var right = after_sinking(Stack(load_occupant(corner + vec2(1, 0)), load_occupant(corner + 1)), i32(bits >> 24u));

    if slips(left, right) {
        let was_left = left.lower;
        left.lower = in_place_of(right.lower, was_left);
        right.lower = in_place_of(was_left, right.lower);
    }

    // The two cannot both hold, as each would have to displace the other.
    if slides_off(left, right, left_pressure) {
        let mover = left.upper;
        left.upper = right.upper;
        right = Stack(mover, right.lower);
        is_stirred = true;
    } else if slides_off(right, left, right_pressure) {
        let mover = right.upper;
        right.upper = left.upper;
        left = Stack(mover, left.lower);
        is_stirred = true;
    }

    let reacted = after_reactions(left, right, corner, bits);
    store_occupant(corner, vec2(0, 0), left.lower, reacted);
    store_occupant(corner, vec2(1, 0), right.lower, reacted);
    store_occupant(corner, vec2(0, 1), left.upper, reacted);
    store_occupant(corner, vec2(1, 1), right.upper, reacted);
}

// A thread takes a column of blocks.
@compute @workgroup_size(WORKGROUP_WIDTH, WORKGROUP_HEIGHT)
fn main(@builtin(workgroup_id) workgroup: vec3<u32>, @builtin(local_invocation_id) thread: vec3<u32>) {
    let first = strip_start(workgroup.xy, thread.xy) * vec2(2, 1);
    let lowest = first - world.block_shift;
    if any(lowest >= world.size) || !needs_work(min(first, world.size - 1)) {
        return;
    }
    for (var corner = lowest; corner.y < min(lowest.y + STRIP_ROWS, world.size.y); corner.y += 2) {
        update_block(corner);
    }
    wake_if_strip_is_stirred(first);
}
