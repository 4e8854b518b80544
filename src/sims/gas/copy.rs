//! All of the gas's state, on the device or on its way to memory.

use super::clock::SoundClock;
use super::instruments::probes::Probes;
use super::layers::Layers;
use super::params::{GAMMA, has_heat};
use crate::base::pending::Pending;
use crate::sims::{DeviceState, Params, State};

pub struct GasCopy {
    pub layers: Layers,
    pub clock: SoundClock,
    pub probes: Probes,
    pub params: Params,
}

impl DeviceState for GasCopy {
    fn bytes(&self) -> usize {
        self.layers.bytes()
    }

    fn read(&self) -> Pending<State> {
        let contents = self.layers.clone().contents(has_heat(&self.params));
        let has_fourth_channel = self.params.real(&GAMMA) > 1.0;
        let clock = self.clock;
        let probes = self.probes.clone();
        Pending::new(
            async move { probes.add_to(clock.add_to(contents.await?.into_state(has_fourth_channel)?)) },
        )
    }
}
