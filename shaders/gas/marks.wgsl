// A cell's mark: what is fixed there, which neighbours are obstacles, which body it is part of, and how
// much less than MAX_MOVE it may safely move.

const FIXTURE = 0xffu;
const OBSTACLE = 1u;
const BLOCKED_SHIFT = 8u;
const BODY_SHIFT = 17u;
const CLEARANCE_SHIFT = 25u;

fn is_blocked(mark: u32, way: vec2<i32>) -> bool {
    return ((mark >> (BLOCKED_SHIFT + u32(3 * way.y + way.x + 4))) & 1u) != 0u;
}

fn body_of(mark: u32) -> u32 {
    return (mark >> BODY_SHIFT) & 0xffu;
}
