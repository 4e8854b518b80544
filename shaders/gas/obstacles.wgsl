// Obstacles under the classic rule. The transport knows nothing of them: gas is kept out by leaving no
// cell a velocity that could take it there.

import super::grid::{MAX_MOVE, grid};
import super::marks::{CLEARANCE_SHIFT, is_blocked};

// A hair under a whole cell, so that rounding cannot carry gas into the next one.
const SAFE_SHARE = 0.9999;

fn avoid_obstacles(velocity: vec2<f32>, mark: u32) -> vec2<f32> {
    let way = vec2<i32>(sign(velocity));
    let at_side = vec2(is_blocked(mark, vec2(way.x, 0)), is_blocked(mark, vec2(0, way.y)));
    // At a corner, it slides along the side that it moves along faster.
    let is_flatter = abs(velocity.x) > abs(velocity.y);
    let meets_corner = is_blocked(mark, way) & !any(at_side);
    let at_corner = vec2(!is_flatter, is_flatter) & vec2(meets_corner);
    let limit = vec2(SAFE_SHARE * (MAX_MOVE - f32(mark >> CLEARANCE_SHIFT)) / max(grid.dt, 1e-6));
    return select(clamp(velocity, -limit, limit), vec2(0.0), at_side | at_corner);
}
