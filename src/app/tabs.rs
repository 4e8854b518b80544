//! The tab that is showing, those that have been, and one that is on its way.

use std::sync::Arc;

use anyhow::Result;

use super::documents::Load;
use super::tab::Tab;
use crate::base::job::Job;
use crate::documents::kept::KeptFolder;
use crate::sims::{KINDS, Kind};
use crate::{LazyGpu, Setup};

pub(super) struct Tabs {
    pub current: Tab,
    /// The others by key, once they have been shown.
    shelved: Vec<Option<Tab>>,
    /// One that shows as soon as it is ready.
    pub arriving: Option<Load<Tab>>,
}

/// A simulation's place among the tabs.
pub(super) fn index_of(kind: &Kind) -> usize {
    KINDS.iter().position(|other| other.name == kind.name).unwrap_or_default()
}

impl Tabs {
    pub fn new(first: Tab) -> Self {
        Self { current: first, shelved: KINDS.iter().map(|_| None).collect(), arriving: None }
    }

    /// Of the tab that is showing.
    pub fn index(&self) -> usize {
        index_of(self.current.run().kind())
    }

    pub fn iter(&self) -> impl Iterator<Item = &Tab> {
        self.shelved.iter().flatten().chain([&self.current])
    }

    pub fn iter_mut(&mut self) -> impl Iterator<Item = &mut Tab> {
        self.shelved.iter_mut().flatten().chain([&mut self.current])
    }

    /// Shows a tab, and says so, if it exists.
    pub fn show(&mut self, index: usize) -> bool {
        self.arriving = None;
        if let Some(tab) = self.shelved[index].take() {
            self.switch_to(tab);
        }
        index == self.index()
    }

    /// Starts a tab that does not exist yet.
    pub fn start(&mut self, setup: Setup, gpu: &LazyGpu, kept_folder: Option<Arc<KeptFolder>>) {
        let name = setup.presentation.name.clone();
        self.arriving = Some(Load { name, job: Job::spawn(Tab::create(setup, gpu.clone(), kept_folder)) });
    }

    /// Shows the tab that was started, if it is ready.
    pub fn collect(&mut self) -> Result<()> {
        if let Some(tab) = self.arriving.as_mut().and_then(|load| load.job.try_take()) {
            self.arriving = None;
            self.switch_to(tab?);
        }
        Ok(())
    }

    fn switch_to(&mut self, tab: Tab) {
        let leaving = self.index();
        self.current.leave();
        self.shelved[leaving] = Some(std::mem::replace(&mut self.current, tab));
    }
}
