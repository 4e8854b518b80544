//! Brings the live run to the cursor, a little at a time, and never by waiting.

use std::time::{Duration, Instant};

use anyhow::{Error, Result};

use super::player::{Health, Player};
use super::seek::WORTH_LOADING;
use super::tree::{EditId, Moment, Position};
use super::{Cursor, History, samples};
use crate::base::pending::{block_on, until};
use crate::gpu::LazyGpu;
use crate::run::Pace;
use crate::sims::{Edit, PictureStatus, Stage};

/// The slices in which the blocking calls work.
const BLOCKING_SPAN: Duration = Duration::from_millis(50);

impl History {
    /// Collects what has arrived from the device, and works toward the present with about `span` of steps.
    /// With a span of zero it takes no step, but still restores and edits.
    pub fn work(&mut self, span: Duration) -> Result<()> {
        self.samples.collect()?;
        self.checkpoints.read_back_the_oldest()?;
        let outcome = match self.approach(self.present()) {
            Ok(true) => self.replay(self.present(), span),
            other => other.map(drop),
        };
        outcome.map_err(|error| self.give_up(error))
    }

    /// Takes as many of `steps` as fit in about `span`, and moves the present with them. It takes none while
    /// the run is catching up or the device is behind.
    pub fn advance(&mut self, steps: u64, span: Duration) -> Result<()> {
        if !self.is_caught_up() {
            return Ok(());
        }
        let outcome = self.replay(self.moment_at(self.present().step.saturating_add(steps)), span);
        if self.leads_to_end(self.player.moment()) {
            self.move_along_timeline(self.player.moment());
        }
        outcome.map_err(|error| self.give_up(error))
    }

    /// Whether a step could be taken now, with no wait for a shader or an outside bot.
    pub fn can_step(&mut self) -> bool {
        self.is_caught_up() && self.player.run.can_step()
    }

    /// Gets the live run ready to be drawn, without waiting.
    pub(crate) fn prepare_picture(&mut self) -> Result<PictureStatus> {
        if self.is_run_sound() { self.player.run.prepare_picture() } else { Ok(PictureStatus::Unavailable) }
    }

    /// Blocks until the run is at the present, and all its samples have arrived.
    pub fn finish_replay(&mut self) -> Result<()> {
        block_on(until(|| {
            self.work(BLOCKING_SPAN)?;
            Ok(self.activity().is_none() && !self.samples.are_arriving())
        }))
    }

    /// Stops a replay or a load, and makes the present wherever the run has got to.
    pub fn cancel(&mut self) {
        self.player.loading = None;
        let start = self.start_id();
        self.return_to(self.player.fallback.clone());
        if start != self.start_id() && self.untried.contains_key(&start) {
            self.tree.remove_with_descendants(start);
            self.forget_removed_nodes();
        }
    }

    /// Carries on with another device, after the old one was lost.
    pub fn recover(&mut self, gpu: &LazyGpu) {
        self.gpu = gpu.clone();
        self.samples.forget_arriving();
        self.checkpoints.forget_those_on_device();
        self.player.loading = None;
        self.player.pace = Pace::default();
        if self.run().gpu().is_some() {
            self.player.health = Health::Lost;
        }
    }

    /// Stops heading for a present that cannot be reached, and passes on why.
    fn give_up(&mut self, error: Error) -> Error {
        // The cursor stays for a device that has failed, so that recovery can return to it.
        if self.has_device_failed() {
            return error;
        }
        if !self.is_run_sound() {
            self.player.health = Health::Stuck;
        } else if !self.is_caught_up() {
            self.cancel();
        }
        error
    }

    fn has_device_failed(&self) -> bool {
        self.run().gpu().is_some() && self.gpu.get().is_ok_and(|gpu| gpu.check().is_err())
    }

    /// Takes a node that the run has refused out of the tree, if it is a new one.
    pub(super) fn reject(&mut self, id: EditId) {
        if self.has_device_failed() {
            return;
        }
        if let Some(cursor) = self.untried.remove(&id) {
            self.tree.remove_with_descendants(id);
            self.return_to(cursor);
            self.forget_removed_nodes();
            self.note_run_position();
        }
    }

    /// Whether replaying from `from` comes to `goal`, which is on the timeline or beyond its end.
    pub(super) fn leads_to(&self, from: Moment, goal: Moment) -> bool {
        let Ok(index) = self.timeline.binary_search(&from.edit) else { return false };
        let next_edit = self.timeline.get(index + 1).map_or(u64::MAX, |next| self.tree[*next].step);
        from <= goal && from.step <= next_edit
    }

    fn leads_to_end(&self, from: Moment) -> bool {
        self.leads_to(from, Moment { step: u64::MAX, ..self.end() })
    }

    pub(super) fn note_run_position(&mut self) {
        let present = self.player.moment();
        if self.leads_to_end(present) {
            let position = Position { present, end: self.end().max(present) };
            self.player.fallback = Cursor { position, ..self.cursor.clone() };
        }
    }

