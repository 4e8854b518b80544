//! The part of a [`crate::History`] from one start until the next.

use anyhow::Result;

use crate::series::Series;
use crate::sims::{Edit, Event};
use crate::{Run, Setup};

/// A step, and how many of the log's edits had been made by then. That names one state exactly.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Moment {
    pub step: u64,
    pub applied: usize,
}

#[derive(Clone)]
pub struct Entry {
    pub event: Event,
    /// Undo stops before such an edit: the first of a stroke, say.
    pub begins_action: bool,
}

impl Entry {
    fn is_drawing(&self) -> bool {
        !matches!(self.event.edit, Edit::Set { .. })
    }
}

#[derive(Clone)]
pub struct Checkpoint {
    pub moment: Moment,
    pub setup: Setup,
    pub bytes: usize,
}

impl Checkpoint {
    pub fn new(moment: Moment, setup: Setup) -> Self {
        Self { moment, bytes: setup.state.as_ref().map_or(0, |state| state.bytes()), setup }
    }
}

#[derive(Clone)]
pub struct Era {
    pub start: Setup,
    /// What to restore in place of the start, for a match that cannot be played again, only watched.
    pub recording: Option<Setup>,
    /// If it split off from the era before, how much of the log they share.
    pub shared: Option<usize>,
    /// Whether something was drawn since it was last saved.
    pub is_touched: bool,
    pub log: Vec<Entry>,
    /// How much of the log is in force. The rest has been undone, and waits for a redo.
    pub live: usize,
    pub furthest: u64,
    /// Where it was when another era took over.
    pub left_at: Moment,
    /// In order.
    pub checkpoints: Vec<Checkpoint>,
    pub series: Series,
}

impl Era {
    /// For a run that has just been created.
    pub fn new(run: &mut Run) -> Result<Self> {
        let (start, first) = (run.setup().clone(), run.step());
        let left_at = Moment { step: first, applied: 0 };
        let series = Series::new(run)?;
        let mut era = Self {
            start,
            recording: None,
            shared: None,
            is_touched: false,
            log: Vec::new(),
            live: 0,
            furthest: first,
            left_at,
            checkpoints: Vec::new(),
            series,
        };
        // A recording is known in full from the outset.
        for step in (first..=run.sim().recorded_until().unwrap_or(first)).chain([first]) {
            run.seek(step);
            era.reach(run)?;
        }
        Ok(era)
    }

    /// Notes that the run has come to its present step.
    pub fn reach(&mut self, run: &Run) -> Result<()> {
        self.furthest = self.furthest.max(run.step());
        self.series.sample(run)
    }

    pub fn has_unsaved_drawing(&self) -> bool {
        self.is_touched && self.log[..self.live].iter().any(Entry::is_drawing)
    }

    /// The moment at `step`, after all the edits in force up to it.
    pub fn moment_at(&self, step: u64) -> Moment {
        Moment { step, applied: self.log[..self.live].partition_point(|entry| entry.event.step <= step) }
    }

    /// Whether replaying from one moment comes to the other. It does not from a stretch run after an undo.
    pub fn leads_to(&self, from: Moment, to: Moment) -> bool {
        let missed = self.log.get(from.applied..to.applied);
        from.step <= to.step
            && missed.is_some_and(|missed| missed.first().is_none_or(|entry| entry.event.step >= from.step))
    }

    pub fn checkpoint_before(&self, moment: Moment) -> Option<&Checkpoint> {
        self.checkpoints.iter().rfind(|checkpoint| self.leads_to(checkpoint.moment, moment))
    }

    pub fn keep(&mut self, checkpoint: Checkpoint) {
        self.checkpoints
            .insert(self.checkpoints.partition_point(|other| other.moment < checkpoint.moment), checkpoint);
    }

    /// Drops the checkpoint that leaves the smallest gap for its distance from `now`.
    pub fn thin(&mut self, now: u64) {
        let step = |index: usize| self.checkpoints.get(index).map(|checkpoint| checkpoint.moment.step);
        let worth = |index: usize| {
            let before = index.checked_sub(1).and_then(step).unwrap_or(self.start.first_step());
            let gap = step(index + 1).map_or(f64::INFINITY, |after| (after - before) as f64);
            gap / (1.0 + self.checkpoints[index].moment.step.abs_diff(now) as f64).sqrt()
        };
        if let Some(least) = (0..self.checkpoints.len()).min_by(|&a, &b| worth(a).total_cmp(&worth(b))) {
            self.checkpoints.remove(least);
        }
    }

    pub fn set_future(&mut self, live: usize, furthest: u64) {
        if let Some(first_changed) =
            self.log.get(live.min(self.live)..live.max(self.live)).and_then(<[_]>::first)
        {
            self.series.truncate(first_changed.event.step);
        }
        (self.live, self.furthest) = (live, furthest);
    }

    /// Forgets all that came after `moment`, and logs an edit made there.
    pub fn branch(&mut self, moment: Moment, entry: Entry) {
        self.checkpoints.retain(|checkpoint| {
            checkpoint.moment.step <= moment.step && checkpoint.moment.applied <= moment.applied
        });
        self.series.truncate(moment.step);
        self.log.truncate(moment.applied);
        self.is_touched |= self.start.params.grid_size().is_some() && entry.is_drawing();
        self.log.push(entry);
        (self.live, self.furthest) = (self.log.len(), moment.step);
    }
}
