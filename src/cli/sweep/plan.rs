//! The runs of a sweep, by number, and the row that each gives.

use std::num::NonZeroU64;

use anyhow::{Result, bail, ensure};

use super::Args;
use super::axis::CheckedAxis;
use crate::base::error::Usage;
use crate::base::interrupt;
use crate::cli::course::Course;
use crate::cli::progress::Progress;
use crate::documents::guard::FileGuard;
use crate::sims::{Domain, Edit, Stat, Value};
use crate::{LazyGpu, Run, Setup};

pub const MAX_RUNS: u64 = 10_000_000;
/// Starts the `step` of a run that failed. A column of its own would make the shards' tables differ.
const FAILED: &str = "failed: ";

pub struct Plan<'a> {
    args: &'a Args,
    base: Setup,
    axes: Vec<CheckedAxis>,
    gpu: LazyGpu,
    pub total: u64,
    /// If so, the table's last column is their faults.
    pub has_outside_bots: bool,
}

impl<'a> Plan<'a> {
    pub fn new(args: &'a Args) -> Result<Self> {
        Course::new(args.steps, args.until.as_ref(), args.average)?;
        let base = args.setup.setup(&args.target)?;
        let axes = args.vary.iter().map(|axis| axis.checked(&base)).collect::<Result<Vec<_>, _>>()?;
        check_keys_differ(&axes)?;
        let total = count_runs(&axes, args.seeds)?;
        let varies_program =
            |axis: &CheckedAxis| axis.values.iter().any(|value| axis.param.is_program(value));
        let has_outside_bots = base.params.program().is_some() || axes.iter().any(varies_program);
        Ok(Self { args, base, axes, gpu: LazyGpu::default(), total, has_outside_bots })
    }

    /// Knows every file that any run reads.
    pub fn guard(&self) -> FileGuard {
        let mut guard = FileGuard::of(&self.base);
        for axis in &self.axes {
            for value in &axis.values {
                guard.protect_value(axis.param, value);
            }
        }
        guard
    }

    /// Those of the first run, which must be able to start, and any that the axes add to them.
    pub fn stat_names(&self) -> Result<Vec<String>> {
        let first = Run::new(&self.setup(0)?, &self.gpu)?;
        if let Some(until) = &self.args.until {
            // A slip in the stat's name would fail every run.
            until.is_met(&first.stats()?)?;
        }
        let mut settings = Vec::new();
        for axis in &self.axes {
            settings.extend(
                axis.values
                    .iter()
                    .map(|value| Edit::Set { name: axis.param.name.into(), value: value.clone() }),
            );
        }
        Ok(first.stat_names(&settings)?)
    }

    /// The columns that say which run a row is.
    pub fn input_names(&self) -> Vec<&'static str> {
        let mut names = vec!["seed"];
        names.extend(self.axes.iter().map(|axis| axis.param.name));
        names
    }

    pub fn header<'b>(&self, stat_names: &'b [String]) -> Vec<&'b str> {
        let mut header = self.input_names();
        header.push("step");
        header.extend(stat_names.iter().map(String::as_str));
        header.extend(self.has_outside_bots.then_some("fault"));
        header
    }

    /// A run's fields under [`Self::input_names`].
    pub fn inputs(&self, run: u64) -> Vec<String> {
        let mut fields = vec![self.seed(run).to_string()];
        fields.extend(self.values(run).into_iter().map(csv_field));
        fields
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
            setup.set(axis.param.name, value)?;
        }
        Ok(setup)
    }

    /// A run that fails by its own settings gets a marked row, or the sweep could never get past it.
    pub fn row(&self, run: u64, stat_names: &[String]) -> Result<Vec<String>> {
        let mut row = self.inputs(run);
        match self.results(&self.setup(run)?, stat_names) {
            Ok(results) => row.extend(results),
            Err(error) if interrupt::check().is_err() || self.gpu.has_failed() => return Err(error),
            Err(error) => {
                row.push(format!("{FAILED}{error:#}").replace(['\r', '\n'], " "));
                row.resize(self.header(stat_names).len(), String::new());
            }
        }
        Ok(row)
    }

    /// Does one run, and returns the fields from `step` on.
    fn results(&self, setup: &Setup, stat_names: &[String]) -> Result<Vec<String>> {
        let mut run = Run::new(setup, &self.gpu)?;
        let mut course = Course::new(self.args.steps, self.args.until.as_ref(), self.args.average)?;
        course.drive(&mut run, None, &Progress::hidden(), |_| Ok(()))?;
        let stats = course.result(&run)?;
        ensure!(
            stats.iter().all(|stat| stat_names.contains(&stat.name)),
            "it has other stats than the first run"
        );
        let mut results = vec![run.step().to_string()];
        results.extend(Stat::in_columns(&stats, stat_names).iter().map(csv_field));
        results.extend(self.has_outside_bots.then(|| run.sim().warnings().join("; ")));
        Ok(results)
    }

    fn step_in<'b>(&self, row: &'b [String]) -> &'b str {
        row.get(1 + self.axes.len()).map_or("", String::as_str)
    }

    pub fn has_failed(&self, row: &[String]) -> bool {
        self.step_in(row).starts_with(FAILED)
    }

    /// What went wrong in a row's run, and which run that was.
    pub fn fault_in(&self, row: &[String]) -> Option<String> {
        let bots_fault = row.last().filter(|fault| self.has_outside_bots && !fault.is_empty());
        let fault = self.step_in(row).strip_prefix(FAILED).or(bots_fault.map(String::as_str))?;
        let inputs = self.input_names().into_iter().zip(row);
        let settings: Vec<_> = inputs.map(|(name, value)| format!("{name}={value}")).collect();
        Some(format!("at {}: {fault}", settings.join(" ")))
    }

    /// A checksum of all that the rows depend on, files included, so that another sweep's are never mixed in.
    pub fn fingerprint(&self) -> Result<String> {
        let Args { seeds, steps, until, average, shard, .. } = self.args;
        let mut sum = flate2::Crc::new();
        let scene = crate::documents::scene::to_text(&self.base)?;
        let options = (seeds, steps, until, average, (shard.index, shard.count), self.base.first_step());
        sum.update(format!("{scene}{:?}{:?}{options:?}", self.base.params, self.axes).as_bytes());
        if let Some(state) = self.base.state() {
            for (_, array) in state.arrays() {
                sum.update(array.bytes());
            }
        }
        if let Some((picture, _)) = self.base.drawing.picture() {
            sum.update(picture);
        }
        if let Some(Edit::Outline(corners)) = &self.base.drawing.image {
            sum.update(bytemuck::cast_slice(corners));
        }
        for axis in self.axes.iter().filter(|axis| matches!(axis.param.domain, Domain::File)) {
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

fn check_keys_differ(axes: &[CheckedAxis]) -> Result<()> {
    for (index, axis) in axes.iter().enumerate() {
        if axes[index + 1..].iter().any(|later| later.param.name == axis.param.name) {
            bail!(Usage(format!("`{}` is varied twice", axis.param.name)));
        }
    }
    Ok(())
}

fn count_runs(axes: &[CheckedAxis], seeds: NonZeroU64) -> Result<u64> {
    let mut total = seeds.get();
    for axis in axes {
        total = total.saturating_mul(axis.values.len() as u64);
    }
    if total > MAX_RUNS {
        bail!(Usage(format!("a sweep has at most {MAX_RUNS} runs")));
    }
    Ok(total)
}
