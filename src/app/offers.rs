//! The work that earlier windows left unsaved, as it is offered at launch.

use std::sync::{Arc, OnceLock};

use anyhow::Result;

use crate::base::job::Job;
use crate::documents::kept::{KeptFolder, KeptWork};
use crate::documents::scene;

const MOST_SHOWN: usize = 5;

pub(super) struct Offer {
    pub work: KeptWork,
    pub has_strokes: bool,
    /// The step of its last stroke, which tells it from others of its age. It is read in the background.
    pub last_step: Arc<OnceLock<u64>>,
}

#[derive(Default)]
pub(super) struct Offers {
    /// The newest first.
    all: Vec<Offer>,
    /// Whether the user has been asked if they really mean to delete those that show.
    pub is_confirming: bool,
    reading: Option<Job<()>>,
}

impl Offers {
    pub fn new(folder: &KeptFolder) -> Self {
        let offer =
            |work: KeptWork| Offer { has_strokes: work.scene().exists(), last_step: Arc::default(), work };
        let all: Vec<_> = folder.offers().into_iter().map(offer).collect();
        let scenes: Vec<_> = all.iter().map(|offer| (offer.work.scene(), offer.last_step.clone())).collect();
        let reading = Job::spawn(async move {
            for (path, last_step) in scenes {
                // A scene that cannot be read says why when it is opened.
                if let Ok(Some(step)) = scene::pause_in(&path) {
                    last_step.get_or_init(|| step);
                }
            }
            Ok(())
        });
        Self { all, is_confirming: false, reading: Some(reading) }
    }

    /// Whether the offers' steps have yet to be read.
    pub fn are_arriving(&mut self) -> bool {
        self.reading.take_if(|job| job.try_take().is_some());
        self.reading.is_some()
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

    /// Deletes those that show, unless another window has opened them since, and no others.
    pub fn discard_shown(&mut self, folder: &KeptFolder) -> Result<()> {
        self.is_confirming = false;
        for _ in 0..self.shown().len() {
            let work = &self.all[0].work;
            if !folder.is_in_use(work) {
                work.remove()?;
            }
            self.all.remove(0);
        }
        Ok(())
    }
}
