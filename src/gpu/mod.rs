//! The device, and the few ways in which simulations and the renderer use it.

mod adapters;
mod bandwidth;
mod device;
mod pipelines;
mod queue;
mod readback;
mod shader;
mod shapes;
mod sheet;
mod stopwatch;
pub(crate) mod wgsl;

pub use adapters::take_call_for_another_backend;
pub use bandwidth::{COPY, COPY_SHAPES};
pub use device::{Gpu, LazyGpu};
pub use pipelines::Variant;
pub use queue::Fence;
pub(crate) use shader::shared_struct;
pub use shader::{Binding, BoundKernel, Kernel, Layout, Shader};
pub use shapes::{Kernels, Shape, ShapeTable};
pub use sheet::{Sheet, bands};
pub use stopwatch::Stopwatch;
