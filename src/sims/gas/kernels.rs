//! The gas's shaders, and how each is wired to the grids.

use glam::{UVec2, uvec2};
use wgpu::BindingResource;

use super::field::Field;
use super::rule::{Grid, Rule};
use crate::base::pending::Pending;
use crate::gpu::{BoundKernel, Gpu, Kernel, Shader, Variant, shared_struct, wgsl};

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
    pub struct Totals {
        pub mass: f32,
        pub momentum_x: f32,
        pub momentum_y: f32,
        pub kinetic_energy: f32,
        pub peak_density: f32,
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
    pub fn constants(self, more: &[(&'static str, f64)]) -> Vec<(&'static str, f64)> {
        [&[("DYE", self.field.has_dye.into()), ("FIXTURES", self.field.fixtures.is_some().into())], more]
            .concat()
    }

    fn forces_variant(self, rule: &Rule) -> Option<Variant> {
        let constants =
            self.constants(&[("FLUXES", rule.has_fluxes.into()), ("SWIRL", rule.has_swirl.into())]);
        (rule.has_forces || self.field.fixtures.is_some()).then(|| Variant::new(&FORCES, &constants))
    }

    fn transport_variant(self) -> Variant {
        Variant::new(&TRANSPORT, &[("DYE", self.field.has_dye.into())])
    }

    /// All that a step runs.
    pub fn step_variants(self, rule: &Rule) -> Vec<Variant> {
        let mut variants = vec![Variant::new(&MEASURE, &[]), self.transport_variant()];
        variants.extend(self.forces_variant(rule));
        variants
    }

    /// What [`Self::totals`] runs.
    pub fn totals_variant(self) -> Variant {
        Variant::new(&TOTALS, &[])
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
        let forces = self.forces_variant(rule).map(|variant| {
            let kernel = self.gpu.kernel(&variant);
            [0, 1].map(|from| bind(&kernel, from, (8, self.field.emitters.binding())))
        });
        let kernel = self.gpu.kernel(&self.transport_variant());
        let transport =
            [0, 1].map(|from| bind(&kernel, from, (4, self.field.buffers[from].speeds.binding())));
        forces.into_iter().chain([transport]).collect()
    }

    pub fn measure_speeds(self) {
        let speeds = (7, self.field.buffers[self.field.current].speeds.binding());
        let kernel =
            self.gpu.kernel(&Variant::new(&MEASURE, &[])).bind(&self.reading(self.field.current, &[speeds]));
        self.gpu.compute(|pass| kernel.dispatch(pass, self.field.strips()));
    }

    /// Partial sums over the grid as it is now.
    pub fn totals(self) -> Pending<Vec<Totals>> {
        const MOST_WORKGROUPS: UVec2 = uvec2(8, 128);
        let threads = (self.field.size / 64).clamp(UVec2::ONE, MOST_WORKGROUPS) * BoundKernel::WORKGROUP;
        let totals =
            self.gpu.storage("gas totals", u64::from(threads.element_product()) * size_of::<Totals>() as u64);
        let kernel = self
            .gpu
            .kernel(&self.totals_variant())
            .bind(&self.reading(self.field.current, &[(10, totals.as_entire_binding())]));
        self.gpu.compute(|pass| kernel.dispatch(pass, threads));
        self.gpu.read(&totals)
    }
}
