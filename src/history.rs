//! One history for undo, redo, rewind and recovery: a log of edits, and checkpoints within a memory budget.
//!
//! A run is a function of its start and its log, so any moment can be reached by restoring an earlier
//! checkpoint and replaying. Dropping a checkpoint costs time, and never loses anything.

use std::time::{Duration, Instant};

use anyhow::Result;

use crate::era::{Checkpoint, Entry, Era, Moment};
use crate::pace::Pace;
use crate::series::Series;
use crate::sims::{Edit, Event, Stage};
use crate::{LazyGpu, Run, Setup};

/// Checkpoints take this much, or room for a few of a large world, but never more than the ceiling.
const BUDGET_BYTES: usize = 32 << 20;
const FEW: usize = 6;
const CEILING_BYTES: usize = 1 << 30;
/// A checkpoint is taken once replaying would take this long, or ten times as long as taking one does.
const REPLAY_TIME: Duration = Duration::from_millis(120);
const MOST_ERAS: usize = 100;
/// Enough of a plot to know an era by, for those far enough back that they are seldom returned to.
const OLD_ERAS_ROWS: usize = 64;

/// Where an undo came from, for redo to return to.
#[derive(Clone, Copy)]
struct Bookmark {
    era: usize,
    moment: Moment,
    live: usize,
    furthest: u64,
}

pub struct History {
    run: Run,
    /// A restart, another scene or a loaded file begins an era.
    eras: Vec<Era>,
    current: usize,
    /// How many of the current era's edits the run has had.
    applied: usize,
    /// Where a replay is heading.
    goal: Option<Moment>,
    redos: Vec<Bookmark>,
    pace: Pace,
    work_since_checkpoint: Duration,
    checkpoint_cost: Duration,
}

impl History {
    pub fn new(setup: &Setup, gpu: &LazyGpu) -> Result<Self> {
        let mut run = Run::new(setup, gpu)?;
        Ok(Self {
            eras: vec![Era::new(&mut run)?],
            run,
            current: 0,
            applied: 0,
            goal: None,
            redos: Vec::new(),
            pace: Pace::default(),
            work_since_checkpoint: Duration::ZERO,
            checkpoint_cost: Duration::ZERO,
        })
    }

    pub fn run(&self) -> &Run {
        &self.run
    }

    /// For drawing and polling. A change made through this is not in the history.
    pub fn run_mut(&mut self) -> &mut Run {
        &mut self.run
    }

    fn era(&self) -> &Era {
        &self.eras[self.current]
    }

    /// How the current era began.
    pub fn start(&self) -> &Setup {
        &self.era().start
    }

    pub fn series(&self) -> &Series {
        &self.era().series
    }

    /// The steps that can be rewound to.
    pub fn span(&self) -> std::ops::RangeInclusive<u64> {
        self.start().first_step()..=self.era().furthest
    }

    /// The step that is showing, or that a replay is about to show.
    pub fn step(&self) -> u64 {
        self.destination().step
    }

    fn moment(&self) -> Moment {
        Moment { step: self.run.step(), applied: self.applied }
    }

    fn destination(&self) -> Moment {
        self.goal.unwrap_or(self.moment())
    }

    /// The user's edits along the timeline, those after the present included.
    pub fn events(&self) -> impl Iterator<Item = &Event> {
        self.era().log[..self.era().live].iter().map(|entry| &entry.event)
    }

    /// The user's edits that led to the present.
    pub fn past_events(&self) -> impl Iterator<Item = &Event> {
        self.era().log[..self.applied].iter().map(|entry| &entry.event)
    }

    /// Notes that a file now holds the present, or with `whole_timeline` all that was drawn.
    pub fn mark_saved(&mut self, whole_timeline: bool) {
        let era = &mut self.eras[self.current];
        era.is_touched &= !whole_timeline && self.applied < era.live;
    }

    /// Heads for the end of an era that has drawing which no file holds, and counts that as saved. False if none has.
    pub fn visit_unsaved(&mut self, gpu: &LazyGpu) -> Result<bool> {
        let Some(index) = self.eras.iter().position(Era::has_unsaved_drawing) else { return Ok(false) };
        let era = &mut self.eras[index];
        era.is_touched = false;
        let end = era.moment_at(era.furthest);
        self.go_to(self.bookmark(index, end), gpu).map(|()| true)
    }

    pub fn is_replaying(&self) -> bool {
        self.goal.is_some()
    }

    /// Begins an era. Leaves everything as it was if `setup` cannot start.
    pub fn begin(&mut self, setup: &Setup, gpu: &LazyGpu) -> Result<()> {
        let mut run = Run::new(setup, gpu)?;
        let era = Era::new(&mut run)?;
        self.arrive()?;
        self.leave_era()?;
        self.forget_redos();
        self.enter(era);
        (self.run, self.applied, self.pace) = (run, 0, Pace::default());
        Ok(())
    }

