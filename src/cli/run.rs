//! `simdeck run`: step with no window, and write what was asked for.

use std::io::Write;
use std::num::NonZeroU64;
use std::path::PathBuf;
use std::time::Duration;

use anyhow::Result;

use super::progress::Progress;
use super::setup_args::{SetupArgs, TARGET_HELP, from_one};
use super::until::Until;
use crate::documents::outputs::{self, Outputs, Request};
use crate::run::Pace;
use crate::{LazyGpu, Run};

/// How long to step between looks at Ctrl+C and updates of the progress bar.
const BATCH_TIME: Duration = Duration::from_millis(200);

#[derive(clap::Args)]
pub struct Args {
    #[arg(help = TARGET_HELP)]
    target: String,
    #[command(flatten)]
    setup: SetupArgs,
    /// How many steps to take; 0 writes the starting state
    #[arg(long, value_name = "N")]
    steps: u64,
    /// Stop early once a stat reaches a value, as in 'dissolved<=0'
    #[arg(long, value_name = "CONDITION")]
    until: Option<Until>,
    /// Write a .png, .simdeck or data file at the end, or every K steps with {step} in its name; or a .gif or .mp4. May be repeated
    #[arg(long, value_name = "FILE")]
    output: Vec<PathBuf>,
    /// Write the stats of the start and of every Kth step
    #[arg(long, value_name = "FILE.csv")]
    stats: Option<PathBuf>,
    /// The steps between rows of stats, frames of a video, and numbered outputs
    #[arg(long, value_name = "K", default_value = "1", value_parser = from_one::<NonZeroU64>)]
    every: NonZeroU64,
    /// The size of pictures in pixels; by default the world fills about 1000
    #[arg(long, value_name = "WIDTHxHEIGHT", value_parser = outputs::parse_size)]
    size: Option<glam::UVec2>,
}

pub fn main(args: &Args) -> Result<()> {
    let gpu = LazyGpu::default();
    let mut run = Run::new(&args.setup.setup(&args.target)?, &gpu)?;
    let first = run.step();
    let is_sampled = |step: u64| {
        let taken = step.checked_sub(first).filter(|taken| *taken <= args.steps);
        taken.is_some_and(|taken| taken % args.every == 0 || args.until.is_some())
    };
    let request = Request {
        paths: &args.output,
        stats: args.stats.as_deref(),
        size: args.size,
        is_sampled: &is_sampled,
    };
    let mut outputs = Outputs::new(&mut run, &gpu, &request)?;
    let every = outputs.are_periodic().then_some(args.every);
    let progress = Progress::new(args.steps, "steps");
    let outcome =
        drive(&mut run, args.steps, args.until.as_ref(), every, &progress, |run| outputs.sample(run));
    drop(progress);
    let spent = *outcome.as_ref().unwrap_or(&Duration::ZERO);
    outputs.finish(&mut run, outcome.err())?;
    for warning in run.sim().warnings() {
        writeln!(std::io::stderr(), "warning: {warning}")?;
    }

    let stats: serde_json::Map<_, _> =
        run.stats()?.into_iter().map(|stat| (stat.name, serde_json::json!(stat.value))).collect();
    super::print(serde_json::json!({
        "sim": run.kind().name,
        "seed": run.seed(),
        "step": run.step(),
        "seconds": spent.as_secs_f64(),
        "stats": stats,
    }))
}

/// Takes up to `steps` steps, and returns the time spent stepping.
///
/// It calls `sample` at the start, at every `every`, and where a condition or the end of a game stops it.
pub fn drive(
    run: &mut Run,
    steps: u64,
    until: Option<&Until>,
    every: Option<NonZeroU64>,
    progress: &Progress,
    mut sample: impl FnMut(&mut Run) -> Result<()>,
) -> Result<Duration> {
    let first = run.step();
    let mut pace = Pace::default();
    let mut spent = Duration::ZERO;
    loop {
        crate::base::interrupt::check()?;
        let taken = run.step() - first;
        let is_met = until.map_or(Ok(false), |until| until.is_met(&run.stats()?))?;
        let has_stopped = is_met || run.is_over() && taken < steps;
        if every.is_some_and(|every| has_stopped || taken % every == 0) {
            sample(run)?;
        }
        if has_stopped || taken == steps {
            return Ok(spent);
        }
        let to_next_sample = every.map_or(u64::MAX, |every| every.get() - taken % every);
        // A condition is tested after every step.
        let wanted = if until.is_some() { 1 } else { to_next_sample.min(steps - taken) };
        spent += pace.advance(run, wanted, BATCH_TIME)?;
        progress.add(run.step() - first - taken);
    }
}
