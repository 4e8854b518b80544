//! The order in which adapters are tried, and those that have let this process down.

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Mutex, PoisonError};

use wgpu::{Adapter, AdapterInfo, Backend, DeviceType, PowerPreference};

/// Those that failed, as at compiling a shader, while there was another to try.
static REJECTED: Mutex<Vec<AdapterInfo>> = Mutex::new(Vec::new());
static CALLS_FOR_ANOTHER: AtomicBool = AtomicBool::new(false);

/// Those that run compute shaders and, if there is one, can draw to `surface`. The best comes first.
pub fn candidates(instance: &wgpu::Instance, surface: Option<&wgpu::Surface>) -> Vec<Adapter> {
    let mut adapters = pollster::block_on(instance.enumerate_adapters(wgpu::Backends::all()));
    adapters.retain(|adapter| {
        let computes =
            adapter.get_downlevel_capabilities().flags.contains(wgpu::DownlevelFlags::COMPUTE_SHADERS);
        let draws = surface.is_none_or(|surface| adapter.is_surface_supported(surface));
        computes && draws && !is_rejected(adapter)
    });
    let saves_power = PowerPreference::from_env() == Some(PowerPreference::LowPower);
    adapters.sort_by_key(|adapter| rank(&adapter.get_info(), saves_power));
    adapters
}

/// By the kind of device, as wgpu does it, and then with OpenGL last.
fn rank(adapter: &AdapterInfo, saves_power: bool) -> (u8, bool) {
    let device = match adapter.device_type {
        DeviceType::DiscreteGpu => u8::from(saves_power),
        DeviceType::IntegratedGpu => u8::from(!saves_power),
        DeviceType::Other => 2,
        DeviceType::VirtualGpu => 3,
        DeviceType::Cpu => 4,
    };
    (device, adapter.backend == Backend::Gl)
}

/// Whether one of `others` is worth moving every simulation to, for the sake of one that `own` cannot run.
pub fn has_spare(own: &Adapter, others: &[Adapter]) -> bool {
    let is_software = |adapter: &Adapter| adapter.get_info().device_type == DeviceType::Cpu;
    others.iter().any(|other| is_software(own) || !is_software(other))
}

pub fn is_rejected(adapter: &Adapter) -> bool {
    REJECTED.lock().unwrap_or_else(PoisonError::into_inner).contains(&adapter.get_info())
}

/// Leaves `adapter` out of all later searches.
pub fn reject(adapter: &Adapter) {
    let mut rejected = REJECTED.lock().unwrap_or_else(PoisonError::into_inner);
    if !rejected.contains(&adapter.get_info()) {
        rejected.push(adapter.get_info());
        CALLS_FOR_ANOTHER.store(true, Ordering::Relaxed);
    }
}

/// True once for each adapter that has been rejected. What failed may then work on a newly opened device.
pub fn take_call_for_another_backend() -> bool {
    CALLS_FOR_ANOTHER.swap(false, Ordering::Relaxed)
}
