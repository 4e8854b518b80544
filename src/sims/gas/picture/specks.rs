//! Tracers and smoke: specks on the device that drift as the gas is stepped.

use anyhow::Result;
use glam::{UVec2, uvec2};

use crate::gpu::wgsl::gas::{drift, tracers};
use crate::gpu::{BoundKernel, Gpu, Shader, Variant};
use crate::sims::Params;
use crate::sims::gas::params::{SMOKE, TRACERS};
use crate::sims::gas::wiring::Wiring;

pub static DRIFT: Shader = Shader { name: "gas/drift", source: drift::SOURCE, layouts: &[] };

pub const TRACER_COUNT: u32 = 2048;
pub const PUFF_COUNT: u32 = tracers::SMOKE_LINES * tracers::PUFFS_PER_LINE;
const SPECK_BYTES: u64 = 16;

pub struct Specks {
    pub tracers: wgpu::Buffer,
    pub smoke: wgpu::Buffer,
}

impl Specks {
    pub fn new(gpu: &Gpu) -> Self {
        let buffer = |count| gpu.storage("specks", u64::from(count) * SPECK_BYTES);
        Self { tracers: buffer(TRACER_COUNT), smoke: buffer(PUFF_COUNT) }
    }

    pub fn drift(&self, wiring: Wiring, params: &Params) -> Result<Drift> {
        let mut kernels = Vec::new();
        for is_smoke in shown(params) {
            let (buffer, count) =
                if is_smoke { (&self.smoke, PUFF_COUNT) } else { (&self.tracers, TRACER_COUNT) };
            let kernel = wiring.gpu.kernel(&variant(wiring, is_smoke))?;
            let bind =
                |from| kernel.bind(&wiring.reading(from, &[(tracers::TRACERS, buffer.as_entire_binding())]));
            kernels.push(([0, 1].map(bind), count));
        }
        Ok(Drift(kernels))
    }
}

/// For each kind of speck that is shown, whether it is smoke.
fn shown(params: &Params) -> impl Iterator<Item = bool> {
    [false, true].into_iter().filter(|is_smoke| params.switch(if *is_smoke { &SMOKE } else { &TRACERS }))
}

fn variant(wiring: Wiring, is_smoke: bool) -> Variant {
    Variant::new(&DRIFT, &wiring.sampling(&[("SMOKE", is_smoke.into())]))
}

/// What carries the specks that are shown: a kernel for each of the two buffers, and their count.
pub struct Drift(Vec<([BoundKernel; 2], u32)>);

impl Drift {
    pub fn variants(wiring: Wiring, params: &Params) -> Vec<Variant> {
        shown(params).map(|is_smoke| variant(wiring, is_smoke)).collect()
    }

    pub fn dispatch(&self, pass: &mut wgpu::ComputePass, buffer: usize) {
        for (kernels, count) in &self.0 {
            kernels[buffer].dispatch(pass, in_pairs(*count));
        }
    }
}

/// Threads for a plain list, in workgroups that are two rows high.
pub fn in_pairs(count: u32) -> UVec2 {
    uvec2(count / 2, 2)
}
