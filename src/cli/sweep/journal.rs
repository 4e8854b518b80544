//! The rows that a sweep has finished, kept on disk as they come so that it can go on after any interruption.

use std::collections::BTreeMap;
use std::fs::{File, TryLockError};
use std::io::{Read, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};

use crate::formats::{Stream, cannot_write};

/// A line that says which sweep it is, and then a line of JSON for each run. The file goes once it has no rows.
pub struct Journal {
    file: Option<(PathBuf, File)>,
    pub rows: BTreeMap<u64, Vec<String>>,
}

impl Journal {
    /// None for a table that goes to a stream, beside which there is no place.
    pub fn path_for(table: &Path) -> Option<PathBuf> {
        Stream::at(table).is_none().then(|| table.with_added_extension("partial"))
    }

    pub fn open(path: Option<PathBuf>, fingerprint: &str) -> Result<Self> {
        let Some(path) = path else { return Ok(Self { file: None, rows: BTreeMap::new() }) };
        // Not opened to append, since Windows would then refuse to shorten it.
        let opened = File::options().read(true).write(true).create(true).truncate(false).open(&path);
        let mut file = opened.with_context(|| cannot_write(&path))?;
        if let Err(TryLockError::WouldBlock) = file.try_lock() {
            bail!(
                "another sweep is writing {}; give each shard an output of its own",
                path.with_extension("").display()
            );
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
        file.set_len(if rows.is_empty() { 0 } else { whole_lines_end as u64 })?;
        file.seek(SeekFrom::End(0))?;
        if rows.is_empty() {
            writeln!(file, "{fingerprint}").with_context(|| cannot_write(&path))?;
        }
        Ok(Self { file: Some((path, file)), rows })
    }

    pub fn add(&mut self, run: u64, row: Vec<String>) -> Result<()> {
        if let Some((path, file)) = &mut self.file {
            let line = serde_json::to_string(&(run, &row))? + "\n";
            file.write_all(line.as_bytes()).with_context(|| cannot_write(path))?;
        }
        self.rows.insert(run, row);
        Ok(())
    }

    /// How many rows are on disk, and where, if any are.
    pub fn kept(&self) -> Option<(usize, &Path)> {
        let (path, _) = self.file.as_ref().filter(|_| !self.rows.is_empty())?;
        Some((self.rows.len(), path))
    }

    /// Gives up the rows, once the table holds them.
    pub fn finish(mut self) -> Vec<Vec<String>> {
        std::mem::take(&mut self.rows).into_values().collect()
    }
}

impl Drop for Journal {
    fn drop(&mut self) {
        if let Some((path, _)) = self.file.as_ref().filter(|_| self.rows.is_empty()) {
            // One that stays only makes the same command finish at once.
            let _ = std::fs::remove_file(path);
        }
    }
}
