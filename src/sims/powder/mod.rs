//! Falling powder: a grid of materials that fall, heap, flow, rise and react.

mod editing;
mod engine;
mod field;
mod layers;
mod materials;
mod palette;
mod stamp;
mod table;

use std::any::Any;
use std::ops::Range;
use std::sync::Arc;

use anyhow::{Context, Result};
use glam::{DVec2, IVec2, dvec2, ivec2};

pub use engine::{COUNT_SHAPES, STEP_SHAPES};
pub use materials::{Material, Materials, Reaction};

use super::{
    Action, DeviceState, Edit, Explain, Kind, OnDevice, Param, Params, PictureStatus, Sandbox, Shortcut,
    Simulation, Stage, Start, Stat, StatLayout, State, StepPart, Tool, scenes,
};
use crate::base::geometry::{Area, Rect};
use crate::base::memory;
use crate::base::pending::{Pending, take_if_arrived};
use crate::formats::npy::MAX_SIDE;
use crate::gpu::Gpu;
use crate::render::{Canvas, Colour};
use editing::PendingStamp;
use engine::{COLOUR, COUNT, Engine, LEVEL, SCHEDULE, STEP};
use layers::{HEADS, Layers, cells_of};
use materials::AIR;
use stamp::{PAINT, SPRINKLE, Stamp};

const DRAIN: Param =
    Param::switch("drain", false, "Opens a drain at the bottom centre, which removes what reaches it.");
const LEVELLING: Param =
    Param::switch("levelling", false, "Lets liquid in connected vessels come to one height.");
const SLEEP: Param = Param::switch(
    "sleep",
    true,
    "Skips the parts of the world that are at rest. It never changes the result.",
);
const GRAIN: Param = Param::switch("grain", true, "Shades each grain a little differently.").at(Stage::View);
const GLOW: Param = Param::real("glow", 0.8, [0.0, 1.0], "The halo round fire and lava.").at(Stage::View);
const CHUNKS: Param =
    Param::switch("chunks", false, "Shows the chunks as stripes, and tints green the tiles that are awake.")
        .at(Stage::View);
const WIDTH: Param = Param::whole("width", 240, [1, MAX_SIDE], "The number of columns.")
    .at(Stage::Start)
    .unit("cells")
    .log_slider([16.0, 8192.0]);
const HEIGHT: Param = Param::whole("height", 180, [1, MAX_SIDE], "The number of rows.")
    .at(Stage::Start)
    .unit("cells")
    .log_slider([12.0, 8192.0]);
const MATERIALS: Param = Param::file("materials", "A TOML file that adds or changes materials.");

pub static KIND: Kind = Kind {
    name: "powder",
    title: "Powder",
    params: &[DRAIN, LEVELLING, SLEEP, GRAIN, GLOW, CHUNKS, WIDTH, HEIGHT, MATERIALS],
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
    shaders: &[&SCHEDULE, &STEP, &LEVEL, &COUNT, &COLOUR, &PAINT, &SPRINKLE],
    scenes: scenes![
        "powder",
        "powder/sandbox",
        "powder/hourglass",
        "powder/volcano",
        "powder/forest-fire",
        "powder/oil-and-water",
        "powder/connected-vessels",
        "powder/dam-break",
        "powder/tiny"
    ],
    plot: &["sand", "water"],
    steps_per_second: 60.0,
    create: |start| Ok(Box::new(Powder::new(start)?)),
};

struct Powder {
    gpu: Gpu,
    seed: u64,
    materials: Arc<Materials>,
    engine: Engine,
    shows_chunks: bool,
    /// The first upload, or an edit whose stamp is still being made.
    unfinished: Option<PendingStamp>,
}

impl Powder {
    fn new(start: &Start) -> Result<Self> {
        let materials = Materials::new(start.params.file_text(&MATERIALS))
            .with_context(|| format!("cannot read the materials in {}", start.params.text(&MATERIALS)))?;
        let gpu = start.gpu.get()?.clone();
        let engine = Engine::new(&gpu, start.params.grid_size().unwrap_or_default(), start.step, &materials)?;
        let whole = engine.whole();
        let cells = match start.state {
            Some(state) => cells_of(state, whole, &materials, start.seed)?,
            None => memory::collect(whole.cell_count(), whole.cells().map(|_| AIR.into()))?,
        };
        let mut powder = Self {
            gpu: gpu.clone(),
            seed: start.seed,
            materials: Arc::new(materials),
            engine,
            shows_chunks: false,
            unfinished: None,
        };
        powder.configure(start.params)?;
        if let Some((state, sheet)) = start.state.zip(powder.engine.heads())
            && let Some(heads) = state.optional::<u32>(HEADS, whole.cell_count())?
        {
            sheet.write(whole, heads)?;
        }
        let grid = powder.engine.field.grid();
        powder.unfinished = Some(Pending::new(async move {
            grid.write_whole(&gpu, &cells).await?;
            Ok(None)
        }));
        Ok(powder)
    }

