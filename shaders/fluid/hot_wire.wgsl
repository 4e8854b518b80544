// Records the crosswind at one place in the wake, as a hot-wire anemometer would, for the Strouhal number.

import package::gas::grid::old_cells;

const READINGS = 256u;

struct Wire {
    place: vec2<i32>,
    // 0 if there is no wake to listen to.
    readings_per_step: f32,
    unused: f32,
}

struct Recording {
    // How far it is to the next reading, from 0 to 1.
    phase: f32,
    // Where that will go. It overwrites the oldest.
    next: f32,
    readings: array<f32, READINGS>,
}

@group(0) @binding(17) var<uniform> wire: Wire;
@group(0) @binding(18) var<storage, read_write> recording: Recording;

fn record_wake(share_of_step: f32) {
    recording.phase += share_of_step * wire.readings_per_step;
    if recording.phase >= 1.0 {
        recording.phase = fract(recording.phase);
        let slot = u32(recording.next) % READINGS;
        recording.readings[slot] = textureLoad(old_cells, wire.place, 0).z;
        recording.next = f32((slot + 1u) % READINGS);
    }
}
