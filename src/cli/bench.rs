//! `simdeck bench`: how fast each simulation steps and draws on this machine.

use std::num::NonZeroU64;
use std::time::{Duration, Instant};

use anyhow::Result;
use glam::{UVec2, uvec2};

use super::progress::Progress;
use super::setup_args::{SetupArgs, TARGET_HELP, from_one};
use crate::gpu::Gpu;
use crate::render::Offscreen;
use crate::sims::{KINDS, State};
use crate::{LazyGpu, Run, Setup, random};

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
    #[arg(long, value_name = "N", default_value = "200", value_parser = from_one::<NonZeroU64>)]
    steps: NonZeroU64,
    /// Time large worlds, in place of the default scenes
    #[arg(long, conflicts_with_all = ["target", "set", "input"])]
    large: bool,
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
    /// In bytes per second, and the share of that which the steps' least traffic comes to. Sleeping tiles count as moved.
    copy_bandwidth: Option<f64>,
    bandwidth_share: Option<f64>,
}

pub fn main(args: &Args) -> Result<()> {
    let mut setups = Vec::new();
    for target in
        args.target.as_deref().map_or_else(|| KINDS.iter().map(|kind| kind.name).collect(), |one| vec![one])
    {
        setups.push(args.setup.setup(target)?);
    }
    let gpu = LazyGpu::default();
    if args.large {
        setups = large_setups(&gpu)?;
    }
    let adapter = gpu.get().ok().map(|gpu| gpu.adapter.get_info().name);
    let copy_bandwidth = gpu.get().ok().map(Gpu::copy_bandwidth).transpose()?;
    let progress = Progress::new(setups.len() as u64, "simulations");
    let shown = |figure: Option<f64>, scale: f64| {
        figure.map_or("-".into(), |figure| format!("{:.1}", figure * scale))
    };
    let row = |[name, steps, rate, share, frame]: [&str; 5]| {
        format!("{name:28}{steps:>10}{rate:>21}{share:>16}{frame:>20}")
    };
    if !args.json {
        progress.print(format!(
            "adapter: {}\ncopy bandwidth: {} GB/s\n",
            adapter.as_deref().unwrap_or("none"),
            shown(copy_bandwidth, 1e-9)
        ))?;
        progress.print(row([
            "",
            "steps/s",
            "M cells or bodies/s",
            "% of bandwidth",
            "1280×800 frame, ms",
        ]))?;
    }
    for setup in setups {
        let seed = setup.seed.unwrap_or(0);
        let figures = Figures {
            adapter: adapter.clone(),
            ..measure(&setup.with_seed(seed), &gpu, args.steps.get(), copy_bandwidth)?
        };
        let [rate, share, frame] =
            [(Some(figures.rate), 1e-6), (figures.bandwidth_share, 100.0), (figures.frame_ms, 1.0)]
                .map(|(figure, scale)| shown(figure, scale));
        let line = row([&figures.target, &format!("{:.0}", figures.steps_per_second), &rate, &share, &frame]);
        progress.print(if args.json { serde_json::to_string(&figures)? } else { line })?;
        progress.add(1);
    }
    Ok(())
}

/// The work that `docs/performance.md` reports, on grids large enough to keep the adapter busy.
fn large_setups(gpu: &LazyGpu) -> Result<Vec<Setup>> {
    let side: u32 = if gpu.get()?.is_software() { 1024 } else { 8192 };
    let named = |name: &str, mut setup: Setup| {
        setup.presentation.name = name.into();
        setup
    };
    let grid = |target: &str, what: &str| {
        anyhow::Ok(named(
            &format!("{what} {side}²"),
            Setup::target(target)?.with("width", side)?.with("height", side)?,
        ))
    };
    let powder = |what, material: &dyn Fn(u32) -> u8| {
        anyhow::Ok(
            grid("powder", what)?
                .with_state(State::default().with("materials", (0..side * side).map(material).collect())),
        )
    };
    let [air, sand, water] = [0, 3, 4];
    let layers = |cell: u32| match (cell % side * 25 / side, cell / side * 8 / side) {
        (_, 0..2) | (12, 7) => sand,
        (_, 2..4) => water,
        _ => air,
    };
    Ok(vec![
        grid("gas", "gas")?,
        grid("gas/wind-tunnel", "gas, wind tunnel")?,
        powder("powder, busy", &|cell| [air, air, sand, water][(random::hash(1, cell.into()) % 4) as usize])?,
        powder("powder, resting", &layers)?,
        named(
            "precipitate 1M",
            Setup::target("precipitate")?
                .with("count", 1e6)?
                .with("width", 3162)?
                .with("height", 3162)?
                .with("chance", 0.1)?,
        ),
        named("box 1M", Setup::target("box")?.with("count", 1e6)?),
    ])
}

fn measure(setup: &Setup, gpu: &LazyGpu, steps: u64, copy_bandwidth: Option<f64>) -> Result<Figures> {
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
    let rate = steps_per_second * run.sim().workload() as f64;
    Ok(Figures {
        copy_bandwidth,
        bandwidth_share: run
            .sim()
            .on_device()
            .map(|sim| sim.bytes_per_cell())
            .zip(copy_bandwidth)
            .map(|(bytes, most)| bytes as f64 * rate / most),
        sim: setup.kind.name,
        target: setup.presentation.name.clone(),
        adapter: None,
        steps: taken,
        steps_per_second,
        rate,
        frame_ms: frame_seconds.transpose()?.map(|seconds| seconds * 1e3),
    })
}

fn timed(work: impl FnOnce() -> crate::Result<()>) -> Result<Duration> {
    let began = Instant::now();
    work()?;
    Ok(began.elapsed())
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
