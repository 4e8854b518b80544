//! One simulation in the window, with all that it keeps while another is showing.

use std::num::NonZeroU64;
use std::path::PathBuf;
use std::time::{Duration, Instant};

use anyhow::Result;

use super::clock::{Clock, RateMeter};
use super::hand::{Gesture, Hand};
use super::watch::Watch;
use crate::files::outputs::Outputs;
use crate::geometry::Rect;
use crate::render::Camera;
use crate::sims::{Edit, Param, Stage, Stat, Value};
use crate::{History, LazyGpu, Run, Setup};

/// The most of a frame that steps may take, so that a heavy scene slows itself and not the controls.
const STEP_BUDGET: Duration = Duration::from_millis(14);
/// A replay gets more, so that an undo is over in one frame.
const REPLAY_BUDGET: Duration = Duration::from_millis(200);
const STATS_INTERVAL_SECONDS: f64 = 0.25;

/// A video in the making. It has a frame for every so many steps, however long they take.
pub(super) struct Recording {
    pub outputs: Outputs,
    pub path: PathBuf,
    pub every: NonZeroU64,
    pub next_frame: u64,
}

pub struct Tab {
    pub(super) history: History,
    /// The scene as it was opened, for resetting parameters.
    pub(super) original: Setup,
    pub(super) paused: bool,
    pub(super) pause_at: Option<u64>,
    pub(super) steps_per_second: f64,
    pub(super) measured_pace: RateMeter,
    pub(super) camera: Camera,
    /// The part of the plane that the camera is fitted to.
    pub(super) framed: Rect,
    pub(super) hand: Hand,
    pub(super) shows_plots: bool,
    pub(super) plotted: Vec<String>,
    pub(super) recording: Option<Recording>,
    pub(super) watch: Option<Watch>,

    clock: Clock,
    stats: Vec<Stat>,
    /// Seconds since the stats went out of date, if they have.
    stats_age: Option<f64>,
}

impl Tab {
    pub fn new(setup: &Setup, gpu: &LazyGpu) -> Result<Self> {
        let history = History::new(setup, gpu)?;
        let mut tab = Self {
            original: setup.clone(),
            paused: false,
            pause_at: None,
            steps_per_second: 0.0,
            measured_pace: RateMeter::default(),
            camera: Camera::default(),
            framed: history.run().sim().bounds(),
            hand: Hand::new(history.run()),
            shows_plots: false,
            plotted: Vec::new(),
            recording: None,
            watch: None,

            clock: Clock::default(),
            stats: Vec::new(),
            stats_age: None,
            history,
        };
        tab.take_on_scene();
        Ok(tab)
    }

    pub fn run(&self) -> &Run {
        self.history.run()
    }

    pub fn is_running(&self) -> bool {
        !self.paused && !self.run().is_over()
    }

    /// Replaces the scene, in a way that can be undone.
    pub(super) fn open(&mut self, setup: &Setup, gpu: &LazyGpu) -> Result<()> {
        let is_reload = setup.scene_file.is_some() && setup.scene_file == self.original.scene_file;
        let camera = self.camera;
        self.history.begin(setup, gpu)?;
        self.take_on_scene();
        // A scene that opens paused because the last one ended looks broken.
        (self.paused, self.camera) = if is_reload { (self.paused, camera) } else { (false, self.camera) };
        Ok(())
    }

    fn take_on_scene(&mut self) {
        let start = self.history.start();
        (self.pause_at, self.steps_per_second, self.camera) =
            (start.pause_at, start.steps_per_second, Camera::default());
        self.shows_plots |= !start.plot.is_empty();
        self.plotted = if start.plot.is_empty() {
            start.kind.plot.iter().map(|&name| name.into()).collect()
        } else {
            start.plot.clone()
        };
        self.hand = Hand { clip: self.hand.clip.take(), ..Hand::new(self.history.run()) };
        (self.original, self.stats_age) = (start.clone(), Some(f64::INFINITY));
    }

    /// Takes the steps that are due. Returns whether they overran the frame.
    pub(super) fn tick(&mut self, elapsed_seconds: f64) -> Result<bool> {
        if self.history.is_replaying() {
            self.stats_age = Some(f64::INFINITY);
            return self.history.pursue(REPLAY_BUDGET).map(|()| false);
        }
        let (before, began) = (self.run().step(), Instant::now());
        self.paused |= self.pause_at.take_if(|step| *step <= before).is_some();
        if !self.is_running() {
            return Ok(false);
        }
        // Time stands still while an outside bot thinks, and the window goes on.
        let due = if self.history.run_mut().is_ready() {
            self.clock.steps_due(elapsed_seconds, self.steps_per_second)
        } else {
            0
        };
        self.advance(due.min(self.pause_at.map_or(u64::MAX, |step| step - before)))?;
        self.measured_pace.add(self.run().step() - before, elapsed_seconds);
        self.stats_age = self.stats_age.map(|age| age + elapsed_seconds);
        Ok(began.elapsed() > 3 * STEP_BUDGET)
    }

