//! Sizes batches of steps to a span of time, by how long earlier batches took and how much is still in flight.

use std::collections::VecDeque;
use std::time::{Duration, Instant};

use anyhow::Result;

use super::Run;
use crate::base::job::Job;
use crate::gpu::Fence;

/// One quick batch says little about a much larger one, so a batch is at most this many times the recent ones.
const MOST_GROWTH: f64 = 8.0;
/// The device may be this many spans behind: enough to keep it busy, and little enough to keep the window quick.
const SPANS_IN_FLIGHT: f64 = 2.0;
/// Before any timing, a step is split into parts of about this much work, which no adapter takes long over.
const UNTIMED_WORK: f64 = (1 << 22) as f64;

/// Work is counted in units of [`cost_of_a_step`], so that a change of size or of substeps needs no new timing.
#[derive(Default)]
pub struct Pace {
    /// The work and the duration of recent batches, each counting half as much as the next.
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
    pub fn duration_of(&self, run: &Run, steps: f64) -> Duration {
        let seconds = self.seconds_of(steps * cost_of_a_step(run));
        Duration::try_from_secs_f64(seconds).unwrap_or(Duration::MAX)
    }

    fn seconds_of(&self, work: f64) -> f64 {
        self.latest.map_or(0.0, |(timed_work, took)| took.as_secs_f64() * work / timed_work)
    }

    /// Whether one step is more than fits in `span`.
    fn is_step_longer_than(&self, run: &Run, span: Duration) -> bool {
        match self.latest {
            Some(_) => self.duration_of(run, 1.0) > span,
            None => cost_of_a_step(run) > UNTIMED_WORK,
        }
    }

    /// How many steps, perhaps less than one, fit in `span`. None if the device is behind.
    fn room(&mut self, run: &Run, span: Duration) -> Option<f64> {
        self.collect_timings();
        let in_flight: f64 = self.in_flight.iter().map(|(work, _)| work).sum();
        let work_per_span = match self.latest {
            Some((timed_work, took)) => timed_work * span.div_duration_f64(took).min(MOST_GROWTH),
            None if in_flight > 0.0 => return None,
            None => UNTIMED_WORK.min(cost_of_a_step(run)),
        };
        let room = work_per_span.min(SPANS_IN_FLIGHT * work_per_span - in_flight) - self.queued_work();
        (room > 0.0).then(|| room / cost_of_a_step(run))
    }

    fn queued_work(&self) -> f64 {
        self.open_batch.as_ref().map_or(0.0, |batch| batch.work)
    }

    /// Queues as many of `steps` as fit in `span`, and gives how many that was. A step that is longer than
    /// the span is taken whole if nothing else has been queued, unless `run` can take it in parts.
    pub fn queue_steps(&mut self, run: &mut Run, steps: u64, span: Duration) -> Result<f64> {
        let Some(room) = self.room(run, span) else { return Ok(0.0) };
        let takes_parts =
            run.is_mid_step() || room < 1.0 && run.can_split_steps() && self.is_step_longer_than(run, span);
        if room < 1.0 && !takes_parts && self.queued_work() > 0.0 {
            return Ok(0.0);
        }
        let began = Instant::now();
        if let Some(gpu) = run.gpu() {
            self.open_batch.get_or_insert_with(|| OpenBatch { work: 0.0, began, earlier_work: gpu.fence() });
        }
        let taken = if takes_parts {
            run.queue_part_of_step(room)?
        } else {
            let first = run.step();
            // Rounding down would waste up to half of a span that holds only a few steps.
            run.queue_steps(steps.min(room.round() as u64).max(1))?;
            (run.step() - first) as f64
        };
        let work = taken * cost_of_a_step(run);
        match &mut self.open_batch {
            Some(batch) => batch.work += work,
            None => self.note_timing(work, began.elapsed()),
        }
        Ok(taken)
    }

    fn note_timing(&mut self, work: f64, took: Duration) {
        let (earlier_work, earlier_time) = self.latest.unwrap_or_default();
        if work > 0.0 {
            self.latest = Some((work + earlier_work / 2.0, took + earlier_time / 2));
        }
    }

    fn collect_timings(&mut self) {
        while let Some((work, timer)) = self.in_flight.front_mut()
            && let Some(took) = timer.try_take()
        {
            let work = *work;
            self.in_flight.pop_front();
            // A fault of the device is reported by whatever uses it next.
            if let Ok(took) = took {
                self.note_timing(work, took);
            }
        }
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
        let steps = wanted.min(self.room(run, span).unwrap_or_default() as u64).max(1);
        let began = Instant::now();
        run.advance(steps)?;
        let took = began.elapsed();
        self.note_timing(steps as f64 * cost_of_a_step(run), took);
        Ok(took)
    }
}
