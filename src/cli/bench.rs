//! `simdeck bench`: how fast each simulation steps and draws on this machine.

use std::time::{Duration, Instant};

use anyhow::Result;
use glam::{UVec2, uvec2};

use super::progress::Progress;
use super::setup_args::{SetupArgs, TARGET_HELP};
use crate::render::Offscreen;
use crate::sims::KINDS;
use crate::{LazyGpu, Run, Setup};

const FRAME: UVec2 = uvec2(1280, 800);
/// Runs and frames are repeated for this long, and the median is reported.
const SAMPLING: Duration = Duration::from_millis(700);

#[derive(clap::Args)]
pub struct Args {
    #[arg(help = format!("{TARGET_HELP}; with none, all five"))]
    target: Option<String>,
    #[command(flatten)]
    setup: SetupArgs,
    /// How many steps to time, from the start
    #[arg(long, value_name = "N", default_value = "200")]
    steps: std::num::NonZeroU64,
    /// Print a line of JSON for each simulation
    #[arg(long)]
    json: bool,
}

#[derive(serde::Serialize)]
struct Figures {
    sim: &'static str,
    target: String,
    adapter: Option<String>,
    steps: u64,
    steps_per_second: f64,
    /// Cell-steps or body-steps per second.
    rate: f64,
    /// None without an adapter.
    frame_ms: Option<f64>,
}

pub fn main(args: &Args) -> Result<()> {
    let targets: Vec<&str> =
        args.target.as_deref().map_or_else(|| KINDS.iter().map(|kind| kind.name).collect(), |one| vec![one]);
    let setups = targets.iter().map(|target| args.setup.setup(target)).collect::<Result<Vec<_>>>()?;
    let gpu = LazyGpu::default();
    let adapter = gpu.get().ok().map(|gpu| gpu.adapter.get_info().name);
    let progress = Progress::new(setups.len() as u64, "simulations");
    if !args.json {
        progress.print(format!("adapter: {}\n", adapter.as_deref().unwrap_or("none")))?;
        progress.print(format!(
            "{:24}{:>12}{:>22}{:>22}",
            "", "steps/s", "M cells or bodies/s", "1280×800 frame, ms"
        ))?;
    }
    for setup in setups {
        let seed = setup.seed.unwrap_or(0);
        let figures =
            Figures { adapter: adapter.clone(), ..measure(&setup.with_seed(seed), &gpu, args.steps.get())? };
        let frame = figures.frame_ms.map_or("-".into(), |ms| format!("{ms:.2}"));
        progress.print(match args.json {
            true => serde_json::to_string(&figures)?,
            false => format!(
                "{:24}{:>12.0}{:>22.1}{frame:>22}",
                figures.target,
                figures.steps_per_second,
                figures.rate / 1e6
            ),
        })?;
        progress.add(1);
    }
    Ok(())
}

fn measure(setup: &Setup, gpu: &LazyGpu, steps: u64) -> Result<Figures> {
    // Drivers compile a shader when it is first used, which is no part of a step.
    let mut run = Run::new(setup, gpu)?;
    run.advance(2)?;
    let mut taken = 0;
    let seconds = median_seconds(|| {
        run = Run::new(setup, gpu)?;
        let first = run.step();
        let took = timed(|| run.advance(steps));
        taken = run.step() - first;
        took
    })?;
    let frame_seconds = gpu.get().ok().map(|gpu| {
        let mut target = Offscreen::new(gpu, FRAME)?;
        run.render(&mut target)?;
        median_seconds(|| timed(|| run.render(&mut target)))
    });
    let steps_per_second = taken as f64 / seconds;
    Ok(Figures {
        sim: setup.kind.name,
        target: setup.name.clone(),
        adapter: None,
        steps: taken,
        steps_per_second,
        rate: steps_per_second * run.sim().workload() as f64,
        frame_ms: frame_seconds.transpose()?.map(|seconds| seconds * 1e3),
    })
}

fn timed(work: impl FnOnce() -> Result<()>) -> Result<Duration> {
    let began = Instant::now();
    work().map(|()| began.elapsed())
}

fn median_seconds(mut sample: impl FnMut() -> Result<Duration>) -> Result<f64> {
    let began = Instant::now();
    let mut samples = vec![sample()?];
    while began.elapsed() < SAMPLING {
        crate::interrupt::check()?;
        samples.push(sample()?);
    }
    samples.sort();
    Ok(samples[samples.len() / 2].as_secs_f64())
}
