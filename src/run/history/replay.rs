//! Brings the live run to the cursor, a little at a time, and never by waiting.

use std::time::{Duration, Instant};

use anyhow::{Error, Result};

use super::tree::{EditId, Moment, Position};
use super::{Cursor, History, samples};
use crate::base::job::{Job, Progress};
use crate::base::pending::{block_on, until};
use crate::gpu::LazyGpu;
use crate::run::{Pace, Run};
use crate::sims::{Edit, PictureStatus, Stage};

/// A checkpoint in memory takes a new run to restore, so it is worth using only to skip this much replay.
const WORTH_LOADING: Duration = Duration::from_millis(100);
/// The slices in which the blocking calls work.
const BLOCKING_SPAN: Duration = Duration::from_millis(50);

/// The live run, and where in the tree it is.
pub(super) struct Player {
    pub run: Run,
    /// The latest node that the run has been given.
    pub applied: EditId,
    /// The cursor as it was when the run last lay on its timeline, with the run's moment as its present.
    pub fallback: Cursor,
    /// A run that is being created to take this one's place.
    loading: Option<Loading>,
    pace: Pace,
    /// The step at which the replay under way began, for its progress.
    replayed_from: u64,
    is_settled: bool,
    is_view_stale: bool,
    health: Health,
}

struct Loading {
    moment: Moment,
    job: Job<Run>,
    is_cancelled: bool,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Health {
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
    fn note_jump(&mut self, moment: Moment) {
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
    fn is_run_sound(&self) -> bool {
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
    fn reject(&mut self, id: EditId) {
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
    fn leads_to(&self, from: Moment, goal: Moment) -> bool {
        let Ok(index) = self.timeline.binary_search(&from.edit) else { return false };
        let next_edit = self.timeline.get(index + 1).map_or(u64::MAX, |next| self.tree[*next].step);
        from <= goal && from.step <= next_edit
    }

    fn leads_to_end(&self, from: Moment) -> bool {
        self.leads_to(from, Moment { step: u64::MAX, ..self.end() })
    }

    fn note_run_position(&mut self) {
        let present = self.player.moment();
        if self.leads_to_end(present) {
            let position = Position { present, end: self.end().max(present) };
            self.player.fallback = Cursor { position, ..self.cursor.clone() };
        }
    }

    /// Puts the run where a replay leads to `goal`, and as near to it as is cheap. False until it is there.
    fn approach(&mut self, goal: Moment) -> Result<bool> {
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

    fn sample(&mut self) {
        let here = self.player.moment();
        let node = &self.tree[here.edit];
        let has_just_arrived = here.step > node.step || node.edit().is_none();
        if has_just_arrived && samples::is_wanted(self.start_of(here.edit), here.step) {
            self.samples.take(here, &self.player.run);
        }
    }

    fn take_checkpoint(&mut self) {
        if self.run().recorded_until().is_none() {
            self.checkpoints.take(self.player.moment(), &self.player.run);
            self.enforce_budget();
        }
    }
}
