//! The classic rule's step: a kick by whatever forces there are, and then the transport.

use std::ops::Range;

use anyhow::Result;
use glam::{UVec2, uvec2};

use super::rule::{Grid, Rule};
use crate::gpu::wgsl::gas::{fixtures, forces, inflow, measure, reach, store, transport};
use crate::gpu::{BoundKernel, Gpu, Kernel, Shader, Shape, ShapeTable, Variant};
use crate::sims::gas::Gas;
use crate::sims::gas::layout::LANES;
use crate::sims::gas::picture::specks::Drift;
use crate::sims::gas::wiring::Wiring;
use crate::sims::{Params, StepPart};

pub static TRANSPORT: Shader =
    Shader { name: "gas/transport", source: transport::SOURCE, layouts: &[Grid::LAYOUT] };
pub static FORCES: Shader = Shader { name: "gas/forces", source: forces::SOURCE, layouts: &[] };
pub static MEASURE: Shader = Shader { name: "gas/measure", source: measure::SOURCE, layouts: &[] };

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

const MOST_SUBSTEPS_PER_SUBMISSION: u64 = 256;

/// The bytes of `reach.wgsl`'s words for a grid of `size`, in the shape that `gpu` gives it.
pub fn reach_bytes(gpu: &Gpu, size: UVec2) -> u64 {
    4 * u64::from(tiles(gpu, size).element_product())
}

/// The workgroups of each stage.
fn tiles(gpu: &Gpu, size: UVec2) -> UVec2 {
    gpu.shape(&STEP_SHAPES, size).workgroups(size.with_x(size.x.div_ceil(LANES)))
}

fn shaped(wiring: Wiring, shader: &'static Shader, constants: &[(&'static str, f64)]) -> Variant {
    wiring.gpu.shape(&STEP_SHAPES, wiring.field.size).variant(shader, constants)
}

fn whole_texels(wiring: Wiring) -> (&'static str, f64) {
    ("WHOLE_TEXELS", wiring.field.size.x.is_multiple_of(LANES).into())
}

fn forces_variant(wiring: Wiring, rule: &Rule) -> Option<Variant> {
    let constants = [
        wiring.dye(),
        wiring.fixtures(),
        ("FLUXES", rule.has_fluxes.into()),
        ("SWIRL", rule.has_swirl.into()),
        whole_texels(wiring),
    ];
    let is_needed = rule.has_forces || wiring.field.fixtures.is_some();
    is_needed.then(|| shaped(wiring, &FORCES, &constants))
}

fn transport_variant(wiring: Wiring) -> Variant {
    shaped(wiring, &TRANSPORT, &[wiring.dye(), whole_texels(wiring)])
}

pub fn variants(wiring: Wiring, params: &Params) -> Vec<Variant> {
    let mut variants = vec![shaped(wiring, &MEASURE, &[]), transport_variant(wiring)];
    variants.extend(forces_variant(wiring, &Rule::new(params)));
    variants
}

/// The least that a step reads and writes for each cell.
pub fn bytes_per_cell(wiring: Wiring, params: &Params) -> u64 {
    let rule = Rule::new(params);
    let passes = 1 + u64::from(forces_variant(wiring, &rule).is_some());
    let bytes_per_pass = if wiring.field.has_dye { 48 } else { 24 };
    rule.substeps * (passes * bytes_per_pass + 4 * u64::from(wiring.field.fixtures.is_some()))
}

/// The stages of a substep, each bound for both ways round the two buffers.
fn stages(wiring: Wiring, rule: &Rule) -> Result<Vec<[BoundKernel; 2]>> {
    let field = wiring.field;
    let bind = |kernel: &Kernel, from: usize, own: &[_]| {
        let old = &field.buffers[from];
        let new = &field.buffers[1 - from];
        let common = [
            (reach::OLD_REACH, old.reach.as_entire_binding()),
            (store::NEW_CELLS, new.cells.binding()),
            (store::NEW_DYE, new.dye.binding()),
            (reach::NEW_REACH, new.reach.as_entire_binding()),
        ];
        kernel.bind(&wiring.reading(from, &[&common, own].concat()))
    };
    let mut stages = Vec::new();
    if let Some(variant) = forces_variant(wiring, rule) {
        let forces = wiring.gpu.kernel(&variant)?;
        let tables =
            [(fixtures::FIXTURES, field.fixture_table.binding()), (inflow::INFLOWS, field.inflows.binding())];
        stages.push([0, 1].map(|from| bind(&forces, from, &tables)));
    }
    let transport = wiring.gpu.kernel(&transport_variant(wiring))?;
    stages.push([0, 1].map(|from| bind(&transport, from, &[])));
    Ok(stages)
}

fn mark_reach(wiring: Wiring) -> Result<()> {
    let field = wiring.field;
    let reach = (reach::NEW_REACH, field.buffers[field.current].reach.as_entire_binding());
    let kernel =
        wiring.gpu.kernel(&shaped(wiring, &MEASURE, &[]))?.bind(&wiring.reading(field.current, &[reach]));
    wiring.gpu.compute(|pass| kernel.dispatch_workgroups(pass, tiles(wiring.gpu, field.size)));
    Ok(())
}

impl Gas {
    fn prepare_stages(&mut self, rule: &Rule) -> Result<Vec<[BoundKernel; 2]>> {
        if !self.stepping.knows_speeds {
            mark_reach(self.wiring())?;
            self.stepping.knows_speeds = true;
        }
        stages(self.wiring(), rule)
    }

    pub(super) fn step_classic(&mut self, steps: Range<u64>, drift: &Drift) -> Result<()> {
        let rule = Rule::new(&self.params);
        let stages = self.prepare_stages(&rule)?;
        let substeps = (steps.end - steps.start).saturating_mul(rule.substeps);
        let tiles = tiles(&self.gpu, self.field.size);
        let cells = self.field.size.element_product() as usize * stages.len();
        self.gpu.compute_steps(0..substeps, cells, MOST_SUBSTEPS_PER_SUBMISSION, |pass, batch| {
            for _ in batch {
                for stage in &stages {
                    stage[self.field.current].dispatch_workgroups(pass, tiles);
                    self.field.current ^= 1;
                }
                drift.dispatch(pass, self.field.current);
            }
        })
    }

    /// A band is one row of tiles, in one stage of one substep.
    pub(super) fn step_classic_in_bands(&mut self, share: f64, drift: &Drift) -> Result<StepPart> {
        let mut rule = Rule::new(&self.params);
        let stages = self.prepare_stages(&rule)?;
        let tiles = tiles(&self.gpu, self.field.size);
        let bands_per_stage = u64::from(tiles.y);
        let (mut bands, part) =
            self.stepping.take_bands(rule.substeps * stages.len() as u64 * bands_per_stage, share);
        while !bands.is_empty() {
            let stage = (bands.start / bands_per_stage) as usize % stages.len();
            let first_row = bands.start % bands_per_stage;
            let rows = (bands_per_stage - first_row).min(bands.end - bands.start);
            rule.grid.first_tile = uvec2(0, first_row as u32);
            self.gpu.write(&self.grid, &rule.grid);
            self.gpu.compute(|pass| {
                stages[stage][self.field.current].dispatch_workgroups(pass, tiles.with_y(rows as u32));
                if first_row + rows < bands_per_stage {
                    return;
                }
                self.field.current ^= 1;
                if stage + 1 == stages.len() {
                    drift.dispatch(pass, self.field.current);
                }
            });
            bands.start += rows;
        }
        self.gpu.write(&self.grid, &Rule::new(&self.params).grid);
        Ok(part)
    }
}
