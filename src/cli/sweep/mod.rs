//! `simdeck sweep`: every combination of some parameters and seeds, as one table.

mod axis;
mod journal;
mod plan;
mod shard;

use std::collections::HashSet;
use std::io::Write;
use std::num::{NonZeroU64, NonZeroUsize};
use std::path::PathBuf;

use anyhow::{Context, Result, bail, ensure};

use super::jobs;
use super::progress::Progress;
use super::setup_args::{SetupArgs, TARGET_HELP, from_one};
use super::until::Until;
use crate::base::error::Usage;
use crate::documents::guard::Holding;
use crate::documents::outputs::claim_table;
use crate::formats::{self, table, write_atomically};
use axis::Axis;
use journal::Journal;
use plan::Plan;
use shard::Shard;

/// Standard error tells of this many rows, and the table of all.
const MAX_FAULTS_SHOWN: usize = 10;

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
    #[arg(long, value_name = "K", value_parser = from_one::<NonZeroU64>, help = super::average::HELP)]
    average: Option<NonZeroU64>,
    /// The table. An interrupted sweep goes on from the .partial file beside it
    #[arg(long, value_name = "FILE.csv")]
    output: PathBuf,
    /// Do only the Ith of N shares of the runs; I may count from 0 or from 1
    #[arg(long, value_name = "I/N", default_value = "1/1", value_parser = shard::parse)]
    shard: Shard,
    /// Runs at once; all cores by default, but 1 with outside bots
    #[arg(long, value_name = "N", value_parser = from_one::<NonZeroUsize>)]
    jobs: Option<NonZeroUsize>,
}

/// Checks the axes against the target, and runs nothing.
pub fn check(args: &Args) -> Result<()> {
    Plan::new(args)?;
    Ok(())
}

pub fn main(args: &Args) -> Result<()> {
    let plan = Plan::new(args)?;
    let mut guard = plan.guard();
    claim_table(&mut guard, "--output", &args.output)?;
    let journal_path = Journal::path_for(&args.output);
    if let Some(path) = &journal_path {
        guard.check("the sweep's journal", path, Holding::Other)?;
    }
    let stats = plan.stat_names()?;
    let mut journal = Journal::open(journal_path, &plan.fingerprint()?)?;
    check_no_other_shard(args, &plan)?;

    let to_do: Vec<_> = args.shard.runs(plan.total).filter(|run| !journal.rows.contains_key(run)).collect();
    let progress = Progress::new(to_do.len() as u64, "runs");
    let work = |job: u64| plan.row(to_do[job as usize], &stats);
    let threads = args.jobs.unwrap_or(jobs::usual_count(plan.has_outside_bots));
    let outcome = jobs::run(to_do.len() as u64, threads, work, |job, row| {
        progress.add(1);
        journal.add(to_do[job as usize], row)
    });
    drop(progress);
    let outcome = outcome.and_then(|()| write_table(args, &plan.header(&stats), &journal));
    outcome.with_context(|| match journal.kept() {
        Some((done, path)) => format!(
            "the sweep stopped, with {done} runs kept in {} for the same command to go on from",
            path.display()
        ),
        None => "the sweep stopped".into(),
    })?;
    report_faults(args, &plan, &journal.finish())
}

fn write_table(args: &Args, header: &[&str], journal: &Journal) -> Result<()> {
    write_atomically(&args.output, |out| {
        let mut table = table::writer(out, table::delimiter_for(&args.output));
        table.write_record(header)?;
        for row in journal.rows.values() {
            table.write_record(row)?;
        }
        Ok(table.flush()?)
    })
}

/// Refuses to replace a table that has rows of this sweep which this shard would not write again.
fn check_no_other_shard(args: &Args, plan: &Plan) -> Result<()> {
    let is_replacing = args.output.is_file() && formats::Stream::at(&args.output).is_none();
    if args.shard.count == 1 || !is_replacing {
        return Ok(());
    }
    let names = plan.input_names();
    let mut table = table::reader(std::fs::File::open(&args.output)?, table::delimiter_for(&args.output));
    let inputs_of =
        |row: csv::StringRecord| row.iter().take(names.len()).map(String::from).collect::<Vec<_>>();
    let mut rows = table.records().map_while(Result::ok).map(inputs_of);
    if rows.next().is_none_or(|header| header != names) {
        return Ok(());
    }
    let mut others: HashSet<_> = rows.collect();
    for run in args.shard.runs(plan.total) {
        others.remove(&plan.inputs(run));
    }
    if !others.is_empty() && (0..plan.total).any(|run| others.contains(&plan.inputs(run))) {
        bail!(Usage(format!(
            "{} holds another shard's rows, or an earlier sweep's, which would be lost; give each shard an output of its own, or delete it",
            args.output.display()
        )));
    }
    Ok(())
}

/// A bot's fault is a result, as in `match`. A run that failed makes the command fail, though its table is written.
fn report_faults(args: &Args, plan: &Plan, rows: &[Vec<String>]) -> Result<()> {
    let faults: Vec<_> = rows.iter().filter_map(|row| plan.fault_in(row)).collect();
    for fault in faults.iter().take(MAX_FAULTS_SHOWN) {
        writeln!(std::io::stderr(), "warning: {fault}")?;
    }
    if faults.len() > MAX_FAULTS_SHOWN {
        writeln!(
            std::io::stderr(),
            "warning: and {} more, which the table has",
            faults.len() - MAX_FAULTS_SHOWN
        )?;
    }
    let failed = rows.iter().filter(|row| plan.has_failed(row)).count();
    ensure!(
        failed == 0,
        "{failed} of {} runs failed; {} has them marked, and the rest",
        rows.len(),
        args.output.display()
    );
    Ok(())
}
