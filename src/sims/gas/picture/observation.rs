//! All that the picture needs to have read back from the device, as of one moment.

use anyhow::Result;
use glam::{DVec2, uvec2};

use super::streamlines;
use super::survey::Survey;
use super::views::Scale;
use crate::base::pending::Pending;
use crate::gpu::Variant;
use crate::sims::gas::Gas;
use crate::sims::gas::instruments::gauges::{self, Forces, Reading};
use crate::sims::gas::instruments::probes::Probe;
use crate::sims::gas::params::{FORCES, PROFILE, STREAMLINES, has_pressure};

pub struct Observation {
    pub step: u64,
    /// How far sound had gone.
    pub sound_travel: f64,
    /// The scale that was surveyed for, before any fitting.
    pub scale: Scale,
    pub survey: Option<Survey>,
    pub streamlines: Vec<Vec<DVec2>>,
    pub forces: Forces,
    pub middle_row: Vec<Reading>,
    /// Each line probe, with its place among all the probes.
    pub lines: Vec<(usize, Probe, Vec<Reading>)>,
}

impl Gas {
    fn shows_forces(&self) -> bool {
        self.params.switch(&FORCES) && has_pressure(&self.params) && self.field.has_obstacles()
    }

    fn needs_survey(&self) -> bool {
        Scale::needs_survey(&self.params) || self.params.switch(&STREAMLINES) || self.shows_forces()
    }

    pub(super) fn observation_variants(&self) -> Vec<Variant> {
        Vec::from_iter(self.needs_survey().then(|| Survey::variant(self.wiring())))
    }

    /// It has arrived at once if nothing that is shown needs the device.
    pub(super) fn observe(&self) -> Result<Pending<Observation>> {
        let wiring = self.wiring();
        let size = self.field.size;
        let scale = Scale::new(&self.params, None);
        let traces = self.params.switch(&STREAMLINES);
        let survey = self.needs_survey().then(|| Survey::read(wiring, scale.quantity, traces)).transpose()?;
        let forces = self.shows_forces().then(|| gauges::read_forces(wiring)).transpose()?;
        let row_length = if self.params.text(&PROFILE) == "none" { 0 } else { size.x };
        let middle_row = gauges::read_cells(wiring, (0..row_length).map(|x| uvec2(x, size.y / 2)))?;
        let mut lines = Vec::new();
        for (index, probe) in self.probes.iter().enumerate().filter(|(_, probe)| !probe.is_point()) {
            let readings = gauges::read_cells(wiring, probe.stations(size).map(|station| station.cell))?;
            lines.push((index, probe.clone(), readings));
        }
        let mut observation = Observation {
            step: self.step,
            sound_travel: self.clock.cells_at(self.step, &self.params),
            scale,
            survey: None,
            streamlines: Vec::new(),
            forces: Forces::default(),
            middle_row: Vec::new(),
            lines: Vec::new(),
        };
        Ok(Pending::new(async move {
            if let Some(survey) = survey {
                let survey = observation.survey.insert(survey.await?);
                if traces {
                    observation.streamlines = streamlines::trace(survey);
                }
            }
            if let Some(forces) = forces {
                observation.forces = forces.await?;
            }
            observation.middle_row = middle_row.await?;
            for (index, probe, readings) in lines {
                observation.lines.push((index, probe, readings.await?));
            }
            Ok(observation)
        }))
    }
}
