//! The rows that a sweep has finished, kept on disk as they come so that it can go on after any interruption.

use std::collections::BTreeMap;
use std::fs::{File, TryLockError};
use std::io::{Read, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};

use crate::formats::cannot_write;

/// A line that says which sweep it is, and then a line of JSON for each run.
pub struct Journal {
    path: PathBuf,
    file: File,
    pub rows: BTreeMap<u64, Vec<String>>,
}

impl Journal {
    pub fn open(table: &Path, fingerprint: &str) -> Result<Self> {
        let path = table.with_added_extension("partial");
        let mut file = File::options()
            .read(true)
            .append(true)
            .create(true)
            .open(&path)
            .with_context(|| cannot_write(&path))?;
        if let Err(TryLockError::WouldBlock) = file.try_lock() {
            bail!("another sweep is writing {}; give each shard an output of its own", table.display());
        }
        let mut bytes = Vec::new();
        file.read_to_end(&mut bytes)?;
        // A kill may have torn the last line.
        let whole_lines_end = bytes.iter().rposition(|byte| *byte == b'\n').map_or(0, |newline| newline + 1);
        bytes.truncate(whole_lines_end);
        let text = String::from_utf8_lossy(&bytes);
        let rows: BTreeMap<_, _> =
            text.lines().skip(1).filter_map(|line| serde_json::from_str(line).ok()).collect();
        ensure!(
            rows.is_empty() || text.lines().next() == Some(fingerprint),
            "{} holds runs of a different sweep; finish that one, delete the file, or choose another output",
            path.display()
        );
        if rows.is_empty() {
            file.set_len(0)?;
            writeln!(file, "{fingerprint}").with_context(|| cannot_write(&path))?;
        } else {
            file.set_len(whole_lines_end as u64)?;
        }
        Ok(Self { path, file, rows })
    }

    pub fn add(&mut self, run: u64, row: Vec<String>) -> Result<()> {
        let line = serde_json::to_string(&(run, &row))? + "\n";
        self.file.write_all(line.as_bytes()).with_context(|| cannot_write(&self.path))?;
        self.rows.insert(run, row);
        Ok(())
    }

    pub fn remove(self) -> Result<()> {
        Ok(std::fs::remove_file(self.path)?)
    }
}
