// The classic rule: each cell's unit square of gas moves with its velocity, and is shared by area among
// the cells that it lands on. Every gather adds up its shares with these functions.

import super::grid::{Cells, DYE, MIN_DENSITY};
import super::store::{store_cells, times};

// Mass, momentum and dye, which unlike velocities can be added up.
struct Sums {
    mass: vec4<f32>,
    px: vec4<f32>,
    py: vec4<f32>,
    dye: mat3x4<f32>,
}

// How much of a unit interval lies in a cell that it misses by `miss`.
fn overlap(miss: vec4<f32>) -> vec4<f32> {
    return saturate(1.0 - abs(miss));
}

// `fma` leaves a compiler no choice of what to fuse, which might round differently in each gather.
fn receive(sums: Sums, source: Cells, share: vec4<f32>) -> Sums {
    let mass = source.density * share;
    var total = sums;
    total.mass = fma(source.density, share, sums.mass);
    total.px = fma(mass, source.vx, sums.px);
    total.py = fma(mass, source.vy, sums.py);
    if DYE {
        total.dye[0] = fma(mass, source.dye[0], sums.dye[0]);
        total.dye[1] = fma(mass, source.dye[1], sums.dye[1]);
        total.dye[2] = fma(mass, source.dye[2], sums.dye[2]);
    }
    return total;
}

// The sign of a zero sum depends on how many empty shares went into it, so it is dropped.
fn velocity_of(momentum: vec4<f32>, mass: vec4<f32>) -> vec4<f32> {
    return select(momentum / mass, vec4(0.0), momentum == vec4(0.0));
}

fn store_sums(x: i32, y: i32, sums: Sums) {
    let mass = max(sums.mass, vec4(MIN_DENSITY));
    let dye = times(sums.dye, 1.0 / mass);
    store_cells(x, y, Cells(sums.mass, velocity_of(sums.px, mass), velocity_of(sums.py, mass), dye, vec4(0u)));
}
