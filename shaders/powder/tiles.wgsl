// Sleeping. A tile is what one workgroup works on. A strip is stirred when anything in it changes, or
// could have with other random bits, and then wakes the tiles near it. A tile sleeps once nothing has woken
// it for two steps: then both placings of the chunks have been tried, and both buffers hold the same.

import super::cells::world;

const TILE_WIDTH = 32;
const TILE_HEIGHT = 64;
const TILE = vec2(TILE_WIDTH, TILE_HEIGHT);
const MOST_WORKGROUPS = 65535u;

// The clock's reading when each tile was last woken.
@group(0) @binding(4) var<storage, read_write> woken_at: array<atomic<u32>>;

fn tile_index(tile: vec2<i32>) -> i32 {
    return tile.y * world.tiles.x + tile.x;
}

fn is_awake(tile: vec2<i32>) -> bool {
    let quiet_steps = world.clock - atomicLoad(&woken_at[tile_index(tile)]);
    return (world.may_sleep == 0u) | (quiet_steps <= 2u);
}
