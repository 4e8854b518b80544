//! Falling powder: a grid of materials that fall, heap, flow, rise and react.

mod cells;
mod classic;
mod editing;
mod engine;
mod grid;
mod layers;
mod materials;
mod palette;
mod params;
mod physics;
mod picture;
mod stamp;
mod table;
mod world;

use std::any::Any;
use std::ops::Range;
use std::sync::Arc;

use anyhow::{Context, Result};
use glam::{DVec2, IVec2, ivec2};

pub use classic::STEP_SHAPES;
pub use engine::COUNT_SHAPES;
pub use materials::{Material, Materials, Reaction};
pub use physics::{COLUMN_SHAPES, SHIFT_SHAPES};

use super::device::sized_work;
use super::{
    Action, DeviceState, Edit, Explain, Kind, Legend, OnDevice, Param, Params, PictureStatus, Sandbox,
    Shortcut, Simulation, Start, Stat, StatLayout, State, StepPart, Tool, scenes,
};
use crate::base::geometry::{Area, Rect};
use crate::base::pending::{Pending, take_if_arrived};
use crate::gpu::Gpu;
use crate::gpu::wgsl::physics::particle::UNIT_SPEED;
use crate::render::Canvas;
use engine::{Engine, Rule};
use layers::Layers;
use params::{DRAIN, GRAVITY, MATERIALS, PHYSICS, SLEEP, VIEW};
use picture::Picture;
use stamp::Stamp;

pub static KIND: Kind = Kind {
    name: "powder",
    title: "Powder",
    params: params::ALL,
    part_params: &[],
    arrays: layers::ARRAYS,
    array_params: &[],
    formats: &[super::arrays::NPY],
    recording: None,
    stat_layout: StatLayout::LargestCounts,
    takes_pictures: true,
    takes_outlines: false,
    upgrade_event: |_| {},
    shortcuts: &[
        Shortcut { key: "Space", help: "Spawn five dots", action: Action::Sprinkle },
        Shortcut { key: "Q", help: "Open or close the drain", action: Action::Toggle(&DRAIN) },
    ],
    shaders: &[
        &classic::SCHEDULE,
        &classic::STEP,
        &physics::ASSEMBLE,
        &physics::COARSEN,
        &physics::RELAX,
        &physics::ROUSE,
        &physics::ACCELERATE,
        &physics::SHIFT,
        &physics::EXCHANGE,
        &engine::COUNT,
        &picture::COLOUR,
        &picture::PHYSICS_COLOUR,
        &stamp::PAINT,
        &stamp::PHYSICS_PAINT,
        &stamp::SPRINKLE,
    ],
    scenes: scenes![
        "powder",
        "powder/sandbox",
        "powder/hourglass",
        "powder/volcano",
        "powder/forest-fire",
        "powder/oil-and-water",
        "powder/connected-vessels",
        "powder/dam-break",
        "powder/fountain",
        "powder/siphon",
        "powder/water-clock",
        "powder/tiny"
    ],
    plot: &["sand", "water"],
    steps_per_second: 60.0,
    create: |start| Ok(Box::new(Powder::new(start)?)),
};

const NEEDS_PHYSICS: &str = "needs physics";

/// What work in the background leaves to be done on the device.
enum Outcome {
    Nothing,
    Stamp(Box<Stamp>),
    /// The other rule, which now holds the cells.
    Rule(Rule),
}

struct Powder {
    seed: u64,
    materials: Arc<Materials>,
    engine: Engine,
    picture: Picture,
    /// For the probe, which gives pressure in rows of water.
    pressure_of_a_row: f64,
    /// The first upload, a change of rule, or an edit whose stamp is still being made.
    unfinished: Option<Pending<Outcome>>,
}

