//! Puts the live run where a replay can start from: at a checkpoint, at a start, or within a recording.

use std::time::Duration;

use anyhow::Result;

use super::History;
use super::player::{Health, Loading};
use super::tree::Moment;
use crate::base::job::Job;
use crate::run::{Pace, Run};

/// A checkpoint in memory takes a new run to restore, so it is worth using only to skip this much replay.
pub(super) const WORTH_LOADING: Duration = Duration::from_millis(100);

impl History {
    /// Puts the run where a replay leads to `goal`, and as near to it as is cheap. False until it is there.
    pub(super) fn approach(&mut self, goal: Moment) -> Result<bool> {
        self.collect_loaded_run(goal)?;
        if self.is_showing_this_start() && self.run().recorded_until().is_some() {
            self.seek_in_recording(goal);
            return Ok(true);
        }
        let here = self.player.moment();
        let is_on_the_way = self.is_run_sound() && self.leads_to(here, goal);
        let best = self.checkpoints.latest_before(goal, |moment| self.leads_to(moment, goal));
        let is_better = best.is_some_and(|(moment, checkpoint)| {
            let skipped =
                self.player.pace.duration_of(self.run(), moment.step.saturating_sub(here.step) as f64);
            moment > here && (checkpoint.is_on_device() || skipped > WORTH_LOADING)
        });
        if is_on_the_way && !is_better {
            self.player.loading = None;
            return Ok(true);
        }
        let best = best.map(|(moment, checkpoint)| (moment, checkpoint.clone()));
        // One load at a time, or dragging the timeline would pile up whole worlds.
        if let Some(mut loading) = self.player.loading.take() {
            if !self.leads_to(loading.moment, goal) {
                loading.job.cancel();
                loading.is_cancelled = true;
            }
            self.player.loading = Some(loading);
            return Ok(false);
        }
        if self.player.health == Health::Stuck {
            return Ok(false);
        }
        self.keep_what_is_left_behind()?;
        if let Some((moment, checkpoint)) = &best
            && self.is_run_sound()
            && self.player.run.restore_in_place(checkpoint)?
        {
            self.player.note_jump(*moment);
            self.checkpoints.note_restored();
            return Ok(true);
        }
        let start = self.tree.start_of(goal.edit);
        let first = Moment { edit: self.start_id(), step: start.setup.first_step() };
        let gpu = self.gpu.clone();
        let (moment, job) = match best.or(start.recording.clone().map(|recording| (first, recording))) {
            Some((moment, checkpoint)) => (moment, Job::spawn(checkpoint.into_run(gpu))),
            None => (first, Job::spawn(Run::start(start.setup.clone(), gpu))),
        };
        self.player.loading = Some(Loading { moment, job, is_cancelled: false });
        Ok(false)
    }

    fn collect_loaded_run(&mut self, goal: Moment) -> Result<()> {
        let Some(outcome) = self.player.loading.as_mut().and_then(|loading| loading.job.try_take()) else {
            return Ok(());
        };
        let Some(Loading { moment, is_cancelled: false, .. }) = self.player.loading.take() else {
            return Ok(());
        };
        if !self.leads_to(moment, goal) {
            return Ok(());
        }
        if outcome.is_err() {
            self.reject(moment.edit);
        }
        let run = outcome?;
        if !self.is_showing_this_start() {
            self.player.pace = Pace::default();
        }
        self.player.run = run;
        self.player.health = Health::Sound;
        self.player.note_jump(moment);
        self.checkpoints.note_restored();
        if self.untried.remove(&moment.edit).is_some() {
            self.survey_recording();
            self.note_run_position();
            self.enforce_budget();
        }
        Ok(())
    }

    /// Before the run is moved or replaced, makes it quick to come back.
    fn keep_what_is_left_behind(&mut self) -> Result<()> {
        let here = self.player.moment();
        if self.run().recorded_until().is_some() {
            let run = &mut self.player.run;
            run.seek(run.setup().first_step());
            let recording = run.checkpoint();
            run.seek(here.step);
            self.tree.start_of_mut(here.edit).recording = Some(recording?);
        } else if self.is_run_sound() && self.player.is_settled && self.checkpoints.is_one_worth_its_cost() {
            self.take_checkpoint();
        }
        Ok(())
    }

    /// A recording holds all its steps, with the orders that were given in them, so it needs no replay.
    fn seek_in_recording(&mut self, goal: Moment) {
        self.player.loading = None;
        let recorded = self.moment_at(goal.step.min(self.run().recorded_until().unwrap_or_default()));
        let moment =
            match self.timeline.iter().find(|id| **id <= recorded.edit && self.untried.contains_key(id)) {
                Some(new_order) => self.tree[*new_order].before.map_or(recorded, |before| before.present),
                None => recorded.min(goal),
            };
        self.player.run.seek(moment.step);
        self.player.applied = moment.edit;
    }

    /// A trace is known in full from the outset, so its timeline and its plot are too.
    pub(super) fn survey_recording(&mut self) {
        let first = self.player.moment();
        let Some(last) = self.run().recorded_until().filter(|last| *last > first.step) else { return };
        for step in first.step..=last {
            self.player.run.seek(step);
            self.sample();
        }
        self.player.run.seek(first.step);
        self.cursor.position.end = self.end().max(Moment { step: last, ..first });
    }
}