    fn advance(&mut self, steps: u64) -> Result<()> {
        let to_next_frame = self
            .recording
            .as_ref()
            .map_or(u64::MAX, |recording| recording.next_frame.saturating_sub(self.run().step()));
        if steps > 0 {
            self.stats_age.get_or_insert(0.0);
            self.history.advance(steps.min(to_next_frame), STEP_BUDGET)?;
        }
        self.record()
    }

    /// Ends the recording, if there is one, and gives its path.
    pub(super) fn finish_recording(&mut self) -> Result<Option<PathBuf>> {
        let Some(Recording { outputs, path, .. }) = self.recording.take() else { return Ok(None) };
        outputs.finish(self.history.run_mut())?;
        Ok(Some(path))
    }

    /// Adds a frame to the recording if one is due. A failure ends it.
    pub(super) fn record(&mut self) -> Result<()> {
        let run = self.history.run_mut();
        let Some(recording) = self.recording.as_mut().filter(|recording| recording.next_frame <= run.step())
        else {
            return Ok(());
        };
        recording.next_frame = run.step().saturating_add(recording.every.get());
        recording.outputs.sample(run).inspect_err(|_| self.recording = None)
    }

    /// See [`crate::render::Canvas::blend`].
    pub(super) fn blend(&self) -> f64 {
        if self.is_running() { self.clock.fraction() } else { 1.0 }
    }

    pub(super) fn single_step(&mut self) -> Result<()> {
        self.paused = true;
        self.history.arrive()?;
        self.advance(1)
    }

    /// See [`History::edit`].
    pub(super) fn apply(&mut self, edit: Edit, continues: bool) -> Result<()> {
        self.stats_age.get_or_insert(0.0);

        self.history.edit(edit, continues)
    }

    /// Changes a parameter at once if it is live, and otherwise by restarting.
    pub(super) fn set(&mut self, param: &Param, value: Value, continues: bool, gpu: &LazyGpu) -> Result<()> {
        match param.stage {
            Stage::Start => self.restart(gpu, |setup| Ok(setup.set(param.name, &value)?)),
            _ => self.apply(Edit::Set { name: param.name.into(), value }, continues),
        }
    }

    /// The start of the present run, with the pace and view that it has now.
    pub(super) fn start_as_shown(&self) -> Result<Setup> {
        let mut setup = Setup { steps_per_second: self.steps_per_second, ..self.history.start().clone() };
        setup.plot = if self.shows_plots { self.plotted.clone() } else { Vec::new() };
        for param in setup.kind.params.iter().filter(|param| param.stage == Stage::View) {
            setup.set(param.name, &self.run().params().get(param))?;
        }
        Ok(setup)
    }

    /// Starts again with the parameters as the user has left them, and as `change` then does.
    pub(super) fn restart(
        &mut self,
        gpu: &LazyGpu,
        change: impl FnOnce(&mut Setup) -> Result<()>,
    ) -> Result<()> {
        let mut setup = self.start_as_shown()?;
        for event in self.history.past_events() {
            if let Edit::Set { name, value } = &event.edit {
                setup.set(name, value)?;
            }
        }
        change(&mut setup)?;
        setup.params.read_files(setup.resume.is_none())?;
        self.history.begin(&setup, gpu)?;
        (self.pause_at, self.stats_age) = (setup.pause_at, Some(f64::INFINITY));
        self.hand.index = self.hand.index.min(self.run().sim().tools().len().saturating_sub(1));
        Ok(())
    }

    pub(super) fn can_use(&self, gesture: Gesture) -> bool {
        match gesture {
            Gesture::Brush | Gesture::Line | Gesture::Rectangle => true,
            Gesture::Paste if self.hand.clip.is_none() => false,
            _ => self.run().sim().sandbox().is_some(),
        }
    }

    pub(super) fn largest_brush(&self) -> f64 {
        (self.framed.size().max_element() / 5.0).ceil().max(4.0)
    }

    /// Exact when paused, and a moment old when running.
    pub(super) fn stats(&mut self) -> Result<&[Stat]> {
        if self.stats_age.is_some_and(|age| age >= STATS_INTERVAL_SECONDS || !self.is_running()) {
            self.stats_age = None;
            self.stats = self.run().stats()?;
        }
        Ok(&self.stats)
    }
}
