//! The device, and the few ways in which simulations and the renderer use it.

mod bandwidth;
mod device;
mod pipelines;
mod queue;
mod readback;
mod shader;
mod sheet;

pub use bandwidth::COPY;
pub use device::{Gpu, LazyGpu};
pub use pipelines::Variant;
pub use queue::Fence;
pub use shader::{BoundKernel, Kernel, Layout, Shader};
pub(crate) use shader::{shared_struct, wgsl};
pub use sheet::{Sheet, bands};
