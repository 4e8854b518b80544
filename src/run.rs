//! A simulation with its seed, parameters and step count: what the window and the commands drive.

use std::collections::BTreeSet;
use std::path::Path;
use std::sync::Arc;

use anyhow::{Context, Result, anyhow, bail};
use glam::UVec2;

use crate::error::Usage;
use crate::gpu::LazyGpu;
use crate::render::{Canvas, Offscreen};
use crate::sims::{Edit, Kind, Params, Sandbox, Simulation, Stage, Start, Stat, Value};
use crate::{Setup, files, random};

pub struct Run {
    /// How it started, with the seed that it got and the files that it read.
    setup: Setup,
    step: u64,
    params: Params,
    /// How many of the setup's events have been made.
    events_made: usize,
    /// Tells apart the random draws of edits made between the same two steps.
    edits_this_step: u64,
    sim: Box<dyn Simulation>,
}

impl Run {
    pub fn new(setup: &Setup, gpu: &LazyGpu) -> Result<Self> {
        let seed = setup.seed.unwrap_or_else(random::fresh_seed);
        let mut setup = setup.clone().with_seed(seed);
        setup.params.read_files(false)?;
        let (step, resume) = (setup.first_step(), setup.resume.as_ref());
        let params = resume.map_or(&setup.params, |resume| &resume.params);
        let mut sim = (setup.kind.create)(&Start { gpu, seed, step, params, state: setup.state.as_deref() })?;
        if resume.is_some() {
            sim.configure(&setup.params)?;
        }
        let edits_this_step = resume.map_or(0, |resume| resume.edits_this_step);
        let starting_edits: Vec<_> =
            setup.fitted_shapes().map(Edit::Paint).chain(setup.picture.clone()).collect();
        let mut run =
            Self { params: setup.params.clone(), setup, step, events_made: 0, edits_this_step, sim };
        // A slip in a late event is better found now than when its step comes.
        for tool in run.setup.events.iter().filter_map(|event| event.edit.tool()).collect::<BTreeSet<_>>() {
            run.check_tool(tool)?;
        }
        for (edit, number) in starting_edits.iter().zip(1..) {
            run.apply(edit).map_err(|error| anyhow!("shape {number} of {}: {error:#}", run.setup.name))?;
        }
        if !run.setup.plot.is_empty() && run.setup.resume.is_none() {
            let names = run.stat_names()?;
            if let Some(name) = run.setup.plot.iter().find(|name| !names.contains(name)) {
                bail!(
                    "`plot` in {}: {}",
                    run.setup.name,
                    Usage::unknown("stat", name, names.iter().map(String::as_str))
                );
            }
        }
        run.make_events()?;
        Ok(run)
    }

    pub fn setup(&self) -> &Setup {
        &self.setup
    }

    /// A setup that goes on from here exactly as this run would.
    pub fn snapshot(&self) -> Result<Setup> {
        let setup = Setup { params: self.params.clone(), ..self.setup.clone() };
        Ok(setup.resuming(self.sim.state()?, self.step, self.edits_this_step))
    }

