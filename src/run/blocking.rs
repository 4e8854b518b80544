//! A run's calls that return only when they are done, for the command line and the library.

use glam::UVec2;

use super::{Run, Setup};
use crate::base::error::{Result, Usage};
use crate::base::geometry::Area;
use crate::base::pending::{block_on, until};
use crate::gpu::{Gpu, LazyGpu};
use crate::render::Offscreen;
use crate::sims::{Clip, Edit, PictureStatus, Stat, State, Value};

/// Steps go to the device in batches of about this many cells, and at most this many steps, two batches at a time.
const CELLS_PER_BATCH: u64 = 1 << 28;
const MOST_STEPS_PER_BATCH: u64 = 1024;

impl Run {
    pub fn new(setup: &Setup, gpu: &LazyGpu) -> Result<Self> {
        Ok(block_on(Self::start(setup.resolved()?.into(), gpu.clone()))?)
    }

    /// Takes `steps` steps, or as many as are left in a game, making the setup's events on the way.
    pub fn advance(&mut self, steps: u64) -> Result<()> {
        let end = self.step().saturating_add(steps).min(self.last_step());
        let batch = match self.gpu() {
            Some(_) => (CELLS_PER_BATCH / self.sim.workload()).clamp(1, MOST_STEPS_PER_BATCH),
            None => u64::MAX,
        };
        let mut earlier_batch = None;
        while self.step() < end {
            self.queue_steps(batch.min(end - self.step()))?;
            self.finish_edits()?;
            if let Some(gpu) = self.gpu().filter(|_| self.step() < end)
                && let Some(earlier) = earlier_batch.replace(gpu.fence())
            {
                earlier.wait()?;
            }
        }
        self.finish_device_work()
    }

    /// Makes an edit, or changes nothing and says what is wrong with it.
    pub fn apply(&mut self, edit: &Edit) -> Result<()> {
        self.queue_edit(edit)?;
        self.finish_edits()
    }

    /// Changes a live or view parameter, as `--set` would.
    pub fn set(&mut self, name: &str, value: impl ToString) -> Result<()> {
        self.apply(&Edit::Set { name: name.into(), value: Value::Text(value.to_string()) })
    }

    fn finish_edits(&mut self) -> Result<()> {
        Ok(block_on(until(|| self.settle()))?)
    }

    fn finish_device_work(&self) -> Result<()> {
        Ok(self.gpu().map_or(Ok(()), Gpu::wait)?)
    }

    pub fn stats(&self) -> Result<Vec<Stat>> {
        let stats = self.sim.measure();
        self.finish_device_work()?;
        Ok(stats.wait()?)
    }

    /// One of [`Self::stats`], by name.
    pub fn stat(&self, name: &str) -> Result<f64> {
        let stats = self.stats()?;
        let found = stats.iter().find(|stat| stat.name.eq_ignore_ascii_case(name));
        let value = found.and_then(|stat| stat.value.number());
        Ok(value.ok_or_else(|| Usage::unknown("stat", name, stats.iter().map(|stat| stat.name.as_str())))?)
    }

    /// The state as named arrays, with their shapes.
    pub fn state(&self) -> Result<State> {
        Ok(self.kind().shaped(self.sim.state()?, &self.params))
    }

    /// The materials of a block of cells, for [`Edit::Paste`].
    pub fn copy(&self, area: Area) -> Result<Clip> {
        Ok(self.sandbox()?.copy(area).wait()?)
    }

    /// The columns of a table of its stats: those that it has, and those that its events or `edits` may add.
    pub(crate) fn stat_names(&self, edits: &[Edit]) -> Result<Vec<String>> {
        Ok(self.coming_stat_names(&self.stats()?, edits))
    }

    /// A setup that goes on from here exactly as this run would.
    pub fn snapshot(&self) -> Result<Setup> {
        Ok(block_on(self.checkpoint_in_memory()?.into_snapshot())?)
    }

    /// Draws the whole world on `target`.
    pub fn render(&mut self, target: &mut Offscreen) -> Result<()> {
        block_on(until(|| Ok(self.prepare_picture()? == PictureStatus::Current)))?;
        self.queue_render(target)?;
        Ok(target.gpu().wait()?)
    }

    /// As [`Self::render`], and reads the picture back.
    pub fn photograph(&mut self, target: &mut Offscreen) -> Result<image::RgbaImage> {
        self.render(target)?;
        Ok(target.image().wait()?)
    }

    pub fn picture(&mut self, gpu: &LazyGpu, size: UVec2) -> Result<image::RgbaImage> {
        self.photograph(&mut Offscreen::new(gpu.get()?, size)?)
    }
}
