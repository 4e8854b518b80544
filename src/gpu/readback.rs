//! Copies results from the device to memory.

use anyhow::{Context, Result};
use bytemuck::Pod;

use super::Gpu;
use crate::base::pending::Pending;

impl Gpu {
    pub fn read<T: Pod + Send>(&self, buffer: &wgpu::Buffer) -> Pending<Vec<T>> {
        Pending::ready(self.read_back(
            buffer.size(),
            |encoder, staging| encoder.copy_buffer_to_buffer(buffer, 0, staging, 0, buffer.size()),
            |bytes| bytemuck::pod_collect_to_vec(bytes),
        ))
    }

    /// Lets `copy` fill a staging buffer, waits for it, and hands its bytes to `take`.
    pub(super) fn read_back<T>(
        &self,
        bytes: u64,
        copy: impl FnOnce(&mut wgpu::CommandEncoder, &wgpu::Buffer),
        take: impl FnOnce(&[u8]) -> T,
    ) -> Result<T> {
        let staging = self.buffer("staging", bytes, wgpu::BufferUsages::MAP_READ);
        self.submit(|encoder| copy(encoder, &staging));
        let (sender, mapped) = std::sync::mpsc::channel();
        staging.map_async(wgpu::MapMode::Read, .., move |result| drop(sender.send(result)));
        self.wait()?;
        // Another thread's poll may be the one that runs the callback, a moment after ours returns.
        mapped.recv()?.context("cannot read from the graphics device")?;
        Ok(take(&staging.get_mapped_range(..)?))
    }
}
