//! The file that takes an output's bytes until it is whole.
//!
//! On Linux it has no name until then, so not even `kill -9` leaves anything behind. Elsewhere it is a hidden
//! file that its writer keeps locked, and a later run clears away those that have been abandoned.

use std::collections::BTreeSet;
use std::fs::File;
use std::io;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};
use std::time::Duration;

use tempfile::{NamedTempFile, TempPath};

const PREFIX: &str = ".simdeck-";
const RANDOM_LETTERS: usize = 6;
/// A lock may not reach across a network, so a draft must also have lain untouched for this long.
const ABANDONED_AFTER: Duration = Duration::from_secs(3600);

/// Dropping it deletes it.
pub struct Draft {
    pub file: File,
    folder: PathBuf,
    name: Option<TempPath>,
}

impl Draft {
    pub fn create(folder: &Path) -> io::Result<Self> {
        clear_abandoned(folder);
        if let Ok(file) = unnamed::create(folder) {
            return Ok(Self { file, folder: folder.into(), name: None });
        }
        let (file, name) = with_hidden_name(folder, |path| File::create_new(path))?.into_parts();
        // Where there are no locks, no one can take it for abandoned either.
        let _ = file.try_lock();
        Ok(Self { file, folder: folder.into(), name: Some(name) })
    }

    /// Waits for the bytes to reach the disk, and gives a name from which they can be moved into place.
    pub fn close(self) -> io::Result<TempPath> {
        sync(&self.file)?;
        match self.name {
            Some(name) => Ok(name),
            None => {
                Ok(with_hidden_name(&self.folder, |path| unnamed::link(&self.file, path))?.into_temp_path())
            }
        }
    }
}

fn with_hidden_name<T>(
    folder: &Path,
    make: impl FnMut(&Path) -> io::Result<T>,
) -> io::Result<NamedTempFile<T>> {
    tempfile::Builder::new().prefix(PREFIX).rand_bytes(RANDOM_LETTERS).make_in(folder, make)
}

#[cfg(not(unix))]
fn sync(file: &File) -> io::Result<()> {
    file.sync_data()
}

/// On macOS `sync_data` is `F_FULLFSYNC`, which network shares refuse. A plain `fsync` still reports a full disk.
#[cfg(unix)]
fn sync(file: &File) -> io::Result<()> {
    use rustix::io::Errno;
    let is_refusal = |error: &io::Error| {
        Errno::from_io_error(error)
            .is_some_and(|code| [Errno::NOTSUP, Errno::INVAL, Errno::NOTTY].contains(&code))
    };
    let mut outcome = file.sync_data();
    if outcome.as_ref().is_err_and(is_refusal) {
        outcome = rustix::fs::fsync(file).map_err(io::Error::from);
    }
    if outcome.as_ref().is_err_and(is_refusal) { Ok(()) } else { outcome }
}

/// Looks once in each folder, since a run may write thousands of files there.
fn clear_abandoned(folder: &Path) {
    static CLEARED: Mutex<BTreeSet<PathBuf>> = Mutex::new(BTreeSet::new());
    if !CLEARED.lock().unwrap_or_else(PoisonError::into_inner).insert(folder.into()) {
        return;
    }
    for entry in std::fs::read_dir(folder).into_iter().flatten().flatten() {
        if is_abandoned(&entry).unwrap_or(false) {
            // One that cannot be removed does no harm.
            let _ = std::fs::remove_file(entry.path());
        }
    }
}

fn is_abandoned(entry: &std::fs::DirEntry) -> io::Result<bool> {
    let name = entry.file_name();
    let letters = name.to_str().and_then(|name| name.strip_prefix(PREFIX)).unwrap_or_default();
    let is_draft =
        letters.len() == RANDOM_LETTERS && letters.bytes().all(|byte| byte.is_ascii_alphanumeric());
    if !is_draft || !entry.file_type()?.is_file() {
        return Ok(false);
    }
    let is_old = entry.metadata()?.modified()?.elapsed().is_ok_and(|age| age > ABANDONED_AFTER);
    Ok(is_old && File::open(entry.path())?.try_lock_shared().is_ok())
}

/// `O_TMPFILE`, as open(2) describes it.
#[cfg(target_os = "linux")]
mod unnamed {
    use std::os::fd::AsRawFd;

    use rustix::fs::{AtFlags, CWD, Mode, OFlags};

    use super::*;

    pub fn create(folder: &Path) -> io::Result<File> {
        let flags = OFlags::TMPFILE | OFlags::WRONLY | OFlags::CLOEXEC;
        let file = File::from(rustix::fs::open(folder, flags, Mode::from_raw_mode(0o666))?);
        // Without /proc it could never be given a name.
        std::fs::metadata(path_in_proc(&file))?;
        Ok(file)
    }

    pub fn link(file: &File, name: &Path) -> io::Result<()> {
        Ok(rustix::fs::linkat(CWD, path_in_proc(file), CWD, name, AtFlags::SYMLINK_FOLLOW)?)
    }

    fn path_in_proc(file: &File) -> String {
        format!("/proc/self/fd/{}", file.as_raw_fd())
    }
}

#[cfg(not(target_os = "linux"))]
mod unnamed {
    use super::*;

    pub fn create(_folder: &Path) -> io::Result<File> {
        Err(io::ErrorKind::Unsupported.into())
    }

    pub fn link(_file: &File, _name: &Path) -> io::Result<()> {
        Err(io::ErrorKind::Unsupported.into())
    }
}
