//! Queues the gas's steps: many at once, or a long one in parts.

use std::ops::Range;

use anyhow::Result;
use glam::uvec2;

use super::Gas;
use super::picture::Drift;
use super::rule::Rule;
use crate::gpu::BoundKernel;
use crate::sims::StepPart;

const MOST_SUBSTEPS_PER_SUBMISSION: u64 = 256;

/// The dispatches of a substep. Each stage reads one buffer and writes the other.
struct Substep {
    stages: Vec<[BoundKernel; 2]>,
    drift: Option<Drift>,
}

impl Gas {
    fn prepare_substep(&mut self, rule: &Rule) -> Result<Substep> {
        if self.edited {
            self.wiring().mark_reach()?;
            self.edited = false;
        }
        Ok(Substep {
            stages: self.wiring().stages(rule)?,
            drift: self.picture.drift(self.wiring(), &self.params)?,
        })
    }

    fn note_stepped(&mut self, step: u64) {
        self.step = step;
        self.profile.note_change();
    }

    pub(super) fn step_whole(&mut self, steps: Range<u64>) -> Result<()> {
        let rule = Rule::new(&self.params);
        let Substep { stages, drift } = self.prepare_substep(&rule)?;
        let substeps = (steps.end - steps.start).saturating_mul(rule.substeps);
        let tiles = self.wiring().tiles();
        let cells = self.field.size.element_product() as usize * stages.len();
        self.note_stepped(steps.end);
        self.gpu.compute_steps(0..substeps, cells, MOST_SUBSTEPS_PER_SUBMISSION, |pass, batch| {
            for _ in batch {
                for stage in &stages {
                    stage[self.field.current].dispatch_workgroups(pass, tiles);
                    self.field.current ^= 1;
                }
                if let Some(drift) = &drift {
                    drift.dispatch(pass, self.field.current);
                }
            }
        })
    }

    /// Queues about `share` of a step, in bands. A band is one row of tiles, in one stage of one substep.
    ///
    /// The buffer that a stage reads stays whole until the stage ends, so the gas can be drawn between any two.
    pub(super) fn step_bands(&mut self, step: u64, share: f64) -> Result<StepPart> {
        let mut rule = Rule::new(&self.params);
        let Substep { stages, drift } = self.prepare_substep(&rule)?;
        let tiles = self.wiring().tiles();
        let bands_per_stage = u64::from(tiles.y);
        let bands = rule.substeps * stages.len() as u64 * bands_per_stage;
        let first = self.bands_queued;
        let end = first.saturating_add(((share * bands as f64) as u64).max(1)).min(bands);
        while self.bands_queued < end {
            let stage = (self.bands_queued / bands_per_stage) as usize % stages.len();
            let first_row = self.bands_queued % bands_per_stage;
            let rows = (bands_per_stage - first_row).min(end - self.bands_queued);
            rule.grid.first_tile = uvec2(0, first_row as u32);
            self.gpu.write(&self.grid, &rule.grid);
            self.gpu.compute(|pass| {
                stages[stage][self.field.current].dispatch_workgroups(pass, tiles.with_y(rows as u32));
                if first_row + rows < bands_per_stage {
                    return;
                }
                self.field.current ^= 1;
                if let Some(drift) = drift.as_ref().filter(|_| stage + 1 == stages.len()) {
                    drift.dispatch(pass, self.field.current);
                }
            });
            self.bands_queued += rows;
        }
        self.gpu.write(&self.grid, &Rule::new(&self.params).grid);
        let is_last = end == bands;
        if is_last {
            self.bands_queued = 0;
            self.note_stepped(step + 1);
        }
        self.gpu.check()?;
        Ok(StepPart { share: if bands == 0 { 1.0 } else { (end - first) as f64 / bands as f64 }, is_last })
    }
}
