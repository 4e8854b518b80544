//! Notices when an open scene's file changes, without waking the window until it does.

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::time::Duration;

const INTERVAL: Duration = Duration::from_millis(300);

pub struct Watch {
    pub path: PathBuf,
    has_changed: Arc<AtomicBool>,
}

impl Watch {
    pub fn new(path: &Path, context: &egui::Context) -> Self {
        let watch = Self { path: path.into(), has_changed: Arc::default() };
        let (path, flag, context) = (watch.path.clone(), Arc::downgrade(&watch.has_changed), context.clone());
        let stamp = move || path.metadata().ok().map(|file| (file.modified().ok(), file.len()));
        let (mut known, mut seen) = (stamp(), stamp());
        std::thread::spawn(move || {
            while let Some(flag) = flag.upgrade() {
                // An editor may write in several goes, so a change counts once it has held still.
                let is_still = std::mem::replace(&mut seen, stamp()) == seen;
                if is_still && seen.is_some() && std::mem::replace(&mut known, seen) != seen {
                    flag.store(true, Relaxed);
                    context.request_repaint();
                }
                drop(flag);
                std::thread::sleep(INTERVAL);
            }
        });
        watch
    }

    pub fn take_change(&self) -> bool {
        self.has_changed.swap(false, Relaxed)
    }
}