    fn layers(&self) -> Layers {
        Layers { cells: self.engine.field.grid(), heads: self.engine.heads().cloned() }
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
        let engine = &mut self.engine;
        engine.set_levelling(params.switch(&LEVELLING))?;
        engine.world.drain =
            if params.switch(&DRAIN) { drain_columns(engine.field.size.x as i32) } else { IVec2::ZERO };
        engine.world.may_sleep = params.switch(&SLEEP).into();
        engine.world.grain = params.switch(&GRAIN).into();
        engine.painter.glow = params.real(&GLOW);
        engine.wake(engine.whole());
        self.shows_chunks = params.switch(&CHUNKS);
        Ok(())
    }

    fn apply(&mut self, edit: &Edit, key: u64) -> Result<()> {
        self.unfinished = Some(self.stamp_for(edit, key)?);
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
        self.layers().read()
    }

    fn bounds(&self) -> Rect {
        Rect::of_grid(self.engine.field.size)
    }

    fn draw(&mut self, canvas: &mut Canvas) -> Result<()> {
        let drain = self.engine.world.drain.as_dvec2();
        if drain.x < drain.y {
            let (colour, middle) = (Colour::hex(0xff6b5e), drain.element_sum() / 2.0);
            let below = |points| dvec2(middle, -canvas.view.points(points));
            let (top, tip, width) = (below(2.0), below(12.0), canvas.view.points(2.0));
            canvas.rect(Rect::around([dvec2(drain.x, 0.0), dvec2(drain.y, top.y - width)]), colour);
            canvas.arrow(top, tip, width, colour);
        }
        self.engine.draw(canvas, self.shows_chunks)
    }

    fn workload(&self) -> u64 {
        self.engine.whole().cell_count() as u64
    }

    fn tools(&self) -> Vec<Tool> {
        let mut tools: Vec<_> =
            self.materials.all.iter().filter_map(|material| self.tool_of(material.id)).collect();
        tools.sort_by_key(|tool| (tool.name != "sand", tool.name == Tool::ERASE));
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
        &self.gpu
    }

    fn settle(&mut self) -> Result<bool> {
        let mut variants = Stamp::variants().to_vec();
        variants.push(self.engine.count_variant());
        if !self.gpu.are_compiled(&variants) {
            return Ok(false);
        }
        if let Some(Some(stamp)) = take_if_arrived(&mut self.unfinished)? {
            self.engine.wake(stamp.area);
            stamp.apply(&self.gpu, &self.engine.field)?;
        }
        Ok(self.unfinished.is_none())
    }

    fn can_step(&self) -> bool {
        self.gpu.are_compiled(&self.engine.step_variants())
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
        let is_compiled = self.gpu.are_compiled(&self.engine.draw_variants(self.shows_chunks));
        Ok(if is_compiled { PictureStatus::Current } else { PictureStatus::Unavailable })
    }

    fn bytes_per_cell(&self) -> u64 {
        if self.engine.heads().is_some() { 26 } else { 4 }
    }

    fn copy_state(&self) -> Result<Box<dyn DeviceState>> {
        Ok(Box::new(self.layers().duplicate()?))
    }

    fn restore(&mut self, copy: &dyn DeviceState, _step: u64, params: &Params) -> Result<()> {
        let copy: &Layers = (copy as &dyn Any).downcast_ref().context("the copy is not of powder")?;
        self.unfinished = None;
        // This wakes every tile too, so the idle buffer is written afresh before any can sleep.
        self.configure(params)?;
        self.engine.field.current = copy.cells.shift as usize;
        self.engine.field.cells().copy_from(&copy.cells.sheet);
        if let Some((heads, copy)) = self.engine.heads().zip(copy.heads.as_ref()) {
            heads.copy_from(copy);
        }
        Ok(())
    }
}

impl Explain for Powder {
    fn read_probe(&self, point: DVec2) -> Pending<Option<String>> {
        let Some(area) = Area::at(point, self.engine.field.size) else { return Pending::ready(Ok(None)) };
        let materials = self.materials.clone();
        self.copy(area).map(move |clip| {
            let material = materials.with_id(clip.materials[0])?;
            Some(format!("({}, {}): {}", area.min.x, area.min.y, material.name))
        })
    }
}
