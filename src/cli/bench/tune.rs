//! `simdeck bench --tune`: times every kernel shape on small, middling and large grids.

use std::time::Duration;

use anyhow::Result;
use glam::UVec2;

use super::timing::Stepping;
use super::{Device, worlds};
use crate::Setup;
use crate::cli::progress::Progress;
use crate::gpu::{Gpu, Shape, ShapeTable};
use crate::sims::{gas, powder};

/// On hardware, there is a side in each range of sizes that has a shape of its own.
const HARDWARE_SIDES: [u32; 4] = [200, 1024, 2048, 4096];
const SOFTWARE_SIDES: [u32; 3] = [64, 200, 512];

/// Shorter than a benchmark's, since there are so many trials.
const SAMPLING: Duration = Duration::from_millis(250);

type World = fn(u32) -> Result<Setup>;

static WORK: [(World, &ShapeTable); 5] = [
    (worlds::classic_gas, &gas::STEP_SHAPES),
    (worlds::ideal_gas, &gas::FLUID_SHAPES),
    (worlds::busy_powder, &powder::STEP_SHAPES),
    (worlds::powder_with_physics, &powder::COLUMN_SHAPES),
    (worlds::powder_to_shift, &powder::SHIFT_SHAPES),
];

#[derive(serde::Serialize)]
struct Trial<'a> {
    sim: &'static str,
    target: String,
    #[serde(flatten)]
    device: &'a Device,
    #[serde(skip)]
    shape: Shape,
    workgroup: [u32; 2],
    rows: u32,
    steps: u64,
    steps_per_second: f64,
    rate: f64,
    bandwidth_share: Option<f64>,
    /// Whether this is the shape that simdeck uses here, and whether it was the quickest.
    chosen: bool,
    best: bool,
}

pub fn main(gpu: &Gpu, device: &Device, steps: u64, prints_json: bool) -> Result<()> {
    let sides: &[u32] = if gpu.is_software() { &SOFTWARE_SIDES } else { &HARDWARE_SIDES };
    let shape_count: usize = WORK.iter().map(|(_, table)| table.all().len()).sum();
    let progress = Progress::new((shape_count * sides.len()) as u64, "trials");
    if !prints_json {
        progress.print(row(["", "shape", "steps/s", "M cells/s", "% of best", ""]))?;
    }
    for (world, table) in WORK {
        for &side in sides {
            let setup = world(side)?.with_seed(0);
            let mut trials = Vec::new();
            for shape in table.all() {
                let chosen = shape == gpu.shape(table, UVec2::splat(side));
                trials.push(Trial { chosen, ..try_shape(&setup, gpu, device, shape, steps)? });
                progress.add(1);
            }
            let best_rate = trials.iter().map(|trial| trial.rate).fold(0.0, f64::max);
            for mut trial in trials {
                trial.best = trial.rate == best_rate;
                let line =
                    if prints_json { serde_json::to_string(&trial)? } else { describe(&trial, best_rate) };
                progress.print(line)?;
            }
            if !prints_json {
                progress.print("")?;
            }
        }
    }
    Ok(())
}

fn try_shape<'a>(
    setup: &Setup,
    gpu: &Gpu,
    device: &'a Device,
    shape: Shape,
    steps: u64,
) -> Result<Trial<'a>> {
    let stepping = Stepping::time(setup, &gpu.with_shape(shape).into(), steps, SAMPLING)?;
    Ok(Trial {
        sim: setup.kind.name,
        target: setup.presentation.name.clone(),
        device,
        shape,
        workgroup: shape.workgroup.into(),
        rows: shape.rows,
        steps: stepping.steps,
        steps_per_second: stepping.steps_per_second,
        rate: stepping.rate(),
        bandwidth_share: device.copy_bandwidth.and_then(|most| stepping.bandwidth_share(most)),
        chosen: false,
        best: false,
    })
}

fn describe(trial: &Trial, best_rate: f64) -> String {
    let mark = match (trial.chosen, trial.best) {
        (true, true) => "chosen, best",
        (true, false) => "chosen",
        (false, true) => "best",
        (false, false) => "",
    };
    row([
        &trial.target,
        &trial.shape.to_string(),
        &format!("{:.0}", trial.steps_per_second),
        &format!("{:.1}", trial.rate * 1e-6),
        &format!("{:.0}", 100.0 * trial.rate / best_rate),
        mark,
    ])
}

fn row([name, shape, steps, rate, share, mark]: [&str; 6]) -> String {
    format!("{name:24}{shape:26}{steps:>9}{rate:>12}{share:>12}  {mark}").trim_end().into()
}
