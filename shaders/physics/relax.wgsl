// Half a sweep of red-black Gauss-Seidel relaxation, in place, on one level.

import package::common::shape::{STRIP_ROWS, WORKGROUP_HEIGHT, WORKGROUP_WIDTH};
import package::powder::tiles::needs_work;
import super::columns::strip_start;
import super::equation::{COARSENING, FINEST, is_within, load_equation};

// In a level's first half sweep, the neighbours have no values yet, and take those of the coarser level.
override FROM_COARSER = false;

// Larger changes would overflow.
const MOST_CHANGE = 1048576;

struct HalfSweep {
    // It takes the cells whose x + y has this parity.
    parity: i32,
    // In 16ths.
    over_relaxation: i32,
}

@group(0) @binding(7) var changes: texture_storage_2d<r32sint, read_write>;
@group(0) @binding(8) var coarser_changes: texture_2d<i32>;
@group(0) @binding(9) var<storage> half_sweep: HalfSweep;

// The change so far at a neighbour. What is not active has none.
fn change_at(place: vec2<i32>) -> i32 {
    let is_stored = is_within(place, textureDimensions(changes));
    let stored_at = select(vec2(0), place, is_stored);
    if FROM_COARSER {
        return select(0, textureLoad(coarser_changes, stored_at / COARSENING, 0).x, load_equation(place).is_active);
    }
    return select(0, textureLoad(changes, stored_at).x, is_stored);
}

fn relaxed(place: vec2<i32>) -> i32 {
    let own = load_equation(place);
    let right = place + vec2(1, 0);
    let above = place + vec2(0, 1);
    let weights = vec4(own.left, load_equation(right).left, own.down, load_equation(above).down);
    let neighbours = vec4(change_at(place - vec2(1, 0)), change_at(right), change_at(place - vec2(0, 1)), change_at(above));
    let diagonal = own.ground + dot(weights, vec4(1));
    var change = clamp((own.source + dot(weights, neighbours)) / max(diagonal, 1), -MOST_CHANGE, MOST_CHANGE);
    if !FINEST {
        let old = textureLoad(changes, place).x;
        change = clamp(old + (change - old) * half_sweep.over_relaxation / 16, -MOST_CHANGE, MOST_CHANGE);
    }
    return select(0, change, own.is_active & (diagonal > 0));
}

// A thread takes two columns.
@compute @workgroup_size(WORKGROUP_WIDTH, WORKGROUP_HEIGHT)
fn main(@builtin(workgroup_id) workgroup: vec3<u32>, @builtin(local_invocation_id) thread: vec3<u32>) {
    let first = strip_start(workgroup.xy, thread.xy) * vec2(2, 1);
    let size = textureDimensions(changes);
    if !is_within(first, size) || (FINEST && !needs_work(first)) {
        return;
    }
    let parity = half_sweep.parity;
    for (var y = first.y; y < min(first.y + STRIP_ROWS, i32(size.y)); y++) {
        let place = vec2(first.x + ((y + parity) & 1), y);
        if is_within(place, size) {
            textureStore(changes, place, vec4(relaxed(place)));
        }
    }
}
