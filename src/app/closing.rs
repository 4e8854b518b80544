//! Closing the window without losing work. This is the one place where the deck waits.

use std::path::Path;
use std::sync::Arc;

use anyhow::{Result, anyhow};

use super::deck::Deck;
use super::tab::{Tab, Tick};
use crate::LazyGpu;
use crate::base::pending::{block_on, until};
use crate::documents::kept::KeptFolder;
use crate::run::history::Activity;

#[derive(Default)]
pub(super) enum Closing {
    #[default]
    NotAsked,
    /// The window stays open, and says why.
    Failed(String),
    /// Nothing is left to keep, or the user has chosen to lose it.
    Done,
}

impl Deck {
    /// Finishes saves and recordings, and keeps drawn work that was not saved. One failure does not stop the rest.
    pub fn close(&mut self) -> Result<()> {
        if self.is_closed() {
            return Ok(());
        }
        let gpu = self.gpu.clone();
        let mut outcome = Ok(());
        // The strokes of all tabs come first: they are quick, and what follows may be cut short.
        for tab in self.tabs.iter_mut() {
            // A failure shows again below.
            let _ = tab.autosave.flush(&mut tab.history, &gpu);
        }
        for tab in self.tabs.iter_mut() {
            outcome = outcome.and(tab.close(&gpu));
        }
        outcome?;
        if let Some(folder) = &self.documents.kept_folder {
            folder.release();
        }
        self.documents.closing = Closing::Done;
        Ok(())
    }

    /// As [`Self::close`], for a user who is there to be asked what to do if it fails.
    pub fn ask_to_close(&mut self) {
        if let Err(error) = self.close() {
            self.documents.closing = Closing::Failed(format!("{error:#}"));
        }
    }

    pub fn is_closed(&self) -> bool {
        matches!(self.documents.closing, Closing::Done)
    }

    /// Tries again to close, with the work kept in a folder of the user's choice.
    pub(super) fn close_into(&mut self, path: &Path) {
        let folder = Arc::new(KeptFolder::new(path.into()));
        for tab in self.tabs.iter_mut() {
            tab.autosave.move_to(folder.clone());
        }
        if let Some(old) = self.documents.kept_folder.replace(folder) {
            old.release();
        }
        self.ask_to_close();
    }
}

impl Tab {
    fn close(&mut self, gpu: &LazyGpu) -> Result<()> {
        self.stop_recording();
        let mut failed_save = Ok(());
        let finished = block_on(until(|| {
            if let Err(error) = self.work_on_saves() {
                failed_save = Err(error);
            }
            self.catch_up(Tick { now: 0.0, is_user_active: false });
            let is_editing = self.tools.is_busy() || self.history.activity() == Some(Activity::Editing);
            let has_device = self.run().gpu().is_none_or(|gpu| gpu.check().is_ok());
            let is_stuck = !has_device || !self.history.is_caught_up() && self.history.activity().is_none();
            if is_stuck && let Some(save) = self.saves.iter().find(|save| save.needs_the_world()) {
                return Err(anyhow!(
                    "{} could not be saved, since the graphics device failed",
                    save.path.display()
                ));
            }
            Ok(self.saves.is_empty() && (!is_editing || is_stuck))
        }));
        let kept =
            self.autosave.flush(&mut self.history, gpu).and_then(|()| self.autosave.finish(&self.history));
        kept.and(finished).and(failed_save)
    }
}
