//! The folder in which unsaved work is kept from one launch to the next.
//!
//! A piece of work is the files that share a stem, `TIME-SIMULATION-WINDOW`: a scene of its strokes, perhaps
//! with a snapshot of its start, and a snapshot of how it was left. A window holds a lock on a file named
//! after it, so that others leave its work alone. The system drops that lock however the window ends.

use std::collections::BTreeSet;
use std::fs::{File, TryLockError};
use std::io::ErrorKind;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::sync::{Mutex, PoisonError};
use std::time::{Duration, SystemTime};

use anyhow::{Context, Result};

use super::scene::{self, SavedStart};
use super::snapshot;
use crate::base::random;
use crate::formats::{cannot_write, has_extension, is_same_file};

pub struct KeptFolder {
    path: PathBuf,
    /// Tells this window's files from those of others.
    window: String,
    /// Taken when the first file is written.
    lock: Mutex<Option<File>>,
    /// The time in the latest name, in microseconds.
    latest_time: AtomicU64,
}

/// One piece of kept work.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct KeptWork {
    stem: PathBuf,
}

impl KeptFolder {
    pub fn default_path() -> Option<PathBuf> {
        Some(dirs::data_local_dir()?.join("simdeck").join("unsaved"))
    }

    pub fn new(path: PathBuf) -> Self {
        let window = format!("{:08x}", random::fresh_seed());
        Self { path, window, lock: Mutex::default(), latest_time: AtomicU64::new(0) }
    }

    /// The work of windows that have closed, the newest first.
    pub fn offers(&self) -> Vec<KeptWork> {
        let entries = std::fs::read_dir(&self.path).into_iter().flatten().flatten();
        let all: BTreeSet<_> = entries.filter_map(|entry| KeptWork::of_file(&entry.path())).collect();
        all.into_iter().rev().filter(|work| !self.is_in_use(work)).collect()
    }

    /// The work of a closed window that the file at `path` is part of, if there is any.
    pub fn work_at(&self, path: &Path) -> Option<KeptWork> {
        let own_path = self.path.join(path.file_name()?);
        KeptWork::of_file(&own_path).filter(|work| is_same_file(path, &own_path) && !self.is_in_use(work))
    }

    fn is_in_use(&self, work: &KeptWork) -> bool {
        let Some(lock_path) = work.part_of_name(2).map(|window| self.lock_path(&window)) else {
            return false;
        };
        let Ok(lock) = File::open(&lock_path) else { return false };
        let is_held = matches!(lock.try_lock_shared(), Err(TryLockError::WouldBlock));
        if !is_held {
            // Its window was killed. A lock that cannot be removed does no harm.
            let _ = std::fs::remove_file(lock_path);
        }
        is_held
    }

    fn lock_path(&self, window: &str) -> PathBuf {
        self.path.join(format!(".{window}.lock"))
    }

    /// A name for new work, which is later than all the names before it.
    pub fn new_work(&self, simulation: &str) -> KeptWork {
        let now = SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default().as_micros() as u64;
        self.latest_time.fetch_max(now, Relaxed);
        let time = self.latest_time.fetch_add(1, Relaxed);
        KeptWork { stem: self.path.join(format!("{time}-{simulation}-{}", self.window)) }
    }

    /// Makes the folder, and marks this window's work in it as in use.
    pub fn claim(&self) -> Result<()> {
        let mut lock = self.lock.lock().unwrap_or_else(PoisonError::into_inner);
        let lock_path = self.lock_path(&self.window);
        if lock.is_none() || !lock_path.exists() {
            let file = std::fs::create_dir_all(&self.path).and_then(|()| File::create(lock_path));
            let file = file.with_context(|| cannot_write(&self.path))?;
            // On a file system with no locks, keeping the work matters more than hiding it from other windows.
            let _ = file.try_lock();
            *lock = Some(file);
        }
        Ok(())
    }

    /// Lets other windows offer this one's work.
    pub fn release(&self) {
        if self.lock.lock().unwrap_or_else(PoisonError::into_inner).take().is_some() {
            let _ = std::fs::remove_file(self.lock_path(&self.window));
        }
    }
}

impl KeptWork {
    /// None for a file that is not work, or is only the start of some.
    fn of_file(path: &Path) -> Option<Self> {
        let is_work = has_extension(path, scene::EXTENSION) || has_extension(path, snapshot::EXTENSION);
        let stem = path.with_extension("");
        (is_work && !has_extension(&stem, "start")).then_some(Self { stem })
    }

    /// The scene of its strokes. Work from release 0.1.0 usually has none.
    pub fn scene(&self) -> PathBuf {
        self.stem.with_added_extension(scene::EXTENSION)
    }

    /// The world as it was left, if its window was closed in good order.
    pub fn snapshot(&self) -> PathBuf {
        self.stem.with_added_extension(snapshot::EXTENSION)
    }

    pub fn files(&self) -> [PathBuf; 3] {
        [self.snapshot(), self.scene(), SavedStart::snapshot_path(&self.scene())]
    }

    pub fn remove(&self) -> Result<()> {
        for file in self.files() {
            remove_if_present(&file)?;
        }
        Ok(())
    }

    fn part_of_name(&self, index: usize) -> Option<String> {
        self.stem.file_name()?.to_string_lossy().split('-').nth(index).map(Into::into)
    }

    /// The simulation that it is of, or else the name that the user gave it.
    pub fn label(&self) -> String {
        let whole_name = || self.stem.file_name().unwrap_or_default().display().to_string();
        self.part_of_name(1).filter(|_| self.age().is_some()).unwrap_or_else(whole_name)
    }

    /// How long ago its first stroke was.
    pub fn age(&self) -> Option<Duration> {
        let began =
            SystemTime::UNIX_EPOCH.checked_add(Duration::from_micros(self.part_of_name(0)?.parse().ok()?))?;
        Some(began.elapsed().unwrap_or_default())
    }
}

pub(super) fn remove_if_present(path: &Path) -> Result<()> {
    match std::fs::remove_file(path) {
        Err(error) if error.kind() != ErrorKind::NotFound => {
            Err(error).with_context(|| format!("cannot remove {}", path.display()))
        }
        _ => Ok(()),
    }
}
