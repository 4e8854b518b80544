//! Takes a run through its steps, for `run` and `sweep` alike.

use std::num::NonZeroU64;
use std::time::Duration;

use anyhow::Result;

use super::average::Average;
use super::progress::Progress;
use super::until::Until;
use crate::Run;
use crate::run::Pace;
use crate::sims::Stat;

/// How long to step between looks at Ctrl+C and updates of the progress bar.
const BATCH_TIME: Duration = Duration::from_millis(200);

pub struct Course<'a> {
    steps: u64,
    until: Option<&'a Until>,
    average: Option<Average>,
}

impl<'a> Course<'a> {
    pub fn new(steps: u64, until: Option<&'a Until>, average: Option<NonZeroU64>) -> Result<Self> {
        Ok(Self { steps, until, average: average.map(|last| Average::new(last, steps)).transpose()? })
    }

    /// How many steps can be taken before the stats of every step are needed.
    fn unwatched_steps(&self, run: &Run) -> u64 {
        match (self.until, &self.average) {
            (Some(_), _) => 0,
            (None, Some(average)) => {
                self.steps.min(run.last_step() - run.step()).saturating_sub(average.steps())
            }
            (None, None) => self.steps,
        }
    }

    /// Returns the time spent stepping.
    ///
    /// It calls `sample` at the start, at every `every`, and where a condition or the end of a game stops it.
    pub fn drive(
        &mut self,
        run: &mut Run,
        every: Option<NonZeroU64>,
        progress: &Progress,
        mut sample: impl FnMut(&mut Run) -> Result<()>,
    ) -> Result<Duration> {
        let first = run.step();
        let unwatched = self.unwatched_steps(run);
        let mut pace = Pace::default();
        let mut spent = Duration::ZERO;
        loop {
            crate::base::interrupt::check()?;
            let taken = run.step() - first;
            let stats = if taken > unwatched || self.until.is_some() { run.stats()? } else { Vec::new() };
            if let Some(average) = self.average.as_mut().filter(|_| taken > unwatched) {
                average.add(&stats);
            }
            let is_met = self.until.map_or(Ok(false), |until| until.is_met(&stats))?;
            let has_stopped = is_met || run.is_over() && taken < self.steps;
            if every.is_some_and(|every| has_stopped || taken % every == 0) {
                sample(run)?;
            }
            if has_stopped || taken == self.steps {
                return Ok(spent);
            }
            let to_next_sample = every.map_or(u64::MAX, |every| every.get() - taken % every);
            let wanted = to_next_sample.min(unwatched.saturating_sub(taken)).max(1);
            spent += pace.advance(run, wanted, BATCH_TIME)?;
            progress.add(run.step() - first - taken);
        }
    }

    /// The stats to report, once it has been driven.
    pub fn result(&self, run: &Run) -> Result<Vec<Stat>> {
        let latest = run.stats()?;
        Ok(match &self.average {
            Some(average) => average.of(latest),
            None => latest,
        })
    }
}
