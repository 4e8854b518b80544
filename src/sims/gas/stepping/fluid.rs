//! The fluid's step: as many substeps as the fastest wave calls for, each of them two sweeps.
//!
//! The first sweep writes the idle buffer and the second writes back, so the state is in the same buffer
//! however many substeps the device chooses. `shaders/fluid/clock.wgsl` says how it does.

use std::ops::Range;

use anyhow::Result;
use glam::{UVec2, Vec2Swizzles};

pub use super::fluid_rule::heat_capacity;
use super::fluid_rule::{Fluid, Sweep, has_sources};
use super::rule::Rule;
use crate::base::pending::{Pending, take_if_arrived};
use crate::gpu::wgsl::fluid::{clock, fastest, hot_wire, schedule, state, sweep};
use crate::gpu::wgsl::gas::{fixtures, grid, inflow};
use crate::gpu::{BoundKernel, Gpu, Shader, Shape, ShapeTable, Variant, shared_struct};
use crate::sims::gas::Gas;
use crate::sims::gas::instruments::wake::Wire;
use crate::sims::gas::params::{SWIRL, has_heat};
use crate::sims::gas::picture::specks::Drift;
use crate::sims::gas::solid::bodies::{Body, Surface};
use crate::sims::gas::wiring::Wiring;
use crate::sims::{Params, StepPart};

pub static SWEEP: Shader = Shader {
    name: "fluid/sweep",
    source: sweep::SOURCE,
    layouts: &[Fluid::LAYOUT, Sweep::LAYOUT, Substep::LAYOUT, Wire::LAYOUT],
};
pub static FASTEST: Shader = Shader { name: "fluid/fastest", source: fastest::SOURCE, layouts: &[] };

/// A workgroup is so many lines across and so many strips along, and a thread's rows are its strip's cells.
/// A strip costs as much as two more cells would.
pub static FLUID_SHAPES: ShapeTable = ShapeTable {
    shaders: &[&SWEEP, &FASTEST],
    software: Shape::new([8, 1], 256),
    hardware: &[
        (0, Shape::new([16, 4], 4)),
        (1 << 20, Shape::new([32, 2], 8)),
        (1 << 22, Shape::new([32, 2], 32)),
    ],
    alternatives: &[Shape::new([8, 8], 16)],
};

const MOST_SUBSTEPS_PER_SUBMISSION: u64 = 256;
/// Most of the substeps that are queued turn out to be empty, so each counts as this many times less work.
const QUEUED_PER_REAL_SUBSTEP: usize = 4;
const DISPATCH_BYTES: u64 = 16;
/// Two substeps, and two speeds.
const CLOCK_BYTES: u64 = 2 * size_of::<Substep>() as u64 + 8;

shared_struct! {
    struct Substep {
        share: f32,
        remaining: f32,
        number: u32,
        turn: u32,
        phase: u32,
    }
}

/// Those of [`SWEEP`] and [`FASTEST`].
pub fn variants(wiring: Wiring, params: &Params) -> [Variant; 2] {
    let fixtures = wiring.field.fixtures.as_deref();
    let wraps = Rule::new(params).grid.edges == UVec2::splat(grid::WRAP);
    let acts = |body: &Body| body.surface != Surface::default() || body.spin(params) != 0.0;
    let has_surfaces = fixtures.is_some_and(|fixtures| fixtures.bodies.iter().any(|(_, body)| acts(body)));
    let heat = ("HEAT", has_heat(params).into());
    let constants = [
        heat,
        wiring.dye(),
        wiring.fixtures(),
        ("BOUNDED", (fixtures.is_some() || !wraps).into()),
        ("SOURCES", has_sources(params).into()),
        ("SWIRL", (params.real(&SWIRL) > 0.0).into()),
        ("EMITTERS", fixtures.is_some_and(|fixtures| fixtures.has_emitters()).into()),
        ("SURFACES", has_surfaces.into()),
    ];
    let shape = wiring.gpu.shape(&FLUID_SHAPES, wiring.field.size);
    [shape.variant(&SWEEP, &constants), shape.variant(&FASTEST, &[heat, wiring.fixtures()])]
}

/// The least that a step reads and writes for each cell.
pub fn bytes_per_cell(wiring: Wiring, params: &Params) -> u64 {
    let per_sweep =
        if wiring.field.has_dye { 64 } else { 32 } + 4 * u64::from(wiring.field.fixtures.is_some());
    u64::from(Sweep::new(params).fewest_substeps()) * 2 * per_sweep
}

/// The shape that covers what a workgroup of a vertical sweep does: see `SHORT_STRIP`.
fn for_columns(shape: Shape) -> Shape {
    if shape.rows < state::LONG_STRIP as u32 {
        return shape;
    }
    let rows = sweep::SHORT_STRIP as u32;
    Shape::new([shape.workgroup.x * shape.rows / rows, shape.workgroup.y], rows)
}

