//! A simulation with its seed, parameters and step count: what the window and the commands drive.

use std::path::Path;

use anyhow::{Result, bail};
use glam::UVec2;

use crate::error::Usage;
use crate::gpu::LazyGpu;
use crate::render::{Canvas, Offscreen};
use crate::sims::{Edit, Kind, Params, Sandbox, Simulation, Stage, Start, Stat};
use crate::{Setup, files, random};

pub struct Run {
    kind: &'static Kind,
    seed: u64,
    step: u64,
    params: Params,
    /// Tells apart the random draws of edits made between the same two steps.
    edits_this_step: u64,
    sim: Box<dyn Simulation>,
}

impl Run {
    pub fn new(setup: &Setup, gpu: &LazyGpu) -> Result<Self> {
        let seed = setup.seed.unwrap_or_else(random::fresh_seed);
        let mut params = setup.params.clone();
        params.read_files(false)?;
        let start = Start { gpu, seed, step: 0, params: &params, state: setup.state() };
        let sim = (setup.kind.create)(&start)?;
        let mut run = Self { kind: setup.kind, seed, step: 0, params, edits_this_step: 0, sim };
        for edit in setup.starting_edits() {
            run.apply(&edit)?;
        }
        Ok(run)
    }

    pub fn kind(&self) -> &'static Kind {
        self.kind
    }

    pub fn seed(&self) -> u64 {
        self.seed
    }

    /// The number of steps taken.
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

    /// Takes `steps` steps, or as many as are left in a game.
    pub fn advance(&mut self, steps: u64) -> Result<()> {
        let end = self.step.saturating_add(steps).min(self.sim.last_step().unwrap_or(u64::MAX));
        if end > self.step {
            self.sim.step(self.step..end)?;
            self.step = end;
            self.edits_this_step = 0;
        }
        Ok(())
    }

    pub fn apply(&mut self, edit: &Edit) -> Result<()> {
        match edit {
            Edit::Set { name, value } => {
                if self.params.find(name)?.stage == Stage::Start {
                    bail!(Usage(format!("`{name}` only shapes the start, so it cannot change during a run")));
                }
                let mut params = self.params.clone();
                params.set(name, value)?;
                self.sim.configure(&params)?;
                self.params = params;
                Ok(())
            }
            Edit::Paint(paint) => {
                let key = self.use_tool(&paint.tool)?;
                self.sim.paint(paint, key)
            }
            Edit::Sprinkle { tool } => {
                let key = self.use_tool(tool)?;
                self.sandbox()?.sprinkle(tool, key)
            }
            Edit::Fill { tool, at } => {
                let key = self.use_tool(tool)?;
                self.sandbox()?.fill(tool, *at, key)
            }
            Edit::Paste { clip, corner } => {
                let key = self.next_key();
                self.sandbox()?.paste(clip, *corner, key)
            }
            Edit::Picture(picture) => {
                let key = self.next_key();
                self.sim.load_picture(
                    &files::pictures::fitted(picture, self.params.grid_size().unwrap_or(UVec2::ONE)),
                    key,
                )
            }
        }
    }

    pub fn sandbox(&self) -> Result<&dyn Sandbox> {
        Ok(self.sim.sandbox().ok_or_else(|| {
            Usage(format!("{} has no materials to spawn, fill, copy or paste", self.kind.name))
        })?)
    }

    /// Checks that the tool exists, and gives the random key for this use of it.
    fn use_tool(&mut self, name: &str) -> Result<u64> {
        let tools = self.sim.tools();
        if !tools.iter().any(|tool| tool.name == name) {
            bail!(Usage::unknown("tool", name, tools.iter().map(|tool| tool.name.as_str())));
        }
        Ok(self.next_key())
    }

    fn next_key(&mut self) -> u64 {
        self.edits_this_step += 1;
        random::hash(!random::step_key(self.seed, self.step), self.edits_this_step)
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

    pub fn picture(&mut self, gpu: &LazyGpu, size: UVec2) -> Result<image::RgbaImage> {
        let mut target = Offscreen::new(gpu.get()?, size)?;
        self.render(&mut target)?;
        target.image()
    }

    /// Writes the state in the data format that `path`'s extension names.
    pub fn export(&self, path: &Path) -> Result<()> {
        let Some(format) = self.kind.format(path) else {
            bail!(Usage(format!("{} has no data format for {}", self.kind.name, path.display())));
        };
        let state = self.sim.state()?;
        files::write_atomically(path, |out| (format.write)(&state, &self.params, out))
    }
}
