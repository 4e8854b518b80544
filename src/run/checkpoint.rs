//! A run frozen at one moment, to return to or to save.

use std::sync::Arc;

use anyhow::{Context, Result};

use super::{Counters, Run, Setup};
use crate::base::pending::until;
use crate::gpu::LazyGpu;
use crate::sims::{DeviceState, Params, Start, State};

#[derive(Clone)]
pub struct Checkpoint {
    setup: Arc<Setup>,
    counters: Counters,
    params: Params,
    state: StoredState,
}

#[derive(Clone)]
enum StoredState {
    OnDevice(Arc<dyn DeviceState>),
    InMemory(Arc<State>),
}

impl StoredState {
    async fn read(self) -> Result<Arc<State>> {
        match self {
            Self::OnDevice(copy) => Ok(Arc::new(copy.read().await?)),
            Self::InMemory(state) => Ok(state),
        }
    }
}

impl Run {
    /// Freezes the run as it is now, without waiting. It fails if the device has no room for a copy.
    pub(crate) fn checkpoint(&self) -> Result<Checkpoint> {
        let state = match self.sim.on_device() {
            Some(sim) => StoredState::OnDevice(sim.copy_state()?.into()),
            None => {
                let state =
                    self.sim.read_state().try_take().context("a state in memory did not come at once")?;
                StoredState::InMemory(Arc::new(state?))
            }
        };
        Ok(self.checkpoint_of(state))
    }

    /// Blocks while the state is read back, and needs no room on the device.
    pub(crate) fn checkpoint_in_memory(&self) -> Result<Checkpoint> {
        Ok(self.checkpoint_of(StoredState::InMemory(Arc::new(self.sim.state()?))))
    }

    fn checkpoint_of(&self, state: StoredState) -> Checkpoint {
        Checkpoint { setup: self.setup.clone(), counters: self.counters, params: self.params.clone(), state }
    }

    /// Returns to `checkpoint` at once, if it is a copy on the device from this same start. Says whether it did.
    pub(crate) fn restore_in_place(&mut self, checkpoint: &Checkpoint) -> Result<bool> {
        let (StoredState::OnDevice(copy), Some(sim)) = (&checkpoint.state, self.sim.on_device_mut()) else {
            return Ok(false);
        };
        if !Arc::ptr_eq(&self.setup, &checkpoint.setup) {
            return Ok(false);
        }
        sim.restore(copy.as_ref(), checkpoint.counters.step, &checkpoint.params)?;
        self.counters = checkpoint.counters;
        self.is_mid_step = false;
        self.params = checkpoint.params.clone();
        Ok(true)
    }
}

impl Checkpoint {
    pub fn bytes(&self) -> usize {
        match &self.state {
            StoredState::OnDevice(copy) => copy.bytes(),
            StoredState::InMemory(state) => state.bytes(),
        }
    }

    pub fn is_on_device(&self) -> bool {
        matches!(self.state, StoredState::OnDevice(_))
    }

    /// The same, with its state read back, so that it outlives the device.
    pub async fn into_memory(self) -> Result<Self> {
        Ok(Self { state: StoredState::InMemory(self.state.read().await?), ..self })
    }

    /// A setup that goes on from here exactly as the run would.
    pub async fn into_snapshot(self) -> Result<Setup> {
        let state = self.state.read().await?;
        let setup = Setup { params: self.params, ..Setup::clone(&self.setup) };
        Ok(setup.resuming(state, self.counters.step, self.counters.edits_this_step))
    }

    /// A new run that is as the old one was.
    pub async fn into_run(self, gpu: LazyGpu) -> Result<Run> {
        let state = self.state.read().await?;
        let sim = (self.setup.kind.create)(&Start {
            gpu: &gpu,
            seed: self.setup.seed.unwrap_or_default(),
            step: self.counters.step,
            params: &self.params,
            state: Some(&state),
        })?;
        let mut run =
            Run { setup: self.setup, counters: self.counters, params: self.params, sim, is_mid_step: false };
        until(|| run.settle()).await?;
        Ok(run)
    }
}
