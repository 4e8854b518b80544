//! The folder in which unsaved work is kept from one launch to the next.
//!
//! A piece of work is the files that share a stem, `TIME-SIMULATION-WINDOW`: a scene of its strokes, perhaps
//! with a snapshot of its start, and a snapshot of how it was left. A window holds a lock on a file named
//! after it, and one for each earlier piece that it has opened, so that others leave its work alone. The system
//! drops those locks however the window ends.

use std::collections::{BTreeMap, BTreeSet};
use std::fs::{File, TryLockError};
use std::io::ErrorKind;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::sync::{Mutex, MutexGuard, PoisonError};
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
    /// The lock files that this window holds. Its own is taken when its first file is written.
    locks: Mutex<BTreeMap<PathBuf, File>>,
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
        Self { path, window, locks: Mutex::default(), latest_time: AtomicU64::new(0) }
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

    /// Whether the window that made it is still open, or another than this one has opened it.
    pub fn is_in_use(&self, work: &KeptWork) -> bool {
        let is_being_made = work.part_of_name(2).is_some_and(|window| is_locked(&self.lock_path(&window)));
        let reservation = self.lock_path(&work.name());
        is_being_made || !self.locks().contains_key(&reservation) && is_locked(&reservation)
    }

    /// If the file at `path` is part of a closed window's work, marks that as in use by this one.
    pub fn reserve(&self, path: &Path) {
        if let Some(work) = self.work_at(path) {
            // A folder that cannot be written to cannot be deleted from either.
            let _ = self.lock(&work.name());
        }
    }

    fn lock_path(&self, name: &str) -> PathBuf {
        self.path.join(format!(".{name}.lock"))
    }

    fn locks(&self) -> MutexGuard<'_, BTreeMap<PathBuf, File>> {
        self.locks.lock().unwrap_or_else(PoisonError::into_inner)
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
        self.lock(&self.window)
    }

    fn lock(&self, name: &str) -> Result<()> {
        let mut locks = self.locks();
        let lock_path = self.lock_path(name);
        if !locks.contains_key(&lock_path) || !lock_path.exists() {
            let file = std::fs::create_dir_all(&self.path).and_then(|()| File::create(&lock_path));
            let file = file.with_context(|| cannot_write(&self.path))?;
            // On a file system with no locks, keeping the work matters more than hiding it from other windows.
            let _ = file.try_lock();
            locks.insert(lock_path, file);
        }
        Ok(())
    }

    /// Lets other windows offer this one's work.
    pub fn release(&self) {
        for lock_path in std::mem::take(&mut *self.locks()).into_keys() {
            let _ = std::fs::remove_file(lock_path);
        }
    }
}

fn is_locked(lock_path: &Path) -> bool {
    let Ok(lock) = File::open(lock_path) else { return false };
    let is_held = matches!(lock.try_lock_shared(), Err(TryLockError::WouldBlock));
    if !is_held {
        // Its window was killed. A lock that cannot be removed does no harm.
        let _ = std::fs::remove_file(lock_path);
    }
    is_held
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

    fn name(&self) -> String {
        self.stem.file_name().unwrap_or_default().display().to_string()
    }

    fn part_of_name(&self, index: usize) -> Option<String> {
        self.name().split('-').nth(index).map(Into::into)
    }

    /// The simulation that it is of, or else the name that the user gave it.
    pub fn label(&self) -> String {
        self.part_of_name(1).filter(|_| self.age().is_some()).unwrap_or_else(|| self.name())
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
