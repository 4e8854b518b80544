// Lists the tiles that are awake, and sizes the dispatch that works on them.

struct Roster {
    workgroups: array<atomic<u32>, 3>,
    count: atomic<u32>,
    tiles: array<u32>,
}

@group(0) @binding(5) var<storage, read_write> roster: Roster;
@group(0) @binding(6) var<storage, read_write> next_roster: array<u32, 4>;

@compute @workgroup_size(16, 2)
fn main(@builtin(global_invocation_id) id: vec3<u32>) {
    let tile = vec2<i32>(id.xy);
    if all(tile == vec2(0)) {
        next_roster = array(0u, 0u, 0u, 0u);
        atomicStore(&roster.workgroups[2], 1u);
    }
    if all(tile < world.tiles) && is_awake(tile) {
        let place = atomicAdd(&roster.count, 1u);
        roster.tiles[place] = id.x | (id.y << 16u);
        atomicMax(&roster.workgroups[0], min(place + 1u, MOST_WORKGROUPS));
        atomicMax(&roster.workgroups[1], place / MOST_WORKGROUPS + 1u);
    }
}
