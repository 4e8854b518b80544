//! Falling powder: a grid of materials that fall, heap, flow, rise and react.

mod editing;
mod engine;
mod field;
mod materials;
mod table;

use std::ops::Range;

use anyhow::{Context, Result, bail};
use glam::{DVec2, IVec2, dvec2, ivec2};

pub use materials::{Material, Materials, Reaction};

use super::{
    Action, Format, Kind, Paint, Param, Params, Sandbox, Shortcut, Simulation, Stage, Start, Stat, State,
    Tool, scenes,
};
use crate::files::npy::{self, MAX_SIDE};
use crate::geometry::{Area, Rect};
use crate::render::{Canvas, Colour};
use engine::{COLOUR, COUNT, Engine, LEVEL, SCHEDULE, STEP};
use field::{Cell, Nursery};
use materials::AIR;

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

/// The state's arrays, each with a value per cell. Heads are there only while levelling.
const IDS: &str = "materials";
const FLAGS: &str = "flags";
const HEADS: &str = "heads";

pub static KIND: Kind = Kind {
    name: "powder",
    title: "Powder",
    params: &[DRAIN, LEVELLING, SLEEP, GRAIN, GLOW, CHUNKS, WIDTH, HEIGHT, MATERIALS],
    formats: &[Format {
        extension: "npy",
        read: Some(|path| {
            let id = |value: f64, _| {
                Some(value as u8).filter(|&id| f64::from(id) == value).ok_or("a material's id")
            };
            Ok(npy::read(path, None, id)?.into_input(IDS))
        }),
        write: |state, params, out| {
            npy::write(out, params.grid_size().unwrap_or_default(), None, state.get::<u8>(IDS)?)
        },
    }],
    takes_pictures: true,
    shortcuts: &[
        Shortcut { key: "Space", help: "Spawn five dots", action: Action::Sprinkle },
        Shortcut { key: "Q", help: "Open or close the drain", action: Action::Toggle(&DRAIN) },
    ],
    shaders: &[&SCHEDULE, &STEP, &LEVEL, &COUNT, &COLOUR],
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
    seed: u64,
    materials: Materials,
    engine: Engine,
    shows_chunks: bool,
}

impl Powder {
    fn new(start: &Start) -> Result<Self> {
        let materials = Materials::new(start.params.file_text(&MATERIALS))
            .with_context(|| format!("cannot read the materials in {}", start.params.text(&MATERIALS)))?;
        let engine = Engine::new(
            start.gpu.get()?,
            start.params.grid_size().unwrap_or_default(),
            start.step,
            &materials,
        )?;
        let whole = engine.whole();
        let cells = match start.state {
            Some(state) => cells_of(state, whole, &materials, start.seed)?,
            None => vec![AIR.into(); whole.cell_count()],
        };
        engine.write(whole, &cells)?;
        let mut powder = Self { seed: start.seed, materials, engine, shows_chunks: false };
        powder.configure(start.params)?;
        if let Some((state, sheet)) = start.state.zip(powder.engine.heads())
            && let Some(heads) = state.optional::<u32>(HEADS, whole.cell_count())?
        {
            sheet.write(whole, heads)?;
        }
        Ok(powder)
    }
}

fn cells_of(state: &State, whole: Area, materials: &Materials, seed: u64) -> Result<Vec<Cell>> {
    let ids = state.sized::<u8>(IDS, whole.cell_count())?;
    let is_known = materials.known_ids();
    if let Some((place, id)) = whole.cells().zip(ids).find(|(_, id)| !is_known[usize::from(**id)]) {
        bail!("row {}, column {} of the grid holds {id}, which is no material's id", place.y, place.x);
    }
    let nursery = Nursery::new(materials, seed);
    Ok(match state.optional::<u8>(FLAGS, ids.len())? {
        Some(flags) => ids.iter().zip(flags).map(|(&id, &flags)| Cell::from_le_bytes([id, flags])).collect(),
        None => whole.cells().zip(ids).map(|(place, &id)| nursery.cell(id, place)).collect(),
    })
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

    fn stats(&self) -> Result<Vec<Stat>> {
        let counts = self.engine.count().wait()?;
        let stat = |material: &Material| {
            Stat::count(&material.name, counts[usize::from(material.id)].into()).coloured(material.colour)
        };
        Ok(self.materials.all.iter().map(stat).collect())
    }

    fn state(&self) -> Result<State> {
        let cells = self.engine.field.read(self.engine.whole())?;
        let byte = |which: usize| cells.iter().map(|cell| cell.to_le_bytes()[which]).collect();
        let state = State::default().with::<u8>(IDS, byte(0)).with::<u8>(FLAGS, byte(1));
        Ok(match self.engine.heads() {
            Some(heads) => state.with::<u32>(HEADS, heads.read(self.engine.whole())?),
            None => state,
        })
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

    fn bytes_per_cell(&self) -> Option<u64> {
        Some(if self.engine.heads().is_some() { 26 } else { 4 })
    }

    fn tools(&self) -> Vec<Tool> {
        let mut tools: Vec<_> =
            self.materials.all.iter().filter_map(|material| self.tool_of(material.id)).collect();
        tools.sort_by_key(|tool| (tool.name != "sand", tool.name == Tool::ERASE));
        tools
    }

    fn paint(&mut self, paint: &Paint, key: u64) -> Result<()> {
        self.paint_shape(paint, key)
    }

    fn load_picture(&mut self, picture: &image::RgbaImage, key: u64) -> Result<()> {
        self.paint_picture(picture, key)
    }

    fn sandbox(&self) -> Option<&dyn Sandbox> {
        Some(self)
    }

    fn probe(&self, point: DVec2) -> Result<Option<String>> {
        let Some(area) = Area::at(point, self.engine.field.size) else { return Ok(None) };
        let material = self.materials.with_id(self.copy(area)?.materials[0]);
        Ok(material.map(|material| format!("({}, {}): {}", area.min.x, area.min.y, material.name)))
    }
}
