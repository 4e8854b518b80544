//! The interface through which the window and the commands use a simulation.

use std::ops::Range;

use anyhow::Result;
use glam::DVec2;

use super::{
    Curves, Edit, Handle, Histogram, Legend, OnDevice, Param, Params, Parts, Sandbox, Stat, State, Tool,
};
use crate::base::geometry::Rect;
use crate::base::pending::Pending;
use crate::render::{Canvas, Colour};

/// A running simulation. Use it through [`crate::Run`], which checks edits and counts steps.
///
/// No method waits for the GPU. Work there is queued in the order of the calls, and its results arrive later.
pub trait Simulation: Explain + Send {
    /// Takes, or queues, the steps with these numbers.
    fn step(&mut self, steps: Range<u64>) -> Result<()>;

    /// Takes on new live and view parameters, or changes nothing and fails.
    fn configure(&mut self, params: &Params) -> Result<()>;

    /// Makes an edit other than [`Edit::Set`], or changes nothing and fails. Whatever is random about it comes from `key`.
    fn apply(&mut self, edit: &Edit, key: u64) -> Result<()>;

    /// The stats of the present state.
    fn measure(&self) -> Pending<Vec<Stat>>;

    /// Enough to continue bit for bit, together with the seed, the step and the parameters.
    /// The simulation must not change until it has arrived.
    fn read_state(&self) -> Pending<State>;

    fn draw(&mut self, canvas: &mut Canvas) -> Result<()>;

    /// The part of the plane that a fitted view shows.
    fn bounds(&self) -> Rect;

    /// The cells or particles that a step works on, for rates.
    fn workload(&self) -> u64;

    /// The first is the one in hand at the start.
    fn tools(&self) -> Vec<Tool>;

    fn on_device(&self) -> Option<&dyn OnDevice> {
        None
    }

    fn on_device_mut(&mut self) -> Option<&mut dyn OnDevice> {
        None
    }

    fn game(&self) -> Option<&dyn Game> {
        None
    }

    fn game_mut(&mut self) -> Option<&mut dyn Game> {
        None
    }

    fn sandbox(&self) -> Option<&dyn Sandbox> {
        None
    }

    fn handle(&self) -> Option<&dyn Handle> {
        None
    }

    fn parts(&self) -> Option<&dyn Parts> {
        None
    }
}

/// Calls that block until their result has arrived, for the command line and the library.
impl dyn Simulation + '_ {
    /// See [`Simulation::read_state`].
    pub fn state(&self) -> crate::Result<State> {
        Ok(self.read_state().wait()?)
    }

    /// See [`Explain::read_probe`].
    pub fn probe(&self, point: DVec2) -> crate::Result<Option<String>> {
        Ok(self.read_probe(point).wait()?)
    }
}

/// What the panels show beside the picture. All of it is optional.
pub trait Explain {
    fn legend(&self) -> Option<Legend> {
        None
    }

    fn histogram(&self) -> Option<Histogram> {
        None
    }

    fn curves(&self) -> Option<Curves> {
        None
    }

    /// Why a control would show no effect now, in a few words. `values` are the run's parameters, or the
    /// settings of the tool that it belongs to.
    fn why_idle(&self, _param: &Param, _values: &Params) -> Option<&'static str> {
        None
    }

    /// The same for one of a parameter's choices.
    fn why_choice_is_idle(&self, _param: &Param, _choice: &str) -> Option<&'static str> {
        None
    }

    /// What is at a point, in words.
    fn read_probe(&self, _point: DVec2) -> Pending<Option<String>> {
        Pending::ready(Ok(None))
    }

    /// Lines that explain the picture as it is now.
    fn notes(&self) -> Vec<(Colour, String)> {
        Vec::new()
    }

    /// What went wrong without stopping the run.
    fn warnings(&self) -> Vec<String> {
        Vec::new()
    }
}

/// A simulation that comes to an end, and whose players may be other programs.
pub trait Game {
    /// The step at which there is nothing left to do.
    fn last_step(&self) -> u64;

    /// Whether a step would return at once, and not wait for a player. It may ask the players for their moves.
    fn are_players_ready(&mut self) -> bool;

    /// For a game that keeps every step itself, since it could not repeat them: the latest that it has.
    fn recorded_until(&self) -> Option<u64>;

    /// Shows a step up to [`Self::recorded_until`].
    fn seek(&mut self, step: u64);
}
