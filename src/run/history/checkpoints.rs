//! The checkpoints of a history: when to take one, where it lives, and which to drop.
//!
//! The newest few stay on the device, where restoring is a copy. Older ones are read back in the background,
//! which frees the device's memory and lets them outlive it.

use std::collections::BTreeMap;
use std::time::{Duration, Instant};

use anyhow::Result;

use super::budget::CEILING_BYTES;
use super::tree::Moment;
use crate::base::job::Job;
use crate::run::{Checkpoint, Run};

const MOST_ON_DEVICE: usize = 3;
/// A checkpoint is due once replaying would take this long, and this many times as long as keeping one does.
const LONGEST_REPLAY: Duration = Duration::from_millis(120);
const WORK_PER_COST: u32 = 10;

struct Entry {
    checkpoint: Checkpoint,
    /// How many were taken before it.
    number: u64,
    /// About how long it takes to replay to it from the one before.
    work: Duration,
}

#[derive(Default)]
pub struct Checkpoints {
    entries: BTreeMap<Moment, Entry>,
    taken: u64,
    /// About how long it would take to replay to the run from the latest checkpoint.
    unkept_work: Duration,
    /// How long the latest took to take, and the latest readback.
    cost_of_taking: Duration,
    cost_of_readback: Duration,
    /// Set once the state has proved too large to keep, until the run is replaced.
    is_state_too_large: bool,
    readback: Option<(Moment, Job<(Checkpoint, Duration)>)>,
}

impl Checkpoints {
    pub fn add_work(&mut self, work: Duration) {
        self.unkept_work = self.unkept_work.saturating_add(work);
    }

    pub fn note_restored(&mut self) {
        self.unkept_work = Duration::ZERO;
        self.is_state_too_large = false;
    }

    pub fn is_one_due(&self) -> bool {
        self.unkept_work > LONGEST_REPLAY.max(WORK_PER_COST * (self.cost_of_taking + self.cost_of_readback))
    }

    /// For a moment that the user is likely to return to.
    pub fn is_one_worth_its_cost(&self) -> bool {
        self.unkept_work > self.cost_of_taking
    }

    pub fn take(&mut self, moment: Moment, run: &Run) {
        let work = std::mem::take(&mut self.unkept_work);
        if self.is_state_too_large || self.entries.contains_key(&moment) {
            return;
        }
        let began = Instant::now();
        // Going without one only costs time, so a device with no room for it is no error.
        let Some(checkpoint) = run.checkpoint().ok().filter(|checkpoint| checkpoint.bytes() <= CEILING_BYTES)
        else {
            self.is_state_too_large = true;
            return;
        };
        self.cost_of_taking = began.elapsed();
        self.entries.insert(moment, Entry { checkpoint, number: self.taken, work });
        self.taken += 1;
    }

    /// The latest that `is_usable`, and no later than `goal`.
    pub fn latest_before(
        &self,
        goal: Moment,
        is_usable: impl Fn(Moment) -> bool,
    ) -> Option<(Moment, &Checkpoint)> {
        let (moment, entry) = self.entries.range(..=goal).rfind(|(moment, _)| is_usable(**moment))?;
        Some((*moment, &entry.checkpoint))
    }

    pub fn are_arriving(&self) -> bool {
        self.readback.is_some()
    }

    /// Keeps one readback going while too many are on the device.
    pub fn read_back_the_oldest(&mut self) -> Result<()> {
        if let Some((moment, job)) = &mut self.readback {
            let Some(outcome) = job.try_take() else { return Ok(()) };
            let moment = *moment;
            self.readback = None;
            let entry = self.entries.remove(&moment);
            let (checkpoint, took) = outcome?;
            self.cost_of_readback = took;
            self.entries.extend(entry.map(|entry| (moment, Entry { checkpoint, ..entry })));
        }
        let on_device = || self.entries.iter().filter(|(_, entry)| entry.checkpoint.is_on_device());
        if on_device().count() > MOST_ON_DEVICE
            && let Some((moment, oldest)) = on_device().min_by_key(|(_, entry)| entry.number)
        {
            let checkpoint = oldest.checkpoint.clone();
            let job = Job::spawn(async move {
                let began = Instant::now();
                Ok((checkpoint.into_memory().await?, began.elapsed()))
            });
            self.readback = Some((*moment, job));
        }
        Ok(())
    }

    pub fn forget_those_on_device(&mut self) {
        self.readback = None;
        self.entries.retain(|_, entry| !entry.checkpoint.is_on_device());
    }

    pub fn retain(&mut self, is_kept: impl Fn(Moment) -> bool) {
        self.entries.retain(|moment, _| is_kept(*moment));
    }

    pub fn sizes(&self) -> impl Iterator<Item = usize> {
        self.entries.values().map(|entry| entry.checkpoint.bytes())
    }

    /// Drops the one that would leave the least replay for its age, sparing the newest. False if there is none.
    pub fn drop_the_least_useful(&mut self) -> bool {
        let successors = self.entries.iter().skip(1).map(Some).chain([None]);
        let candidates = self.entries.iter().zip(successors).map(|((moment, entry), next)| {
            let age = self.taken - entry.number;
            let gap = entry.work + next.map_or(entry.work, |(_, next)| next.work);
            // The newest few are what the next undo needs, however little work lies before them.
            let recency = (MOST_ON_DEVICE as u64).saturating_sub(age);
            let usefulness = (recency, gap.div_f64((age as f64).sqrt()));
            (usefulness, *moment, next.map(|(moment, _)| *moment))
        });
        let Some((_, moment, next)) = candidates.min() else { return false };
        let work = self.entries.remove(&moment).map_or(Duration::ZERO, |entry| entry.work);
        if let Some(next) = next.and_then(|next| self.entries.get_mut(&next)) {
            next.work += work;
        }
        true
    }
}
