//! A gas on a grid. By the classic rule each cell's density moves with its velocity, and is shared among the
//! cells that it lands on. With pressure it is a compressible fluid.

mod arrays;
mod clock;
mod contents;
mod copy;
mod editing;
mod exact;
mod field;
mod idle;
mod instruments;
mod layers;
mod layout;
mod params;
mod picture;
mod solid;
mod start;
mod stepping;
mod wiring;

use std::any::Any;
use std::ops::Range;

use anyhow::{Context, Result, bail};
use glam::DVec2;

pub use exact::{ShockTube, SodTube};
pub use instruments::totals::TOTALS_SHAPES;
pub use stepping::classic::STEP_SHAPES;
pub use stepping::fluid::FLUID_SHAPES;

use super::device::sized_work;
use super::{
    Curves, DeviceState, Edit, Explain, Handle, Kind, Legend, OnDevice, Param, Params, Parts, PictureStatus,
    Simulation, Start, Stat, StatLayout, State, StepPart, Tool, scenes,
};
use crate::base::error::Usage;
use crate::base::geometry::{Area, Rect};
use crate::base::pending::{Pending, take_if_arrived};
use crate::gpu::Gpu;
use crate::render::{Canvas, Colour};
use clock::SoundClock;
use contents::Contents;
use copy::GasCopy;
use editing::stamp::{PAINT, Stamp};
use field::Field;
use instruments::probes::Probes;
use instruments::{gauges, totals};
use layers::Layers;
use layout::Layout;
use params::{has_heat, has_pressure};
use picture::Picture;
use stepping::rule::Rule;
use stepping::{Stepping, classic, fluid};
use wiring::Wiring;

