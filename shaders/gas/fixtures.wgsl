// The table of emitters, and of obstacles' surfaces.

import super::grid::{Cell, DYE, MAX_MOVE, MIN_DENSITY};
import super::marks::{FIXTURE, body_of};

// A column for each kind of fixture: density, vx, vy and strength. A sink's gas is a vacuum, and no fixture
// has no strength. The density is negated if the emitter only tops its cells up to it.
const EMITTED_GAS = 0u;
// The same columns: dye, and temperature.
const EMITTED_DYE = 1u;
// A column for each body: the velocity that its surface would have at the origin, its spin, and its
// temperature, which is 0 if it insulates.
const SURFACE = 2u;

@group(0) @binding(8) var fixtures: texture_2d<f32>;

struct Surface {
    velocity: vec2<f32>,
    temperature: f32,
}

fn emitted_gas(mark: u32) -> vec4<f32> {
    return textureLoad(fixtures, vec2(mark & FIXTURE, EMITTED_GAS), 0);
}

fn emitter_strength(mark: u32) -> f32 {
    return emitted_gas(mark).w;
}

// Draws the cell the share `pull` of the way toward its emitter's gas, whose velocity is multiplied by `tone`.
fn apply_emitter(old: Cell, pull: f32, tone: f32) -> Cell {
    let gas = emitted_gas(old.mark);
    let rest = textureLoad(fixtures, vec2(old.mark & FIXTURE, EMITTED_DYE), 0);
    let wanted = select(gas.x, max(-gas.x, old.density), gas.x < 0.0);
    var cell = old;
    cell.density = mix(old.density, wanted, pull);
    let fresh = min(pull * wanted / max(cell.density, MIN_DENSITY), 1.0);
    cell.velocity = mix(old.velocity, tone * gas.yz, fresh);
    cell.temperature = mix(old.temperature, rest.w, fresh);
    if DYE {
        cell.dye = mix(old.dye, rest.rgb, fresh);
    }
    return cell;
}

fn surface_of(mark: u32, point: vec2<f32>) -> Surface {
    let motion = textureLoad(fixtures, vec2(body_of(mark), SURFACE), 0);
    let velocity = motion.xy + motion.z * vec2(-point.y, point.x);
    return Surface(clamp(velocity, vec2(-MAX_MOVE), vec2(MAX_MOVE)), motion.w);
}
