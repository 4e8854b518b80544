//! `simdeck info`: the adapter that simdeck would use, its kernels and its limits.

use anyhow::Result;

use crate::formats::npy::MAX_SIDE;
use crate::gpu::{Gpu, Kernels, ShapeTable};
use crate::sims::{gas, powder};

pub fn main() -> Result<()> {
    let gpu = Gpu::headless()?;
    let (adapter, limits) = (gpu.adapter.get_info(), gpu.device.limits());
    let side = limits.max_texture_dimension_2d;
    let cause = if Kernels::from_environment()?.is_some() {
        "set by SIMDECK_KERNELS"
    } else {
        "chosen for the adapter"
    };
    let kernels = format!("{} ({cause})", gpu.kernels().name());
    let shapes = |table| describe_shapes(table, gpu.kernels());
    let lines = [
        ("adapter", adapter.name),
        ("type", format!("{:?}", adapter.device_type)),
        ("backend", adapter.backend.to_string()),
        ("driver", format!("{} {}", adapter.driver, adapter.driver_info)),
        ("kernels", kernels),
        ("gas shapes", shapes(&gas::STEP_SHAPES)),
        ("fluid shapes", shapes(&gas::FLUID_SHAPES)),
        ("powder shapes", shapes(&powder::STEP_SHAPES)),
        ("physics shapes", shapes(&powder::COLUMN_SHAPES)),
        ("largest texture", format!("{side} a side")),
        ("largest buffer", format!("{} MiB", limits.max_buffer_size >> 20)),
        ("largest grid", format!("{} cells a side, memory permitting", side.min(MAX_SIDE))),
    ];
    lines.iter().try_for_each(|(name, value)| super::print(format!("{:17}{value}", format!("{name}:"))))
}

fn describe_shapes(table: &ShapeTable, kernels: Kernels) -> String {
    if kernels == Kernels::Software {
        return table.software.to_string();
    }
    let describe = |(fewest_cells, shape): &(u32, _)| match fewest_cells.isqrt() {
        0 => format!("{shape}"),
        side => format!("from {side}², {shape}"),
    };
    table.hardware.iter().map(describe).collect::<Vec<_>>().join("; ")
}