/// A sweep along one axis, as the first or the second of its substep.
struct Pass {
    kernel: BoundKernel,
    settings: Sweep,
    /// Holds the settings.
    buffer: wgpu::Buffer,
    workgroups: UVec2,
    /// The workgroups that it has in each substep, as the sweep before it has decided.
    dispatches: wgpu::Buffer,
}

impl Pass {
    /// The axis of its workgroups that goes up the grid: that of its lines, or of its strips.
    fn upward(&self) -> usize {
        self.settings.is_vertical as usize
    }

    fn workgroup_rows(&self) -> u64 {
        self.workgroups[self.upward()].into()
    }
}

/// The sweeps, bound to the field as it is.
pub struct Sweeps {
    /// First and second, each horizontal and vertical.
    passes: [[Pass; 2]; 2],
    clock: wgpu::Buffer,
    most_substeps: u64,
    fewest_substeps: u64,
}

impl Sweeps {
    /// For the steps from `step` on. It also has the device find the fastest wave.
    fn new(wiring: Wiring, params: &Params, step: u64) -> Result<Self> {
        let Wiring { gpu, field, .. } = wiring;
        let [sweep_variant, fastest_variant] = variants(wiring, params);
        let kernel = gpu.kernel(&sweep_variant)?;
        let shape = gpu.shape(&FLUID_SHAPES, field.size);
        let workgroups = [shape.workgroups(field.size.yx()), for_columns(shape).workgroups(field.size)];
        let common = Sweep::new(params);
        let fluid = gpu.uniform(&Fluid::new(params));
        let wire = gpu.uniform(&Wire::new(field, params));
        let clock = gpu.storage("the fluid's clock", CLOCK_BYTES);
        let phase = (step as u32).wrapping_sub(1).wrapping_mul(common.phase_per_step);
        gpu.write(&clock, &Substep { phase, ..Substep::default() });
        let usage = wgpu::BufferUsages::STORAGE | wgpu::BufferUsages::INDIRECT;
        let dispatch_bytes = DISPATCH_BYTES * u64::from(common.most_substeps + 1);
        let dispatches = [(); 2].map(|()| gpu.buffer("the fluid's dispatches", dispatch_bytes, usage));

        let pass = |order: usize, axis: usize| {
            let mut settings = common;
            settings.is_second = order as u32;
            settings.is_vertical = axis as u32;
            // The order alternates, so a substep starts along the axis on which the one before it ended.
            settings.next_workgroups = workgroups[if order == 0 { 1 - axis } else { axis }];
            let buffer = gpu.storage("a sweep", size_of::<Sweep>() as u64);
            gpu.write(&buffer, &settings);
            let from = field.current ^ order;
            let new = &field.buffers[1 - from];
            let resources = [
                (sweep::NEW_CELLS, new.cells.binding()),
                (sweep::NEW_DYE, new.dye.binding()),
                (fixtures::FIXTURES, field.fixture_table.binding()),
                (inflow::INFLOWS, field.inflows.binding()),
                (state::FLUID_UNIFORM, fluid.as_entire_binding()),
                (clock::SWEEP, buffer.as_entire_binding()),
                (clock::CLOCK, clock.as_entire_binding()),
                (schedule::DISPATCHES, dispatches[1 - order].as_entire_binding()),
                (hot_wire::WIRE, wire.as_entire_binding()),
                (hot_wire::RECORDING, field.wake.as_entire_binding()),
            ];
            let kernel = kernel.bind(&wiring.reading(from, &resources));
            Pass {
                kernel,
                settings,
                buffer,
                workgroups: workgroups[axis],
                dispatches: dispatches[order].clone(),
            }
        };
        let passes = [0, 1].map(|order| [0, 1].map(|axis| pass(order, axis)));

        let finder = gpu.kernel(&fastest_variant)?.bind(&[
            (grid::GRID, wiring.grid.as_entire_binding()),
            (grid::OLD_CELLS, field.buffers[field.current].cells.binding()),
            (grid::MARKS, field.marks.binding()),
            (state::FLUID_UNIFORM, fluid.as_entire_binding()),
            (clock::SWEEP, passes[0][0].buffer.as_entire_binding()),
            (clock::CLOCK, clock.as_entire_binding()),
        ]);
        gpu.compute(|pass| finder.dispatch_workgroups(pass, shape.workgroups(field.size)));
        Ok(Self {
            passes,
            clock,
            most_substeps: common.most_substeps.into(),
            fewest_substeps: common.fewest_substeps().into(),
        })
    }

    /// A substep's first or second sweep.
    fn pass(&self, step: u64, substep: u64, order: u64) -> &Pass {
        let axis = (step ^ substep ^ order) & 1;
        &self.passes[order as usize][axis as usize]
    }

