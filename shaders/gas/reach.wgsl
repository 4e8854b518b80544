// Tells the transport how far to look. A kernel that writes fast gas marks the tiles where it is, which it
// is beside, and where it may land. Slow gas, which is nearly all of it, costs no marks.
//
// A tile's word has a byte for each of left, down, right and up, with as many low bits set as cells that
// arriving gas moves that way. So marks combine by OR, and one too many costs only time.

import super::edges::{Folded, fold_x, fold_y};
import super::grid::grid;
import super::moves::{is_slow, move_of};
import super::strips::{strip_size, tile_size};

@group(0) @binding(4) var<storage, read_write> old_reach: array<u32>;
@group(0) @binding(7) var<storage, read_write> new_reach: array<atomic<u32>>;

const BYTE_SHIFTS = vec4(0u, 8u, 16u, 24u);

// The most cells that gas moves each way to come to a tile.
struct Reach {
    left: i32,
    down: i32,
    right: i32,
    up: i32,
}

// Of all that this thread has written.
var<private> least_velocity = vec2(0.0);
var<private> greatest_velocity = vec2(0.0);

fn tile_index(tile: vec2<u32>) -> u32 {
    let tile_columns = (u32(grid.size.x) + tile_size().x - 1u) / tile_size().x;
    return tile.y * tile_columns + tile.x;
}

// Reads the tile's word, and clears it for the next kernel's marks. Every thread must call it.
fn take_reach(tile: vec2<u32>, thread: u32) -> u32 {
    let word = old_reach[tile_index(tile)];
    storageBarrier();
    if (thread == 0u) & (word != 0u) {
        old_reach[tile_index(tile)] = 0u;
    }
    return word;
}

// At least a cell each way, for the slow gas.
fn unpack_reach(word: u32) -> Reach {
    let bytes = (vec4(word) >> BYTE_SHIFTS) & vec4(0xffu);
    let cells = vec4<i32>(countOneBits(bytes | vec4(1u)));
    return Reach(cells.x, cells.y, cells.z, cells.w);
}

fn pack_reach(reach: vec4<i32>) -> u32 {
    let bytes = ((vec4(1u) << vec4<u32>(reach)) - 1u) << BYTE_SHIFTS;
    return bytes.x | bytes.y | bytes.z | bytes.w;
}

fn note_velocities(vx: vec4<f32>, vy: vec4<f32>) {
    note_velocity(vec2(vx.x, vy.x));
    note_velocity(vec2(vx.y, vy.y));
    note_velocity(vec2(vx.z, vy.z));
    note_velocity(vec2(vx.w, vy.w));
}

fn note_velocity(velocity: vec2<f32>) {
    least_velocity = min(least_velocity, velocity);
    greatest_velocity = max(greatest_velocity, velocity);
}

// How many positions from `start` on, beyond the edges too, fold into the same tile.
fn run_length(start: Folded, length: i32, tile: u32) -> i32 {
    let within = i32(u32(start.index) % tile);
    return select(min(i32(tile) - within, length - start.index), within + 1, start.sign < 0.0);
}

// Marks the tiles for all the gas that this thread has written.
fn mark_reach(corner: vec2<i32>) {
    let speeds = vec4(-least_velocity, greatest_velocity);
    if is_slow(speeds) {
        return;
    }
    // At least a cell each way, to take in the tiles beside the strip.
    let reach = max(vec4<i32>(ceil(move_of(speeds))), vec4(1));
    let first = corner - reach.xy;
    let end = min(corner + strip_size(), grid.size) + reach.zw;
    for (var y = first.y; y < end.y;) {
        let row = fold_y(y);
        for (var x = first.x; x < end.x;) {
            let column = fold_x(x);
            // Gas that bounces off a wall arrives from the other side.
            let is_mirrored = vec2(column.sign, row.sign) < vec2(0.0);
            let arriving = select(reach, reach.zwxy, is_mirrored.xyxy);
            if column.present * row.present > 0.0 {
                let tile = vec2<u32>(vec2(column.index, row.index)) / tile_size();
                atomicOr(&new_reach[tile_index(tile)], pack_reach(arriving));
            }
            x += run_length(column, grid.size.x, tile_size().x);
        }
        y += run_length(row, grid.size.y, tile_size().y);
    }
}
