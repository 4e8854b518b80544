//! One simulation in the window, with all that it keeps while another is showing.

use std::collections::BTreeMap;
use std::sync::Arc;
use std::time::Duration;

use anyhow::Result;
use glam::{DVec2, UVec2};

use super::clock::{Clock, RateMeter};
use super::notice::Notice;
use super::readout::{Readouts, STATS_INTERVAL_SECONDS};
use super::recording::Recording;
use super::save::Save;
use super::scene_settings::SceneSettings;
use super::tool_state::{Gesture, ToolState, Touch};
use super::watch::Watch;
use crate::base::error::DeviceFault;
use crate::base::geometry::Rect;
use crate::base::job::Cancelled;
use crate::base::pending::until;
use crate::documents::autosave::Autosave;
use crate::documents::kept::KeptFolder;
use crate::render::Canvas;
use crate::run::History;
use crate::run::history::{Activity, EditId};
use crate::sims::{Edit, Param, PictureStatus, Stage, Stat, Value, is_same_name};
use crate::{LazyGpu, Run, Setup};

/// The most of a frame that steps may take, so that a heavy scene slows itself and not the controls.
const STEP_SPAN: Duration = Duration::from_millis(14);
/// A replay gets more, since the user is waiting for it.
const REPLAY_SPAN: Duration = Duration::from_millis(25);
const HEAVY_STEP: Duration = Duration::from_millis(35);

/// What a tab needs to know of a frame.
#[derive(Clone, Copy)]
pub(super) struct Tick {
    /// On egui's clock.
    pub now: f64,
    /// Whether the user has just pressed something, and is waiting to see the answer.
    pub is_user_active: bool,
}

pub struct Tab {
    pub(super) history: History,
    pub(super) paused: bool,
    /// Why the device, though sound, could not take the latest step.
    pub(super) stall: Option<String>,
    pub(super) settings: SceneSettings,
    /// The start that `settings` belong to, and the settings of the history's other starts.
    settings_start: EditId,
    other_settings: BTreeMap<EditId, SceneSettings>,
    pub(super) tools: ToolState,
    pub(super) shows_plots: bool,
    /// The part of the plane that the camera is fitted to.
    pub(super) framed: Rect,

    /// The latest picture, and the pixel of the window at its top left.
    pub(super) picture: Option<(Canvas, UVec2)>,

    clock: Clock,
    /// When the previous frame began, if the simulation was running in it.
    previous_frame: Option<f64>,
    pub(super) measured_pace: RateMeter,
    /// When the run fell behind the present, if it is.
    pub(super) behind_since: Option<f64>,
    /// Whether the latest frame ended with edits that the run had not come to.
    are_edits_waiting: bool,
    /// Time that passed while the run was behind, for which steps are still due.
    unspent_seconds: f64,
    pub(super) readouts: Readouts,

    pub(super) recording: Option<Recording>,
    pub(super) saves: Vec<Save>,
    pub(super) autosave: Autosave,
    pub(super) watch: Option<Watch>,
    /// For the deck to show.
    pub(super) notices: Vec<Notice>,
}

impl Tab {
    /// Resolves once the tab's first frame can be drawn in full.
    pub(super) async fn create(
        setup: Setup,
        gpu: LazyGpu,
        kept_folder: Option<Arc<KeptFolder>>,
    ) -> Result<Self> {
        let mut history = History::create(setup, gpu).await?;
        // Asked now, so that the shaders of a step compile alongside those of the picture.
        history.can_step();
        until(|| Ok(history.prepare_picture()? == PictureStatus::Current)).await?;
        let stats = history.run().sim().measure();
        let readouts = Readouts::holding(history.present(), stats.await?);
        skip_to_pause_if_asked(&mut history);
        Ok(Self {
            paused: false,
            stall: None,
            settings: SceneSettings::new(history.start()),
            settings_start: history.start_id(),
            other_settings: BTreeMap::new(),
            tools: ToolState::new(history.run()),
            shows_plots: !history.start().presentation.plot.is_empty(),
            framed: history.run().sim().bounds(),
            picture: None,
            clock: Clock::default(),
            previous_frame: None,
            measured_pace: RateMeter::default(),
            behind_since: None,
            are_edits_waiting: false,
            unspent_seconds: 0.0,
            readouts,
            recording: None,
            saves: Vec::new(),
            autosave: Autosave::new(kept_folder),
            watch: None,
            notices: Vec::new(),
            history,
        })
    }

