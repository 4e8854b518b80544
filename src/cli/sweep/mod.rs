//! `simdeck sweep`: every combination of some parameters and seeds, as one table.

mod axis;
mod journal;

use std::num::{NonZeroU64, NonZeroUsize};
use std::path::PathBuf;

use anyhow::{Context, Result, bail, ensure};

use super::jobs;
use super::progress::Progress;
use super::run::drive;
use super::setup_args::{SetupArgs, TARGET_HELP, from_one};
use super::until::Until;
use crate::base::error::Usage;
use crate::formats::{PendingFile, write_atomically};
use crate::sims::Value;
use crate::{LazyGpu, Run, Setup};
use axis::Axis;
use journal::Journal;

const MAX_RUNS: u64 = 10_000_000;

#[derive(clap::Args)]
pub struct Args {
    #[arg(help = TARGET_HELP)]
    target: String,
    #[command(flatten)]
    setup: SetupArgs,
    /// A parameter's values, as KEY=A,B,C or KEY=FIRST:LAST:STEP; may be repeated
    #[arg(long, value_name = "KEY=VALUES")]
    vary: Vec<Axis>,
    /// How many seeds to run each combination with, counting up from --seed, the scene's, or 0
    #[arg(long, value_name = "N", default_value = "1", value_parser = from_one::<NonZeroU64>)]
    seeds: NonZeroU64,
    #[arg(long, value_name = "N")]
    steps: u64,
    /// Stop each run early once a stat reaches a value, as in 'dissolved<=0'
    #[arg(long, value_name = "CONDITION")]
    until: Option<Until>,
    /// The table. An interrupted sweep goes on from the .partial file beside it
    #[arg(long, value_name = "FILE.csv")]
    output: PathBuf,
    /// Do only the Ith of N shares of the runs; I may count from 0 or from 1
    #[arg(long, value_name = "I/N", default_value = "1/1", value_parser = parse_shard)]
    shard: Shard,
    /// Runs at once; all cores by default
    #[arg(long, value_name = "N", value_parser = from_one::<NonZeroUsize>)]
    jobs: Option<NonZeroUsize>,
}

/// Every `count`th run, so that several machines can split a sweep.
#[derive(Clone, Copy)]
struct Shard {
    index: u64,
    count: u64,
}

impl Shard {
    /// Shard 1 starts at run 0. Shard 0 is the same as shard `count`, so either way of counting covers every run.
    fn runs(self, total: u64) -> impl Iterator<Item = u64> {
        let first = (self.index + self.count - 1) % self.count;
        (first..total).step_by(self.count as usize)
    }
}

fn parse_shard(text: &str) -> Result<Shard, &'static str> {
    if let Some((index, count)) = text.split_once('/')
        && let (Ok(index), Ok(count)) = (index.parse(), count.parse())
        && index <= count
        && (1..=MAX_RUNS).contains(&count)
    {
        return Ok(Shard { index, count });
    }
    Err("write it as I/N, with I at most N")
}

pub fn main(args: &Args) -> Result<()> {
    args.setup.check_table("--output", &args.output, &args.target, &[])?;
    let base = args.setup.setup(&args.target)?;
    let axes = args.vary.iter().map(|axis| axis.checked(&base)).collect::<Result<Vec<_>, _>>()?;
    check_keys_differ(&axes)?;
    let total = count_runs(&axes, args.seeds)?;
    // Fails now, and not after the runs, if the table cannot be written.
    PendingFile::create(&args.output)?;

    let plan = Plan { args, base, axes, gpu: LazyGpu::default() };
    let first = Run::new(&plan.setup(0)?, &plan.gpu)?;
    let stats = first.stat_names()?;
    let mut journal = Journal::open(&args.output, &plan.fingerprint()?)?;
    drop(first);

    let to_do: Vec<_> = args.shard.runs(total).filter(|run| !journal.rows.contains_key(run)).collect();
    let progress = Progress::new(to_do.len() as u64, "runs");
    let work = |job: u64| plan.row(to_do[job as usize], &stats);
    let threads = args.jobs.unwrap_or_else(jobs::all_cores);
    let outcome = jobs::run(to_do.len() as u64, threads, work, |job, row| {
        progress.add(1);
        journal.add(to_do[job as usize], row)
    });
    outcome.with_context(|| match journal.rows.len() {
        0 => "the sweep stopped".into(),
        done => format!(
            "the sweep stopped, with {done} runs kept in {}.partial for the same command to go on from",
            args.output.display()
        ),
    })?;

    write_atomically(&args.output, |out| {
        let mut table = csv::Writer::from_writer(out);
        let mut header = plan.input_names();
        header.push("step");
        header.extend(stats.iter().map(String::as_str));
        table.write_record(header)?;
        for row in journal.rows.values() {
            table.write_record(row)?;
        }
        Ok(table.flush()?)
    })?;
    journal.remove()
}

