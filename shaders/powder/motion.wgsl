// The classic rule: a fall, and then a sideways move within the chunk.

import super::bits::{DRIFTS, FLOWS, RANK, RESTS, RIGHTWARD, SINKS, SLIDES, SPENT, SUPPORTED};
import super::tiles::is_stirred;

// Marks, above a cell's 16 bits, one that has had its move for this step.
const MOVED = 0x10000u;

// A chunk (y, z) and its neighbours (x, w).
struct Row {
    cells: vec4<u32>,
    traits: vec4<u32>,
}

struct Chunk {
    cells: vec2<u32>,
    traits: vec2<u32>,
}

fn has(bits: vec4<u32>, flag: u32) -> vec4<bool> {
    return (bits & vec4(flag)) != vec4(0u);
}

// Whether particles of the first traits can take the place of the second. Gas rises as air sinks through it.
fn displaces(mover: vec4<u32>, other: vec4<u32>) -> vec4<bool> {
    return (mover & vec4(SINKS | RANK)) > other;
}

// Sets or clears SUPPORTED on each particle that RESTS: it is set on top of what is supported or never SINKS.
// The traits are shifted to line up with the flag, which takes half the instructions of comparing them.
fn with_support(row: Row, below: Row, is_still: vec4<bool>) -> vec4<u32> {
    let is_firm = below.cells | ~(below.traits / (SINKS / SUPPORTED));
    let support = select(vec4(0u), is_firm, is_still);
    let flag = (row.traits & vec4(RESTS)) * (SUPPORTED / RESTS);
    return (row.cells & ~flag) | (support & flag);
}

// `row` after the fall, given which cells of the row below could sink. Of particles that could each sink
// into the next, only the lowest does.
fn fall(below: Row, row: Row, above: Row, below_sinks: vec4<bool>) -> Row {
    let sinks = displaces(row.traits, below.traits);
    let leaves = sinks & !below_sinks;
    let receives = displaces(above.traits, row.traits) & !sinks;
    let arrival = (select(below.cells, above.cells & vec4(~SPENT), receives) & vec4(~SUPPORTED)) | vec4(MOVED);
    let stays_put = with_support(row, below, !sinks & !below_sinks);
    return Row(
        select(stays_put, arrival, leaves | receives),
        select(select(row.traits, below.traits, leaves), above.traits, receives),
    );
}

// The chunk after the sideways pass. Only the denser of its two can move: into the other's place.
fn sidestep(row: Row, below: vec4<u32>, coin: bool) -> Chunk {
    let rightward = displaces(row.traits.yyyy, row.traits.zzzz).x;
    // Seen from the mover: behind, itself, ahead.
    let cells = select(row.cells.wzy, row.cells.xyz, rightward);
    let traits = select(row.traits.wzy, row.traits.xyz, rightward);
    let floor = select(below.wy, below.xz, rightward);

    let open = displaces(vec4(traits.y), vec4(traits.xz, floor));
    let drop_behind = open.x & open.z;
    let drop_ahead = open.y & open.w;
    let prefers_ahead = !open.x | (((cells.y & RIGHTWARD) != 0u) == rightward);
    // Once it has taken its step, a semisolid goes on only toward a drop.
    let is_spent = (cells.y & SPENT) != 0u;
    let wants_ahead = select(prefers_ahead, drop_ahead & (prefers_ahead | !drop_behind), is_spent);
    let slides = ((traits.y & SLIDES) != 0u) & wants_ahead;
    let flows = (traits.y & FLOWS) != 0u;
    let is_free = open.y & ((cells.y & SUPPORTED) != 0u) & ((cells.z & MOVED) == 0u);
    let drifts = open.y & ((traits.y & traits.z & DRIFTS) != 0u);
    let moves = (is_free & (slides | (flows & (!open.x | coin)))) | (drifts & coin);
    is_stirred |= (is_free & (slides | flows)) | drifts;

    let swapped = vec2(cells.z, cells.y | select(0u, SPENT, slides));
    return Chunk(
        select(row.cells.yz, select(swapped.yx, swapped, rightward), moves) & vec2(~MOVED),
        select(row.traits.yz, row.traits.zy, moves),
    );
}
