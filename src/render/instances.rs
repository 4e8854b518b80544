//! Vertex buffers for a frame's instances, kept from one frame to the next.

use bytemuck::Pod;

use crate::gpu::Gpu;

/// More than this goes in several buffers, which no adapter's limit refuses.
const BYTES_PER_BUFFER: usize = 32 << 20;

pub(super) struct Instances {
    gpu: Gpu,
    buffers: Vec<wgpu::Buffer>,
    /// How many of them this frame has filled.
    used: usize,
}

impl Instances {
    pub fn new(gpu: &Gpu) -> Self {
        Self { gpu: gpu.clone(), buffers: Vec::new(), used: 0 }
    }

    pub fn start_frame(&mut self) {
        self.used = 0;
    }

    /// Draws four corners for each of `instances`, with the pipeline that `pass` has.
    pub fn draw<T: Pod>(&mut self, pass: &mut wgpu::RenderPass, instances: &[T]) {
        for batch in instances.chunks(BYTES_PER_BUFFER / size_of::<T>()) {
            let buffer = self.next_buffer(size_of_val(batch) as u64);
            self.gpu.queue.write_buffer(&buffer, 0, bytemuck::cast_slice(batch));
            pass.set_vertex_buffer(0, buffer.slice(..));
            pass.draw(0..4, 0..batch.len() as u32);
        }
    }

    fn next_buffer(&mut self, bytes: u64) -> wgpu::Buffer {
        let create = || self.gpu.buffer("instances", bytes.next_power_of_two(), wgpu::BufferUsages::VERTEX);
        match self.buffers.get_mut(self.used) {
            Some(buffer) if buffer.size() >= bytes => {}
            Some(buffer) => *buffer = create(),
            None => self.buffers.push(create()),
        }
        self.used += 1;
        self.buffers[self.used - 1].clone()
    }
}
