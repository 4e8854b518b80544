//! The gas's shaders, and how each is wired to the grids.

use anyhow::Result;
use glam::{UVec2, uvec2};

use super::field::Field;
use super::rule::Grid;
use crate::gpu::{BoundKernel, Gpu, Shader, shared_struct, wgsl};
use crate::render::PaintedCells;
use crate::sims::Stat;

pub static TRANSPORT: Shader = Shader {
    name: "gas/transport",
    source: wgsl!("gas/grid", "gas/speeds", "gas/store", "gas/transport"),
    layouts: &[Grid::LAYOUT],
};
pub static FORCES: Shader = Shader {
    name: "gas/forces",
    source: wgsl!("gas/grid", "gas/speeds", "gas/store", "gas/forces"),
    layouts: &[],
};
pub static MEASURE: Shader =
    Shader { name: "gas/measure", source: wgsl!("gas/grid", "gas/speeds", "gas/measure"), layouts: &[] };
pub static TOTALS: Shader =
    Shader { name: "gas/totals", source: wgsl!("gas/grid", "gas/totals"), layouts: &[Totals::LAYOUT] };
pub static COLOUR: Shader = Shader {
    name: "gas/colour",
    source: wgsl!("gas/grid", "gas/colour", "render/paint_cells"),
    layouts: &[PaintedCells::LAYOUT],
};

shared_struct! {
    struct Totals {
        mass: f32,
        momentum_x: f32,
        momentum_y: f32,
        kinetic_energy: f32,
        peak_density: f32,
    }
}

/// Binds a kernel that reads one buffer and writes the other, once for each way round.
pub fn both_ways(gpu: &Gpu, shader: &Shader, grid: &wgpu::Buffer, field: &Field) -> [BoundKernel; 2] {
    let kernel = gpu.kernel(shader, &[]);
    [0, 1].map(|from| {
        let (old, new) = (&field.buffers[from], &field.buffers[1 - from]);
        let mut resources = vec![
            (0, grid.as_entire_binding()),
            (1, old.cells.binding()),
            (2, new.cells.binding()),
            (4, new.speeds.binding()),
        ];
        if shader.name == TRANSPORT.name {
            resources.push((3, old.speeds.binding()));
        }
        kernel.bind(&resources)
    })
}

pub fn measure_speeds(gpu: &Gpu, grid: &wgpu::Buffer, field: &Field) {
    let speeds = field.buffers[field.current].speeds.binding();
    let kernel = gpu.kernel(&MEASURE, &[]).bind(&[
        (0, grid.as_entire_binding()),
        (1, field.cells().binding()),
        (4, speeds),
    ]);
    gpu.compute(|pass| kernel.dispatch(pass, field.strips()));
}

pub fn stats(gpu: &Gpu, grid: &wgpu::Buffer, field: &Field) -> Result<Vec<Stat>> {
    const MOST_WORKGROUPS: UVec2 = uvec2(8, 128);
    let threads = (field.size / 64).clamp(UVec2::ONE, MOST_WORKGROUPS) * BoundKernel::WORKGROUP;
    let totals = gpu.storage("gas totals", u64::from(threads.element_product()) * size_of::<Totals>() as u64);
    let resources =
        [(0, grid.as_entire_binding()), (1, field.cells().binding()), (2, totals.as_entire_binding())];
    let kernel = gpu.kernel(&TOTALS, &[]).bind(&resources);
    gpu.compute(|pass| kernel.dispatch(pass, threads));

    let parts: Vec<Totals> = gpu.read(&totals)?;
    let each = |field: fn(&Totals) -> f32| parts.iter().map(move |part| f64::from(field(part)));
    Ok(vec![
        Stat::real("mass", each(|part| part.mass).sum()),
        Stat::real("momentum_x", each(|part| part.momentum_x).sum()),
        Stat::real("momentum_y", each(|part| part.momentum_y).sum()),
        Stat::real("kinetic_energy", each(|part| part.kinetic_energy).sum()),
        Stat::real("peak_density", each(|part| part.peak_density).fold(0.0, f64::max)),
    ])
}