    /// Makes the edits and takes the steps that lead to `goal`, for about `span`.
    fn replay(&mut self, goal: Moment, span: Duration) -> Result<()> {
        let began = Instant::now();
        let mut outcome = self.replay_a_piece(goal, span);
        // Edits get some time even when steps get none.
        while matches!(outcome, Ok(true)) && began.elapsed() < span.max(Duration::from_millis(4)) {
            outcome = self.replay_a_piece(goal, span.saturating_sub(began.elapsed()));
        }
        let outcome = outcome.and_then(|_| self.settle());
        self.player.pace.end_batch(&self.player.run);
        self.note_run_position();
        outcome.map(drop)
    }

    /// Makes one edit, or takes one batch of steps. False if there is nothing that can be done now.
    fn replay_a_piece(&mut self, goal: Moment, span: Duration) -> Result<bool> {
        if self.run().is_mid_step() {
            return self.queue_steps(1, span);
        }
        if !self.settle()? {
            return Ok(false);
        }
        let here = self.player.moment();
        let next = self.timeline.get(self.timeline.partition_point(|id| *id <= here.edit)).copied();
        let next = next.filter(|next| *next <= goal.edit);
        if let Some(next) = next.filter(|next| self.tree[*next].step <= here.step) {
            return self.apply(next).map(|()| true);
        }
        if here.step >= goal.step || span.is_zero() {
            return Ok(false);
        }
        if self.run().is_over() {
            // A skip made before the game had started may have gone past its end.
            self.cursor.position = Position { present: self.present().min(here), end: self.end().min(here) };
            return Ok(false);
        }
        let next_edit = next.map_or(u64::MAX, |next| self.tree[next].step);
        let stop = goal.step.min(next_edit).min(samples::next_step(self.start(), here.step));
        // A player's turn may take a while, so a game that has outside ones goes a step at a time.
        let steps = if self.run().recorded_until().is_some() { 1 } else { stop - here.step };
        if self.player.run.can_step() { self.queue_steps(steps, span) } else { Ok(false) }
    }

    /// Queues what fits in `span` of so many steps, and says whether anything did.
    fn queue_steps(&mut self, steps: u64, span: Duration) -> Result<bool> {
        let Player { run, pace, .. } = &mut self.player;
        let taken = pace.queue_steps(run, steps, span)?;
        self.checkpoints.add_work(pace.duration_of(run, taken));
        Ok(taken > 0.0)
    }

    /// Sees the latest steps or edit through. Once they are, it takes whatever sample and checkpoint are due.
    fn settle(&mut self) -> Result<bool> {
        self.player.is_settled = self.player.run.settle()?;
        if !self.player.is_settled {
            return Ok(false);
        }
        if std::mem::take(&mut self.player.is_view_stale) {
            self.apply_view()?;
        }
        self.sample();
        if self.checkpoints.is_one_due() {
            self.take_checkpoint();
        }
        Ok(true)
    }

    fn apply_view(&mut self) -> Result<()> {
        let Some(view) = &self.tree.start_of(self.player.applied).view else { return Ok(()) };
        let run = &mut self.player.run;
        for param in run.kind().params.iter().filter(|param| param.stage == Stage::View) {
            if run.params().get(param) != view.get(param) {
                run.queue_edit(&Edit::Set { name: param.name.into(), value: view.get(param) })?;
            }
        }
        Ok(())
    }

    fn apply(&mut self, id: EditId) -> Result<()> {
        let begins_new_action = self.tree[id].action == id && self.untried.contains_key(&id);
        // Then undoing it needs no replay.
        if begins_new_action && self.checkpoints.is_one_worth_its_cost() {
            self.take_checkpoint();
        }
        let began = Instant::now();
        let outcome = self.tree[id].edit().map_or(Ok(()), |edit| self.player.run.queue_edit(edit));
        if let Err(error) = outcome {
            self.reject(id);
            return Err(error);
        }
        self.player.applied = id;
        self.untried.remove(&id);
        self.player.is_settled = self.player.run.settle()?;
        // An edit that goes on in the background is a large one, which is not worth making twice.
        self.checkpoints.add_work(if self.player.is_settled { began.elapsed() } else { WORTH_LOADING });
        if begins_new_action {
            self.note_run_position();
            self.enforce_budget();
        }
        Ok(())
    }

    pub(super) fn sample(&mut self) {
        let here = self.player.moment();
        let node = &self.tree[here.edit];
        let has_just_arrived = here.step > node.step || node.edit().is_none();
        if has_just_arrived && samples::is_wanted(self.start_of(here.edit), here.step) {
            self.samples.take(here, &self.player.run);
        }
    }

    pub(super) fn take_checkpoint(&mut self) {
        if self.run().recorded_until().is_none() {
            self.checkpoints.take(self.player.moment(), &self.player.run);
            self.enforce_budget();
        }
    }
}
