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
use crate::error::Usage;
use crate::files::{PendingFile, write_atomically};
use crate::sims::Value;
use crate::{LazyGpu, Run, Setup};
use axis::Axis;
use journal::Journal;

const MOST_RUNS: u64 = 10_000_000;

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
    shard: (u64, u64),
    /// Runs at once; all cores by default
    #[arg(long, value_name = "N", value_parser = from_one::<NonZeroUsize>)]
    jobs: Option<NonZeroUsize>,
}

fn parse_shard(text: &str) -> Result<(u64, u64), &'static str> {
    let shard = text.split_once('/').and_then(|(index, count)| index.parse().ok().zip(count.parse().ok()));
    shard
        .filter(|&(index, count)| index <= count && (1..=MOST_RUNS).contains(&count))
        .ok_or("write it as I/N, with I at most N")
}

pub fn main(args: &Args) -> Result<()> {
    args.setup.check_table("--output", &args.output, &args.target, &[])?;
    let base = args.setup.setup(&args.target)?;
    let axes = args.vary.iter().map(|axis| axis.checked(&base)).collect::<Result<Vec<_>, _>>()?;
    if let Some(axis) = axes.iter().find(|axis| axes.iter().filter(|other| other.key == axis.key).count() > 1)
    {
        bail!(Usage(format!("`{}` is varied twice", axis.key)));
    }
    let total =
        axes.iter().try_fold(args.seeds.get(), |total, axis| total.checked_mul(axis.values.len() as u64));
    let total = total
        .filter(|total| *total <= MOST_RUNS)
        .ok_or_else(|| Usage(format!("a sweep has at most {MOST_RUNS} runs")))?;
    PendingFile::create(&args.output)?;

    let plan = Plan { args, base, axes, gpu: LazyGpu::default() };
    let first = Run::new(&plan.setup(0)?.0, &plan.gpu)?;
    let stats = first.stat_names()?;
    let mut journal = Journal::open(&args.output, &plan.fingerprint()?)?;
    drop(first);

    let (index, shards) = args.shard;
    let runs = ((index + shards - 1) % shards..total).step_by(shards as usize);
    let to_do: Vec<_> = runs.filter(|run| !journal.rows.contains_key(run)).collect();
    let progress = Progress::new(to_do.len() as u64, "runs");
    let work = |job: u64| plan.row(to_do[job as usize], &stats);
    let outcome =
        jobs::run(to_do.len() as u64, args.jobs.unwrap_or_else(jobs::all_cores), work, |job, row| {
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
        let keys = plan.axes.iter().map(|axis| axis.key.as_str());
        table.write_record(
            ["seed"].into_iter().chain(keys).chain(["step"]).chain(stats.iter().map(String::as_str)),
        )?;
        journal.rows.values().try_for_each(|row| table.write_record(row))?;
        Ok(table.flush()?)
    })?;
    journal.remove()
}

struct Plan<'a> {
    args: &'a Args,
    base: Setup,
    axes: Vec<Axis>,
    gpu: LazyGpu,
}

impl Plan<'_> {
    /// A run's setup and its varied values. The seed changes fastest, and the first axis slowest.
    fn setup(&self, run: u64) -> Result<(Setup, Vec<&Value>)> {
        let mut setup =
            self.base.clone().with_seed(self.base.seed.unwrap_or(0).wrapping_add(run % self.args.seeds));
        let (mut combination, mut values) = (run / self.args.seeds, Vec::new());
        for axis in self.axes.iter().rev() {
            values.insert(0, &axis.values[combination as usize % axis.values.len()]);
            setup.set(&axis.key, values[0])?;
            combination /= axis.values.len() as u64;
        }
        Ok((setup, values))
    }

    fn row(&self, number: u64, stat_names: &[String]) -> Result<Vec<String>> {
        let (setup, values) = self.setup(number)?;
        let mut row: Vec<_> =
            [setup.seed.unwrap_or(0).to_string()].into_iter().chain(values.into_iter().map(cell)).collect();
        let finish = || {
            let mut run = Run::new(&setup, &self.gpu)?;
            drive(
                &mut run,
                self.args.steps,
                self.args.until.as_ref(),
                None,
                &Progress::hidden(),
                |_| Ok(()),
            )?;
            let stats = run.stats()?;
            ensure!(
                stats.iter().map(|stat| &stat.name).eq(stat_names),
                "it has other stats than the first run"
            );
            anyhow::Ok((run.step(), stats))
        };
        let (step, stats) = finish().with_context(|| {
            let keys = ["seed"].into_iter().chain(self.axes.iter().map(|axis| axis.key.as_str()));
            format!(
                "at {}",
                keys.zip(&row).map(|(key, value)| format!("{key}={value}")).collect::<Vec<_>>().join(" ")
            )
        })?;
        row.extend([step.to_string()].into_iter().chain(stats.iter().map(|stat| cell(&stat.value))));
        Ok(row)
    }

    /// All that the rows depend on, the contents of files included, so that another sweep's are never mixed in.
    fn fingerprint(&self) -> Result<String> {
        let Args { seeds, steps, until, shard, .. } = self.args;
        let mut sum = flate2::Crc::new();
        let scene = crate::documents::scene::to_text(&self.base)?;
        sum.update(
            format!(
                "{scene}{:?}{:?}{:?}",
                self.base.params,
                self.axes,
                (seeds, steps, until, shard, self.base.first_step())
            )
            .as_bytes(),
        );
        self.base
            .state()
            .iter()
            .flat_map(|state| state.arrays())
            .for_each(|(_, array)| sum.update(array.bytes()));
        if let Some(picture) = &self.base.drawing.image {
            sum.update(picture);
        }
        for axis in self.axes.iter().filter(|axis| axis.names_files) {
            axis.values
                .iter()
                .for_each(|path| sum.update(&std::fs::read(path.to_string()).unwrap_or_default()));
        }
        Ok(format!("simdeck {} sweep {:08x}", env!("CARGO_PKG_VERSION"), sum.sum()))
    }
}

/// Numbers as `run` prints them. Text that a spreadsheet would take for a formula is marked as text.
fn cell(value: &Value) -> String {
    match value {
        Value::Text(text) if text.starts_with(['=', '+', '-', '@', '\t', '\r']) => format!("'{text}"),
        Value::Text(text) => text.clone(),
        number => serde_json::json!(number).to_string(),
    }
}