    pub fn kind(&self) -> &'static Kind {
        self.setup.kind
    }

    pub fn seed(&self) -> u64 {
        self.setup.seed.unwrap_or_default()
    }

    /// The number of steps taken, counting those before a snapshot.
    pub fn step(&self) -> u64 {
        self.step
    }

    pub fn params(&self) -> &Params {
        &self.params
    }

    pub fn sim(&self) -> &dyn Simulation {
        self.sim.as_ref()
    }

    pub fn is_over(&self) -> bool {
        self.sim.last_step().is_some_and(|last| self.step >= last)
    }

    /// See [`Simulation::is_ready`].
    pub fn is_ready(&mut self) -> bool {
        self.sim.is_ready()
    }

    /// Takes `steps` steps, or as many as are left in a game, making the setup's events on the way.
    pub fn advance(&mut self, steps: u64) -> Result<()> {
        let end = self.step.saturating_add(steps).min(self.sim.last_step().unwrap_or(u64::MAX));
        while self.step < end {
            let stop = self.setup.events.get(self.events_made).map_or(end, |event| event.step.min(end));
            self.sim.step(self.step..stop)?;
            (self.step, self.edits_this_step) = (stop, 0);
            self.make_events()?;
        }
        Ok(())
    }

    fn make_events(&mut self) -> Result<()> {
        let events = Arc::clone(&self.setup.events);
        while let Some(event) = events.get(self.events_made).filter(|event| event.step <= self.step) {
            self.events_made += 1;
            self.apply(&event.edit).with_context(|| format!("the event at step {} failed", event.step))?;
        }
        Ok(())
    }

    /// Jumps to a step, if the simulation is one that has it on record.
    pub fn seek(&mut self, step: u64) -> bool {
        let is_recorded = self.sim.recorded_until().is_some_and(|last| step <= last);
        if is_recorded {
            self.sim.seek(step);
            self.step = step;
        }
        is_recorded
    }

    /// Takes on the view parameters of `params`.
    pub fn copy_view_from(&mut self, params: &Params) -> Result<()> {
        for param in self.kind().params.iter().filter(|param| param.stage == Stage::View) {
            self.params.set(param.name, &params.get(param))?;
        }
        self.sim.configure(&self.params)
    }

    pub fn apply(&mut self, edit: &Edit) -> Result<()> {
        edit.tool().map(|tool| self.check_tool(tool)).transpose()?;
        let key = random::hash(!random::step_key(self.seed(), self.step), self.edits_this_step);
        match edit {
            Edit::Set { name, value } => return self.set(name, value),
            Edit::Paint(paint) => self.sim.paint(paint, key),
            Edit::Sprinkle { tool } => self.sandbox()?.sprinkle(tool, key),
            Edit::Fill { tool, at } => self.sandbox()?.fill(tool, *at, key),
            Edit::Paste { clip, corner } => self.sandbox()?.paste(clip, *corner, key),
            Edit::Picture(picture) => self.sim.load_picture(
                &files::pictures::fitted(picture, self.params.grid_size().unwrap_or(UVec2::ONE)),
                key,
            ),
        }?;
        self.edits_this_step += 1;
        Ok(())
    }

    fn set(&mut self, name: &str, value: &Value) -> Result<()> {
        if self.params.find(name)?.stage == Stage::Start {
            bail!(Usage(format!("`{name}` only shapes the start, so it cannot change during a run")));
        }
        let mut params = self.params.clone();
        params.set(name, value)?;
        self.sim.configure(&params)?;
        self.params = params;
        Ok(())
    }

    pub fn sandbox(&self) -> Result<&dyn Sandbox> {
        Ok(self.sim.sandbox().ok_or_else(|| {
            Usage(format!("{} has no materials to spawn, fill, copy or paste", self.kind().name))
        })?)
    }

    fn check_tool(&self, name: &str) -> Result<(), Usage> {
        let tools = self.sim.tools();
        let names = || tools.iter().map(|tool| tool.name.as_str());
        names().find(|known| *known == name).map(drop).ok_or_else(|| Usage::unknown("tool", name, names()))
    }

    pub(crate) fn stat_names(&self) -> Result<Vec<String>> {
        Ok(self.stats()?.into_iter().map(|stat| stat.name).collect())
    }

    pub(crate) fn stat_values(&self) -> Result<Vec<Value>> {
        Ok(self.stats()?.into_iter().map(|stat| stat.value).collect())
    }

    pub fn stats(&self) -> Result<Vec<Stat>> {
        self.sim.stats()
    }

    pub fn draw(&mut self, canvas: &mut Canvas) -> Result<()> {
        self.sim.draw(canvas)
    }

    /// The size of a picture that the world fills exactly.
    pub fn picture_size(&self) -> UVec2 {
        Offscreen::natural_size(self.sim.bounds(), self.params.grid_size().is_some())
    }

    /// Draws the whole world on `target`.
    pub fn render(&mut self, target: &mut Offscreen) -> Result<()> {
        let mut canvas = target.canvas(self.sim.bounds());
        self.sim.draw(&mut canvas)?;
        target.render(&canvas)
    }

    /// As [`Self::render`], and reads the picture back.
    pub fn photograph(&mut self, target: &mut Offscreen) -> Result<image::RgbaImage> {
        self.render(target)?;
        target.image()
    }

    pub fn picture(&mut self, gpu: &LazyGpu, size: UVec2) -> Result<image::RgbaImage> {
        self.photograph(&mut Offscreen::new(gpu.get()?, size)?)
    }

    /// Writes a snapshot, or the data format that `path`'s extension names.
    pub fn export(&self, path: &Path) -> Result<()> {
        if files::has_extension(path, files::snapshot::EXTENSION) {
            return files::snapshot::write(path, &self.snapshot()?);
        }
        let Some(format) = self.kind().format(path) else {
            bail!(Usage(format!("{} has no data format for {}", self.kind().name, path.display())));
        };
        let state = self.sim.state()?;
        files::write_atomically(path, |out| (format.write)(&state, &self.params, out))
    }
}