    fn forget_redos(&mut self) {
        self.redos.clear();
        self.eras.truncate(self.current + 1);
    }

    fn enter(&mut self, era: Era) {
        self.eras.drain(..self.eras.len().saturating_sub(MOST_ERAS));
        self.eras.iter_mut().rev().skip(2).for_each(|old| old.series.thin_to(OLD_ERAS_ROWS));
        self.eras.push(era);
        self.current = self.eras.len() - 1;
        self.evict();
    }

    /// Takes at least one and at most `steps` steps, aiming to be back within `span`. Edits that were
    /// rewound past are made again as their steps come.
    pub fn advance(&mut self, steps: u64, span: Duration) -> Result<()> {
        let goal = self.era().moment_at(self.run.step().saturating_add(steps));
        self.replay(goal, span).map(drop)
    }

    /// Makes an edit, in place of whatever had been undone or rewound past. One undo takes back an edit
    /// together with those that `continue` it. View parameters are not part of the history.
    pub fn edit(&mut self, edit: Edit, continues: bool) -> Result<()> {
        if let Edit::Set { name, .. } = &edit
            && self.run.params().find(name)?.stage == Stage::View
        {
            return self.run.apply(&edit);
        }
        self.arrive()?;
        let (began, moment) = (Instant::now(), self.moment());
        self.run.apply(&edit)?;
        self.forget_redos();
        // An edit in the past starts a copy of the era, so that undoing it brings the old future back.
        let era = &mut self.eras[self.current];
        let is_in_the_past = moment != era.moment_at(era.furthest);
        if is_in_the_past {
            let copy = Era { shared: Some(moment.applied), ..era.clone() };
            era.left_at = moment;
            era.is_touched &= moment.applied < era.live;
            self.enter(copy);
        }
        let entry = Entry {
            event: Event { step: moment.step, edit },
            begins_action: !continues || moment.applied == 0 || is_in_the_past,
        };
        self.eras[self.current].branch(moment, entry);
        self.applied += 1;
        self.account_for(began.elapsed())
    }

    pub fn can_undo(&self) -> bool {
        self.destination().applied > 0 || self.current > 0
    }

    pub fn can_redo(&self) -> bool {
        !self.redos.is_empty()
    }

    /// Heads for just before the latest action, or for where the previous era ended.
    pub fn undo(&mut self, gpu: &LazyGpu) -> Result<()> {
        let (era, moment) = (self.era(), self.destination());
        let here = self.bookmark(self.current, moment);
        let there = match era.log[..moment.applied].iter().rposition(|entry| entry.begins_action) {
            Some(applied) if era.shared != Some(applied) || self.current == 0 => {
                let step = era.log[applied].event.step;
                Bookmark { moment: Moment { step, applied }, live: applied, furthest: step, ..here }
            }
            _ if self.current == 0 => return Ok(()),
            _ => self.bookmark(self.current - 1, self.eras[self.current - 1].left_at),
        };
        self.go_to(there, gpu)?;
        self.redos.push(here);
        Ok(())
    }

    pub fn redo(&mut self, gpu: &LazyGpu) -> Result<()> {
        let Some(&bookmark) = self.redos.last() else { return Ok(()) };
        self.go_to(bookmark, gpu)?;
        self.redos.pop();
        Ok(())
    }

    /// Heads for a step of [`Self::span`].
    pub fn rewind(&mut self, step: u64, gpu: &LazyGpu) -> Result<()> {
        let era = self.era();
        let moment = era.moment_at(step.clamp(*self.span().start(), era.furthest));
        self.go_to(self.bookmark(self.current, moment), gpu)
    }

    /// Heads for the present again on another device, from the latest checkpoint.
    pub fn recover(&mut self, gpu: &LazyGpu) -> Result<()> {
        self.goal = Some(self.destination());
        if self.run.sim().recorded_until().is_none() {
            self.restore(self.current, self.destination(), gpu)?;
        }
        Ok(())
    }

    /// Replays for about `span` toward wherever undo, redo or rewind is heading.
    pub fn pursue(&mut self, span: Duration) -> Result<()> {
        if let Some(goal) = self.goal.take()
            && !self.replay(goal, span)?
        {
            self.goal = Some(goal);
        }
        Ok(())
    }

    /// Replays all the way.
    pub fn arrive(&mut self) -> Result<()> {
        self.pursue(Duration::MAX)
    }

    /// The memory that checkpoints hold.
    pub fn bytes(&self) -> usize {
        self.eras.iter().flat_map(|era| &era.checkpoints).map(|checkpoint| checkpoint.bytes).sum()
    }

