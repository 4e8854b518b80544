// All that acts on the gas before it moves. The step leaves this out when nothing does.

// What diffuses to a cell from a neighbour. Mass takes its momentum along.
fn exchange(sums: Sums, own: Cells, neighbour: Cells) -> Sums {
    let gained = grid.diffusion * neighbour.density;
    let lost = grid.diffusion * own.density;
    return Sums(
        sums.mass + (gained - lost),
        sums.px + (gained * neighbour.vx - lost * own.vx),
        sums.py + (gained * neighbour.vy - lost * own.vy),
    );
}

fn accelerated(momentum: vec4<f32>, mass: vec4<f32>, acceleration: f32) -> vec4<f32> {
    // Speed past what the transport honours would only build up unseen.
    let limit = mass * grid.max_move / max(grid.dt, 0.125);
    return clamp((momentum + mass * acceleration) * grid.velocity_kept, -limit, limit) * grid.mass_kept;
}

@compute @workgroup_size(16, 2)
fn main(@builtin(global_invocation_id) id: vec3<u32>) {
    let corner = vec2<i32>(id.xy) * STRIP;
    if any(corner >= grid.size) {
        return;
    }
    var below = load_row(corner.x, corner.y - 1).own;
    var row = load_row(corner.x, corner.y);
    for (var y = corner.y; y < min(corner.y + STRIP.y, grid.size.y); y++) {
        let above = load_row(corner.x, y + 1);
        let own = row.own;
        var sums = exchange(exchange(Sums(), own, row.left), own, row.right);
        sums = exchange(exchange(sums, own, below), own, above.own);
        let mass = own.density + sums.mass;
        store_sums(corner.x, y, Sums(
            mass * grid.mass_kept,
            accelerated(own.density * own.vx + sums.px, mass, grid.acceleration.x),
            accelerated(own.density * own.vy + sums.py, mass, grid.acceleration.y),
        ));
        below = own;
        row = above;
    }
    store_speeds(id.xy);
}
