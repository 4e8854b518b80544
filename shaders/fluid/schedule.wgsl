// The bookkeeping that one thread does for each sweep: see `clock.wgsl`.

import super::clock::{Substep, clock, sweep};

// The workgroups of each substep's first sweep, for a second sweep to write, or the other way round.
@group(0) @binding(16) var<storage, read_write> dispatches: array<vec4<u32>>;

fn schedule_next_sweep(substep: Substep) {
    if sweep.is_second == 0u {
        clock.current = substep;
    }
    if substep.share == 0.0 {
        return;
    }
    if substep.number == 0u {
        for (var later = 1u; later < sweep.most_substeps; later++) {
            dispatches[later] = vec4(0u);
        }
    }
    let whole_grid = vec4(sweep.next_workgroups, 1u, 0u);
    if sweep.is_second == 0u {
        atomicStore(&clock.fastest[substep.turn], 0u);
        dispatches[substep.number] = whole_grid;
        return;
    }
    clock.finished = substep;
    if substep.remaining > 0.0 {
        dispatches[substep.number + 1u] = whole_grid;
    }
}
