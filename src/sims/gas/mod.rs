//! A gas on a grid: each cell's density moves with its velocity and is shared among the cells it lands on.

mod field;
mod kernels;
mod params;
mod rule;
mod start;

use std::ops::Range;

use anyhow::Result;
use glam::Vec2;

use super::{Kind, Paint, Params, Simulation, Start, Stat, State, Tool, scenes};
use crate::geometry::{Area, Rect};
use crate::gpu::{BoundKernel, Gpu};
use crate::render::{Canvas, Colour, GridPainter};
use field::{Cell, Field};
use kernels::{COLOUR, FORCES, MEASURE, TOTALS, TRANSPORT};
use rule::{MAX_MOVE, Rule};

pub static KIND: Kind = Kind {
    name: "gas",
    title: "Gas",
    params: params::ALL,
    formats: &[start::NPY],
    shortcuts: &[],
    shaders: &[&TRANSPORT, &FORCES, &MEASURE, &TOTALS, &COLOUR],
    scenes: scenes!["gas"],
    steps_per_second: 30.0,
    create: |start| Ok(Box::new(Gas::new(start)?)),
};

const INJECTED_DENSITY: f64 = 4.0;

struct Gas {
    gpu: Gpu,
    field: Field,
    rule: Rule,
    grid: wgpu::Buffer,
    transport: [BoundKernel; 2],
    forces: Option<[BoundKernel; 2]>,
    /// Whether the cells were written since the strips' speeds were worked out.
    edited: bool,
    painter: GridPainter,
}

impl Gas {
    fn new(start: &Start) -> Result<Self> {
        let gpu = start.gpu.get()?;
        let size = start.params.grid_size().unwrap_or_default();
        let field = Field::new(gpu, size)?;
        let whole = Area::whole(size);
        match start.state {
            Some(state) => field.write(
                whole,
                bytemuck::cast_slice(state.sized::<f32>(start::CELLS, whole.cell_count() * 3)?),
            )?,
            None => field.write(whole, &start::scattered(start.seed, start.params, size))?,
        }
        let rule = Rule::new(start.params, size);
        let grid = gpu.uniform(&rule.grid);
        let transport = kernels::both_ways(gpu, &TRANSPORT, &grid, &field);
        let painter = GridPainter::new(gpu)?;
        let mut gas =
            Self { gpu: gpu.clone(), field, rule, grid, transport, forces: None, edited: true, painter };
        gas.configure(start.params)?;
        Ok(gas)
    }
}

impl Simulation for Gas {
    fn step(&mut self, steps: Range<u64>) -> Result<()> {
        if std::mem::take(&mut self.edited) {
            kernels::measure_speeds(&self.gpu, &self.grid, &self.field);
        }
        let substeps = (steps.end - steps.start).saturating_mul(self.rule.substeps);
        self.gpu.compute_steps(0..substeps, self.workload() as usize, 256, |pass, batch| {
            for stage in batch.flat_map(|_| self.forces.iter().chain([&self.transport])) {
                stage[self.field.current].dispatch(pass, self.field.strips());
                self.field.current ^= 1;
            }
        })
    }

    fn configure(&mut self, params: &Params) -> Result<()> {
        self.rule = Rule::new(params, self.field.size);
        self.gpu.write(&self.grid, &self.rule.grid);
        self.forces =
            self.rule.has_forces.then(|| kernels::both_ways(&self.gpu, &FORCES, &self.grid, &self.field));
        Ok(())
    }

    fn stats(&self) -> Result<Vec<Stat>> {
        kernels::stats(&self.gpu, &self.grid, &self.field)
    }

    fn state(&self) -> Result<State> {
        let cells = self.field.read(Area::whole(self.field.size))?;
        Ok(State::default().with::<f32>(start::CELLS, bytemuck::cast_vec(cells)))
    }

    fn bounds(&self) -> Rect {
        Rect::of_grid(self.field.size)
    }

    fn draw(&mut self, canvas: &mut Canvas) -> Result<()> {
        let resources = [(0, self.grid.as_entire_binding()), (1, self.field.cells().binding())];
        self.painter.paint(canvas, self.field.size, &self.gpu.kernel(&COLOUR, &[]), &resources)
    }

    fn workload(&self) -> u64 {
        Area::whole(self.field.size).cell_count() as u64
    }

    fn tools(&self) -> Vec<Tool> {
        vec![
            Tool::new("inject", Colour::hex(0xffa028), "Adds gas that moves with the pointer."),
            Tool::new(Tool::ERASE, Colour::VESSEL, "Removes gas."),
        ]
    }

    fn paint(&mut self, paint: &Paint, _key: u64) -> Result<()> {
        let Some(area) = paint.shape.bounds().cells(self.field.size) else { return Ok(()) };
        let area = self.field.aligned(area);
        let added = paint.density.unwrap_or(INJECTED_DENSITY) as f32;
        let velocity = paint.velocity.clamp_length_max(MAX_MOVE).as_vec2();
        let mut cells = self.field.read(area)?;
        for (_, cell) in area.cells().zip(&mut cells).filter(|(place, _)| paint.shape.covers(*place)) {
            let density = if paint.tool == Tool::ERASE { 0.0 } else { cell.density + added };
            let velocity =
                if density > 0.0 { cell.velocity.lerp(velocity, added / density) } else { Vec2::ZERO };
            *cell = Cell { density, velocity };
        }
        self.edited = true;
        self.field.write(area, &cells)
    }
}
