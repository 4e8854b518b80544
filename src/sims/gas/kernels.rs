//! The gas's shaders, and how each is wired to the grids.

use anyhow::Result;
use glam::UVec2;
use wgpu::BindingResource;

use super::field::Field;
use super::planes::LANES;
use super::rule::{Grid, Rule};
use crate::base::pending::Pending;
use crate::gpu::wgsl::gas::{fixtures, forces, grid, measure, reach, store, totals, transport};
use crate::gpu::{
    Binding, BoundKernel, Gpu, Kernel, Kernels, Shader, Shape, ShapeTable, Variant, shared_struct,
};

pub static TRANSPORT: Shader =
    Shader { name: "gas/transport", source: transport::SOURCE, layouts: &[Grid::LAYOUT] };
pub static FORCES: Shader = Shader { name: "gas/forces", source: forces::SOURCE, layouts: &[] };
pub static MEASURE: Shader = Shader { name: "gas/measure", source: measure::SOURCE, layouts: &[] };
pub static TOTALS: Shader = Shader { name: "gas/totals", source: totals::SOURCE, layouts: &[Totals::LAYOUT] };

/// A thread works on a column of texels, which is four cells wide. Strips of 16 rows or more must be
/// a multiple of four, for `far.wgsl`.
pub static STEP_SHAPES: ShapeTable = ShapeTable {
    shaders: &[&TRANSPORT, &FORCES, &MEASURE],
    software: Shape::new([8, 1], 32),
    hardware: &[
        (0, Shape::new([4, 16], 1)),
        (1 << 20, Shape::new([8, 8], 4)),
        (1 << 22, Shape::new([16, 4], 8)),
    ],
    alternatives: &[Shape::new([16, 8], 1), Shape::new([16, 8], 4), Shape::new([32, 4], 12)],
};
/// Always chosen as for hardware, since another shape would round the sums differently.
pub static TOTALS_SHAPES: ShapeTable = ShapeTable {
    shaders: &[&TOTALS],
    software: Shape::new([16, 2], 16),
    hardware: &[(0, Shape::new([16, 2], 4)), (1 << 19, Shape::new([16, 2], 16))],
    alternatives: &[],
};

/// The bytes of `reach.wgsl`'s words for a grid of `size`, in the shape that `gpu` gives it.
pub fn reach_bytes(gpu: &Gpu, size: UVec2) -> u64 {
    4 * u64::from(workgroups(gpu.shape(&STEP_SHAPES, size), size).element_product())
}

fn workgroups(shape: Shape, size: UVec2) -> UVec2 {
    shape.workgroups(size.with_x(size.x.div_ceil(LANES)))
}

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
        more: &[(Binding, BindingResource<'a>)],
    ) -> Vec<(Binding, BindingResource<'a>)> {
        let buffer = &self.field.buffers[buffer];
        let own = [
            (grid::GRID, self.grid.as_entire_binding()),
            (grid::OLD_CELLS, buffer.cells.binding()),
            (grid::OLD_DYE, buffer.dye.binding()),
            (grid::MARKS, self.field.marks.binding()),
        ];
        [&own, more].concat()
    }

    /// The constants that tell a shader of whatever dye and fixtures there are, and then `more`.
    pub fn constants(self, more: &[(&'static str, f64)]) -> Vec<(&'static str, f64)> {
        [&[("DYE", self.field.has_dye.into()), ("FIXTURES", self.field.fixtures.is_some().into())], more]
            .concat()
    }

    /// The workgroups of each of the [`Self::stages`].
    pub fn tiles(self) -> UVec2 {
        workgroups(self.step_shape(), self.field.size)
    }

    fn step_shape(self) -> Shape {
        self.gpu.shape(&STEP_SHAPES, self.field.size)
    }

    fn totals_shape(self) -> Shape {
        TOTALS_SHAPES.choose(Kernels::Hardware, self.field.size)
    }

    fn whole_texels(self) -> (&'static str, f64) {
        ("WHOLE_TEXELS", self.field.size.x.is_multiple_of(LANES).into())
    }

    fn forces_variant(self, rule: &Rule) -> Option<Variant> {
        let own = [("FLUXES", rule.has_fluxes.into()), ("SWIRL", rule.has_swirl.into()), self.whole_texels()];
        let is_needed = rule.has_forces || self.field.fixtures.is_some();
        is_needed.then(|| self.step_shape().variant(&FORCES, &self.constants(&own)))
    }

    fn transport_variant(self) -> Variant {
        self.step_shape().variant(&TRANSPORT, &[("DYE", self.field.has_dye.into()), self.whole_texels()])
    }

    fn measure_variant(self) -> Variant {
        self.step_shape().variant(&MEASURE, &[])
    }

    /// All that a step runs.
    pub fn step_variants(self, rule: &Rule) -> Vec<Variant> {
        let mut variants = vec![self.measure_variant(), self.transport_variant()];
        variants.extend(self.forces_variant(rule));
        variants
    }

    /// What [`Self::totals`] runs.
    pub fn totals_variant(self) -> Variant {
        self.totals_shape().variant(&TOTALS, &[])
    }

    /// The stages of a substep, each bound for both ways round the two buffers.
    pub fn stages(self, rule: &Rule) -> Result<Vec<[BoundKernel; 2]>> {
        let bind = |kernel: &Kernel, from: usize, own: &[_]| {
            let old = &self.field.buffers[from];
            let new = &self.field.buffers[1 - from];
            let common = [
                (reach::OLD_REACH, old.reach.as_entire_binding()),
                (store::NEW_CELLS, new.cells.binding()),
                (store::NEW_DYE, new.dye.binding()),
                (reach::NEW_REACH, new.reach.as_entire_binding()),
            ];
            kernel.bind(&self.reading(from, &[&common, own].concat()))
        };
        let mut stages = Vec::new();
        if let Some(variant) = self.forces_variant(rule) {
            let forces = self.gpu.kernel(&variant)?;
            stages.push(
                [0, 1]
                    .map(|from| bind(&forces, from, &[(fixtures::EMITTERS, self.field.emitters.binding())])),
            );
        }
        let transport = self.gpu.kernel(&self.transport_variant())?;
        stages.push([0, 1].map(|from| bind(&transport, from, &[])));
        Ok(stages)
    }

    /// Must come before the next step whenever the cells, the edges or the time scale have changed.
    pub fn mark_reach(self) -> Result<()> {
        let reach = (reach::NEW_REACH, self.field.buffers[self.field.current].reach.as_entire_binding());
        let kernel =
            self.gpu.kernel(&self.measure_variant())?.bind(&self.reading(self.field.current, &[reach]));
        self.gpu.compute(|pass| kernel.dispatch_workgroups(pass, self.tiles()));
        Ok(())
    }

    /// Partial sums over the grid as it is now.
    pub fn totals(self) -> Result<Pending<Vec<Totals>>> {
        let parts = workgroups(self.totals_shape(), self.field.size);
        let totals =
            self.gpu.storage("gas totals", u64::from(parts.element_product()) * size_of::<Totals>() as u64);
        let kernel = self
            .gpu
            .kernel(&self.totals_variant())?
            .bind(&self.reading(self.field.current, &[(totals::TOTALS, totals.as_entire_binding())]));
        self.gpu.compute(|pass| kernel.dispatch_workgroups(pass, parts));
        Ok(self.gpu.read(&totals))
    }
}
