//! Finds an adapter, and turns the device's faults into errors instead of panics.

use std::panic::AssertUnwindSafe;
use std::sync::{Arc, OnceLock, RwLock};

use anyhow::{Context, Result, anyhow, bail};
use bytemuck::Pod;

use super::pipelines::{Pipelines, Variant};
use super::shapes::KernelChoice;
use super::{COPY, adapters};
use crate::base::error::DeviceFault;
use crate::base::pending::poll_once;

/// A handle to the device; clones share it.
#[derive(Clone)]
pub struct Gpu {
    pub adapter: wgpu::Adapter,
    pub device: wgpu::Device,
    pub queue: wgpu::Queue,
    pub(super) pipelines: Arc<Pipelines>,
    /// Read by each submission, and written to hold them all off.
    pub(super) submission_gate: Arc<RwLock<()>>,
    pub(super) choice: KernelChoice,
    /// Whether there is another adapter to move to, if this one cannot compile a shader.
    has_spare: bool,
    fault: Arc<OnceLock<String>>,
}

impl Gpu {
    /// The best adapter, with no window.
    pub fn headless() -> Result<Self> {
        Self::open(&Self::instance(wgpu::InstanceDescriptor::new_without_display_handle()), None)
    }

    /// An instance that honours `WGPU_BACKEND`.
    pub fn instance(mut descriptor: wgpu::InstanceDescriptor) -> wgpu::Instance {
        // Our own shaders write every indirect count, and checking one costs a dispatch of its own.
        descriptor.flags.remove(wgpu::InstanceFlags::VALIDATION_INDIRECT_CALL);
        wgpu::Instance::new(descriptor.with_env())
    }

    /// The best adapter that opens, compiles a shader and, if there is one, can draw to `surface`.
    pub fn open(instance: &wgpu::Instance, surface: Option<&wgpu::Surface>) -> Result<Self> {
        let candidates = adapters::candidates(instance, surface);
        let mut failures = Vec::new();
        for (index, adapter) in candidates.iter().enumerate() {
            let others = &candidates[index + 1..];
            let opened = Self::on_adapter(adapter.clone()).and_then(|gpu| {
                gpu.compile(&Variant::new(&COPY, &[])).map_err(DeviceFault)?;
                Ok(Self { has_spare: adapters::has_spare(adapter, others), ..gpu })
            });
            match opened {
                Ok(gpu) => return Ok(gpu),
                Err(error) => {
                    log::warn!("passing over an adapter: {error:#}");
                    failures.push(format!("{error:#}"));
                }
            }
        }
        if failures.is_empty() {
            return Err(Self::no_adapter());
        }
        bail!(DeviceFault(format!("no graphics adapter works. {}", failures.join(". "))))
    }

    /// A device on this adapter, with no other to give way to.
    pub fn on_adapter(adapter: wgpu::Adapter) -> Result<Self> {
        let choice = KernelChoice::for_adapter(&adapter)?;
        let (device, queue) = pollster::block_on(adapter.request_device(&wgpu::DeviceDescriptor {
            required_features: adapter.features() & wgpu::Features::TIMESTAMP_QUERY,
            required_limits: adapter.limits(),
            memory_hints: wgpu::MemoryHints::MemoryUsage,
            ..Default::default()
        }))
        .with_context(|| format!("cannot open the graphics adapter {}", adapter.get_info().name))?;

        let fault = Arc::new(OnceLock::new());
        let (on_error, on_loss) = (fault.clone(), fault.clone());
        device.on_uncaptured_error(Arc::new(move |error: wgpu::Error| {
            on_error.get_or_init(|| error.to_string());
        }));
        device.set_device_lost_callback(move |_, message| {
            on_loss.get_or_init(|| format!("the device was lost: {message}"));
        });
        Ok(Self {
            adapter,
            device,
            queue,
            pipelines: Arc::default(),
            submission_gate: Arc::default(),
            choice,
            has_spare: false,
            fault,
        })
    }

    /// Has the next search pass this adapter over, if there is another. Says whether there is.
    pub fn give_way(&self) -> bool {
        if self.has_spare {
            adapters::reject(&self.adapter);
        }
        self.has_spare
    }

