// Sleeping. A tile is what one workgroup works on. It is stirred when anything in it changes, or could
// have with another random draw. It sleeps once it and its neighbours have gone unstirred for two steps:
// then both placings of the chunks have been tried, and both buffers hold the same.

const STRIP_ROWS = 32;
const TILE = vec2(32, 2 * STRIP_ROWS);
const MOST_WORKGROUPS = 65535u;

// The clock's reading when each tile was last stirred.
@group(0) @binding(4) var<storage, read_write> stirred_at: array<atomic<u32>>;

fn is_awake(tile: vec2<i32>) -> bool {
    var awake = world.may_sleep == 0u;
    for (var y = max(tile.y - 1, 0); y < min(tile.y + 2, world.tiles.y); y++) {
        for (var x = max(tile.x - 1, 0); x < min(tile.x + 2, world.tiles.x); x++) {
            awake |= world.clock - atomicLoad(&stirred_at[y * world.tiles.x + x]) <= 2u;
        }
    }
    return awake;
}
