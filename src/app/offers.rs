//! The work that earlier windows left unsaved, as it is offered at launch.

use anyhow::Result;

use crate::documents::kept::{KeptFolder, KeptWork};

const MOST_SHOWN: usize = 5;

pub(super) struct Offer {
    pub work: KeptWork,
    pub has_snapshot: bool,
    pub has_strokes: bool,
}

#[derive(Default)]
pub(super) struct Offers {
    /// The newest first.
    all: Vec<Offer>,
    /// Whether the user has been asked if they really mean to delete those that show.
    pub is_confirming: bool,
}

impl Offers {
    pub fn new(folder: &KeptFolder) -> Self {
        let offer = |work: KeptWork| Offer {
            has_snapshot: work.snapshot().exists(),
            has_strokes: work.scene().exists(),
            work,
        };
        Self { all: folder.offers().into_iter().map(offer).collect(), is_confirming: false }
    }

    pub fn shown(&self) -> &[Offer] {
        &self.all[..self.all.len().min(MOST_SHOWN)]
    }

    pub fn hidden_count(&self) -> usize {
        self.all.len() - self.shown().len()
    }

    /// Takes it off the list. Its files stay until its work has been saved.
    pub fn withdraw(&mut self, work: &KeptWork) {
        self.all.retain(|offer| offer.work != *work);
    }

    /// Deletes those that show, and no others.
    pub fn discard_shown(&mut self) -> Result<()> {
        self.is_confirming = false;
        for _ in 0..self.shown().len() {
            self.all[0].work.remove()?;
            self.all.remove(0);
        }
        Ok(())
    }
}
