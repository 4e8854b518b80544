// Emitters, sinks and obstacles. The transport knows nothing of them: gas is kept out of an obstacle
// by leaving no cell a velocity that could take it there.

import super::grid::{Cell, DYE, MAX_MOVE, MIN_DENSITY, grid};
import super::marks::{BLOCKED_SHIFT, CLEARANCE_SHIFT, FIXTURE};

// For each fixture, a row of (density, vx, vy, strength) and a row of dye.
@group(0) @binding(8) var emitters: texture_2d<f32>;

// A hair under a whole cell, so that rounding cannot carry gas into the next one.
const SAFE_SHARE = 0.9999;

// Draws the cell toward its emitter's gas. A sink's is a vacuum, and no fixture has no strength.
fn apply_emitter(cell: Cell) -> Cell {
    let fixture = cell.mark & FIXTURE;
    let emitter = textureLoad(emitters, vec2(fixture, 0u), 0);
    let pull = min(emitter.w * grid.dt, 1.0);
    let density = mix(cell.density, emitter.x, pull);
    let fresh = min(pull * emitter.x / max(density, MIN_DENSITY), 1.0);
    var dye = cell.dye;
    if DYE {
        dye = mix(dye, textureLoad(emitters, vec2(fixture, 1u), 0).rgb, fresh);
    }
    return Cell(density, mix(cell.velocity, emitter.yz, fresh), dye, cell.mark);
}

fn is_blocked(mark: u32, way: vec2<i32>) -> bool {
    return ((mark >> (BLOCKED_SHIFT + u32(3 * way.y + way.x + 4))) & 1u) != 0u;
}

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
