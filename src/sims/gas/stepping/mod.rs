//! Queues the gas's steps, by the classic rule or as a fluid: many at once, or a long one in parts.

pub mod classic;
pub mod fluid;
mod fluid_rule;
pub mod rule;

use std::ops::Range;

use anyhow::Result;

use super::Gas;
use super::params::{TIME_SCALE, has_pressure};
use super::picture::specks::Drift;
use crate::gpu::Variant;
use crate::sims::StepPart;
use fluid::Sweeps;

/// What stepping keeps from one call to the next.
#[derive(Default)]
pub struct Stepping {
    /// Whether the device knows how fast the gas is, as it has to before a step.
    knows_speeds: bool,
    sweeps: Option<Sweeps>,
    /// How many bands of a step that goes in parts have been queued.
    bands_queued: u64,
    fluid_bands: fluid::Bands,
}

impl Stepping {
    /// For when the cells, the sheets or the parameters have changed.
    pub fn note_edit(&mut self) {
        self.knows_speeds = false;
        self.sweeps = None;
    }

    pub fn abandon_step(&mut self) {
        self.bands_queued = 0;
    }

    /// The next of a step's `bands`: about `share` of them, and at least one.
    fn take_bands(&mut self, bands: u64, share: f64) -> (Range<u64>, StepPart) {
        let first = self.bands_queued;
        let end = first.saturating_add(((share * bands as f64) as u64).max(1)).min(bands);
        self.bands_queued = end;
        (first..end, StepPart { share: (end - first) as f64 / bands as f64, is_last: end == bands })
    }
}

impl Gas {
    /// All that a step runs.
    pub(super) fn step_variants(&self) -> Vec<Variant> {
        let mut variants = if has_pressure(&self.params) {
            fluid::variants(self.wiring(), &self.params).into()
        } else {
            classic::variants(self.wiring(), &self.params)
        };
        variants.extend(Drift::variants(self.wiring(), &self.params));
        variants
    }

    pub(super) fn step_whole(&mut self, steps: Range<u64>) -> Result<()> {
        if self.params.real(&TIME_SCALE) > 0.0 {
            let drift = self.picture.specks.drift(self.wiring(), &self.params)?;
            if has_pressure(&self.params) {
                self.step_fluid(steps.clone(), &drift)?;
            } else {
                self.step_classic(steps.clone(), &drift)?;
            }
        }
        self.note_stepped(steps.end);
        Ok(())
    }

    /// Queues about `share` of a step. The gas can be drawn between any two parts.
    pub(super) fn step_bands(&mut self, step: u64, share: f64) -> Result<StepPart> {
        let drift = self.picture.specks.drift(self.wiring(), &self.params)?;
        let part = if self.params.real(&TIME_SCALE) == 0.0 {
            StepPart { share: 1.0, is_last: true }
        } else if has_pressure(&self.params) {
            self.step_fluid_in_bands(step, share, &drift)?
        } else {
            self.step_classic_in_bands(share, &drift)?
        };
        if part.is_last {
            self.stepping.bands_queued = 0;
            self.note_stepped(step + 1);
        }
        self.gpu.check()?;
        Ok(part)
    }

    fn note_stepped(&mut self, step: u64) {
        self.step = step;
        self.picture.note_change();
    }
}
