//! Times work by the device's own clock, where the adapter has timestamp queries.

use std::time::{Duration, Instant};

use anyhow::Result;

use super::Gpu;

/// Times what is submitted between [`Self::start`] and [`Self::stop`]. For benchmarks: both block.
pub struct Stopwatch {
    gpu: Gpu,
    began: Instant,
    timestamps: Option<wgpu::QuerySet>,
}

impl Stopwatch {
    /// Whether `gpu` is timed by its own clock, and not by the CPU's.
    pub fn has_timestamps(gpu: &Gpu) -> bool {
        gpu.device.features().contains(wgpu::Features::TIMESTAMP_QUERY)
    }

    /// Starts once the work submitted so far is done.
    pub fn start(gpu: &Gpu) -> Result<Self> {
        let descriptor = wgpu::QuerySetDescriptor { label: None, ty: wgpu::QueryType::Timestamp, count: 2 };
        let timestamps = Self::has_timestamps(gpu).then(|| gpu.device.create_query_set(&descriptor));
        gpu.wait()?;
        let stopwatch = Self { gpu: gpu.clone(), began: Instant::now(), timestamps };
        stopwatch.stamp(0);
        Ok(stopwatch)
    }

    /// Waits for the work, and gives the time that it took.
    pub fn stop(self) -> Result<Duration> {
        self.stamp(1);
        self.gpu.wait()?;
        let by_cpu = self.began.elapsed();
        // Some drivers skip an empty pass, and stamp nothing or nonsense.
        let by_device = self.read_timestamps()?.filter(|time| !time.is_zero() && *time <= by_cpu);
        Ok(by_device.unwrap_or(by_cpu))
    }

    fn stamp(&self, index: u32) {
        let Some(query_set) = &self.timestamps else { return };
        let timestamp_writes = Some(wgpu::ComputePassTimestampWrites {
            query_set,
            beginning_of_pass_write_index: None,
            end_of_pass_write_index: Some(index),
        });
        let descriptor = wgpu::ComputePassDescriptor { label: None, timestamp_writes };
        self.gpu.submit(|encoder| drop(encoder.begin_compute_pass(&descriptor)));
    }

    fn read_timestamps(&self) -> Result<Option<Duration>> {
        let Some(timestamps) = &self.timestamps else { return Ok(None) };
        let usage = wgpu::BufferUsages::QUERY_RESOLVE | wgpu::BufferUsages::COPY_SRC;
        let resolved = self.gpu.buffer("timestamps", 2 * u64::from(wgpu::QUERY_SIZE), usage);
        self.gpu.submit(|encoder| encoder.resolve_query_set(timestamps, 0..2, &resolved, 0));
        let ticks: Vec<u64> = self.gpu.read(&resolved).wait()?;
        let tick_ns = f64::from(self.gpu.queue.get_timestamp_period());
        Ok(ticks[1].checked_sub(ticks[0]).map(|ticks| Duration::from_nanos((ticks as f64 * tick_ns) as u64)))
    }
}