    /// What to tell someone whose machine offers nothing to draw with.
    pub fn no_adapter() -> anyhow::Error {
        let restriction = std::env::var("WGPU_BACKEND")
            .map(|backend| format!(" WGPU_BACKEND={backend} narrows the search; try without it."))
            .unwrap_or_default();
        anyhow!(DeviceFault(format!(
            "no graphics adapter with compute shaders was found.{restriction} Install your GPU's driver, or \
             Mesa's software Vulkan (Debian and Ubuntu: apt install mesa-vulkan-drivers libvulkan1)"
        )))
    }

    /// Fails if the device has reported a fault.
    pub fn check(&self) -> Result<()> {
        match self.fault.get() {
            Some(fault) => bail!(DeviceFault(format!("the graphics device failed: {fault}"))),
            None => Ok(()),
        }
    }

    /// Runs `work`, and records a panic in it as a fault. wgpu and egui panic where they meet a lost device.
    pub fn catching_loss<T>(&self, work: impl FnOnce() -> T) -> Result<T> {
        std::panic::catch_unwind(AssertUnwindSafe(work)).map_err(|panic| {
            let message = panic.downcast_ref::<String>().map_or("its driver gave up", String::as_str);
            let fault = self.fault.get_or_init(|| message.trim().into());
            anyhow!(DeviceFault(format!("the graphics device failed: {fault}")))
        })
    }

    /// Runs `create`, and fails, leaving the device usable, if it ran out of memory.
    pub fn allocate<T>(&self, what: &str, create: impl FnOnce() -> T) -> Result<T> {
        let scope = self.device.push_error_scope(wgpu::ErrorFilter::OutOfMemory);
        let created = create();
        // Native backends answer at once. Where one does not, a failure shows later, as a fault.
        match poll_once(std::pin::pin!(scope.pop())).flatten() {
            Some(_) => bail!(DeviceFault(format!(
                "the graphics device has too little memory for {what}; choose a smaller size"
            ))),
            None => Ok(created),
        }
    }

    pub fn is_software(&self) -> bool {
        self.adapter.get_info().device_type == wgpu::DeviceType::Cpu
    }

    pub fn uniform<T: Pod>(&self, value: &T) -> wgpu::Buffer {
        // Not mapped at creation, which panics on a device that has been lost.
        let buffer =
            self.buffer(std::any::type_name::<T>(), size_of::<T>() as u64, wgpu::BufferUsages::UNIFORM);
        self.write(&buffer, value);
        buffer
    }

    /// A zeroed buffer that can be copied into.
    pub fn buffer(&self, label: &str, bytes: u64, usage: wgpu::BufferUsages) -> wgpu::Buffer {
        self.device.create_buffer(&wgpu::BufferDescriptor {
            label: Some(label),
            size: bytes,
            usage: usage | wgpu::BufferUsages::COPY_DST,
            mapped_at_creation: false,
        })
    }

    /// A zeroed storage buffer that can be read back.
    pub fn storage(&self, label: &str, bytes: u64) -> wgpu::Buffer {
        self.buffer(label, bytes, wgpu::BufferUsages::STORAGE | wgpu::BufferUsages::COPY_SRC)
    }

    /// Queues a copy of all of `source`.
    pub fn copy_buffer(&self, source: &wgpu::Buffer, target: &wgpu::Buffer) {
        self.submit(|encoder| encoder.copy_buffer_to_buffer(source, 0, target, 0, source.size()));
    }

    pub fn write<T: Pod>(&self, buffer: &wgpu::Buffer, value: &T) {
        self.queue.write_buffer(buffer, 0, bytemuck::bytes_of(value));
    }
}

/// Opens the device on first use, so that the CPU simulations run on machines that have none.
/// Clones share it.
#[derive(Clone, Default)]
pub struct LazyGpu(Arc<OnceLock<Result<Gpu, String>>>);

impl LazyGpu {
    pub fn get(&self) -> Result<&Gpu> {
        let opened = self.0.get_or_init(|| Gpu::headless().map_err(|error| format!("{error:#}")));
        opened.as_ref().map_err(|message| anyhow!(DeviceFault(message.clone())))
    }

    /// Whether it has been opened, and is now of no more use.
    pub(crate) fn has_failed(&self) -> bool {
        let is_spent = |gpu: &Gpu| gpu.check().is_err() || adapters::is_rejected(&gpu.adapter);
        self.0.get().is_some_and(|opened| opened.as_ref().map_or(true, is_spent))
    }
}

impl From<Gpu> for LazyGpu {
    fn from(gpu: Gpu) -> Self {
        Self(Arc::new(OnceLock::from(Ok(gpu))))
    }
}
