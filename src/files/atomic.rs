//! Files that appear under their name only once they are whole.

use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use tempfile::NamedTempFile;

/// A file being written. Dropping it leaves whatever was at its path untouched.
pub struct PendingFile {
    path: PathBuf,
    draft: BufWriter<NamedTempFile>,
}

impl PendingFile {
    pub fn create(path: &Path) -> Result<Self> {
        Self::open_draft(path).with_context(|| cannot_write(path))
    }

    fn open_draft(path: &Path) -> Result<Self> {
        // Renaming over a link would replace the link, and not the file that it names.
        let path = path.canonicalize().unwrap_or_else(|_| path.into());
        let existing = path.metadata().ok();
        ensure!(existing.as_ref().is_none_or(|old| old.is_file()), "it is not a regular file");
        let folder = path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."));
        ensure!(folder.is_dir(), "the folder {} does not exist", folder.display());
        let draft = tempfile::Builder::new()
            .prefix(".simdeck-")
            .make_in(folder, |draft| std::fs::File::create_new(draft))?;
        if let Some(old) = existing {
            draft.as_file().set_permissions(old.permissions())?;
        }
        Ok(Self { path, draft: BufWriter::with_capacity(1 << 16, draft) })
    }

    /// For a program that writes the draft in our place.
    pub fn draft_path(&self) -> &Path {
        self.draft.get_ref().path()
    }

    pub fn finish(self) -> Result<()> {
        let publish = || -> Result<()> {
            let draft = self.draft.into_inner().map_err(io::IntoInnerError::into_error)?;
            draft.as_file().sync_data()?;
            draft.persist(&self.path)?;
            Ok(())
        };
        publish().with_context(|| cannot_write(&self.path))
    }
}

impl Write for PendingFile {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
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
