//! The gas's stats, from the partial sums that the device makes.

use super::kernels::Totals;
use crate::sims::Stat;

pub fn from_totals(parts: &[Totals]) -> Vec<Stat> {
    let each = |field: fn(&Totals) -> f32| parts.iter().map(move |part| f64::from(field(part)));
    vec![
        Stat::real("mass", each(|part| part.mass).sum()),
        Stat::real("momentum_x", each(|part| part.momentum_x).sum()),
        Stat::real("momentum_y", each(|part| part.momentum_y).sum()),
        Stat::real("kinetic_energy", each(|part| part.kinetic_energy).sum()),
        Stat::real("peak_density", each(|part| part.peak_density).fold(0.0, f64::max)),
    ]
}
