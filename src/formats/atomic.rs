//! Files that appear under their name only once they are whole.

use std::fs::File;
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use tempfile::TempPath;

use crate::base::job;

/// A file being written. Dropping it leaves whatever was at its path untouched.
pub struct PendingFile {
    /// As the user gave it, and with links followed: renaming over a link would replace the link.
    name: PathBuf,
    destination: PathBuf,
    draft: BufWriter<File>,
    draft_path: TempPath,
}

impl PendingFile {
    pub fn create(path: &Path) -> Result<Self> {
        Self::open_draft(path).with_context(|| cannot_write(path))
    }

    fn open_draft(name: &Path) -> Result<Self> {
        let destination = name.canonicalize().unwrap_or_else(|_| name.into());
        let existing = destination.metadata().ok();
        ensure!(existing.as_ref().is_none_or(|old| old.is_file()), "it is not a regular file");
        ensure!(existing.as_ref().is_none_or(|old| !old.permissions().readonly()), "it is read-only");
        let folder =
            destination.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."));
        ensure!(folder.is_dir(), "the folder {} does not exist", folder.display());
        let (draft, draft_path) = tempfile::Builder::new()
            .prefix(".simdeck-")
            .make_in(folder, |draft| File::create_new(draft))?
            .into_parts();
        existing.map_or(Ok(()), |old| draft.set_permissions(old.permissions()))?;
        Ok(Self {
            name: name.into(),
            destination,
            draft: BufWriter::with_capacity(1 << 16, draft),
            draft_path,
        })
    }

    /// For a program that writes the draft in our place.
    pub fn draft_path(&self) -> &Path {
        &self.draft_path
    }

    pub fn finish(self) -> Result<()> {
        let publish = || -> Result<()> {
            self.draft.into_inner().map_err(io::IntoInnerError::into_error)?.sync_data()?;
            job::check()?;
            Ok(self.draft_path.persist(&self.destination)?)
        };
        publish().with_context(|| cannot_write(&self.name))
    }
}

impl Write for PendingFile {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        job::check().map_err(io::Error::other)?;
        self.draft.write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.draft.flush()
    }
}

pub fn write_atomically(path: &Path, write: impl FnOnce(&mut PendingFile) -> Result<()>) -> Result<()> {
    let mut file = PendingFile::create(path)?;
    write(&mut file).with_context(|| cannot_write(path))?;
    file.finish()
}

pub fn cannot_write(path: &Path) -> String {
    format!("cannot write {}", path.display())
}
