// Specks that drift with the gas: scattered as tracers, or let go in turn from a rake as lines of smoke.
// They belong to the picture, and never touch the state.

import super::grid::grid;

const TRACER_LIFE = 400.0;
const SMOKE_LINES = 16u;
const PUFFS_PER_LINE = 256u;

struct Tracer {
    position: vec2<f32>,
    // A tracer's substeps left. A puff's age in lifetimes, which is negative while it waits for its turn.
    life: f32,
    births: u32,
}

@group(0) @binding(11) var<storage, read_write> tracers: array<Tracer>;

// Where a puff's line starts.
fn nozzle_of(puff: u32) -> vec2<f32> {
    let height = (f32(puff / PUFFS_PER_LINE) + 0.5) / f32(SMOKE_LINES);
    return vec2(0.01, height) * vec2<f32>(grid.size);
}
