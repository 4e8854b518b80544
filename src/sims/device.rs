//! What a simulation whose state lives on the GPU has beyond the others.

use std::any::Any;
use std::future::Future;

use anyhow::Result;

use super::{Params, State};
use crate::base::job::Job;
use crate::base::pending::Pending;
use crate::gpu::Gpu;

/// Work in memory on more cells than this would show as a slow frame.
const MOST_CELLS_IN_A_FRAME: usize = 1 << 17;

pub trait OnDevice {
    fn gpu(&self) -> &Gpu;

    /// Carries on with whatever an earlier call left unfinished, such as an upload or a large edit, and says
    /// whether all is done. Until then, the simulation may only be drawn.
    fn settle(&mut self) -> Result<bool>;

    /// Whether the shaders for a step are compiled. It starts compiling those that are not.
    fn can_step(&self) -> bool;

    /// Whether it has [`Self::step_in_parts`].
    fn can_split_steps(&self) -> bool;

    /// Queues about `share` of the step with this number. Until its last part, the simulation may only be drawn,
    /// restored, or given the next part.
    fn step_in_parts(&mut self, step: u64, share: f64) -> Result<StepPart>;

    /// Gets ready to draw, without waiting.
    fn prepare_picture(&mut self) -> Result<PictureStatus>;

    /// The least that a step reads and writes for each cell.
    fn bytes_per_cell(&self) -> u64;

    /// A copy of the state that stays on the device.
    fn copy_state(&self) -> Result<Box<dyn DeviceState>>;

    /// Returns, in place, to one of its own copies, which was taken at `step` under `params`.
    fn restore(&mut self, copy: &dyn DeviceState, step: u64, params: &Params) -> Result<()>;
}

/// What [`OnDevice::step_in_parts`] has queued.
pub struct StepPart {
    pub share: f64,
    pub is_last: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum PictureStatus {
    /// Drawing now would have to wait, as for a shader.
    Unavailable,
    /// Part of the picture rests on a readback, and would show an earlier step.
    Lagging,
    Current,
}

/// See [`OnDevice::copy_state`].
pub trait DeviceState: Any + Send + Sync {
    fn bytes(&self) -> usize;

    /// Reads it back, a band at a time.
    fn read(&self) -> Pending<State>;
}

/// Does `work` on so many `cells` in the background, unless it is small enough for whoever asks for the result.
pub(super) fn sized_work<T: Send + 'static>(
    cells: usize,
    work: impl Future<Output = Result<T>> + Send + 'static,
) -> Pending<T> {
    if cells > MOST_CELLS_IN_A_FRAME { Job::spawn(work).into_pending() } else { Pending::new(work) }
}
