// Sums the equations of 4×4 cells into one of the next level (the Galerkin operator), scaled by a quarter.
//
// That operator is four times too stiff for a smooth error, which would make sound so slow that a deep pool
// bounced. So its links are halved (Braess's over-correction). Any more overshoots in narrow passages.

import package::powder::tiles::needs_work;
import super::equation::{COARSENING, Equation, FINEST, is_within, load_equation, pack_coarse};

@group(0) @binding(7) var coarse_equations: texture_storage_2d<rgba32uint, write>;

// Four equations side by side. `presence` is 1 for each that is active.
struct EquationRow {
    presence: vec4<i32>,
    left: vec4<i32>,
    down: vec4<i32>,
    ground: vec4<i32>,
    source: vec4<i32>,
}

fn load_equation_row(first: vec2<i32>) -> EquationRow {
    let a = load_equation(first);
    let b = load_equation(first + vec2(1, 0));
    let c = load_equation(first + vec2(2, 0));
    let d = load_equation(first + vec2(3, 0));
    return EquationRow(
        vec4(i32(a.is_active), i32(b.is_active), i32(c.is_active), i32(d.is_active)),
        vec4(a.left, b.left, c.left, d.left),
        vec4(a.down, b.down, c.down, d.down),
        vec4(a.ground, b.ground, c.ground, d.ground),
        vec4(a.source, b.source, c.source, d.source),
    );
}

@compute @workgroup_size(16, 2)
fn main(@builtin(global_invocation_id) id: vec3<u32>) {
    let place = vec2<i32>(id.xy);
    let corner = place * COARSENING;
    if !is_within(place, textureDimensions(coarse_equations)) || (FINEST && !needs_work(corner)) {
        return;
    }
    var row = load_equation_row(corner);
    var presence_below = load_equation_row(corner - vec2(0, 1)).presence;
    var sum = Equation(false, 0, dot(row.down, row.presence * presence_below), 0, 0);
    for (var first = corner; first.y < corner.y + COARSENING; first.y++) {
        let above = load_equation_row(first + vec2(0, 1));
        let before = load_equation(first - vec2(1, 0));
        let after = load_equation(first + vec2(COARSENING, 0));
        let presence_left = vec4(i32(before.is_active), row.presence.xyz);
        let presence_right = vec4(row.presence.yzw, i32(after.is_active));
        let sideways = row.left * (1 - presence_left) + vec4(row.left.yzw, after.left) * (1 - presence_right);
        let vertical = row.down * (1 - presence_below) + above.down * (1 - above.presence);

        sum.is_active |= any(row.presence != vec4(0));
        sum.left += row.left.x * row.presence.x * presence_left.x;
        sum.ground += dot(row.presence, row.ground + sideways + vertical);
        sum.source += dot(row.presence, row.source / 4);
        presence_below = row.presence;
        row = above;
    }
    let links = (vec2(sum.left, sum.down) + 7) / 8;
    let source = clamp(sum.source, -(1 << 29u), 1 << 29u);
    let equation = Equation(sum.is_active, links.x, links.y, (sum.ground + 3) / 4, source);
    textureStore(coarse_equations, place, pack_coarse(equation));
}
