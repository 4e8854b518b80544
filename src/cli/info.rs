//! `simdeck info`: the adapter that simdeck would use, and its limits.

use anyhow::Result;

use crate::files::npy::MAX_SIDE;
use crate::gpu::Gpu;

pub fn main() -> Result<()> {
    let gpu = Gpu::headless()?;
    let (adapter, limits) = (gpu.adapter.get_info(), gpu.device.limits());
    let side = limits.max_texture_dimension_2d;
    let lines = [
        ("adapter", adapter.name),
        ("type", format!("{:?}", adapter.device_type)),
        ("backend", adapter.backend.to_string()),
        ("driver", format!("{} {}", adapter.driver, adapter.driver_info)),
        ("largest texture", format!("{side} a side")),
        ("largest buffer", format!("{} MiB", limits.max_buffer_size >> 20)),
        ("largest grid", format!("{} cells a side, memory permitting", side.min(MAX_SIDE))),
    ];
    lines.iter().try_for_each(|(name, value)| super::print(format!("{:17}{value}", format!("{name}:"))))
}
