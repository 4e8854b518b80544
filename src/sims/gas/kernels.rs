//! The gas's shaders, and how each is wired to the grids.

use anyhow::Result;
use glam::{UVec2, uvec2};
use wgpu::BindingResource;

use super::field::Field;
use super::rule::{Grid, Rule};
use crate::gpu::{BoundKernel, Gpu, Kernel, Shader, shared_struct, wgsl};
use crate::sims::Stat;

pub static TRANSPORT: Shader = Shader {
    name: "gas/transport",
    source: wgsl!("gas/grid", "gas/edges", "gas/speeds", "gas/store", "gas/transport"),
    layouts: &[Grid::LAYOUT],
};
pub static FORCES: Shader = Shader {
    name: "gas/forces",
    source: wgsl!(
        "gas/grid",
        "gas/edges",
        "gas/speeds",
        "gas/store",
        "gas/flux",
        "gas/swirl",
        "gas/fixtures",
        "gas/forces"
    ),
    layouts: &[],
};
pub static MEASURE: Shader =
    Shader { name: "gas/measure", source: wgsl!("gas/grid", "gas/speeds", "gas/measure"), layouts: &[] };
pub static TOTALS: Shader =
    Shader { name: "gas/totals", source: wgsl!("gas/grid", "gas/totals"), layouts: &[Totals::LAYOUT] };

shared_struct! {
    struct Totals {
        mass: f32,
        momentum_x: f32,
        momentum_y: f32,
        kinetic_energy: f32,
        peak_density: f32,
    }
}

/// The field with its uniform: what every one of the gas's kernels reads.
#[derive(Clone, Copy)]
pub struct Wiring<'a> {
    pub gpu: &'a Gpu,
    pub grid: &'a wgpu::Buffer,
    pub field: &'a Field,
}

impl<'a> Wiring<'a> {
    /// The resources of `grid.wgsl` for reading one buffer, and then `more`.
    pub fn reading(
        self,
        buffer: usize,
        more: &[(u32, BindingResource<'a>)],
    ) -> Vec<(u32, BindingResource<'a>)> {
        let buffer = &self.field.buffers[buffer];
        let own = [
            (0, self.grid.as_entire_binding()),
            (1, buffer.cells.binding()),
            (2, buffer.dye.binding()),
            (3, self.field.marks.binding()),
        ];
        [&own, more].concat()
    }

    /// The constants that tell a shader of whatever dye and fixtures there are, and then `more`.
    pub fn constants(self, more: &[(&'a str, f64)]) -> Vec<(&'a str, f64)> {
        [&[("DYE", self.field.has_dye.into()), ("FIXTURES", self.field.fixtures.is_some().into())], more]
            .concat()
    }

    /// The stages of a substep, each bound for both ways round the two buffers.
    pub fn stages(self, rule: &Rule) -> Vec<[BoundKernel; 2]> {
        let bind = |kernel: &Kernel, from: usize, input| {
            let new = &self.field.buffers[1 - from];
            kernel.bind(&self.reading(
                from,
                &[input, (5, new.cells.binding()), (6, new.dye.binding()), (7, new.speeds.binding())],
            ))
        };
        let forces = (rule.has_forces || self.field.fixtures.is_some()).then(|| {
            let kernel = self.gpu.kernel(
                &FORCES,
                &self.constants(&[("FLUXES", rule.has_fluxes.into()), ("SWIRL", rule.has_swirl.into())]),
            );
            [0, 1].map(|from| bind(&kernel, from, (8, self.field.emitters.binding())))
        });
        let kernel = self.gpu.kernel(&TRANSPORT, &[("DYE", self.field.has_dye.into())]);
        let transport =
            [0, 1].map(|from| bind(&kernel, from, (4, self.field.buffers[from].speeds.binding())));
        forces.into_iter().chain([transport]).collect()
    }

    pub fn measure_speeds(self) {
        let speeds = (7, self.field.buffers[self.field.current].speeds.binding());
        let kernel = self.gpu.kernel(&MEASURE, &[]).bind(&self.reading(self.field.current, &[speeds]));
        self.gpu.compute(|pass| kernel.dispatch(pass, self.field.strips()));
    }

    pub fn stats(self) -> Result<Vec<Stat>> {
        const MOST_WORKGROUPS: UVec2 = uvec2(8, 128);
        let threads = (self.field.size / 64).clamp(UVec2::ONE, MOST_WORKGROUPS) * BoundKernel::WORKGROUP;
        let totals =
            self.gpu.storage("gas totals", u64::from(threads.element_product()) * size_of::<Totals>() as u64);
        let kernel = self
            .gpu
            .kernel(&TOTALS, &[])
            .bind(&self.reading(self.field.current, &[(10, totals.as_entire_binding())]));
        self.gpu.compute(|pass| kernel.dispatch(pass, threads));

        let parts: Vec<Totals> = self.gpu.read(&totals)?;
        let each = |field: fn(&Totals) -> f32| parts.iter().map(move |part| f64::from(field(part)));
        Ok(vec![
            Stat::real("mass", each(|part| part.mass).sum()),
            Stat::real("momentum_x", each(|part| part.momentum_x).sum()),
            Stat::real("momentum_y", each(|part| part.momentum_y).sum()),
            Stat::real("kinetic_energy", each(|part| part.kinetic_energy).sum()),
            Stat::real("peak_density", each(|part| part.peak_density).fold(0.0, f64::max)),
        ])
    }
}
