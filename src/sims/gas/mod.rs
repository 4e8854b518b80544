//! A gas on a grid: each cell's density moves with its velocity and is shared among the cells it lands on.

mod arrays;
mod clock;
mod contents;
mod field;
mod fixtures;
mod kernels;
mod layers;
mod params;
mod picture;
mod planes;
mod profile;
mod rule;
mod stamp;
mod start;
mod stats;
mod stepping;
mod tools;
mod views;

use std::any::Any;
use std::ops::Range;

use anyhow::{Context, Result};
use glam::DVec2;

pub use kernels::{STEP_SHAPES, TOTALS_SHAPES};
pub use profile::ShockTube;

use super::device::sized_work;
use super::{
    DeviceState, Edit, Explain, Kind, Legend, OnDevice, Params, PictureStatus, Simulation, Start, Stat,
    StatLayout, State, StepPart, Tool, scenes,
};
use crate::base::geometry::{Area, Rect};
use crate::base::pending::{Pending, take_if_arrived};
use crate::gpu::Gpu;
use crate::render::Canvas;
use clock::SoundClock;
use contents::{Cell, Contents, Patch};
use field::Field;
use fixtures::{NONE, OBSTACLE};
use kernels::{FORCES, MEASURE, TOTALS, TRANSPORT, Wiring};
use layers::GasCopy;
use picture::{COLOUR, DRIFT, OVERLAY, Picture};
use profile::Profile;
use rule::Rule;
use stamp::{PAINT, Stamp};

pub static KIND: Kind = Kind {
    name: "gas",
    title: "Gas",
    params: params::ALL,
    arrays: arrays::ALL,
    array_params: &[],
    formats: &[super::arrays::NPY],
    recording: None,
    stat_layout: StatLayout::List,
    takes_pictures: true,
    shortcuts: &[],
    shaders: &[&TRANSPORT, &FORCES, &MEASURE, &TOTALS, &COLOUR, &DRIFT, &OVERLAY, &PAINT],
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
    clock: SoundClock,
    field: Field,
    grid: wgpu::Buffer,
    /// Whether the cells or the parameters have changed since the tiles' reach was marked.
    edited: bool,
    /// How many bands of a step that goes in parts have been queued.
    bands_queued: u64,
    picture: Picture,
    profile: Profile,
    unfinished: Option<Pending<Change>>,
}

/// What work in the background ends with.
enum Change {
    Uploaded,
    Stamp(Box<Stamp>),
    Resized(Box<Field>, Params),
}

impl Gas {
    fn new(start: &Start) -> Result<Self> {
        let gpu = start.gpu.get()?;
        let size = start.params.grid_size().unwrap_or_default();
        let mut field = Field::new(gpu, size)?;
        let upload = field.fill(match start.state {
            Some(state) => Contents::from_state(state, size)?,
            None => {
                let cells = start::scattered(start.seed, start.params, size)?;
                Contents { gas: Patch { area: Area::whole(size), cells, dye: None }, fixtures: None }
            }
        })?;
        let (params, grid) = (start.params.clone(), gpu.uniform(&Rule::new(start.params).grid));
        Ok(Self {
            gpu: gpu.clone(),
            params,
            step: start.step,
            clock: SoundClock::new(start)?,
            field,
            grid,
            edited: true,
            bands_queued: 0,
            picture: Picture::new(gpu)?,
            profile: Profile::default(),
            unfinished: Some(upload.map(|()| Change::Uploaded)),
        })
    }

    fn wiring(&self) -> Wiring<'_> {
        Wiring { gpu: &self.gpu, grid: &self.grid, field: &self.field }
    }

    /// Starts to stretch the gas onto a grid of the size that `params` give.
    fn resize(&mut self, params: &Params) -> Result<()> {
        let size = params.grid_size().unwrap_or_default();
        // All is allocated here, so that a size which does not fit is refused at once.
        let mut field = Field::new(&self.gpu, size)?;
        if self.field.has_dye {
            field.allow_dye()?;
        }
        if self.field.fixtures.is_some() {
            field.allow_fixtures()?;
        }
        let old = self.field.layers();
        let params = params.clone();
        let cells = Area::whole(size.max(old.size)).cell_count();
        self.unfinished = Some(sized_work(cells, async move {
            field.fill(old.contents().await?)?.await?;
            Ok(Change::Resized(Box::new(field), params))
        }));
        Ok(())
    }

    fn replace_field(&mut self, field: Field) -> Result<()> {
        self.picture = Picture::new(&self.gpu)?;
        self.field = field;
        Ok(())
    }

    fn note_edit(&mut self) {
        self.edited = true;
        self.profile.note_change();
    }
}

impl Simulation for Gas {
    fn step(&mut self, steps: Range<u64>) -> Result<()> {
        self.step_whole(steps)
    }

    fn configure(&mut self, params: &Params) -> Result<()> {
        if params.grid_size() != Some(self.field.size) {
            return self.resize(params);
        }
        self.clock.note_change(self.step, &self.params, params);
        self.params = params.clone();
        self.edited = true;
        self.gpu.write(&self.grid, &Rule::new(params).grid);
        Ok(())
    }

