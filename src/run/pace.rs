//! Sizes batches of steps to a span of time, by how long earlier batches took and how much is still in flight.

use std::collections::VecDeque;
use std::time::{Duration, Instant};

use anyhow::Result;

use super::Run;
use crate::base::job::Job;
use crate::gpu::Fence;

/// One quick batch says little about a much larger one, so a batch is at most this many times the last.
const MOST_GROWTH: f64 = 8.0;
/// The device may be this many spans behind: enough to keep it busy, and little enough to keep the window quick.
const SPANS_IN_FLIGHT: f64 = 2.0;

/// Work is counted in units of [`cost_of_a_step`], so that a change of size or of substeps needs no new timing.
#[derive(Default)]
pub struct Pace {
    /// The work and the duration of the latest batch to finish.
    latest: Option<(f64, Duration)>,
    /// Batches that the device has yet to finish, with their work.
    in_flight: VecDeque<(f64, Job<Duration>)>,
    open_batch: Option<OpenBatch>,
}

/// Steps that have been queued on the device since [`Pace::end_batch`] was last called.
struct OpenBatch {
    work: f64,
    began: Instant,
    earlier_work: Fence,
}

fn cost_of_a_step(run: &Run) -> f64 {
    let bytes_per_cell = run.sim().on_device().map_or(1, |sim| sim.bytes_per_cell());
    (run.sim().workload().max(1) * bytes_per_cell.max(1)) as f64
}

impl Pace {
    /// How long `steps` of `run` are expected to take. Zero until a batch has been timed.
    pub fn duration_of(&self, run: &Run, steps: u64) -> Duration {
        let seconds = self.seconds_of(steps as f64 * cost_of_a_step(run));
        Duration::try_from_secs_f64(seconds).unwrap_or(Duration::MAX)
    }

    fn seconds_of(&self, work: f64) -> f64 {
        self.latest.map_or(0.0, |(timed_work, took)| took.as_secs_f64() * work / timed_work)
    }

    /// How many steps fit in `span`. It is none while the device is behind, and otherwise at least one.
    pub fn affordable_steps(&mut self, run: &Run, span: Duration) -> u64 {
        self.collect_timings();
        let queued = self.open_batch.as_ref().map_or(0.0, |batch| batch.work);
        let in_flight: f64 = self.in_flight.iter().map(|(work, _)| work).sum();
        let Some((timed_work, took)) = self.latest else { return u64::from(queued + in_flight == 0.0) };
        let work_per_span = timed_work * span.div_duration_f64(took).min(MOST_GROWTH);
        let room = SPANS_IN_FLIGHT * work_per_span - in_flight;
        let steps = ((work_per_span.min(room) - queued) / cost_of_a_step(run)) as u64;
        let may_start_one = queued == 0.0 && (room > 0.0 || in_flight == 0.0);
        steps.max(may_start_one.into())
    }

    fn collect_timings(&mut self) {
        while let Some((work, timer)) = self.in_flight.front_mut()
            && let Some(took) = timer.try_take()
        {
            // A fault of the device is reported by whatever uses it next.
            self.latest = took.ok().map(|took| (*work, took));
            self.in_flight.pop_front();
        }
    }

    /// Does [`Run::queue_steps`], and times it.
    pub fn queue_steps(&mut self, run: &mut Run, steps: u64) -> Result<()> {
        let began = Instant::now();
        if let Some(gpu) = run.gpu() {
            self.open_batch.get_or_insert_with(|| OpenBatch { work: 0.0, began, earlier_work: gpu.fence() });
        }
        let first = run.step();
        run.queue_steps(steps)?;
        let work = (run.step() - first).max(1) as f64 * cost_of_a_step(run);
        match &mut self.open_batch {
            Some(batch) => batch.work += work,
            None => self.latest = Some((work, began.elapsed())),
        }
        Ok(())
    }

    /// Starts to time the steps that have been queued on the device, with whatever was queued among them.
    pub fn end_batch(&mut self, run: &Run) {
        let Some((batch, gpu)) = self.open_batch.take().zip(run.gpu()).filter(|(batch, _)| batch.work > 0.0)
        else {
            return;
        };
        let end = gpu.fence();
        // A frame would see the end of the batch up to a frame late, so a job watches for it.
        let timer = Job::spawn(async move {
            let began = batch.earlier_work.passed().await?.max(batch.began);
            Ok(end.passed().await?.saturating_duration_since(began))
        });
        self.in_flight.push_back((batch.work, timer));
    }

    /// Blocks for at least one and at most `wanted` steps, aiming to be back within `span`. Returns the time spent.
    pub fn advance(&mut self, run: &mut Run, wanted: u64, span: Duration) -> Result<Duration> {
        let steps = wanted.min(self.affordable_steps(run, span)).max(1);
        let began = Instant::now();
        run.advance(steps)?;
        let took = began.elapsed();
        self.latest = Some((steps as f64 * cost_of_a_step(run), took));
        Ok(took)
    }
}