impl Powder {
    fn new(start: &Start) -> Result<Self> {
        let params = start.params;
        let materials = Materials::new(params.file_text(&MATERIALS))
            .with_context(|| format!("cannot read the materials in {}", params.text(&MATERIALS)))?;
        let gpu = start.gpu.get()?;
        let size = params.grid_size().unwrap_or_default();
        let engine = Engine::new(gpu, size, start.step, &materials, params.switch(&PHYSICS))?;
        let upload = engine.layers().fill(gpu, start.state, &materials, start.seed)?;
        let mut powder = Self {
            seed: start.seed,
            materials: Arc::new(materials),
            engine,
            picture: Picture::new(gpu),
            pressure_of_a_row: 1.0,
            unfinished: Some(upload.map(|()| Outcome::Nothing)),
        };
        powder.take_on(params);
        Ok(powder)
    }

    /// All the parameters but the rule. It wakes every tile.
    fn take_on(&mut self, params: &Params) {
        let world = &mut self.engine.world;
        world.drain = if params.switch(&DRAIN) { drain_columns(world.size.x) } else { IVec2::ZERO };
        world.may_sleep = params.switch(&SLEEP).into();
        world.gravity = (params.real(&GRAVITY) * f64::from(UNIT_SPEED)).round() as i32;
        self.picture.configure(params, world);
        self.pressure_of_a_row = picture::pressure_of_a_row(params);
        self.engine.wake(self.engine.whole());
    }

    /// Whether the shaders for edits and stats are. It starts compiling those that are not.
    fn are_edits_compiled(&self) -> bool {
        let mut variants = Stamp::variants(&self.engine);
        variants.push(self.engine.count_variant());
        self.gpu().are_compiled(&variants)
    }

    /// An empty grid for the rule that `params` ask for, unless that is in force.
    fn other_rule(&self, params: &Params) -> Result<Option<Rule>> {
        let has_physics = params.switch(&PHYSICS);
        let is_other = has_physics != self.engine.has_physics();
        is_other.then(|| Rule::new(&self.engine.shared, self.engine.size(), has_physics)).transpose()
    }
}

/// The drain's columns: about a seventeenth of the width, and exactly centred.
fn drain_columns(width: i32) -> IVec2 {
    let margin = (width - ((width + 8) / 17).max(1)) / 2;
    ivec2(margin, width - margin)
}

impl Simulation for Powder {
    fn step(&mut self, steps: Range<u64>) -> Result<()> {
        self.engine.step(self.seed, steps)
    }

    fn configure(&mut self, params: &Params) -> Result<()> {
        if let Some(rule) = self.other_rule(params)? {
            let gpu = self.gpu().clone();
            let old = self.engine.grid().clone();
            let new = rule.grid(self.engine.next_step).clone();
            self.unfinished = Some(sized_work(self.engine.whole().cell_count(), async move {
                new.write_whole(&gpu, &old.read_whole().await?).await?;
                Ok(Outcome::Rule(rule))
            }));
        }
        self.take_on(params);
        Ok(())
    }

    fn apply(&mut self, edit: &Edit, key: u64) -> Result<()> {
        self.unfinished = Some(
            self.stamp_for(edit, key)?
                .map(|stamp| stamp.map(Box::new).map_or(Outcome::Nothing, Outcome::Stamp)),
        );
        Ok(())
    }

    fn measure(&self) -> Pending<Vec<Stat>> {
        let materials = self.materials.clone();
        Pending::started(self.engine.count()).map(move |counts| {
            let stat = |material: &Material| {
                Stat::count(&material.name, counts[usize::from(material.id)].into()).coloured(material.colour)
            };
            materials.all.iter().map(stat).collect()
        })
    }

    fn read_state(&self) -> Pending<State> {
        self.engine.layers().read()
    }

    fn bounds(&self) -> Rect {
        Rect::of_grid(self.engine.size())
    }

    fn draw(&mut self, canvas: &mut Canvas) -> Result<()> {
        self.picture.draw(&self.engine, canvas)
    }

    fn workload(&self) -> u64 {
        self.engine.whole().cell_count() as u64
    }

    fn tools(&self) -> Vec<Tool> {
        let mut tools: Vec<_> =
            self.materials.all.iter().filter_map(|material| self.tool_of(material.id)).collect();
        tools.sort_by_key(|tool| (tool.name != "sand", tool.name == Tool::ERASE));
        tools.extend(self.hand());
        tools
    }