    pub fn history(&self) -> &History {
        &self.history
    }

    pub fn run(&self) -> &Run {
        self.history.run()
    }

    pub fn is_running(&self) -> bool {
        !self.paused && !self.run().is_over()
    }

    /// Whether anything other than the passing of time is still to come.
    pub(super) fn is_busy(&self) -> bool {
        let is_frame_due =
            self.recording.as_ref().is_some_and(|video| video.steps_allowed(self.run().step()) == 0);
        let is_measuring = self.history.is_busy() || self.readouts.are_arriving();
        // Steps bring measurements without end, and on a slow device one is always on its way.
        let is_stepping = self.previous_frame.is_some();
        self.history.activity().is_some()
            || is_measuring && !is_stepping
            || self.tools.is_busy()
            || !self.saves.is_empty()
            || is_frame_due
    }

    /// Whether the run has been catching up for long enough that the user can tell.
    pub(super) fn is_visibly_behind(&self, now: f64) -> bool {
        self.behind_since.is_some_and(|since| now - since >= STATS_INTERVAL_SECONDS)
    }

    pub(super) fn is_writing(&self) -> bool {
        !self.saves.is_empty() || self.autosave.is_busy(&self.history) || self.autosave.is_retrying()
    }

    /// Replaces the scene, in a way that can be undone.
    pub(super) fn open(&mut self, setup: &Setup) -> Result<()> {
        let is_reload =
            setup.scene_file().is_some() && setup.scene_file() == self.history.start().scene_file();
        self.history.begin(setup)?;
        if is_reload {
            let reloaded = SceneSettings { camera: self.settings.camera, ..SceneSettings::new(setup) };
            self.other_settings.insert(self.history.start_id(), reloaded);
        }
        Ok(())
    }

    /// Starts again with the parameters as the user has left them, and as `change` then does.
    pub(super) fn restart(&mut self, change: impl FnOnce(&mut Setup) -> Result<()>) -> Result<()> {
        let mut setup = self.start_as_shown();
        let events = self.history.events_up_to(self.history.present().edit);
        // A part that the user has made goes with the rest of what was drawn.
        let mut made: Vec<_> = events.iter().filter_map(|event| event.edit.part_name()).collect();
        made.retain(|name| !setup.part_names().iter().any(|own| is_same_name(own, name)));
        for event in &events {
            if let Edit::Set { name, value } = &event.edit {
                let part = setup.params.find(name)?.part();
                if part.is_none_or(|part| !made.iter().any(|name| is_same_name(name, part))) {
                    setup.set_after_start(name, value)?;
                }
            }
        }
        change(&mut setup)?;
        setup.source.is_altered = true;
        if setup.resume().is_none() {
            setup.params.forget_files();
        }
        self.history.begin(&setup)?;
        let tool = Some((self.tools.index, self.tools.radius));
        let settings = SceneSettings { pause_at: setup.presentation.pause_at, tool, ..self.settings.clone() };
        self.other_settings.insert(self.history.start_id(), settings);
        Ok(())
    }

    /// The start of the timeline, with the pace and view that it has now.
    pub(super) fn start_as_shown(&self) -> Setup {
        let mut setup = self.history.start_as_viewed(self.history.start_id());
        setup.presentation.steps_per_second = self.settings.steps_per_second;
        setup.presentation.plot = if self.shows_plots { self.settings.plotted.clone() } else { Vec::new() };
        setup
    }

    /// The step at which a file saved now should pause, so that it opens as it was saved.
    pub(super) fn pause_to_save(&self) -> Option<u64> {
        if self.paused { Some(self.history.present().step) } else { self.settings.pause_at }
    }

    /// Changes a parameter at once if it is live, and otherwise by restarting.
    pub(super) fn set(&mut self, param: &Param, value: Value, continues: bool) -> Result<()> {
        match param.stage {
            Stage::Start => self.restart(|setup| Ok(setup.set(param.name, &value)?)),
            _ => self.history.edit(Edit::Set { name: param.name.into(), value }, continues),
        }
    }

    pub(super) fn touch(&mut self, touch: Touch, now: f64) -> Result<()> {
        self.tools.push(touch);
        self.tools.work(&mut self.history, self.are_edits_waiting, now)
    }