    /// A moment of an era, with the future that the era has now.
    fn bookmark(&self, era: usize, moment: Moment) -> Bookmark {
        let Era { live, furthest, .. } = self.eras[era];
        Bookmark { era, moment, live, furthest }
    }

    fn go_to(&mut self, to: Bookmark, gpu: &LazyGpu) -> Result<()> {
        if to.era != self.current {
            self.leave_era()?;
            self.restore(to.era, to.moment, gpu)?;
        } else if !self.run.seek(to.moment.step) {
            let best = self.era().checkpoint_before(to.moment).map(|checkpoint| checkpoint.moment);
            if !self.era().leads_to(self.moment(), to.moment) || best > Some(self.moment()) {
                self.restore(to.era, to.moment, gpu)?;
            }
        }
        self.eras[to.era].set_future(to.live, to.furthest);
        self.goal = Some(to.moment);
        Ok(())
    }

    fn restore(&mut self, era: usize, toward: Moment, gpu: &LazyGpu) -> Result<()> {
        let (checkpoint, start) = (
            self.eras[era].checkpoint_before(toward),
            self.eras[era].recording.as_ref().unwrap_or(&self.eras[era].start),
        );
        let mut run = Run::new(checkpoint.map_or(start, |checkpoint| &checkpoint.setup), gpu)?;
        if era == self.current || self.eras[era.max(self.current)].shared.is_some() {
            run.copy_view_from(self.run.params())?;
        }
        self.applied = checkpoint.map_or(0, |checkpoint| checkpoint.moment.applied);
        (self.run, self.current, self.work_since_checkpoint) = (run, era, Duration::ZERO);
        Ok(())
    }

    fn leave_era(&mut self) -> Result<()> {
        self.eras[self.current].left_at = self.destination();
        if self.run.sim().recorded_until().is_some() {
            self.run.seek(self.start().first_step());
            self.eras[self.current].recording = Some(self.run.snapshot()?);
            self.run.seek(self.era().left_at.step);
        }
        // A device that has failed must not stand in the way of starting afresh.
        self.checkpoint().or(Ok(()))
    }

    /// Returns whether `goal`, or the end of the game, was reached.
    fn replay(&mut self, goal: Moment, span: Duration) -> Result<bool> {
        let began = Instant::now();
        let mut has_worked = false;
        loop {
            let (step, era, lap) = (self.run.step(), &mut self.eras[self.current], Instant::now());
            let next = era.log[..goal.applied].get(self.applied).map(|entry| &entry.event);
            let edit = next.filter(|event| event.step <= step).map(|event| &event.edit);
            let time_left = span.saturating_sub(began.elapsed());
            if edit.is_none() && (step >= goal.step || self.run.is_over()) {
                return Ok(true);
            } else if let Some(edit) = edit {
                self.run.apply(edit)?;
                self.applied += 1;
            } else if has_worked && (time_left.is_zero() || !self.run.is_ready()) {
                return Ok(false);
            } else {
                let stop = goal
                    .step
                    .min(next.map_or(u64::MAX, |event| event.step))
                    .min(era.series.next_sample(step));
                self.pace.advance(&mut self.run, stop - step, time_left.min(REPLAY_TIME))?;
                era.reach(&self.run)?;
                has_worked = true;
            }
            self.account_for(lap.elapsed())?;
        }
    }

    fn account_for(&mut self, work: Duration) -> Result<()> {
        self.work_since_checkpoint += work;
        if self.work_since_checkpoint > REPLAY_TIME.max(10 * self.checkpoint_cost) {
            self.checkpoint()
        } else {
            Ok(())
        }
    }

    fn checkpoint(&mut self) -> Result<()> {
        let (began, moment) = (Instant::now(), self.moment());
        self.work_since_checkpoint = Duration::ZERO;
        let is_known = self.era().checkpoints.iter().any(|checkpoint| checkpoint.moment == moment);
        if !is_known && self.run.sim().recorded_until().is_none() {
            self.eras[self.current].keep(Checkpoint::new(moment, self.run.snapshot()?));
            self.checkpoint_cost = began.elapsed();
            self.evict();
        }
        Ok(())
    }

    fn evict(&mut self) {
        let largest =
            self.eras.iter().flat_map(|era| &era.checkpoints).map(|checkpoint| checkpoint.bytes).max();
        let budget = (FEW * largest.unwrap_or_default()).clamp(BUDGET_BYTES, CEILING_BYTES);
        while self.bytes() > budget {
            let now = self.step();
            let fullest = self.eras.iter_mut().rev().max_by_key(|era| era.checkpoints.len());
            fullest.into_iter().for_each(|era| era.thin(now));
        }
    }
}