    fn on_device(&self) -> Option<&dyn OnDevice> {
        Some(self)
    }

    fn on_device_mut(&mut self) -> Option<&mut dyn OnDevice> {
        Some(self)
    }

    fn sandbox(&self) -> Option<&dyn Sandbox> {
        Some(self)
    }
}

impl OnDevice for Powder {
    fn gpu(&self) -> &Gpu {
        self.engine.gpu()
    }

    fn settle(&mut self) -> Result<bool> {
        if !self.are_edits_compiled() {
            return Ok(false);
        }
        match take_if_arrived(&mut self.unfinished)? {
            Some(Outcome::Stamp(stamp)) => {
                self.engine.wake(stamp.area);
                stamp.apply(&self.engine)?;
            }
            Some(Outcome::Rule(rule)) => {
                self.engine.rule = rule;
                return Ok(self.are_edits_compiled());
            }
            Some(Outcome::Nothing) | None => {}
        }
        Ok(self.unfinished.is_none())
    }

    fn can_step(&self) -> bool {
        self.gpu().are_compiled(&self.engine.step_variants())
    }

    /// The device alone knows how many tiles a step has.
    fn can_split_steps(&self) -> bool {
        false
    }

    fn step_in_parts(&mut self, step: u64, _share: f64) -> Result<StepPart> {
        self.step(step..step + 1)?;
        Ok(StepPart { share: 1.0, is_last: true })
    }

    fn prepare_picture(&mut self) -> Result<PictureStatus> {
        let is_compiled = self.gpu().are_compiled(&self.picture.variants(&self.engine));
        Ok(if is_compiled { PictureStatus::Current } else { PictureStatus::Unavailable })
    }

    fn bytes_per_cell(&self) -> u64 {
        // Under physics, six passes read and write the particles, and the solver's read and write single words.
        if self.engine.has_physics() { 152 } else { 4 }
    }

    fn copy_state(&self) -> Result<Box<dyn DeviceState>> {
        Ok(Box::new(self.engine.layers().duplicate()?))
    }

    fn restore(&mut self, copy: &dyn DeviceState, step: u64, params: &Params) -> Result<()> {
        let copy: &Layers = (copy as &dyn Any).downcast_ref().context("the copy is not of powder")?;
        if let Some(rule) = self.other_rule(params)? {
            self.engine.rule = rule;
        }
        self.unfinished = None;
        self.engine.next_step = step;
        // This wakes every tile too, so the idle buffers are written afresh before any can sleep.
        self.take_on(params);
        self.engine.layers().copy_from(copy);
        Ok(())
    }
}

impl Explain for Powder {
    fn legend(&self) -> Option<Legend> {
        self.picture.legend(&self.engine)
    }

    fn why_idle(&self, param: &Param, _values: &Params) -> Option<&'static str> {
        let is_of_physics = [GRAVITY.name, VIEW.name].contains(&param.name);
        (is_of_physics && !self.engine.has_physics()).then_some(NEEDS_PHYSICS)
    }

    fn read_probe(&self, point: DVec2) -> Pending<Option<String>> {
        let Some(area) = Area::at(point, self.engine.size()) else { return Pending::ready(Ok(None)) };
        let materials = self.materials.clone();
        let pressure_of_a_row = self.pressure_of_a_row;
        let cells = self.engine.grid().read(area);
        let motion = self.engine.layers().read_motion(area);
        Pending::new(async move {
            let Some(material) = materials.with_id(cells::material_of(cells.await?[0])) else {
                return Ok(None);
            };
            let mut words = format!("({}, {}): {}", area.min.x, area.min.y, material.name);
            if let Some((velocity, pressure)) = motion.await?.filter(|_| material.kind.is_loose()) {
                // Adding zero takes the sign off a zero.
                let rows = (10.0 * f64::from(pressure) / pressure_of_a_row).round() / 10.0 + 0.0;
                words += &format!(", {:.2} cells a step, under {rows:.1} rows of water", velocity.length());
            }
            Ok(Some(words))
        })
    }
}
