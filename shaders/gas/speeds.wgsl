// Each strip records the range of its velocities, which tells the transport how far to look.

@group(0) @binding(7) var new_speeds: texture_storage_2d<rgba32float, write>;

const NO_SPEED = 1e30;

var<private> least_velocity = vec2(NO_SPEED);
var<private> greatest_velocity = vec2(-NO_SPEED);

fn least(values: vec4<f32>, counted: vec4<bool>) -> f32 {
    let kept = select(vec4(NO_SPEED), values, counted);
    return min(min(kept.x, kept.y), min(kept.z, kept.w));
}

fn note_speeds(cells: Cells, counted: vec4<bool>) {
    least_velocity = min(least_velocity, vec2(least(cells.vx, counted), least(cells.vy, counted)));
    greatest_velocity = max(greatest_velocity, -vec2(least(-cells.vx, counted), least(-cells.vy, counted)));
}

// An empty strip's least velocity is above its greatest.
fn store_speeds(strip: vec2<u32>) {
    textureStore(new_speeds, strip, vec4(least_velocity, greatest_velocity));
}
