//! The stats over time, at regular steps, for plots. A long run keeps every second row, and so on.

use std::path::Path;

use anyhow::Result;

use crate::Run;
use crate::files::outputs::StatsTable;
use crate::sims::Value;

const MOST_ROWS: usize = 2000;
/// A sample costs a wait for the device, so a fast scene starts with no more than this many a second.
const SAMPLES_PER_SECOND: f64 = 30.0;

#[derive(Clone)]
pub struct Series {
    pub names: Vec<String>,
    pub rows: Vec<(u64, Vec<Value>)>,
    first: u64,
    every: u64,
}

impl Series {
    pub(crate) fn new(run: &Run) -> Result<Self> {
        let every = (run.setup().steps_per_second / SAMPLES_PER_SECOND).ceil() as u64;
        Ok(Self { names: run.stat_names()?, rows: Vec::new(), first: run.step(), every })
    }

    /// The first step after `step` that wants a sample.
    pub(crate) fn next_sample(&self, step: u64) -> u64 {
        step + self.every - (step - self.first) % self.every
    }

    pub(crate) fn sample(&mut self, run: &Run) -> Result<()> {
        if (run.step() - self.first).is_multiple_of(self.every)
            && self.rows.last().is_none_or(|(step, _)| *step < run.step())
        {
            self.rows.push((run.step(), run.stat_values()?));
        }
        self.thin_to(MOST_ROWS);
        Ok(())
    }

    pub(crate) fn thin_to(&mut self, most_rows: usize) {
        while self.rows.len() > most_rows {
            self.every *= 2;
            self.rows.retain(|(step, _)| (step - self.first).is_multiple_of(self.every));
        }
    }

    pub(crate) fn truncate(&mut self, last_step: u64) {
        self.rows.truncate(self.rows.partition_point(|(step, _)| *step <= last_step));
    }

    pub fn write_csv(&self, path: &Path) -> Result<()> {
        let mut table = StatsTable::new(path, &self.names)?;
        self.rows.iter().try_for_each(|(step, values)| table.add_row(*step, values))?;
        table.finish()
    }
}
