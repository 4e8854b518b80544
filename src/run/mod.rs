//! A simulation with its seed, parameters and step count: what the window and the commands drive.
//!
//! The methods here never wait for the GPU. Those in `blocking.rs` wrap them for callers that can.

mod blocking;
mod checkpoint;
pub mod history;
mod pace;
mod setup;

use std::collections::BTreeSet;
use std::sync::Arc;

use anyhow::{Context, Result, anyhow, bail};
use glam::UVec2;

pub use checkpoint::Checkpoint;
pub use history::History;
pub use pace::Pace;
pub(crate) use setup::{FileRead, Origin};
pub use setup::{Overrides, Presentation, Setup};

use crate::base::error::Usage;
use crate::base::pending::{Pending, until};
use crate::base::random;
use crate::gpu::{Gpu, LazyGpu};
use crate::render::{Canvas, Offscreen};
use crate::sims::{
    Edit, Game, Kind, Param, Params, PictureStatus, Sandbox, Simulation, Stage, Start, Stat, Value,
    is_same_name,
};

/// A saved scene may have thousands of strokes between two steps, which must not all fall in one frame.
const MOST_EVENTS_AT_ONCE: usize = 16;

pub struct Run {
    /// How it started, with the seed that it got and the files that it read.
    setup: Arc<Setup>,
    counters: Counters,
    params: Params,
    sim: Box<dyn Simulation>,
    /// Whether the latest step, which is already counted, has parts that are yet to be queued.
    is_mid_step: bool,
}

#[derive(Clone, Copy)]
struct Counters {
    step: u64,
    /// How many of the setup's events have been made.
    events_made: usize,
    /// Tells apart the random numbers of edits made between the same two steps.
    edits_this_step: u64,
}

impl Run {
    /// Creates the simulation and paints its starting shapes. `setup` is one that [`Setup::resolved`] gave.
    pub(crate) async fn start(setup: Arc<Setup>, gpu: LazyGpu) -> Result<Self> {
        let resume = setup.resume();
        let params_of_state = setup.params_of_state();
        let counters = Counters {
            step: setup.first_step(),
            events_made: 0,
            edits_this_step: resume.map_or(0, |resume| resume.edits_this_step),
        };
        let sim = (setup.kind.create)(&Start {
            gpu: &gpu,
            seed: setup.seed.unwrap_or_default(),
            step: counters.step,
            params: params_of_state.as_ref().unwrap_or(&setup.params),
            state: setup.state().map(Arc::as_ref),
        })?;
        let mut run =
            Self { setup: setup.clone(), counters, params: setup.params.clone(), sim, is_mid_step: false };
        until(|| run.settle_simulation()).await?;
        if params_of_state.is_some() {
            run.sim.configure(&setup.params)?;
            until(|| run.settle_simulation()).await?;
        }
        // A slip in a late event is better found now than when its step comes.
        for tool in setup.events.iter().filter_map(|event| event.edit.tool()).collect::<BTreeSet<_>>() {
            run.check_tool(tool)?;
        }
        for (name, edit) in setup.starting_edits() {
            run.queue_edit(&edit)
                .map_err(|error| anyhow!("{name} of {}: {error:#}", setup.presentation.name))?;
            until(|| run.settle_simulation()).await?;
        }
        // A snapshot may hold the parameters of a part that has since been removed.
        let is_new =
            |param: &&Param| resume.is_none_or(|resume| resume.params.get(param) != setup.params.get(param));
        for param in setup.params.all().into_iter().filter(is_new) {
            run.check_part(param)?;
        }
        // Other settings than the scene's own may well take a stat away.
        let is_as_written = setup.source.file.is_some() && !setup.source.is_altered && resume.is_none();
        if is_as_written && !setup.presentation.plot.is_empty() {
            let stats = run.sim.measure();
            let stats = stats.await?;
            check_plot(&setup, &run.coming_stat_names(&stats, &[]))?;
        }
        until(|| run.settle()).await?;
        Ok(run)
    }

    pub fn setup(&self) -> &Setup {
        &self.setup
    }

