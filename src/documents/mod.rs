//! The files that hold a run: scenes, snapshots, outputs, and the work that is kept for the user.

pub mod autosave;
pub mod guard;
pub mod kept;
mod open;
pub mod outputs;
pub mod scene;
pub mod snapshot;
pub mod stats_table;

use std::path::Path;

use anyhow::{Context, Result, bail};

use crate::base::error::{Error, Usage};
use crate::formats::{has_extension, write_atomically};
use crate::run::{Run, Setup};

impl Run {
    /// Writes a snapshot, or the data format that `path`'s extension names.
    pub fn export(&self, path: &Path) -> crate::Result<()> {
        export(path, &self.snapshot()?).map_err(Error::of_file)
    }
}

/// Writes `snapshot`, or its state in the data format that `path`'s extension names.
pub fn export(path: &Path, snapshot: &Setup) -> Result<()> {
    if has_extension(path, snapshot::EXTENSION) {
        return snapshot::write(path, snapshot);
    }
    let Some(format) = snapshot.kind.format(path) else {
        bail!(Usage(format!("{} has no data format for {}", snapshot.kind.name, path.display())));
    };
    let state = snapshot.state().context("only a run's snapshot can be saved")?;
    write_atomically(path, |out| (format.write)(snapshot.kind, state, &snapshot.params, out))
}