    fn record_substep(&self, recording: &mut wgpu::ComputePass, step: u64, substep: u64) {
        for order in 0..2 {
            let pass = self.pass(step, substep, order);
            if substep == 0 {
                pass.kernel.dispatch_workgroups(recording, pass.workgroups);
            } else {
                pass.kernel.dispatch_indirect(recording, &pass.dispatches, substep * DISPATCH_BYTES);
            }
        }
    }

    /// Some rows of one sweep's workgroups. They do nothing if the step has needed fewer substeps.
    fn queue_rows(&self, gpu: &Gpu, step: u64, sweep_number: u64, rows: Range<u64>) {
        let substep = sweep_number / 2;
        let pass = self.pass(step, substep, sweep_number % 2);
        let mut settings = pass.settings;
        settings.first_workgroup[pass.upward()] = rows.start as u32;
        settings.may_begin_step = (substep == 0).into();
        gpu.write(&pass.buffer, &settings);
        let mut workgroups = pass.workgroups;
        workgroups[pass.upward()] = (rows.end - rows.start) as u32;
        gpu.compute(|recording| pass.kernel.dispatch_workgroups(recording, workgroups));
        gpu.write(&pass.buffer, &pass.settings);
    }
}

/// How many substeps of a long step go in bands. It only sets the pace: any more are queued all at once.
#[derive(Default)]
pub struct Bands {
    substeps: u64,
    /// How many a recent step has turned out to need.
    arriving: Option<Pending<u64>>,
}

impl Gas {
    fn take_sweeps(&mut self) -> Result<Sweeps> {
        self.stepping.sweeps.take().map_or_else(|| Sweeps::new(self.wiring(), &self.params, self.step), Ok)
    }

    pub(super) fn step_fluid(&mut self, steps: Range<u64>, drift: &Drift) -> Result<()> {
        let sweeps = self.take_sweeps()?;
        let per_step = sweeps.most_substeps;
        let count = steps.end - steps.start;
        let cells = (2 * self.field.size.element_product() as usize).div_ceil(QUEUED_PER_REAL_SUBSTEP);
        self.gpu.compute_steps(
            0..count.saturating_mul(per_step),
            cells,
            MOST_SUBSTEPS_PER_SUBMISSION,
            |pass, batch| {
                for index in batch {
                    let substep = index % per_step;
                    sweeps.record_substep(pass, steps.start + index / per_step, substep);
                    if substep + 1 == per_step {
                        drift.dispatch(pass, self.field.current);
                    }
                }
            },
        )?;
        self.field.force_steps = self.field.force_steps.after(count);
        self.stepping.sweeps = Some(sweeps);
        Ok(())
    }

    /// Each sweep has the same number of bands, and a band has as many rows of workgroups as fall to it.
    pub(super) fn step_fluid_in_bands(&mut self, step: u64, share: f64, drift: &Drift) -> Result<StepPart> {
        let sweeps = self.take_sweeps()?;
        let pacing = &mut self.stepping.fluid_bands;
        if self.stepping.bands_queued == 0 {
            let expected = take_if_arrived(&mut pacing.arriving)?.unwrap_or(pacing.substeps);
            pacing.substeps = expected.clamp(sweeps.fewest_substeps, sweeps.most_substeps);
        }
        let substeps = pacing.substeps;
        let bands_per_sweep = sweeps.passes[0][0].workgroup_rows().max(sweeps.passes[0][1].workgroup_rows());
        let (mut bands, part) = self.stepping.take_bands(2 * substeps * bands_per_sweep, share);
        while !bands.is_empty() {
            let number = bands.start / bands_per_sweep;
            let first = bands.start % bands_per_sweep;
            let end = bands_per_sweep.min(first + bands.end - bands.start);
            let row_count = sweeps.pass(step, number / 2, number % 2).workgroup_rows();
            let rows = first * row_count / bands_per_sweep..end * row_count / bands_per_sweep;
            if !rows.is_empty() {
                sweeps.queue_rows(&self.gpu, step, number, rows);
            }
            bands.start += end - first;
        }
        if part.is_last {
            for substep in substeps..sweeps.most_substeps {
                self.gpu.compute(|pass| sweeps.record_substep(pass, step, substep));
            }
            self.gpu.compute(|pass| drift.dispatch(pass, self.field.current));
            self.field.force_steps = self.field.force_steps.after(1);
            self.stepping.fluid_bands.arriving.get_or_insert_with(|| {
                self.gpu.read::<u8>(&sweeps.clock).map(|clock| {
                    let finished: Substep = bytemuck::pod_read_unaligned(&clock[..size_of::<Substep>()]);
                    u64::from(finished.number) + 1
                })
            });
        }
        self.stepping.sweeps = Some(sweeps);
        Ok(part)
    }
}
