//! Times a simulation's steps and frames.

use std::time::{Duration, Instant};

use anyhow::Result;
use glam::UVec2;

use crate::gpu::{Gpu, Stopwatch};
use crate::render::Offscreen;
use crate::{LazyGpu, Run, Setup};

/// Runs and frames are repeated for this long, and the median is reported.
pub const SAMPLING: Duration = Duration::from_millis(700);
/// A longer run is submitted in batches, or its commands would fill memory.
const MOST_STEPS_QUEUED: u64 = 1024;

pub struct Stepping {
    /// As it stands after its steps.
    pub run: Run,
    /// Fewer than were asked for, if a game ended.
    pub steps: u64,
    pub steps_per_second: f64,
}

impl Stepping {
    /// Times the first `steps` of `setup`: by the device's clock if they run there, and it has one.
    pub fn time(setup: &Setup, gpu: &LazyGpu, steps: u64, sampling: Duration) -> Result<Self> {
        // Drivers compile a shader when it is first used, which is no part of a step.
        let mut run = Run::new(setup, gpu)?;
        run.advance(2)?;
        let device = run.sim().on_device().map(|sim| sim.gpu().clone());
        let mut taken = 0;
        let seconds = median_seconds(sampling, || {
            run = Run::new(setup, gpu)?;
            let first = run.step();
            let took = match &device {
                Some(gpu) => steps_on_device(gpu, &mut run, steps)?,
                None => on_cpu(|| run.advance(steps))?,
            };
            taken = run.step() - first;
            Ok(took)
        })?;
        Ok(Self { run, steps: taken, steps_per_second: taken as f64 / seconds })
    }

    /// Cell-steps or body-steps per second.
    pub fn rate(&self) -> f64 {
        self.steps_per_second * self.run.sim().workload() as f64
    }

    /// The share of `copy_bandwidth` that the steps' least traffic comes to, if they run on the device.
    pub fn bandwidth_share(&self, copy_bandwidth: f64) -> Option<f64> {
        let bytes_per_cell = self.run.sim().on_device()?.bytes_per_cell();
        Some(bytes_per_cell as f64 * self.rate() / copy_bandwidth)
    }
}

/// The time to take `steps` and draw a frame of `pixels`. Much of a frame can be the CPU's, so this is by its clock.
pub fn frame_ms(run: &mut Run, gpu: &Gpu, pixels: UVec2, steps: u64) -> Result<f64> {
    let mut target = Offscreen::new(gpu, pixels)?;
    run.render(&mut target)?;
    let mut frame = || {
        run.advance(steps)?;
        run.render(&mut target)
    };
    Ok(1e3 * median_seconds(SAMPLING, || on_cpu(&mut frame))?)
}

fn on_cpu(work: impl FnOnce() -> crate::Result<()>) -> Result<Duration> {
    let began = Instant::now();
    work()?;
    Ok(began.elapsed())
}

fn steps_on_device(gpu: &Gpu, run: &mut Run, steps: u64) -> Result<Duration> {
    let end = run.step().saturating_add(steps);
    let stopwatch = Stopwatch::start(gpu)?;
    // Steps that are only queued are followed at once by the closing timestamp, with no wait between.
    if steps <= MOST_STEPS_QUEUED {
        run.queue_steps(steps)?;
    }
    // Queueing stops at a scene's event.
    if run.step() < end {
        run.advance(end - run.step())?;
    }
    stopwatch.stop()
}

fn median_seconds(sampling: Duration, mut sample: impl FnMut() -> Result<Duration>) -> Result<f64> {
    let began = Instant::now();
    crate::base::interrupt::check()?;
    let mut samples = vec![sample()?];
    while began.elapsed() < sampling {
        crate::base::interrupt::check()?;
        samples.push(sample()?);
    }
    samples.sort();
    Ok(samples[samples.len() / 2].as_secs_f64())
}
