// Sleeping. A cell is stirred when it changes, or could have with other random bits, and then wakes the tiles
// near it. A tile sleeps once nothing has woken it for so many steps that every placing of the chunks has
// been tried, and both buffers hold the same.

import super::cells::{PHYSICS, is_inside, world};

const TILE_WIDTH = 32;
const TILE_HEIGHT = 64;
const TILE = vec2(TILE_WIDTH, TILE_HEIGHT);
const MOST_WORKGROUPS = 65535u;

// The clock's reading when each tile was last woken.
@group(0) @binding(4) var<storage, read_write> woken_at: array<atomic<u32>>;

var<private> is_stirred = false;

fn tile_index(tile: vec2<i32>) -> i32 {
    return tile.y * world.tiles.x + tile.x;
}

fn is_awake(tile: vec2<i32>) -> bool {
    let quiet_steps = world.clock - atomicLoad(&woken_at[tile_index(tile)]);
    return (world.may_sleep == 0u) | (quiet_steps <= select(2u, 4u, PHYSICS));
}

// Whether `place` is in the grid, and in a tile that is awake.
fn needs_work(place: vec2<i32>) -> bool {
    return is_inside(place) && is_awake(place / TILE);
}

// Wakes the tiles that hold the cells from `low` to `high`, which must span no more than a tile.
fn wake_between(low: vec2<i32>, high: vec2<i32>) {
    let first = max(low, vec2(0)) / TILE;
    let last = min(high / TILE, world.tiles - 1);
    atomicStore(&woken_at[tile_index(first)], world.clock);
    atomicStore(&woken_at[tile_index(vec2(last.x, first.y))], world.clock);
    atomicStore(&woken_at[tile_index(vec2(first.x, last.y))], world.clock);
    atomicStore(&woken_at[tile_index(last)], world.clock);
}