    /// One frame's work, other than the steps that time brings. A tab that is not showing does this too.
    pub(super) fn work(&mut self, tick: Tick, gpu: &LazyGpu) {
        self.catch_up(tick);
        let outcome = self.work_on_saves();
        self.report(outcome);
        let outcome = self.autosave.work(&mut self.history, gpu);
        self.report(outcome);
        self.work_on_recording();
        let outcome = self.readouts.collect();
        self.report(outcome);
    }

    /// Turns waiting touches into edits, and brings the run toward the present.
    pub(super) fn catch_up(&mut self, tick: Tick) {
        let outcome = self.tools.work(&mut self.history, self.are_edits_waiting, tick.now);
        self.report(outcome);
        let outcome = self.history.work(self.span_for(tick, REPLAY_SPAN));
        self.report(outcome);
        self.follow_the_start();
        if let Some(to_plot) = self.tools.holding.to_plot.take() {
            self.settings.show(to_plot, self.shows_plots);
            self.shows_plots = true;
        }
        self.are_edits_waiting = self.history.has_waiting_edits();
        self.behind_since = self.history.activity().map(|_| self.behind_since.unwrap_or(tick.now));
    }

    /// A step that outlasts a frame is taken in parts, which are larger while the user is only watching.
    /// One that cannot be split waits for a lull in the input, or the controls would lag with it.
    fn span_for(&self, tick: Tick, usual: Duration) -> Duration {
        if self.history.step_duration() < HEAVY_STEP {
            usual
        } else if !tick.is_user_active {
            HEAVY_STEP
        } else if self.run().can_split_steps() {
            STEP_SPAN
        } else {
            Duration::ZERO
        }
    }

    /// Takes the steps that are due. Gives the time since the previous frame, if the simulation was running then.
    pub(super) fn run_on(&mut self, tick: Tick) -> Option<f64> {
        let elapsed = self.previous_frame.map(|then| tick.now - then);
        self.take_due_steps(tick, elapsed.unwrap_or_default());
        self.previous_frame = self.is_running().then_some(tick.now);
        elapsed
    }

    fn take_due_steps(&mut self, tick: Tick, elapsed: f64) {
        if !self.history.is_caught_up() {
            self.unspent_seconds += elapsed;
            return self.measured_pace.add(0, elapsed);
        }
        let seconds = elapsed + std::mem::take(&mut self.unspent_seconds);
        let before = self.run().step();
        if self.settings.pause_at.take_if(|step| *step <= before).is_some() {
            self.paused = true;
        }
        if !self.is_running() {
            return;
        }
        let allowed = self.steps_allowed();
        // Time stands still while an outside bot thinks or a shader compiles, and the window goes on.
        if allowed > 0 && self.history.can_step() {
            let due = self.clock.steps_due(seconds, self.settings.steps_per_second).min(allowed);
            let outcome =
                if due > 0 { self.history.advance(due, self.span_for(tick, STEP_SPAN)) } else { Ok(()) };
            // A step that fails would fail again, unless it is the device's fault and that is about to be replaced.
            if outcome.is_err() && self.run().gpu().is_none_or(|gpu| gpu.check().is_ok()) {
                self.paused = true;
            }
            match outcome {
                Err(error) if self.paused && error.is::<DeviceFault>() => {
                    self.stall = Some(format!("{error:#}"))
                }
                outcome => {
                    self.stall = None;
                    self.report(outcome);
                }
            }
            self.work_on_recording();
        }
        self.measured_pace.add(self.run().step().saturating_sub(before), elapsed);
    }

    /// How far the run may go before it must pause, or wait for a file to take what it needs.
    fn steps_allowed(&self) -> u64 {
        let step = self.history.present().step;
        let to_pause = self.settings.pause_at.map_or(u64::MAX, |pause| pause.saturating_sub(step));
        let to_frame = self.recording.as_ref().map_or(u64::MAX, |video| video.steps_allowed(step));
        if self.saves.iter().any(Save::needs_the_world) { 0 } else { to_pause.min(to_frame) }
    }

    pub(super) fn single_step(&mut self) {
        self.paused = true;
        self.history.skip(1);
    }

    /// Stops a replay or a load where it has got to, and pauses there.
    pub(super) fn cancel_replay(&mut self) {
        if matches!(self.history.activity(), Some(Activity::Loading(_) | Activity::Replaying(_))) {
            self.history.cancel();
            self.paused = true;
        }
    }

