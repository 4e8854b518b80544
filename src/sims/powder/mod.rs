//! Falling powder: a grid of materials that fall, heap and flow.

mod field;
mod kernels;
mod materials;

use std::ops::Range;

use anyhow::{Context, Result, bail};
use glam::{IVec2, dvec2, ivec2, uvec2};
use rand::seq::SliceRandom;

use super::{
    Action, Format, Kind, Paint, Param, Params, Shortcut, Simulation, Stage, Start, Stat, State, Tool, scenes,
};
use crate::files::npy::{self, MAX_SIDE};
use crate::geometry::{Area, Rect};
use crate::random;
use crate::render::{Canvas, Colour};
use field::{Cell, Field, material_of, new_cell};
use kernels::{COLOUR, COUNT, Kernels, STEP, World};
use materials::{AIR, Materials};

const DRAIN: Param =
    Param::switch("drain", false, "Opens a drain at the bottom centre, which removes what reaches it.");
const GRAIN: Param = Param::switch("grain", true, "Shades each grain a little differently.").at(Stage::View);
const WIDTH: Param = Param::whole("width", 240, [1, MAX_SIDE], "The number of columns.")
    .at(Stage::Start)
    .unit("cells")
    .log_slider([16.0, 4096.0]);
const HEIGHT: Param = Param::whole("height", 180, [1, MAX_SIDE], "The number of rows.")
    .at(Stage::Start)
    .unit("cells")
    .log_slider([12.0, 4096.0]);

/// The state's arrays, each with a byte per cell.
const MATERIALS: &str = "materials";
const FLAGS: &str = "flags";
const SPRINKLED_DOTS: usize = 5;

pub static KIND: Kind = Kind {
    name: "powder",
    title: "Powder",
    params: &[DRAIN, GRAIN, WIDTH, HEIGHT],
    formats: &[Format {
        extension: "npy",
        read: |path| {
            let id = |value: f64, _| {
                Some(value as u8).filter(|&id| f64::from(id) == value).ok_or("a material's id")
            };
            Ok(npy::read(path, None, id)?.into_input(MATERIALS))
        },
        write: |state, params, out| {
            npy::write(out, params.grid_size().unwrap_or_default(), None, state.get::<u8>(MATERIALS)?)
        },
    }],
    shortcuts: &[
        Shortcut { key: "Space", help: "Spawn five dots", action: Action::Sprinkle },
        Shortcut { key: "Q", help: "Open or close the drain", action: Action::Toggle(&DRAIN) },
    ],
    shaders: &[&STEP, &COUNT, &COLOUR],
    scenes: scenes!["powder", "powder/tiny"],
    steps_per_second: 60.0,
    create: |start| Ok(Box::new(Powder::new(start)?)),
};

struct Powder {
    seed: u64,
    materials: Materials,
    field: Field,
    kernels: Kernels,
}

impl Powder {
    fn new(start: &Start) -> Result<Self> {
        let gpu = start.gpu.get()?;
        let materials = Materials::built_in()?;
        let whole = Area::whole(start.params.grid_size().unwrap_or_default());
        let field = Field::new(gpu, whole.size(), start.step)?;
        let cells = match start.state {
            Some(state) => cells_of(state, whole, &materials, start.seed)?,
            None => vec![AIR.into(); whole.cell_count()],
        };
        field.write(whole, &cells)?;
        let kernels = Kernels::new(gpu, &field, &materials)?;
        let mut powder = Self { seed: start.seed, materials, field, kernels };
        powder.configure(start.params)?;
        Ok(powder)
    }

    fn material_of_tool(&self, tool: &str) -> Result<u8> {
        let material =
            self.materials.0.iter().find(|material| material.name == tool).map(|material| material.id);
        material
            .or((tool == Tool::ERASE).then_some(AIR))
            .with_context(|| format!("`{tool}` is not a material"))
    }
}

fn cells_of(state: &State, whole: Area, materials: &Materials, seed: u64) -> Result<Vec<Cell>> {
    let ids = state.sized::<u8>(MATERIALS, whole.cell_count())?;
    let mut is_known = [false; 256];
    materials.0.iter().for_each(|material| is_known[usize::from(material.id)] = true);
    if let Some((place, id)) = whole.cells().zip(ids).find(|(_, id)| !is_known[usize::from(**id)]) {
        bail!("row {}, column {} of the grid holds {id}, which is no material's id", place.y, place.x);
    }
    Ok(match state.optional::<u8>(FLAGS, ids.len())? {
        Some(flags) => ids.iter().zip(flags).map(|(&id, &flags)| Cell::from_le_bytes([id, flags])).collect(),
        None => whole.cells().zip(ids).map(|(place, &id)| new_cell(id, seed, place)).collect(),
    })
}

