//! How far sound has gone since the start, through any changes of `time_scale` and `sound_speed`.

use anyhow::Result;

use super::arrays::SOUND_TRAVEL;
use super::params::{SOUND_SPEED, TIME_SCALE};
use crate::sims::{Params, Start, State};

/// The latest step at which the pace of sound changed, and how far it had gone by then.
///
/// Counting from there, and not adding up step by step, gives the same bits however steps are batched.
#[derive(Clone, Copy, Default, PartialEq)]
pub struct SoundClock {
    step: f64,
    cells: f64,
}

fn cells_per_step(params: &Params) -> f64 {
    params.real(&TIME_SCALE) * params.real(&SOUND_SPEED)
}

impl SoundClock {
    pub fn new(start: &Start) -> Result<Self> {
        // A data file starts time afresh.
        let Some(state) = start.state.filter(|_| start.step > 0) else { return Ok(Self::default()) };
        let stored = state.optional::<f64>(SOUND_TRAVEL, 2)?;
        Ok(stored.map_or_else(Self::default, |stored| Self { step: stored[0], cells: stored[1] }))
    }

    pub fn cells_at(self, step: u64, params: &Params) -> f64 {
        self.cells + (step as f64 - self.step) * cells_per_step(params)
    }

    pub fn note_change(&mut self, step: u64, old: &Params, new: &Params) {
        if cells_per_step(old) != cells_per_step(new) {
            *self = Self { step: step as f64, cells: self.cells_at(step, old) };
        }
    }

    pub fn add_to(self, state: State) -> State {
        if self == Self::default() { state } else { state.with(SOUND_TRAVEL, vec![self.step, self.cells]) }
    }
}
