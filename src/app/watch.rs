//! Notices when an open scene's file changes, without waking the window until it does.

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::time::{Duration, SystemTime};

const POLL_INTERVAL: Duration = Duration::from_millis(300);

pub struct Watch {
    pub path: PathBuf,
    has_changed: Arc<AtomicBool>,
}

impl Watch {
    pub fn new(path: &Path, context: &egui::Context) -> Self {
        let has_changed = Arc::new(AtomicBool::new(false));
        // Held weakly, so that the thread ends once the watch is dropped.
        let weak_flag = Arc::downgrade(&has_changed);
        let context = context.clone();
        let mut poller = Poller::new(path);
        std::thread::spawn(move || {
            while let Some(flag) = weak_flag.upgrade() {
                if poller.poll() {
                    flag.store(true, Relaxed);
                    context.request_repaint();
                }
                drop(flag);
                std::thread::sleep(POLL_INTERVAL);
            }
        });
        Self { path: path.into(), has_changed }
    }

    pub fn take_change(&self) -> bool {
        self.has_changed.swap(false, Relaxed)
    }
}

/// What tells one version of a file from the next.
#[derive(Clone, Copy, PartialEq)]
struct Version {
    modified: Option<SystemTime>,
    bytes: u64,
}

impl Version {
    fn of(path: &Path) -> Option<Self> {
        let metadata = path.metadata().ok()?;
        Some(Self { modified: metadata.modified().ok(), bytes: metadata.len() })
    }
}

struct Poller {
    path: PathBuf,
    last_seen: Option<Version>,
    last_reported: Option<Version>,
}

impl Poller {
    fn new(path: &Path) -> Self {
        let version = Version::of(path);
        Self { path: path.into(), last_seen: version, last_reported: version }
    }

    /// Debounced: an editor may write in several goes, so a change counts once two polls in a row agree.
    fn poll(&mut self) -> bool {
        let version = Version::of(&self.path);
        let is_stable = version.is_some() && version == self.last_seen;
        self.last_seen = version;
        if !is_stable || version == self.last_reported {
            return false;
        }
        self.last_reported = version;
        true
    }
}
