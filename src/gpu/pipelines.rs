//! Compiles each variant of a shader once per device: in the background for the window, and on demand otherwise.

use std::collections::HashMap;
use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use anyhow::Result;

use super::{Gpu, Kernel, Shader};
use crate::base::error::DeviceFault;
use crate::base::job::Job;
use crate::base::pending::{count_blocking_wait, poll_once};

/// A compute shader with values for its override constants.
#[derive(Clone)]
pub struct Variant {
    pub shader: &'static Shader,
    pub constants: Vec<(&'static str, f64)>,
}

impl Variant {
    pub fn new(shader: &'static Shader, constants: &[(&'static str, f64)]) -> Self {
        Self { shader, constants: constants.to_vec() }
    }

    fn key(&self) -> Key {
        (self.shader.name, self.constants.iter().map(|(name, value)| (*name, value.to_bits())).collect())
    }
}

type Key = (&'static str, Vec<(&'static str, u64)>);

#[derive(Default)]
struct Entry {
    pipeline: Arc<OnceLock<Result<wgpu::ComputePipeline, String>>>,
    /// Kept because dropping a job cancels it.
    compilation: Option<Job<()>>,
}

#[derive(Default)]
pub(super) struct Pipelines(Mutex<HashMap<Key, Entry>>);

impl Gpu {
    /// Whether [`Self::kernel`] would return at once for all of `variants`. Starts compiling the others.
    pub fn are_compiled(&self, variants: &[Variant]) -> bool {
        let mut entries = self.pipelines.0.lock().unwrap_or_else(PoisonError::into_inner);
        let mut are_all_compiled = true;
        for variant in variants {
            let entry = entries.entry(variant.key()).or_default();
            if entry.pipeline.get().is_some() {
                continue;
            }
            are_all_compiled = false;
            entry.compilation.get_or_insert_with(|| {
                let gpu = self.clone();
                let variant = variant.clone();
                let pipeline = entry.pipeline.clone();
                Job::spawn(async move {
                    pipeline.get_or_init(|| gpu.compile(&variant));
                    Ok(())
                })
            });
        }
        are_all_compiled
    }

    /// The variant's `main`. Blocks if it has yet to be compiled.
    pub fn kernel(&self, variant: &Variant) -> Result<Kernel> {
        let mut entries = self.pipelines.0.lock().unwrap_or_else(PoisonError::into_inner);
        let pipeline = entries.entry(variant.key()).or_default().pipeline.clone();
        drop(entries);
        if pipeline.get().is_none() {
            count_blocking_wait();
        }
        match pipeline.get_or_init(|| self.compile(variant)) {
            Ok(pipeline) => Ok(Kernel::new(&self.device, pipeline)),
            Err(reason) => Err(DeviceFault(reason.clone()).into()),
        }
    }

    /// A failure is kept from the device, so that only those who need this shader meet it.
    pub(super) fn compile(&self, variant: &Variant) -> Result<wgpu::ComputePipeline, String> {
        let outer = self.device.push_error_scope(wgpu::ErrorFilter::Internal);
        let inner = self.device.push_error_scope(wgpu::ErrorFilter::Validation);
        let pipeline = self.create_pipeline(variant);
        let errors = [inner, outer].map(|scope| poll_once(std::pin::pin!(scope.pop())).flatten());
        let Some(error) = errors.into_iter().flatten().next() else { return Ok(pipeline) };
        log::error!("{error}");
        if self.check().is_ok() {
            self.give_way();
        }
        let adapter = self.adapter.get_info();
        Err(format!(
            "{} ({}) cannot compile the shader {}. A newer graphics driver may; RUST_LOG=warn shows the compiler's message",
            adapter.name, adapter.backend, variant.shader.name
        ))
    }

    fn create_pipeline(&self, variant: &Variant) -> wgpu::ComputePipeline {
        self.device.create_compute_pipeline(&wgpu::ComputePipelineDescriptor {
            label: Some(variant.shader.name),
            layout: None,
            module: &self.module(variant.shader),
            entry_point: Some("main"),
            compilation_options: wgpu::PipelineCompilationOptions {
                constants: &variant.constants,
                ..Default::default()
            },
            cache: None,
        })
    }
}
