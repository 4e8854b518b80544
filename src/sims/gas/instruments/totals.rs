//! Sums over the whole grid. The device makes partial sums, and they are added up here in double precision.

use anyhow::Result;
use glam::{DVec2, dvec2};

use crate::base::pending::Pending;
use crate::gpu::wgsl::gas::totals;
use crate::gpu::{Kernels, Shader, Shape, ShapeTable, Variant, shared_struct};
use crate::sims::gas::layout::LANES;
use crate::sims::gas::wiring::Wiring;

pub static TOTALS: Shader = Shader { name: "gas/totals", source: totals::SOURCE, layouts: &[Totals::LAYOUT] };

/// Always chosen as for hardware, since another shape would round the sums differently.
pub static TOTALS_SHAPES: ShapeTable = ShapeTable {
    shaders: &[&TOTALS],
    software: Shape::new([16, 2], 16),
    hardware: &[(0, Shape::new([16, 2], 4)), (1 << 19, Shape::new([16, 2], 16))],
    alternatives: &[],
};

shared_struct! {
    struct Totals {
        mass: f32,
        momentum_x: f32,
        momentum_y: f32,
        kinetic_energy: f32,
        peak_density: f32,
        heat: f32,
    }
}

pub struct Sums {
    pub mass: f64,
    pub momentum: DVec2,
    pub kinetic_energy: f64,
    pub peak_density: f64,
    /// Density × temperature, with pressure.
    pub heat: f64,
}

fn shape(wiring: Wiring) -> Shape {
    TOTALS_SHAPES.choose(Kernels::Hardware, wiring.field.size)
}

pub fn variant(wiring: Wiring) -> Variant {
    shape(wiring).variant(&TOTALS, &wiring.sampling(&[]))
}

/// Of the grid as it is now.
pub fn read(wiring: Wiring) -> Result<Pending<Sums>> {
    let Wiring { gpu, field, .. } = wiring;
    let parts = shape(wiring).workgroups(field.size.with_x(field.size.x.div_ceil(LANES)));
    let buffer = gpu.storage("gas totals", u64::from(parts.element_product()) * size_of::<Totals>() as u64);
    let resources = wiring.reading(field.current, &[(totals::TOTALS, buffer.as_entire_binding())]);
    let kernel = gpu.kernel(&variant(wiring))?.bind(&resources);
    gpu.compute(|pass| kernel.dispatch_workgroups(pass, parts));
    Ok(gpu.read(&buffer).map(|parts| add_up(&parts)))
}

fn add_up(parts: &[Totals]) -> Sums {
    let each = |field: fn(&Totals) -> f32| parts.iter().map(move |part| f64::from(field(part)));
    Sums {
        mass: each(|part| part.mass).sum(),
        momentum: dvec2(each(|part| part.momentum_x).sum(), each(|part| part.momentum_y).sum()),
        kinetic_energy: each(|part| part.kinetic_energy).sum(),
        peak_density: each(|part| part.peak_density).fold(0.0, f64::max),
        heat: each(|part| part.heat).sum(),
    }
}
