// Vorticity confinement (Fedkiw, Stam and Jensen, 2001): spins up the eddies that the grid would wear down.

override SWIRL = false;

// The vorticity at the corner that four cells share, from their velocities.
fn curl(low_left: vec2<f32>, low_right: vec2<f32>, high_left: vec2<f32>, high_right: vec2<f32>) -> f32 {
    return 0.5 * ((low_right + high_right - low_left - high_left).y - (high_left + high_right - low_left - low_right).x);
}

// A cell's acceleration, from the vorticity at its lower left, lower right, upper left and upper right corner.
fn confinement(corners: vec4<f32>) -> vec2<f32> {
    let sizes = abs(corners);
    let inward = vec2((sizes.y + sizes.w) - (sizes.x + sizes.z), (sizes.z + sizes.w) - (sizes.x + sizes.y));
    // Fading where there is no clear centre keeps noise from being stirred up.
    return dot(corners, vec4(0.25)) * vec2(inward.y, -inward.x) / (length(inward) + 0.05 * dot(sizes, vec4(1.0)) + 1e-9);
}
