// Gives each thread of a scheduled dispatch its strip: one chunk wide, in a tile that is awake.

struct Roster {
    workgroups: array<u32, 3>,
    count: u32,
    tiles: array<u32>,
}

@group(0) @binding(5) var<storage> roster: Roster;

struct Strip {
    tile: vec2<i32>,
    // In the grid that the step writes.
    chunk: i32,
    left: i32,
    bottom: i32,
    exists: bool,
}

var<private> is_stirred = false;

fn strip_of(workgroup: vec2<u32>, thread: vec2<u32>) -> Strip {
    let place = workgroup.y * MOST_WORKGROUPS + workgroup.x;
    let tile = vec2<i32>(unpack(roster.tiles[min(place, roster.count - 1u)]));
    let chunk = tile.x * TILE.x / 2 + i32(thread.x);
    let left = 2 * chunk - (1 - world.shifted);
    let bottom = tile.y * TILE.y + i32(thread.y) * STRIP_ROWS;
    return Strip(tile, chunk, left, bottom, (place < roster.count) & (left < world.size.x) & (bottom <= world.size.y));
}

fn report(strip: Strip) {
    if is_stirred {
        atomicStore(&stirred_at[strip.tile.y * world.tiles.x + strip.tile.x], world.clock);
    }
}
