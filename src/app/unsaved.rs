//! Drawn work that was not saved when the window closed: kept, and offered at the next launch.

use std::path::{Path, PathBuf};
use std::time::SystemTime;

use anyhow::{Context, Result};

use super::tab::Tab;
use crate::LazyGpu;
use crate::base::pending::block_on;
use crate::files::{has_extension, is_same_file, scene, snapshot};

pub struct Unsaved {
    folder: Option<PathBuf>,
    /// The newest first.
    pub offered: Vec<PathBuf>,
}

impl Unsaved {
    pub fn default_folder() -> Option<PathBuf> {
        Some(dirs::data_local_dir()?.join("simdeck").join("unsaved"))
    }

    pub fn new(folder: Option<PathBuf>) -> Self {
        let entries = folder.iter().flat_map(std::fs::read_dir).flatten().flatten().map(|entry| entry.path());
        let is_work = |path: &PathBuf| {
            has_extension(path, scene::EXTENSION) || has_extension(path, snapshot::EXTENSION)
        };
        let mut offered: Vec<_> = entries.filter(is_work).collect();
        offered.sort_by(|a, b| b.cmp(a));
        Self { folder, offered }
    }

    /// The simulation that a kept file is of.
    pub fn label(path: &Path) -> String {
        let stem = path.file_stem().unwrap_or_default().to_string_lossy();
        stem.split('-').nth(1).unwrap_or(&stem).into()
    }

    pub fn discard(&mut self) -> Result<()> {
        self.offered.drain(..).try_for_each(|path| Ok(std::fs::remove_file(path)?))
    }

    /// The kept file that a tab was opened from, if it was.
    fn source(&self, tab: &Tab) -> Option<PathBuf> {
        Some(self.folder.as_ref()?.join(&tab.history.start().name)).filter(|path| path.is_file())
    }

    /// Removes the kept file that a tab was opened from, once its work has been saved somewhere else.
    pub fn release_if_saved(&self, tab: &Tab) -> Result<()> {
        let start = tab.history.start_id();
        if !tab.saved.values().any(|edit| *edit >= start) {
            return Ok(());
        }
        let source =
            self.source(tab).filter(|source| !tab.saved.keys().any(|path| is_same_file(path, source)));
        Ok(source.map_or(Ok(()), std::fs::remove_file)?)
    }

    /// Saves each drawing in the tab's history that no file holds, also those left by a restart or a rewind.
    pub fn keep(&self, tab: &mut Tab, gpu: &LazyGpu) -> Result<()> {
        let Some(folder) = &self.folder else { return Ok(()) };
        let name = tab.run().kind().name;
        let ends = tab.history.unsaved(&tab.saved.values().copied().collect::<Vec<_>>());
        let mut save_all = || {
            let now = SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default().as_micros();
            for (order, end) in (now..).zip(ends.iter().rev()) {
                std::fs::create_dir_all(folder)?;
                let path = folder.join(format!("{order}-{name}")).with_extension(snapshot::EXTENSION);
                tab.history.visit(*end);
                // A device that has failed gives no state, but the strokes are still known.
                if tab.history.finish_replay().and_then(|()| tab.run().export(&path)).is_err() {
                    let path = path.with_extension(scene::EXTENSION);
                    let events = tab.history.events_up_to(end.edit);
                    block_on(scene::write(&path, tab.history.start_of(end.edit), events, gpu))?;
                }
                self.source(tab).map_or(Ok(()), std::fs::remove_file)?;
            }
            anyhow::Ok(())
        };
        save_all().with_context(|| format!("the work drawn in {name} could not be kept"))
    }
}
