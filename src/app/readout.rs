//! A measurement for the panels, which arrives after the frame that asked for it.

use anyhow::Result;
use glam::DVec2;

use crate::base::pending::{Pending, take_if_arrived};
use crate::run::History;
use crate::run::history::Moment;
use crate::sims::Stat;

pub(super) const STATS_INTERVAL_SECONDS: f64 = 0.25;

/// Each value is stamped with what it is a measurement of, such as a moment of the history.
pub(super) struct Readout<Stamp, T> {
    latest: Option<(Stamp, T)>,
    arriving: Option<Pending<(Stamp, T)>>,
}

impl<Stamp, T> Default for Readout<Stamp, T> {
    fn default() -> Self {
        Self { latest: None, arriving: None }
    }
}

impl<Stamp: PartialEq + Send + 'static, T: Send + 'static> Readout<Stamp, T> {
    pub fn holding(stamp: Stamp, value: T) -> Self {
        Self { latest: Some((stamp, value)), arriving: None }
    }

    pub fn latest(&self) -> Option<&(Stamp, T)> {
        self.latest.as_ref()
    }

    pub fn is_arriving(&self) -> bool {
        self.arriving.is_some()
    }

    /// Takes the value that was asked for, if it has arrived.
    pub fn collect(&mut self) -> Result<()> {
        if let Some(arrived) = take_if_arrived(&mut self.arriving)? {
            self.latest = Some(arrived);
        }
        Ok(())
    }

    /// Asks for a new value, unless one is on its way or the latest has this stamp.
    pub fn refresh(&mut self, stamp: Stamp, measure: impl FnOnce() -> Pending<T>) {
        if self.arriving.is_none() && self.latest.as_ref().is_none_or(|(latest, _)| *latest != stamp) {
            self.arriving = Some(measure().map(|value| (stamp, value)));
        }
    }
}

/// What a tab shows of its run, apart from the picture.
#[derive(Default)]
pub(super) struct Readouts {
    stats: Readout<Moment, Vec<Stat>>,
    stats_asked_at: f64,
    probe: Readout<(Moment, DVec2), Option<String>>,
}

impl Readouts {
    pub fn holding(moment: Moment, stats: Vec<Stat>) -> Self {
        Self { stats: Readout::holding(moment, stats), ..Self::default() }
    }

    pub fn are_arriving(&self) -> bool {
        self.stats.is_arriving() || self.probe.is_arriving()
    }

    pub fn collect(&mut self) -> Result<()> {
        self.stats.collect().and(self.probe.collect())
    }

    pub fn refresh(&mut self, history: &History, is_running: bool, pointer: Option<DVec2>, now: f64) {
        if pointer.is_none() {
            self.probe = Readout::default();
        }
        if !history.is_caught_up() {
            return;
        }
        let present = history.present();
        if !is_running || now - self.stats_asked_at >= STATS_INTERVAL_SECONDS {
            self.stats_asked_at = now;
            self.stats.refresh(present, || history.run().sim().measure());
        }
        if let Some(point) = pointer {
            self.probe.refresh((present, point), || history.run().sim().read_probe(point));
        }
    }

    /// With their step.
    pub fn stats(&self) -> (u64, &[Stat]) {
        self.stats.latest().map_or((0, &[]), |(moment, stats)| (moment.step, stats))
    }

    /// What is under the pointer, in words.
    pub fn probe(&self) -> Option<&str> {
        self.probe.latest()?.1.as_deref()
    }
}
