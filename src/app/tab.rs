//! One simulation in the window, with all that it keeps while another is showing.

use std::time::Duration;

use anyhow::Result;

use super::clock::{Clock, RateMeter};
use super::hand::Hand;
use crate::pace::Pace;
use crate::render::Camera;
use crate::sims::{Edit, Param, Stage, Stat, Value};
use crate::{LazyGpu, Run, Setup};

/// The most of a frame that steps may take, so that a heavy scene slows itself and not the controls.
const STEP_BUDGET: Duration = Duration::from_millis(14);
const STATS_INTERVAL_SECONDS: f64 = 0.25;

pub struct Tab {
    /// What a restart starts from. It follows the panel, and has the run's seed.
    pub(super) setup: Setup,
    /// The setup as it was opened, for resetting parameters.
    pub(super) original: Setup,
    pub(super) run: Run,
    pub(super) paused: bool,
    pub(super) pause_at: Option<u64>,
    pub(super) camera: Camera,
    pub(super) hand: Hand,
    pub(super) steps_per_second: RateMeter,
    clock: Clock,
    pace: Pace,
    stats: Vec<Stat>,
    /// Seconds since the stats went out of date, if they have.
    stats_age: Option<f64>,
}

impl Tab {
    pub fn new(setup: Setup, gpu: &LazyGpu) -> Result<Self> {
        let run = Run::new(&setup, gpu)?;
        let setup = setup.with_seed(run.seed());
        Ok(Self {
            original: setup.clone(),
            pause_at: setup.pause_at,
            setup,
            paused: false,
            camera: Camera::default(),
            hand: Hand::new(&run),
            steps_per_second: RateMeter::default(),
            clock: Clock::default(),
            pace: Pace::default(),
            stats: run.stats()?,
            stats_age: None,
            run,
        })
    }

    pub fn run(&self) -> &Run {
        &self.run
    }

    pub fn is_running(&self) -> bool {
        !self.paused && !self.run.is_over()
    }

    /// Takes the steps that are due. Returns whether they overran the frame.
    pub(super) fn tick(&mut self, elapsed_seconds: f64) -> Result<bool> {
        if self.pause_at.take_if(|step| *step <= self.run.step()).is_some() {
            self.paused = true;
        }
        if !self.is_running() {
            return Ok(false);
        }
        let before = self.run.step();
        let due = self.clock.steps_due(elapsed_seconds, self.setup.steps_per_second);
        let due = due.min(self.pause_at.map_or(u64::MAX, |step| step - before));
        let mut took = Duration::ZERO;
        if due > 0 {
            self.stats_age.get_or_insert(0.0);
            took = self.pace.advance(&mut self.run, due, STEP_BUDGET).inspect_err(|_| self.paused = true)?;
        }
        self.steps_per_second.add(self.run.step() - before, elapsed_seconds);
        self.stats_age = self.stats_age.map(|age| age + elapsed_seconds);
        Ok(took > 3 * STEP_BUDGET)
    }

    /// See [`crate::render::Canvas::blend`].
    pub(super) fn blend(&self) -> f64 {
        if self.is_running() { self.clock.fraction() } else { 1.0 }
    }

    pub(super) fn single_step(&mut self) -> Result<()> {
        self.paused = true;
        self.stats_age.get_or_insert(0.0);
        self.run.advance(1)
    }

    pub(super) fn apply(&mut self, edit: &Edit) -> Result<()> {
        self.stats_age.get_or_insert(0.0);
        self.run.apply(edit)?;
        if let Edit::Set { name, value } = edit {
            self.setup.set(name, value)?;
        }
        Ok(())
    }

    /// Changes a parameter at once if it is live, and otherwise by restarting.
    pub(super) fn set(&mut self, param: &Param, value: &Value, gpu: &LazyGpu) -> Result<()> {
        if param.stage != Stage::Start {
            return self.apply(&Edit::Set { name: param.name.into(), value: value.clone() });
        }
        let mut setup = self.setup.clone();
        setup.set(param.name, value)?;
        self.restart_from(setup, gpu)
    }

    /// Leaves everything as it was if `setup` cannot start.
    pub(super) fn restart_from(&mut self, setup: Setup, gpu: &LazyGpu) -> Result<()> {
        self.run = Run::new(&setup, gpu)?;
        self.pause_at = setup.pause_at;
        self.setup = setup;
        self.pace = Pace::default();
        self.stats = self.run.stats()?;
        Ok(())
    }

    /// Exact when paused, and a moment old when running.
    pub(super) fn stats(&mut self) -> Result<&[Stat]> {
        if self.stats_age.is_some_and(|age| age >= STATS_INTERVAL_SECONDS || !self.is_running()) {
            self.stats_age = None;
            self.stats = self.run.stats()?;
        }
        Ok(&self.stats)
    }
}