fn check_keys_differ(axes: &[Axis]) -> Result<()> {
    for (index, axis) in axes.iter().enumerate() {
        if axes[index + 1..].iter().any(|later| later.key == axis.key) {
            bail!(Usage(format!("`{}` is varied twice", axis.key)));
        }
    }
    Ok(())
}

fn count_runs(axes: &[Axis], seeds: NonZeroU64) -> Result<u64> {
    let mut total = seeds.get();
    for axis in axes {
        total = total.saturating_mul(axis.values.len() as u64);
    }
    if total > MAX_RUNS {
        bail!(Usage(format!("a sweep has at most {MAX_RUNS} runs")));
    }
    Ok(total)
}

struct Plan<'a> {
    args: &'a Args,
    base: Setup,
    axes: Vec<Axis>,
    gpu: LazyGpu,
}

impl Plan<'_> {
    /// The columns that say which run a row is.
    fn input_names(&self) -> Vec<&str> {
        let mut names = vec!["seed"];
        names.extend(self.axes.iter().map(|axis| axis.key.as_str()));
        names
    }

    fn seed(&self, run: u64) -> u64 {
        self.base.seed.unwrap_or(0).wrapping_add(run % self.args.seeds)
    }

    /// A run's value on each axis. Its number is read in mixed radix: the seed changes fastest, the first axis slowest.
    fn values(&self, run: u64) -> Vec<&Value> {
        let mut combination = run / self.args.seeds;
        let mut values = Vec::new();
        for axis in self.axes.iter().rev() {
            values.push(&axis.values[combination as usize % axis.values.len()]);
            combination /= axis.values.len() as u64;
        }
        values.reverse();
        values
    }

    fn setup(&self, run: u64) -> Result<Setup> {
        let mut setup = self.base.clone().with_seed(self.seed(run));
        for (axis, value) in self.axes.iter().zip(self.values(run)).rev() {
            setup.set(&axis.key, value)?;
        }
        Ok(setup)
    }

    fn row(&self, run: u64, stat_names: &[String]) -> Result<Vec<String>> {
        let setup = self.setup(run)?;
        let mut row = vec![self.seed(run).to_string()];
        row.extend(self.values(run).into_iter().map(csv_field));
        let results = self.results(&setup, stat_names).with_context(|| {
            let inputs = self.input_names().into_iter().zip(&row);
            let settings: Vec<_> = inputs.map(|(name, value)| format!("{name}={value}")).collect();
            format!("at {}", settings.join(" "))
        })?;
        row.extend(results);
        Ok(row)
    }

    /// Does one run, and returns its last step and its stats.
    fn results(&self, setup: &Setup, stat_names: &[String]) -> Result<Vec<String>> {
        let mut run = Run::new(setup, &self.gpu)?;
        let until = self.args.until.as_ref();
        drive(&mut run, self.args.steps, until, None, &Progress::hidden(), |_| Ok(()))?;
        let stats = run.stats()?;
        ensure!(stats.iter().map(|stat| &stat.name).eq(stat_names), "it has other stats than the first run");
        let mut results = vec![run.step().to_string()];
        results.extend(stats.iter().map(|stat| csv_field(&stat.value)));
        Ok(results)
    }

    /// A checksum of all that the rows depend on, files included, so that another sweep's are never mixed in.
    fn fingerprint(&self) -> Result<String> {
        let Args { seeds, steps, until, shard, .. } = self.args;
        let mut sum = flate2::Crc::new();
        let scene = crate::documents::scene::to_text(&self.base)?;
        let options = (seeds, steps, until, (shard.index, shard.count), self.base.first_step());
        sum.update(format!("{scene}{:?}{:?}{options:?}", self.base.params, self.axes).as_bytes());
        if let Some(state) = self.base.state() {
            for (_, array) in state.arrays() {
                sum.update(array.bytes());
            }
        }
        if let Some(picture) = &self.base.drawing.image {
            sum.update(picture);
        }
        for axis in self.axes.iter().filter(|axis| axis.names_files) {
            for path in &axis.values {
                sum.update(&std::fs::read(path.to_string()).unwrap_or_default());
            }
        }
        Ok(format!("simdeck {} sweep {:08x}", env!("CARGO_PKG_VERSION"), sum.sum()))
    }
}

/// Numbers as `run` prints them. Text that a spreadsheet would take for a formula is marked as text.
fn csv_field(value: &Value) -> String {
    match value {
        Value::Text(text) if text.starts_with(['=', '+', '-', '@', '\t', '\r']) => format!("'{text}"),
        Value::Text(text) => text.clone(),
        number => serde_json::json!(number).to_string(),
    }
}
