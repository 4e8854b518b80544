//! The live run, and how far it is from the present.

use std::time::Duration;

use super::tree::{EditId, Moment};
use super::{Cursor, History};
use crate::base::job::{Job, Progress};
use crate::run::{Pace, Run};

/// The live run, and where in the tree it is.
pub(super) struct Player {
    pub run: Run,
    /// The latest node that the run has been given.
    pub applied: EditId,
    /// The cursor as it was when the run last lay on its timeline, with the run's moment as its present.
    pub fallback: Cursor,
    /// A run that is being created to take this one's place.
    pub loading: Option<Loading>,
    pub pace: Pace,
    /// The step at which the replay under way began, for its progress.
    pub replayed_from: u64,
    pub is_settled: bool,
    pub is_view_stale: bool,
    pub health: Health,
}

pub(super) struct Loading {
    pub moment: Moment,
    pub job: Job<Run>,
    pub is_cancelled: bool,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Health {
    Sound,
    /// The run's device has gone, and it must be replaced.
    Lost,
    /// No replacement could be made. That is tried again when the cursor moves.
    Stuck,
}

/// What stands between the live run and the present.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Activity {
    /// A run is being created, from a start or a checkpoint.
    Loading(Option<Progress>),
    /// With the share that is done.
    Replaying(f32),
    /// The run is at the present step, with an edit, a shader or the rest of that step still to finish.
    Editing,
}

impl Player {
    pub fn new(run: Run, applied: EditId, cursor: Cursor) -> Self {
        Self {
            replayed_from: run.step(),
            run,
            applied,
            fallback: cursor,
            loading: None,
            pace: Pace::default(),
            is_settled: true,
            is_view_stale: false,
            health: Health::Sound,
        }
    }

    pub fn moment(&self) -> Moment {
        Moment { edit: self.applied, step: self.run.step() }
    }

    pub fn note_goal_changed(&mut self) {
        self.replayed_from = self.run.step();
        if self.health == Health::Stuck {
            self.health = Health::Lost;
        }
    }

    pub fn note_view_changed(&mut self) {
        self.is_view_stale = true;
    }

    /// Notes that the run has been put at another moment.
    pub fn note_jump(&mut self, moment: Moment) {
        self.applied = moment.edit;
        self.replayed_from = moment.step;
        self.is_view_stale = true;
    }
}

impl History {
    /// Whether the live run is exactly the present.
    pub fn is_caught_up(&self) -> bool {
        let player = &self.player;
        player.moment() == self.present() && player.is_settled && !player.is_view_stale && self.is_run_sound()
    }

    /// False from the loss of the device until a new run has taken the old one's place.
    pub(super) fn is_run_sound(&self) -> bool {
        self.player.health == Health::Sound
    }

    /// Whether the live run comes from the timeline's start, and so has its tools and its size.
    pub fn is_showing_this_start(&self) -> bool {
        self.tree[self.player.applied].start == self.start_id()
    }

    /// Whether [`Self::work`] has anything left to do.
    pub fn is_busy(&self) -> bool {
        self.activity().is_some() || self.samples.are_arriving() || self.checkpoints.are_arriving()
    }

    /// Whether edits have been made that the run has yet to start on.
    pub fn has_waiting_edits(&self) -> bool {
        self.untried.contains_key(&self.present().edit)
    }

    pub fn activity(&self) -> Option<Activity> {
        let Player { run, loading, replayed_from, health, .. } = &self.player;
        let present = self.present();
        if self.is_caught_up() || *health == Health::Stuck {
            None
        } else if let Some(loading) = loading {
            Some(Activity::Loading(loading.job.progress()))
        } else if run.step() != present.step {
            let done = run.step().saturating_sub(*replayed_from);
            Some(Activity::Replaying(done as f32 / (done + run.step().abs_diff(present.step)) as f32))
        } else {
            Some(Activity::Editing)
        }
    }

    /// How long one step is expected to take.
    pub fn step_duration(&self) -> Duration {
        self.player.pace.duration_of(self.run(), 1.0)
    }
}
