//! Submits work to the device, and finds out when it is done.
//!
//! Only the command line and the library may use the calls that block. While any thread waits in wgpu, it
//! holds a lock that presenting a frame needs, so the window's background jobs poll too.

use std::ops::Range;
use std::sync::{Arc, OnceLock, PoisonError};
use std::time::Instant;

use anyhow::Result;

use super::Gpu;
use crate::base::pending::{count_blocking_wait, until_some};

/// A mark in the queue, which is passed once all the work submitted before it is done.
#[derive(Clone)]
pub struct Fence {
    gpu: Gpu,
    submission: wgpu::SubmissionIndex,
    passed_at: Arc<OnceLock<Instant>>,
}

impl Fence {
    /// When it was first seen to be passed, if it has been.
    pub fn passed_at(&self) -> Result<Option<Instant>> {
        self.gpu.poll()?;
        Ok(self.passed_at.get().copied())
    }

    pub async fn passed(&self) -> Result<Instant> {
        until_some(|| self.passed_at()).await
    }

    /// Blocks until it is passed.
    pub fn wait(&self) -> Result<()> {
        self.gpu.wait_for(Some(self.submission.clone()))
    }
}

impl Gpu {
    pub fn submit(&self, record: impl FnOnce(&mut wgpu::CommandEncoder)) -> wgpu::SubmissionIndex {
        let mut encoder = self.device.create_command_encoder(&Default::default());
        record(&mut encoder);
        let _open = self.submission_gate.read().unwrap_or_else(PoisonError::into_inner);
        self.queue.submit([encoder.finish()])
    }

    /// Submits one compute pass.
    pub fn compute(&self, record: impl FnOnce(&mut wgpu::ComputePass)) -> wgpu::SubmissionIndex {
        self.submit(|encoder| record(&mut encoder.begin_compute_pass(&Default::default())))
    }

    /// Submits `steps` of `cells` cells each, at most `most` to a submission.
    ///
    /// Submissions are kept short, since Windows resets a GPU that one of them holds for two seconds.
    pub fn compute_steps(
        &self,
        steps: Range<u64>,
        cells: usize,
        most: u64,
        mut record: impl FnMut(&mut wgpu::ComputePass, Range<u64>),
    ) -> Result<()> {
        const CELLS_PER_SUBMISSION: usize = 1 << 25;
        let batch = (CELLS_PER_SUBMISSION / cells).clamp(1, most as usize);
        for first in steps.clone().step_by(batch) {
            self.compute(|pass| record(pass, first..steps.end.min(first + batch as u64)));
        }
        self.check()
    }

    /// Runs `work` while no other thread can submit. Configuring a surface fails if one does.
    pub fn without_submissions<T>(&self, work: impl FnOnce() -> T) -> T {
        let _closed = self.submission_gate.write().unwrap_or_else(PoisonError::into_inner);
        work()
    }

    pub fn fence(&self) -> Fence {
        let passed_at = Arc::new(OnceLock::new());
        let mark = passed_at.clone();
        let submission = self.submit(|encoder| {
            encoder.on_submitted_work_done(move || {
                mark.get_or_init(Instant::now);
            });
        });
        Fence { gpu: self.clone(), submission, passed_at }
    }

    /// Collects whatever has finished, without waiting. Fails if the device has.
    pub fn poll(&self) -> Result<()> {
        self.poll_as(wgpu::PollType::Poll)
    }

    /// Blocks until all submitted work is done.
    pub fn wait(&self) -> Result<()> {
        self.wait_for(None)
    }

    fn wait_for(&self, submission_index: Option<wgpu::SubmissionIndex>) -> Result<()> {
        count_blocking_wait();
        self.poll_as(wgpu::PollType::Wait { submission_index, timeout: None })
    }

    fn poll_as(&self, poll_type: wgpu::PollType) -> Result<()> {
        self.check()?;
        self.catching_loss(|| self.device.poll(poll_type))??;
        self.check()
    }
}
