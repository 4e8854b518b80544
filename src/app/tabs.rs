//! The tab that is showing, those that have been, and one that is on its way.

use std::sync::Arc;

use anyhow::Result;

use super::documents::Load;
use super::tab::Tab;
use crate::base::job::Job;
use crate::documents::kept::KeptFolder;
use crate::sims::{KINDS, Kind};
use crate::{Error, ErrorKind, LazyGpu, Setup};

pub(super) struct Tabs {
    pub current: Tab,
    /// The others by key, once they have been shown.
    shelved: Vec<Option<Tab>>,
    /// One that shows as soon as it is ready.
    pub arriving: Option<Load<Tab>>,
    /// What that one starts from.
    wanted: Option<Setup>,
    /// A simulation that the device cannot start. It shows in place of `current`, which rests meanwhile.
    pub failure: Option<Failure>,
}

pub(super) struct Failure {
    pub setup: Setup,
    pub reason: String,
}

impl Failure {
    /// Any other error than the device's is the scene's own, and is given back.
    pub fn of(setup: Setup, error: anyhow::Error) -> Result<Self> {
        match Error::from(error) {
            error if error.kind() == ErrorKind::Device => Ok(Self { setup, reason: error.to_string() }),
            error => Err(error.into()),
        }
    }
}

/// A simulation's place among the tabs.
pub(super) fn index_of(kind: &Kind) -> usize {
    KINDS.iter().position(|other| other.name == kind.name).unwrap_or_default()
}

impl Tabs {
    pub fn new(first: Tab) -> Self {
        Self {
            current: first,
            shelved: KINDS.iter().map(|_| None).collect(),
            arriving: None,
            wanted: None,
            failure: None,
        }
    }

    pub fn shown_index(&self) -> usize {
        self.failure.as_ref().map_or(self.index(), |failure| index_of(failure.setup.kind))
    }

    /// Of the current tab.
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
        let exists = index == self.index();
        self.failure.take_if(|_| exists);
        exists
    }

    /// Starts a tab that does not exist yet.
    pub fn start(&mut self, setup: Setup, gpu: &LazyGpu, kept_folder: Option<Arc<KeptFolder>>) {
        let name = setup.presentation.name.clone();
        self.wanted = Some(setup.clone());
        self.arriving = Some(Load { name, job: Job::spawn(Tab::create(setup, gpu.clone(), kept_folder)) });
    }

    /// Shows the tab that was started, if it is ready.
    pub fn collect(&mut self) -> Result<()> {
        if let Some(tab) = self.arriving.as_mut().and_then(|load| load.job.try_take()) {
            self.arriving = None;
            match (tab, self.wanted.take()) {
                (Err(error), Some(setup)) => {
                    self.failure = Some(Failure::of(setup, error)?);
                    self.current.leave();
                }
                (tab, _) => self.switch_to(tab?),
            }
        }
        Ok(())
    }

    /// The setup of a tab that is on its way or has failed, to be started again.
    pub fn take_unstarted(&mut self) -> Option<Setup> {
        let on_its_way = self.arriving.take().and(self.wanted.take());
        on_its_way.or_else(|| Some(self.failure.as_ref()?.setup.clone()))
    }

    fn switch_to(&mut self, tab: Tab) {
        self.failure = None;
        let leaving = self.index();
        self.current.leave();
        self.shelved[leaving] = Some(std::mem::replace(&mut self.current, tab));
    }
}