pub static KIND: Kind = Kind {
    name: "gas",
    title: "Gas",
    params: params::ALL,
    part_params: params::OF_A_BODY,
    arrays: arrays::ALL,
    array_params: &[],
    formats: &[super::arrays::NPY, instruments::table::CSV],
    recording: None,
    stat_layout: StatLayout::List,
    takes_pictures: true,
    takes_outlines: true,
    upgrade_event: editing::tools::upgrade_event,
    shortcuts: &[],
    shaders: &[
        &classic::TRANSPORT,
        &classic::FORCES,
        &classic::MEASURE,
        &fluid::SWEEP,
        &fluid::FASTEST,
        &PAINT,
        &totals::TOTALS,
        &gauges::GAUGES,
        &picture::COLOUR,
        &picture::OVERLAY,
        &picture::specks::DRIFT,
        &picture::survey::SURVEY,
    ],
    scenes: scenes![
        "gas",
        "gas/ambient",
        "gas/wind-tunnel",
        "gas/wing",
        "gas/spinning-cylinder",
        "gas/cavity",
        "gas/shear-layer",
        "gas/smoke-plume",
        "gas/convection",
        "gas/rayleigh-taylor",
        "gas/two-slits",
        "gas/shock-tube",
        "gas/sod",
        "gas/blast",
        "gas/sedov",
        "gas/bow-shock",
        "gas/wedge",
        "gas/mach-3-step",
        "gas/nozzle",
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
    probes: Probes,
    stepping: Stepping,
    picture: Picture,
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
        let mut field = Field::new(gpu, size, Layout::for_params(start.params))?;
        let contents = match start.state {
            Some(state) => Contents::from_state(state, size)?,
            None => Contents::new(size, start::scattered(start.seed, start.params, size)?),
        };
        if contents.temperatures.is_some() && !has_heat(start.params) {
            bail!(Usage("the gas's fourth channel holds temperatures, which need `gamma` above 1 and `sound_speed` above 0".into()));
        }
        let mut probes = start
            .state
            .map(|state| Probes::from_state(state, contents.size))
            .transpose()?
            .unwrap_or_default();
        probes.stretch(contents.size, size);
        let upload = field.fill(contents)?;
        Ok(Self {
            gpu: gpu.clone(),
            params: start.params.clone(),
            step: start.step,
            clock: SoundClock::new(start)?,
            field,
            grid: gpu.uniform(&Rule::new(start.params).grid),
            probes,
            stepping: Stepping::default(),
            picture: Picture::new(gpu)?,
            unfinished: Some(upload.map(|()| Change::Uploaded)),
        })
    }

    fn wiring(&self) -> Wiring<'_> {
        Wiring { gpu: &self.gpu, grid: &self.grid, field: &self.field }
    }

    fn copy_with(&self, layers: Layers) -> GasCopy {
        GasCopy { layers, clock: self.clock, probes: self.probes.clone(), params: self.params.clone() }
    }

    /// Starts to stretch the gas onto a grid of the size that `params` give.
    fn resize(&mut self, params: &Params) -> Result<()> {
        let size = params.grid_size().unwrap_or_default();
        // All is allocated here, so that a size which does not fit is refused at once.
        let mut field = Field::new(&self.gpu, size, Layout::for_params(params))?;
        if self.field.has_dye {
            field.allow_dye()?;
        }
        if self.field.fixtures.is_some() {
            field.allow_fixtures()?;
        }
        let old = self.field.layers();
        let keeps_heat = has_heat(&self.params) && has_heat(params);
        let params = params.clone();
        let cells = Area::whole(size.max(old.size)).cell_count();
        self.unfinished = Some(sized_work(cells, async move {
            field.fill(old.contents(keeps_heat).await?)?.await?;
            Ok(Change::Resized(Box::new(field), params))
        }));
        Ok(())
    }

    fn replace_field(&mut self, field: Field) -> Result<()> {
        if field.size != self.field.size {
            self.picture = Picture::new(&self.gpu)?;
            self.probes.stretch(self.field.size, field.size);
        }
        self.field = field;
        Ok(())
    }

    /// Takes on parameters that the field already fits, but for where its bodies stand.
    fn adopt(&mut self, params: &Params) -> Result<()> {
        self.clock.note_change(self.step, &self.params, params);
        self.params = params.clone();
        self.gpu.write(&self.grid, &Rule::new(params).grid);
        self.note_edit()
    }

    fn note_edit(&mut self) -> Result<()> {
        self.stepping.note_edit();
        self.picture.note_change();
        self.start_stamp(editing::follow_params(&self.field, &self.params));
        self.field.write_tables(&self.params)
    }

    fn start_stamp(&mut self, stamp: Option<Pending<Stamp>>) {
        self.unfinished = stamp.map(|stamp| stamp.map(|stamp| Change::Stamp(Box::new(stamp))));
    }
}

impl Simulation for Gas {
    fn step(&mut self, steps: Range<u64>) -> Result<()> {
        self.step_whole(steps)
    }

    fn configure(&mut self, params: &Params) -> Result<()> {
        let layout = Layout::for_params(params);
        if params.grid_size() != Some(self.field.size) {
            return self.resize(params);
        } else if layout != self.field.layout {
            self.field = self.field.converted(layout)?;
        } else if has_heat(&self.params) && !has_heat(params) {
            Stamp::cooling(&self.field)?.apply(&mut self.field)?;
        }
        self.adopt(params)
    }

    fn apply(&mut self, edit: &Edit, _key: u64) -> Result<()> {
        // Even an edit that changes no cell may give the field new sheets.
        self.stepping.note_edit();
        self.picture.note_change();
        let stamp = self.start_edit(edit)?;
        self.start_stamp(stamp);
        Ok(())
    }

    fn measure(&self) -> Pending<Vec<Stat>> {
        Pending::started(self.read_stats())
    }

    fn read_state(&self) -> Pending<State> {
        self.copy_with(self.field.layers()).read()
    }

    fn bounds(&self) -> Rect {
        Rect::of_grid(self.field.size)
    }

    fn draw(&mut self, canvas: &mut Canvas) -> Result<()> {
        self.draw_picture(canvas)
    }

    fn workload(&self) -> u64 {
        Area::whole(self.field.size).cell_count() as u64
    }

