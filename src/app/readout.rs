//! A measurement for the panels, which arrives after the frame that asked for it.

use anyhow::Result;

use crate::base::pending::{Pending, take_if_arrived};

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