    fn apply(&mut self, edit: &Edit, _key: u64) -> Result<()> {
        let stamp = match edit.picture() {
            Some((image, rule)) => {
                Some(tools::load_image(&self.gpu, &mut self.field, image, rule, &self.params)?)
            }
            None => tools::paint(&self.gpu, &mut self.field, edit.as_paint()?, &self.params)?,
        };
        self.unfinished = stamp.map(|stamp| stamp.map(|stamp| Change::Stamp(Box::new(stamp))));
        Ok(())
    }

    fn measure(&self) -> Pending<Vec<Stat>> {
        Pending::started(self.wiring().totals()).map(|parts| stats::from_totals(&parts))
    }

    fn read_state(&self) -> Pending<State> {
        GasCopy { layers: self.field.layers(), clock: self.clock }.read()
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
        self.profile.draw(canvas, &self.params);
        Ok(())
    }

    fn workload(&self) -> u64 {
        Area::whole(self.field.size).cell_count() as u64
    }

    fn tools(&self) -> Vec<Tool> {
        tools::list(&self.params)
    }

    fn on_device(&self) -> Option<&dyn OnDevice> {
        Some(self)
    }

    fn on_device_mut(&mut self) -> Option<&mut dyn OnDevice> {
        Some(self)
    }
}

impl OnDevice for Gas {
    fn gpu(&self) -> &Gpu {
        &self.gpu
    }

    fn settle(&mut self) -> Result<bool> {
        if !self.gpu.are_compiled(&[Stamp::variant(), self.wiring().totals_variant()]) {
            return Ok(false);
        }
        if let Some(change) = take_if_arrived(&mut self.unfinished)? {
            match change {
                Change::Uploaded => {}
                Change::Stamp(stamp) => stamp.apply(&self.gpu, &mut self.field)?,
                Change::Resized(field, params) => {
                    self.replace_field(*field)?;
                    self.configure(&params)?;
                }
            }
            self.note_edit();
        }
        Ok(self.unfinished.is_none())
    }

    fn can_step(&self) -> bool {
        let mut variants = self.wiring().step_variants(&Rule::new(&self.params));
        variants.extend(Picture::step_variants(&self.params));
        self.gpu.are_compiled(&variants)
    }

    fn can_split_steps(&self) -> bool {
        true
    }

    fn step_in_parts(&mut self, step: u64, share: f64) -> Result<StepPart> {
        self.step_bands(step, share)
    }

    fn prepare_picture(&mut self) -> Result<PictureStatus> {
        if !self.gpu.are_compiled(&Picture::draw_variants(self.wiring(), &self.params)) {
            return Ok(PictureStatus::Unavailable);
        }
        self.profile.prepare(&self.field, &self.params, self.clock.cells_at(self.step, &self.params))
    }

    fn bytes_per_cell(&self) -> u64 {
        let rule = Rule::new(&self.params);
        let has_fixtures = self.field.fixtures.is_some();
        let passes = if rule.has_forces || has_fixtures { 2 } else { 1 };
        let bytes_per_pass = if self.field.has_dye { 48 } else { 24 };
        rule.substeps * (passes * bytes_per_pass + 4 * u64::from(has_fixtures))
    }

    fn copy_state(&self) -> Result<Box<dyn DeviceState>> {
        Ok(Box::new(GasCopy { layers: self.field.layers().duplicate()?, clock: self.clock }))
    }

    fn restore(&mut self, copy: &dyn DeviceState, step: u64, params: &Params) -> Result<()> {
        let GasCopy { layers: copy, clock } =
            (copy as &dyn Any).downcast_ref().context("the copy is not of a gas")?;
        self.unfinished = None;
        if copy.size != self.field.size {
            self.replace_field(Field::new(&self.gpu, copy.size)?)?;
        }
        self.field.restore(copy)?;
        self.step = step;
        self.bands_queued = 0;
        self.note_edit();
        self.configure(params)?;
        self.clock = *clock;
        Ok(())
    }
}

impl Explain for Gas {
    fn legend(&self) -> Option<Legend> {
        views::Scale::new(&self.params).legend()
    }

    fn read_probe(&self, point: DVec2) -> Pending<Option<String>> {
        let Some(Area { min: place, .. }) = Area::at(point, self.field.size) else {
            return Pending::ready(Ok(None));
        };
        let kind = self.field.fixtures.as_ref().map_or(NONE, |fixtures| fixtures.kind_at(place));
        self.field.read_row(place, 1).map(move |cells| {
            let Cell { density, velocity } = cells[0];
            let gas = format!("density {density:.3}, velocity ({:.3}, {:.3})", velocity.x, velocity.y);
            let what = match kind {
                NONE => gas,
                OBSTACLE => "obstacle".into(),
                _ => format!("{gas}, held"),
            };
            Some(format!("({}, {}): {what}", place.x, place.y))
        })
    }
}
