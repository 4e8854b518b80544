//! `simdeck bench`: how fast each simulation steps and draws on this machine.

mod timing;
mod tune;
mod worlds;

use std::num::NonZeroU64;

use anyhow::Result;
use glam::{UVec2, uvec2};

use super::progress::Progress;
use super::setup_args::{SetupArgs, TARGET_HELP, from_one};
use crate::gpu::{Gpu, Stopwatch};
use crate::sims::KINDS;
use crate::{LazyGpu, Setup};
use timing::{SAMPLING, Stepping, frame_ms};

const WINDOW: UVec2 = uvec2(1280, 800);
const FULL_HD: UVec2 = uvec2(1920, 1080);

#[derive(clap::Args)]
pub struct Args {
    #[arg(help = format!("{TARGET_HELP}; with none, all five"))]
    target: Option<String>,
    #[command(flatten)]
    setup: SetupArgs,
    /// How many steps to time, from the start
    #[arg(long, value_name = "N", default_value = "200", value_parser = from_one::<NonZeroU64>)]
    steps: NonZeroU64,
    /// Time large worlds, in place of the default scenes
    #[arg(long, conflicts_with_all = ["target", "set", "input"])]
    large: bool,
    /// Time every kernel shape on grids of several sizes, and mark the one in use and the best
    #[arg(long, conflicts_with_all = ["target", "set", "input", "large"])]
    tune: bool,
    /// Print a line of JSON for each simulation, or for each shape
    #[arg(long)]
    json: bool,
}

/// What the figures were measured on. All are None without an adapter.
#[derive(Default, serde::Serialize)]
struct Device {
    adapter: Option<String>,
    kernels: Option<&'static str>,
    /// What timed the work that runs on the device.
    clock: Option<&'static str>,
    /// In bytes per second.
    copy_bandwidth: Option<f64>,
}

impl Device {
    fn measure(gpu: &Gpu) -> Result<Self> {
        Ok(Self {
            adapter: Some(gpu.adapter.get_info().name),
            kernels: Some(gpu.kernels().name()),
            clock: Some(if Stopwatch::has_timestamps(gpu) { "timestamp queries" } else { "CPU" }),
            copy_bandwidth: Some(gpu.copy_bandwidth()?),
        })
    }

    fn describe(&self) -> String {
        format!(
            "adapter: {}\nkernels: {}\nclock: {}\ncopy bandwidth: {} GB/s\n",
            self.adapter.as_deref().unwrap_or("none"),
            self.kernels.unwrap_or("-"),
            self.clock.unwrap_or("CPU"),
            shown(self.copy_bandwidth, 1e-9)
        )
    }
}

#[derive(serde::Serialize)]
struct Figures<'a> {
    sim: &'static str,
    target: String,
    #[serde(flatten)]
    device: &'a Device,
    steps: u64,
    steps_per_second: f64,
    /// Cell-steps or body-steps per second.
    rate: f64,
    /// A 1280×800 frame alone, and a step with a 1920×1080 frame. None without an adapter.
    frame_ms: Option<f64>,
    step_and_frame_ms: Option<f64>,
    /// The share of the copy bandwidth that the steps' least traffic comes to. Sleeping tiles count as moved.
    bandwidth_share: Option<f64>,
}

pub fn main(args: &Args) -> Result<()> {
    let gpu = LazyGpu::default();
    let setups = match &args.target {
        Some(target) => vec![args.setup.setup(target)?],
        None if args.large => worlds::large(gpu.get()?)?,
        None => KINDS.iter().map(|kind| args.setup.setup(kind.name)).collect::<Result<_>>()?,
    };
    let device = gpu.get().map_or_else(|_| Ok(Device::default()), Device::measure)?;
    if !args.json {
        super::print(device.describe())?;
    }
    if args.tune {
        return tune::main(gpu.get()?, &device, args.steps.get(), args.json);
    }

    let progress = Progress::new(setups.len() as u64, "simulations");
    if !args.json {
        let headings = [
            "",
            "steps/s",
            "M cells or bodies/s",
            "% of bandwidth",
            "1280×800 frame, ms",
            "step + 1080p, ms",
        ];
        progress.print(row(headings))?;
    }
    for setup in setups {
        let seed = setup.seed.unwrap_or(0);
        let figures = measure(&setup.with_seed(seed), &gpu, &device, args.steps.get())?;
        progress.print(if args.json { serde_json::to_string(&figures)? } else { describe(&figures) })?;
        progress.add(1);
    }
    Ok(())
}

fn measure<'a>(setup: &Setup, gpu: &LazyGpu, device: &'a Device, steps: u64) -> Result<Figures<'a>> {
    let mut stepping = Stepping::time(setup, gpu, steps, SAMPLING)?;
    let mut figures = Figures {
        sim: setup.kind.name,
        target: setup.presentation.name.clone(),
        device,
        steps: stepping.steps,
        steps_per_second: stepping.steps_per_second,
        rate: stepping.rate(),
        frame_ms: None,
        step_and_frame_ms: None,
        bandwidth_share: device.copy_bandwidth.and_then(|most| stepping.bandwidth_share(most)),
    };
    if let Ok(gpu) = gpu.get() {
        figures.frame_ms = Some(frame_ms(&mut stepping.run, gpu, WINDOW, 0)?);
        figures.step_and_frame_ms = Some(frame_ms(&mut stepping.run, gpu, FULL_HD, 1)?);
    }
    Ok(figures)
}

fn describe(figures: &Figures) -> String {
    row([
        &figures.target,
        &format!("{:.0}", figures.steps_per_second),
        &shown(Some(figures.rate), 1e-6),
        &shown(figures.bandwidth_share, 100.0),
        &shown(figures.frame_ms, 1.0),
        &shown(figures.step_and_frame_ms, 1.0),
    ])
}

fn shown(figure: Option<f64>, scale: f64) -> String {
    figure.map_or("-".into(), |figure| format!("{:.1}", figure * scale))
}

fn row([name, steps, rate, share, frame, step_and_frame]: [&str; 6]) -> String {
    format!("{name:28}{steps:>10}{rate:>21}{share:>16}{frame:>20}{step_and_frame:>18}")
}