    /// When the run of another start comes to be showing, takes on that start's settings.
    fn follow_the_start(&mut self) {
        let start = self.history.start_id();
        if start == self.settings_start || !self.history.is_showing_this_start() {
            return;
        }
        let settings = self.other_settings.remove(&start).unwrap_or_else(|| {
            // A scene that opens paused because the last one ended looks broken.
            self.paused = false;
            skip_to_pause_if_asked(&mut self.history);
            self.shows_plots |= !self.history.start().presentation.plot.is_empty();
            SceneSettings::new(self.history.start())
        });
        let mut left = std::mem::replace(&mut self.settings, settings);
        left.tool = Some((self.tools.index, self.tools.radius));
        self.other_settings.insert(self.settings_start, left);
        self.other_settings.retain(|start, _| self.history.contains(*start));
        self.settings_start = start;
        self.tools.adapt_to(self.history.run(), self.settings.tool);
    }

    /// A failure ends that save alone.
    pub(super) fn work_on_saves(&mut self) -> Result<()> {
        let pause_at = self.pause_to_save();
        let mut index = 0;
        while let Some(save) = self.saves.get_mut(index) {
            let outcome = save.work(&mut self.history, pause_at);
            if matches!(outcome, Ok(false)) {
                index += 1;
                continue;
            }
            let Save { path, holds, .. } = self.saves.remove(index);
            if outcome.as_ref().is_err_and(|error| error.is::<Cancelled>()) {
                self.notices.push(Notice::plain("Cancelled. Nothing was saved."));
                continue;
            }
            outcome?;
            let path = std::path::absolute(path)?;
            self.notices.push(Notice::plain(format!("Saved {}", path.display())));
            if let Some(moment) = holds {
                self.autosave.note_saved(&path, moment, &mut self.history)?;
            }
        }
        Ok(())
    }

    fn work_on_recording(&mut self) {
        let outcome = self.recording.as_mut().map_or(Ok(()), |video| video.work(&mut self.history));
        if outcome.is_err() {
            self.recording = None;
        }
        self.report(outcome);
    }

    pub(super) fn stop_recording(&mut self) {
        self.saves.extend(self.recording.take().map(Recording::finish));
    }

    fn report(&mut self, outcome: Result<()>) {
        self.notices.extend(outcome.err().as_ref().map(Notice::error));
    }

    /// Asks for the stats, and for what is under `pointer`, as far as they are out of date.
    pub(super) fn refresh_readouts(&mut self, pointer: Option<DVec2>, now: f64) {
        let is_running = self.is_running();
        self.readouts.refresh(&self.history, is_running, pointer, now);
    }

    /// The latest stats to arrive, with their step. They are exact when paused, and a moment old when running.
    pub fn stats(&self) -> (u64, &[Stat]) {
        self.readouts.stats()
    }

    /// For when another tab takes its place in the window.
    pub(super) fn leave(&mut self) {
        self.tools.push(Touch::Abandon);
        self.previous_frame = None;
        self.picture = None;
    }

    /// Carries on with a new device. What was on its way from the old one never arrives.
    pub(super) fn recover(&mut self, gpu: &LazyGpu) {
        self.history.recover(gpu);
        if self.stall.take().is_some() {
            self.paused = false;
        }
        self.leave();
        self.readouts = Readouts::default();
        self.behind_since = None;
        self.watch = None;
        self.tools.forget_read();
        self.stop_recording();
    }

    /// See [`crate::render::Canvas::blend`].
    pub(super) fn blend(&self) -> f64 {
        if self.is_running() { self.clock.fraction() } else { 1.0 }
    }

    pub(super) fn can_use(&self, gesture: Gesture) -> bool {
        match gesture {
            Gesture::Brush | Gesture::Line | Gesture::Rectangle | Gesture::Ellipse => true,
            Gesture::Paste if self.tools.clip.is_none() => false,
            _ => self.run().sim().sandbox().is_some(),
        }
    }

    pub(super) fn largest_brush(&self) -> f64 {
        (self.framed.size().max_element() / 5.0).ceil().max(4.0)
    }
}

fn skip_to_pause_if_asked(history: &mut History) {
    let presentation = &history.start().presentation;
    if let Some(pause) = presentation.pause_at.filter(|_| presentation.skips_to_pause) {
        history.skip(pause.saturating_sub(history.present().step));
    }
}
