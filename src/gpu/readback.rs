//! Copies results from the device to memory. The copy is queued at once, and its bytes arrive later.

use std::sync::{Arc, OnceLock};

use anyhow::{Context, Result};
use bytemuck::Pod;

use super::Gpu;
use crate::base::pending::{Pending, until_some};

/// A staging buffer that the device is filling.
pub(super) struct Readback {
    gpu: Gpu,
    staging: wgpu::Buffer,
    mapping: Arc<OnceLock<Result<(), wgpu::BufferAsyncError>>>,
}

impl Readback {
    /// Queues `copy`, which fills a staging buffer of `bytes`.
    pub fn start(gpu: &Gpu, bytes: u64, copy: impl FnOnce(&mut wgpu::CommandEncoder, &wgpu::Buffer)) -> Self {
        let staging = gpu.buffer("staging", bytes, wgpu::BufferUsages::MAP_READ);
        gpu.submit(|encoder| copy(encoder, &staging));
        let mapping = Arc::new(OnceLock::new());
        let outcome = mapping.clone();
        staging.map_async(wgpu::MapMode::Read, .., move |mapped| {
            outcome.get_or_init(|| mapped);
        });
        Self { gpu: gpu.clone(), staging, mapping }
    }

    /// Hands the bytes to `take` once they have arrived.
    pub async fn finish<T>(self, take: impl FnOnce(&[u8]) -> T) -> Result<T> {
        let mapped = until_some(|| {
            self.gpu.poll()?;
            Ok(self.mapping.get().cloned())
        });
        mapped.await?.context("cannot read from the graphics device")?;
        Ok(take(&self.staging.get_mapped_range(..)?))
    }
}

impl Gpu {
    /// What `buffer` holds after the work that has been submitted so far.
    pub fn read<T: Pod + Send>(&self, buffer: &wgpu::Buffer) -> Pending<Vec<T>> {
        let readback = Readback::start(self, buffer.size(), |encoder, staging| {
            encoder.copy_buffer_to_buffer(buffer, 0, staging, 0, buffer.size());
        });
        Pending::new(readback.finish(|bytes| bytemuck::pod_collect_to_vec(bytes)))
    }
}
