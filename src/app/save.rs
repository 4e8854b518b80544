//! A file that the window is writing. It freezes what it needs of the world, and does the rest in the background.

use std::path::{Path, PathBuf};

use anyhow::Result;

use super::photographer::Photographer;
use crate::base::job::{Cancelled, Job, Progress};
use crate::documents::{self, snapshot};
use crate::formats::{has_extension, pictures};
use crate::run::History;
use crate::run::history::Moment;

pub(super) struct Save {
    pub path: PathBuf,
    /// The latest moment that the file holds, if it is one that keeps drawn work.
    pub holds: Option<Moment>,
    stage: Stage,
    is_cancelled: bool,
}

enum Stage {
    AwaitingState,
    AwaitingPicture(Box<Photographer>),
    Writing(Job<()>),
}

impl Save {
    /// A snapshot or a data file, as `path`'s extension says.
    pub fn of_state(path: &Path) -> Self {
        Self { path: path.into(), holds: None, stage: Stage::AwaitingState, is_cancelled: false }
    }

    pub fn of_picture(path: &Path, photographer: Photographer) -> Self {
        Self { stage: Stage::AwaitingPicture(Box::new(photographer)), ..Self::of_state(path) }
    }

    /// One that needs nothing more from the world.
    pub fn writing(path: PathBuf, job: Job<()>, holds: Option<Moment>) -> Self {
        Self { path, holds, stage: Stage::Writing(job), is_cancelled: false }
    }

    /// While it does, the simulation must not step, or the file would be of a later moment.
    pub fn needs_the_world(&self) -> bool {
        !matches!(self.stage, Stage::Writing(_))
    }

    pub fn progress(&self) -> Option<Progress> {
        match &self.stage {
            Stage::Writing(job) => job.progress(),
            _ => None,
        }
    }

    pub fn cancel(&mut self) {
        self.is_cancelled = true;
        if let Stage::Writing(job) = &self.stage {
            job.cancel();
        }
    }

    /// Does what can be done now, and says whether the file is written. A snapshot opens with this `pause_at`.
    pub fn work(&mut self, history: &mut History, pause_at: Option<u64>) -> Result<bool> {
        let path = self.path.clone();
        match &mut self.stage {
            Stage::Writing(job) => {
                return match job.try_take() {
                    Some(Err(_)) if self.is_cancelled => Err(Cancelled.into()),
                    outcome => Ok(outcome.transpose()?.is_some()),
                };
            }
            _ if self.is_cancelled => return Err(Cancelled.into()),
            Stage::AwaitingState if history.is_caught_up() => {
                let run = history.run();
                // With no room on the device for a copy, a pause is better than work that cannot be saved.
                let checkpoint = run.checkpoint().or_else(|_| run.checkpoint_in_memory())?;
                self.holds = has_extension(&path, snapshot::EXTENSION).then_some(history.present());
                self.stage = Stage::Writing(Job::spawn(async move {
                    let mut snapshot = checkpoint.into_snapshot().await?;
                    snapshot.presentation.pause_at = pause_at;
                    documents::export(&path, &snapshot)
                }));
            }
            Stage::AwaitingState => {}
            Stage::AwaitingPicture(photographer) => {
                if let Some(picture) = photographer.try_photograph(history)? {
                    self.stage =
                        Stage::Writing(Job::spawn(
                            async move { pictures::write_png(&path, &picture.await?) },
                        ));
                }
            }
        }
        Ok(false)
    }
}
