//! A table of `step` and the stats.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result};

use crate::formats::{Completion, PendingFile, cannot_write, table};
use crate::sims::{Stat, Value};

pub struct StatsTable {
    path: PathBuf,
    names: Vec<String>,
    rows: csv::Writer<PendingFile>,
}

impl StatsTable {
    pub fn new(path: &Path, names: &[String]) -> Result<Self> {
        let mut rows = table::writer(PendingFile::create(path)?, table::delimiter_for(path));
        rows.write_field("step")?;
        rows.write_record(names)?;
        Ok(Self { path: path.into(), names: names.into(), rows })
    }

    /// Writes a whole table at once.
    pub fn write(path: &Path, names: &[String], rows: &[(u64, Vec<Value>)]) -> Result<()> {
        let mut table = Self::new(path, names)?;
        for (step, values) in rows {
            table.add_row(*step, values)?;
        }
        table.finish(Completion::Whole)?;
        Ok(())
    }

    pub fn add_stats(&mut self, step: u64, stats: &[Stat]) -> Result<()> {
        self.add_row(step, &Stat::in_columns(stats, &self.names))
    }

    fn add_row(&mut self, step: u64, values: &[Value]) -> Result<()> {
        self.rows.serialize((step, values)).with_context(|| cannot_write(&self.path))
    }

    /// Gives the name that the file now has.
    pub fn finish(self, completion: Completion) -> Result<PathBuf> {
        let flushed = self.rows.into_inner().map_err(csv::IntoInnerError::into_error);
        let file = flushed.with_context(|| cannot_write(&self.path))?;
        file.finish(completion)
    }
}
