//! A gas on a grid: each cell's density moves with its velocity and is shared among the cells it lands on.

mod contents;
mod field;
mod fixtures;
mod kernels;
mod params;
mod picture;
mod profile;
mod rule;
mod start;
mod stats;
mod tools;
mod views;

use std::ops::Range;

use anyhow::Result;
use glam::DVec2;

pub use profile::ShockTube;

use super::{Kind, Legend, Paint, Params, Simulation, Start, Stat, State, Tool, scenes};
use crate::geometry::{Area, Rect};
use crate::gpu::Gpu;
use crate::render::Canvas;
use contents::{Contents, Patch};
use field::Field;
use fixtures::{NONE, OBSTACLE};
use kernels::{FORCES, MEASURE, TOTALS, TRANSPORT, Wiring};
use picture::{COLOUR, DRIFT, OVERLAY, Picture};
use rule::Rule;

pub static KIND: Kind = Kind {
    name: "gas",
    title: "Gas",
    params: params::ALL,
    formats: &[start::NPY],
    takes_pictures: true,
    shortcuts: &[],
    shaders: &[&TRANSPORT, &FORCES, &MEASURE, &TOTALS, &COLOUR, &DRIFT, &OVERLAY],
    scenes: scenes![
        "gas",
        "gas/ambient",
        "gas/wind-tunnel",
        "gas/bow-shock",
        "gas/blast",
        "gas/shear-layer",
        "gas/smoke-plume",
        "gas/shock-tube",
        "gas/atmosphere",
        "gas/canvas"
    ],
    plot: &["kinetic_energy"],
    steps_per_second: 30.0,
    create: |start| Ok(Box::new(Gas::new(start)?)),
};

struct Gas {
    gpu: Gpu,
    params: Params,
    step: u64,
    field: Field,
    grid: wgpu::Buffer,
    /// Whether the cells were written since the strips' speeds were worked out.
    edited: bool,
    picture: Picture,
}

impl Gas {
    fn new(start: &Start) -> Result<Self> {
        let gpu = start.gpu.get()?;
        let size = start.params.grid_size().unwrap_or_default();
        let mut field = Field::new(gpu, size)?;
        field.fill(match start.state {
            Some(state) => Contents::from_state(state, size)?,
            None => {
                let cells = start::scattered(start.seed, start.params, size);
                Contents { gas: Patch { area: Area::whole(size), cells, dye: None }, fixtures: None }
            }
        })?;
        let (params, grid) = (start.params.clone(), gpu.uniform(&Rule::new(start.params).grid));
        Ok(Self {
            gpu: gpu.clone(),
            params,
            step: start.step,
            field,
            grid,
            edited: true,
            picture: Picture::new(gpu)?,
        })
    }

    fn wiring(&self) -> Wiring<'_> {
        Wiring { gpu: &self.gpu, grid: &self.grid, field: &self.field }
    }
}

impl Simulation for Gas {
    fn step(&mut self, steps: Range<u64>) -> Result<()> {
        if std::mem::take(&mut self.edited) {
            self.wiring().measure_speeds();
        }
        let rule = Rule::new(&self.params);
        let (stages, drift) = (self.wiring().stages(&rule), self.picture.drift(self.wiring(), &self.params));
        let substeps = (steps.end - steps.start).saturating_mul(rule.substeps);
        self.step = steps.end;
        self.gpu.compute_steps(0..substeps, self.workload() as usize * stages.len(), 256, |pass, batch| {
            for _ in batch {
                for stage in &stages {
                    stage[self.field.current].dispatch(pass, self.field.strips());
                    self.field.current ^= 1;
                }
                drift.iter().for_each(|drift| drift.dispatch(pass, self.field.current));
            }
        })
    }

    fn configure(&mut self, params: &Params) -> Result<()> {
        let size = params.grid_size().unwrap_or_default();
        if size != self.field.size {
            let mut field = Field::new(&self.gpu, size)?;
            field.fill(self.field.contents()?)?;
            (self.picture, self.field, self.edited) = (Picture::new(&self.gpu)?, field, true);
        }
        self.params = params.clone();
        self.gpu.write(&self.grid, &Rule::new(params).grid);
        Ok(())
    }

    fn stats(&self) -> Result<Vec<Stat>> {
        Ok(stats::from_totals(&self.wiring().totals().wait()?))
    }

    fn state(&self) -> Result<State> {
        Ok(self.field.contents()?.into_state())
    }

    fn bounds(&self) -> Rect {
        Rect::of_grid(self.field.size)
    }

    fn draw(&mut self, canvas: &mut Canvas) -> Result<()> {
        self.picture.draw(
            canvas,
            Wiring { gpu: &self.gpu, grid: &self.grid, field: &self.field },
            &self.params,
        )?;
        profile::draw(canvas, &self.field, &self.params, self.step)
    }

    fn workload(&self) -> u64 {
        Area::whole(self.field.size).cell_count() as u64
    }

    fn bytes_per_cell(&self) -> Option<u64> {
        let rule = Rule::new(&self.params);
        let (pass, has_fixtures) = (if self.field.has_dye { 48 } else { 24 }, self.field.fixtures.is_some());
        Some(
            rule.substeps
                * (pass + u64::from(rule.has_forces || has_fixtures) * pass + 4 * u64::from(has_fixtures)),
        )
    }

    fn tools(&self) -> Vec<Tool> {
        tools::list(&self.params)
    }

    fn paint(&mut self, paint: &Paint, _key: u64) -> Result<()> {
        self.edited = true;
        tools::paint(&mut self.field, paint, &self.params)
    }

    fn load_picture(&mut self, picture: &image::RgbaImage, _key: u64) -> Result<()> {
        self.edited = true;
        tools::load_picture(&mut self.field, picture, &self.params)
    }

    fn legend(&self) -> Option<Legend> {
        views::Scale::new(&self.params).legend()
    }

    fn probe(&self, point: DVec2) -> Result<Option<String>> {
        let Some(area) = Area::at(point, self.field.size) else { return Ok(None) };
        let patch = self.field.read(area)?;
        let cell = patch.cells[patch.area.index(area.min)];
        let gas =
            format!("density {:.3}, velocity ({:.3}, {:.3})", cell.density, cell.velocity.x, cell.velocity.y);
        let what = match self.field.fixtures.as_ref().map_or(NONE, |fixtures| fixtures.kind_at(area.min)) {
            NONE => gas,
            OBSTACLE => "obstacle".into(),
            _ => format!("{gas}, held"),
        };
        Ok(Some(format!("({}, {}): {what}", area.min.x, area.min.y)))
    }
}
