// Spins up the eddies that the grid would wear down.

import super::grid::{Cell, grid};

// Vorticity confinement, from the vorticity at the cell's four corners. Each argument is three cells of a row.
fn confinement(below: mat3x2<f32>, level: mat3x2<f32>, above: mat3x2<f32>) -> vec2<f32> {
    let corners = vec4(
        curl(below[0], below[1], level[0], level[1]),
        curl(below[1], below[2], level[1], level[2]),
        curl(level[0], level[1], above[0], above[1]),
        curl(level[1], level[2], above[1], above[2]),
    );
    let sizes = abs(corners);
    let inward = vec2((sizes.y + sizes.w) - (sizes.x + sizes.z), (sizes.z + sizes.w) - (sizes.x + sizes.y));
    // Fading where there is no clear centre keeps noise from being stirred up.
    return dot(corners, vec4(0.25)) * vec2(inward.y, -inward.x) / (length(inward) + 0.05 * dot(sizes, vec4(1.0)) + 1e-9);
}

fn curl(low_left: vec2<f32>, low_right: vec2<f32>, high_left: vec2<f32>, high_right: vec2<f32>) -> f32 {
    return 0.5 * ((low_right + high_right - low_left - high_left).y - (high_left + high_right - low_left - low_right).x);
}

fn velocities(a: Cell, b: Cell, c: Cell) -> mat3x2<f32> {
    return mat3x2(a.velocity, b.velocity, c.velocity);
}

fn swirls(below: array<Cell, 6>, row: array<Cell, 6>, above: array<Cell, 6>) -> mat4x2<f32> {
    return grid.swirl * mat4x2(
        confinement(velocities(below[0], below[1], below[2]), velocities(row[0], row[1], row[2]), velocities(above[0], above[1], above[2])),
        confinement(velocities(below[1], below[2], below[3]), velocities(row[1], row[2], row[3]), velocities(above[1], above[2], above[3])),
        confinement(velocities(below[2], below[3], below[4]), velocities(row[2], row[3], row[4]), velocities(above[2], above[3], above[4])),
        confinement(velocities(below[3], below[4], below[5]), velocities(row[3], row[4], row[5]), velocities(above[3], above[4], above[5])),
    );
}