/// The drain's columns: about a seventeenth of the width, and exactly centred.
fn drain_columns(width: i32) -> IVec2 {
    let margin = (width - ((width + 8) / 17).max(1)) / 2;
    ivec2(margin, width - margin)
}

impl Simulation for Powder {
    fn step(&mut self, steps: Range<u64>) -> Result<()> {
        self.kernels.step(&mut self.field, self.seed, steps)
    }

    fn configure(&mut self, params: &Params) -> Result<()> {
        let size = self.field.size.as_ivec2();
        let drain = if params.switch(&DRAIN) { drain_columns(size.x) } else { IVec2::ZERO };
        self.kernels.world = World { size, drain, grain: params.switch(&GRAIN).into(), ..World::default() };
        Ok(())
    }

    fn stats(&self) -> Result<Vec<Stat>> {
        let counts = self.kernels.count(&self.field)?;
        let stat = |material: &materials::Material| {
            Stat::count(&material.name, counts[usize::from(material.id)].into()).coloured(material.colour)
        };
        Ok(self.materials.0.iter().map(stat).collect())
    }

    fn state(&self) -> Result<State> {
        let cells = self.field.read(Area::whole(self.field.size))?;
        let byte = |which: usize| cells.iter().map(|cell| cell.to_le_bytes()[which]).collect();
        Ok(State::default().with::<u8>(MATERIALS, byte(0)).with::<u8>(FLAGS, byte(1)))
    }

    fn bounds(&self) -> Rect {
        Rect::of_grid(self.field.size)
    }

    fn draw(&mut self, canvas: &mut Canvas) -> Result<()> {
        let drain = self.kernels.world.drain.as_dvec2();
        if drain.x < drain.y {
            let (colour, middle) = (Colour::hex(0xff6b5e), drain.element_sum() / 2.0);
            let below = |points| dvec2(middle, -canvas.view.points(points));
            let (top, tip, width) = (below(2.0), below(12.0), canvas.view.points(2.0));
            canvas.rect(Rect::around([dvec2(drain.x, 0.0), dvec2(drain.y, top.y - width)]), colour);
            canvas.arrow(top, tip, width, colour);
        }
        self.kernels.draw(&self.field, canvas)
    }

    fn workload(&self) -> u64 {
        Area::whole(self.field.size).cell_count() as u64
    }

    fn tools(&self) -> Vec<Tool> {
        let mut tools: Vec<_> = (self.materials.0.iter().filter(|material| material.id != AIR))
            .map(|material| Tool::new(&material.name, material.colour, &material.description))
            .collect();
        tools.sort_by_key(|tool| tool.name != "sand");
        tools.push(Tool::new(Tool::ERASE, Colour::VESSEL, "Leaves air."));
        tools
    }

    fn paint(&mut self, paint: &Paint, key: u64) -> Result<()> {
        let material = self.material_of_tool(&paint.tool)?;
        let Some(area) = paint.shape.bounds().cells(self.field.size) else { return Ok(()) };
        let mut cells = self.field.read(area)?;
        for (place, cell) in area.cells().zip(&mut cells) {
            if material_of(*cell) != material && paint.shape.covers(place) {
                *cell = new_cell(material, key, place);
            }
        }
        self.field.write(area, &cells)
    }

    fn sprinkle(&mut self, tool: &str, key: u64) -> Result<()> {
        let material = self.material_of_tool(tool)?;
        let top = Area { min: uvec2(0, self.field.size.y - 1), max: self.field.size };
        let mut cells = self.field.read(top)?;
        let mut empty: Vec<_> =
            top.cells().zip(&mut cells).filter(|(_, cell)| material_of(**cell) == AIR).collect();
        empty.shuffle(&mut random::stream(key));
        for (place, cell) in empty.into_iter().take(SPRINKLED_DOTS) {
            *cell = new_cell(material, key, place);
        }
        self.field.write(top, &cells)
    }
}
