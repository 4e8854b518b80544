//! `simdeck run`: step with no window, and write what was asked for.

use std::io::Write;
use std::num::NonZeroU64;
use std::path::PathBuf;
use std::time::Duration;

use anyhow::Result;

use super::average;
use super::course::Course;
use super::progress::Progress;
use super::setup_args::{SetupArgs, TARGET_HELP, from_one};
use super::until::Until;
use crate::documents::outputs::{self, Outputs, Request};
use crate::{LazyGpu, Run};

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
    #[arg(long, value_name = "K", value_parser = from_one::<NonZeroU64>, help = average::HELP)]
    average: Option<NonZeroU64>,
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
    let mut course = Course::new(args.steps, args.until.as_ref(), args.average)?;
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
    let outcome = course.drive(&mut run, every, &progress, |run| outputs.sample(run));
    drop(progress);
    let spent = *outcome.as_ref().unwrap_or(&Duration::ZERO);
    outputs.finish(&mut run, outcome.err())?;
    for warning in run.sim().warnings() {
        writeln!(std::io::stderr(), "warning: {warning}")?;
    }

    let stats: serde_json::Map<_, _> =
        course.result(&run)?.into_iter().map(|stat| (stat.name, serde_json::json!(stat.value))).collect();
    super::print(serde_json::json!({
        "sim": run.kind().name,
        "seed": run.seed(),
        "step": run.step(),
        "seconds": spent.as_secs_f64(),
        "stats": stats,
    }))
}