    pub fn kind(&self) -> &'static Kind {
        self.setup.kind
    }

    pub fn seed(&self) -> u64 {
        self.setup.seed.unwrap_or_default()
    }

    /// The number of steps taken, counting those before a snapshot.
    pub fn step(&self) -> u64 {
        self.counters.step
    }

    pub fn params(&self) -> &Params {
        &self.params
    }

    pub fn sim(&self) -> &dyn Simulation {
        self.sim.as_ref()
    }

    fn sandbox(&self) -> Result<&dyn Sandbox> {
        Ok(self.sim.sandbox().ok_or_else(|| {
            Usage(format!("{} has no materials to spawn, fill, copy or paste", self.kind().name))
        })?)
    }

    /// The device that holds the state, if one does.
    pub(crate) fn gpu(&self) -> Option<&Gpu> {
        self.sim.on_device().map(|sim| sim.gpu())
    }

    /// The step at which a game ends. Other simulations never do.
    pub(crate) fn last_step(&self) -> u64 {
        self.sim.game().map_or(u64::MAX, Game::last_step)
    }

    pub fn is_over(&self) -> bool {
        self.step() >= self.last_step()
    }

    /// See [`Game::recorded_until`].
    pub(crate) fn recorded_until(&self) -> Option<u64> {
        self.sim.game()?.recorded_until()
    }

    /// Jumps to a step up to [`Self::recorded_until`].
    pub(crate) fn seek(&mut self, step: u64) {
        if let Some(game) = self.sim.game_mut() {
            game.seek(step);
            self.counters.step = step;
        }
    }

    /// Carries on with unfinished edits and with the setup's events that are due, and says whether all are done.
    ///
    /// Until they are, the run may only be drawn.
    pub(crate) fn settle(&mut self) -> Result<bool> {
        let events = Arc::clone(&self.setup.events);
        for _ in 0..MOST_EVENTS_AT_ONCE {
            if self.is_mid_step || !self.settle_simulation()? {
                break;
            }
            let Some(event) = events.get(self.counters.events_made).filter(|event| event.step <= self.step())
            else {
                return Ok(true);
            };
            self.counters.events_made += 1;
            self.queue_edit(&event.edit)
                .with_context(|| format!("the event at step {} failed", event.step))?;
        }
        Ok(false)
    }

    fn settle_simulation(&mut self) -> Result<bool> {
        self.sim.on_device_mut().map_or(Ok(true), |sim| sim.settle())
    }

    /// Whether [`Self::queue_steps`] would return without waiting for a shader or a player.
    pub(crate) fn can_step(&mut self) -> bool {
        self.sim.on_device().is_none_or(|sim| sim.can_step())
            && self.sim.game_mut().is_none_or(|game| game.are_players_ready())
    }

    /// Takes or queues up to `steps` steps. It stops at the setup's next event, and at the end of a game.
    pub(crate) fn queue_steps(&mut self, steps: u64) -> Result<()> {
        let next_event =
            self.setup.events.get(self.counters.events_made).map_or(u64::MAX, |event| event.step);
        let stop = self.step().saturating_add(steps).min(self.last_step()).min(next_event);
        if stop > self.step() {
            self.sim.step(self.step()..stop)?;
            self.counters.step = stop;
            self.counters.edits_this_step = 0;
        }
        Ok(())
    }

    pub(crate) fn can_split_steps(&self) -> bool {
        self.sim.on_device().is_some_and(|sim| sim.can_split_steps())
    }

    pub(crate) fn is_mid_step(&self) -> bool {
        self.is_mid_step
    }

    /// Queues about `share` of the next step, or of the one that is under way, and gives the share that it did.
    pub(crate) fn queue_part_of_step(&mut self, share: f64) -> Result<f64> {
        let sim = self.sim.on_device_mut().context("only a step on the device can be split")?;
        let step = self.counters.step - u64::from(self.is_mid_step);
        let part = sim.step_in_parts(step, share)?;
        self.is_mid_step = !part.is_last;
        self.counters.step = step + 1;
        self.counters.edits_this_step = 0;
        Ok(part.share)
    }

    /// Checks an edit and starts on it. [`Self::settle`] sees it through.
    pub(crate) fn queue_edit(&mut self, edit: &Edit) -> Result<()> {
        edit.check()?;
        if let Some(tool) = edit.tool() {
            self.check_tool(tool)?;
        }
        match edit {
            Edit::Set { name, value } => return self.set_param(name, value),
            Edit::Paint(_) => {}
            Edit::Sprinkle { .. } | Edit::Fill { .. } | Edit::Paste { .. } => {
                self.sandbox()?;
            }
            Edit::Outline(_) if self.kind().takes_outlines => {}
            Edit::Outline(_) => bail!(Usage(format!("{} cannot load an outline", self.kind().name))),
            Edit::Picture(_) | Edit::Version1Picture(_) if self.kind().takes_pictures => {}
            Edit::Picture(_) | Edit::Version1Picture(_) => {
                bail!(Usage(format!("{} cannot load an image", self.kind().name)))
            }
        }
        let key = random::hash(!random::step_key(self.seed(), self.step()), self.counters.edits_this_step);
        self.sim.apply(edit, key)?;
        self.counters.edits_this_step += 1;
        Ok(())
    }

    fn set_param(&mut self, name: &str, value: &Value) -> Result<()> {
        let param = self.params.find(name)?;
        if !self.params.is_stated(param.name) {
            self.check_part(param)?;
        }
        if param.stage == Stage::Start {
            bail!(Usage(format!("`{name}` only shapes the start, so it cannot change during a run")));
        }
        let mut params = self.params.clone();
        params.set(name, value)?;
        self.sim.configure(&params)?;
        self.params = params;
        Ok(())
    }

    /// Refuses a parameter of a part that neither is there nor is in the scene.
    fn check_part(&self, param: &Param) -> Result<(), Usage> {
        let Some((part, parts)) = param.part().zip(self.sim.parts()) else { return Ok(()) };
        let present = parts.part_names();
        if present.iter().chain(&self.setup.part_names()).any(|name| is_same_name(name, part)) {
            return Ok(());
        }
        let unknown = Usage::unknown("name", part, present.iter().map(String::as_str));
        Err(Usage(format!("`{}` is of nothing in {}: {unknown}", param.name, self.setup.presentation.name)))
    }

    /// The names of `stats`, which are the present ones, and of those that the events to come, or `edits`, may add.
    fn coming_stat_names(&self, stats: &[Stat], edits: &[Edit]) -> Vec<String> {
        let Some(parts) = self.sim.parts() else {
            return stats.iter().map(|stat| stat.name.clone()).collect();
        };
        let events = self.setup.events.iter().skip(self.counters.events_made).map(|event| &event.edit);
        parts.stat_names_after(&events.chain(edits).collect::<Vec<_>>())
    }

    fn check_tool(&self, name: &str) -> Result<(), Usage> {
        let tools = self.sim.tools();
        let is_material = self.sim.sandbox().is_some_and(|sandbox| sandbox.has_material(name));
        if is_material || tools.iter().any(|tool| tool.name == name) {
            return Ok(());
        }
        Err(Usage::unknown("tool", name, tools.iter().map(|tool| tool.name.as_str())))
    }

    /// Gets ready to [`Self::draw`], without waiting.
    pub(crate) fn prepare_picture(&mut self) -> Result<PictureStatus> {
        self.sim.on_device_mut().map_or(Ok(PictureStatus::Current), |sim| sim.prepare_picture())
    }

    pub(crate) fn draw(&mut self, canvas: &mut Canvas) -> Result<()> {
        self.sim.draw(canvas)
    }

    /// The size of a picture that the world fills exactly.
    pub fn picture_size(&self) -> UVec2 {
        Offscreen::natural_size(self.sim.bounds(), self.params.grid_size().is_some())
    }

    /// Queues a picture of the whole world on `target`.
    pub(crate) fn queue_render(&mut self, target: &mut Offscreen) -> Result<()> {
        let mut canvas = target.canvas(self.sim.bounds());
        self.sim.draw(&mut canvas)?;
        target.render(&canvas)
    }

    /// As [`Self::queue_render`], and reads the picture back.
    pub(crate) fn queue_photograph(&mut self, target: &mut Offscreen) -> Result<Pending<image::RgbaImage>> {
        self.queue_render(target)?;
        Ok(target.image())
    }
}

fn check_plot(setup: &Setup, stat_names: &[String]) -> Result<()> {
    let names = || stat_names.iter().map(String::as_str);
    match setup.presentation.plot.iter().find(|plotted| !names().any(|name| name == *plotted)) {
        Some(unknown) => {
            bail!("`plot` in {}: {}", setup.presentation.name, Usage::unknown("stat", unknown, names()))
        }
        None => Ok(()),
    }
}