    fn tools(&self) -> Vec<Tool> {
        editing::tools::list(&self.params)
    }

    fn on_device(&self) -> Option<&dyn OnDevice> {
        Some(self)
    }

    fn on_device_mut(&mut self) -> Option<&mut dyn OnDevice> {
        Some(self)
    }

    fn handle(&self) -> Option<&dyn Handle> {
        Some(self)
    }

    fn parts(&self) -> Option<&dyn Parts> {
        Some(self)
    }
}

impl OnDevice for Gas {
    fn gpu(&self) -> &Gpu {
        &self.gpu
    }

    fn settle(&mut self) -> Result<bool> {
        if !self.gpu.are_compiled(&[Stamp::variant()]) {
            return Ok(false);
        }
        while let Some(change) = take_if_arrived(&mut self.unfinished)? {
            match change {
                Change::Uploaded => self.note_edit()?,
                Change::Stamp(stamp) => {
                    stamp.apply(&mut self.field)?;
                    self.note_edit()?;
                }
                Change::Resized(field, params) => {
                    self.replace_field(*field)?;
                    self.adopt(&params)?;
                }
            }
        }
        let can_measure =
            self.gpu.are_compiled(&[totals::variant(self.wiring()), gauges::variant(self.wiring())]);
        Ok(self.unfinished.is_none() && can_measure)
    }

    fn can_step(&self) -> bool {
        self.gpu.are_compiled(&self.step_variants())
    }

    fn can_split_steps(&self) -> bool {
        true
    }

    fn step_in_parts(&mut self, step: u64, share: f64) -> Result<StepPart> {
        self.step_bands(step, share)
    }

    fn prepare_picture(&mut self) -> Result<PictureStatus> {
        self.prepare_to_draw()
    }

    fn bytes_per_cell(&self) -> u64 {
        let of_rule =
            if has_pressure(&self.params) { fluid::bytes_per_cell } else { classic::bytes_per_cell };
        of_rule(self.wiring(), &self.params)
    }

    fn copy_state(&self) -> Result<Box<dyn DeviceState>> {
        Ok(Box::new(self.copy_with(self.field.layers().duplicate()?)))
    }

    fn restore(&mut self, copy: &dyn DeviceState, step: u64, params: &Params) -> Result<()> {
        let GasCopy { layers, clock, probes, .. } =
            (copy as &dyn Any).downcast_ref().context("the copy is not of a gas")?;
        if layers.size != self.field.size || layers.layout != self.field.layout {
            self.replace_field(Field::new(&self.gpu, layers.size, layers.layout)?)?;
        }
        self.field.restore(layers)?;
        self.step = step;
        self.stepping.abandon_step();
        self.adopt(params)?;
        self.clock = *clock;
        self.probes = probes.clone();
        Ok(())
    }
}

impl Explain for Gas {
    fn legend(&self) -> Option<Legend> {
        self.scale().legend()
    }

    fn curves(&self) -> Option<Curves> {
        self.line_curves()
    }

    fn warnings(&self) -> Vec<String> {
        let names = self.field.fixtures.iter().flat_map(|fixtures| fixtures.names_without_cells());
        names.map(|name| format!("`{name}` covers no cell: it is too thin, or off the grid")).collect()
    }

    fn notes(&self) -> Vec<(Colour, String)> {
        self.warnings().into_iter().map(|warning| (Colour::WHITE, warning)).collect()
    }

    fn why_idle(&self, param: &Param, values: &Params) -> Option<&'static str> {
        self.reason_idle(param, values)
    }

    fn why_choice_is_idle(&self, param: &Param, choice: &str) -> Option<&'static str> {
        self.reason_choice_is_idle(param, choice)
    }

    fn read_probe(&self, point: DVec2) -> Pending<Option<String>> {
        match Area::at(point, self.field.size) {
            Some(cell) => Pending::started(self.describe(cell.min)).map(Some),
            None => Pending::ready(Ok(None)),
        }
    }
}
