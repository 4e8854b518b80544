//! The sheets that make up powder's state, and the way between them and the state's arrays.

use anyhow::{Result, bail};
use glam::Vec2;

use super::cells::{Cell, CellFactory, material_of};
use super::grid::{Grid, read_in_bands, write_in_bands};
use super::materials::{AIR, Materials};
use super::params::PHYSICS;
use super::physics::{MOST_OFFSET, MOST_SPEED, Particle};
use crate::base::geometry::Area;
use crate::base::memory;
use crate::base::pending::Pending;
use crate::gpu::wgsl::physics::faces::{MOST_PRESSURE, MOST_SUCTION, UNIT_PRESSURE};
use crate::gpu::{Gpu, Sheet};
use crate::sims::arrays::{ArraySpec, ElementType, Extent};
use crate::sims::{DeviceState, State};

/// The state's arrays, each with a value per cell. All but the first two are there only under physics.
const IDS: &str = "materials";
const FLAGS: &str = "flags";
const VELOCITY: &str = "velocity";
const OFFSET: &str = "offset";
const PRESSURE: &str = "pressure";
const HOLES: &str = "holes";
const AIRBORNE: &str = "airborne";

pub const ARRAYS: &[ArraySpec] = &[
    ArraySpec::new(IDS, ElementType::U8, Extent::Cells)
        .checked_by(|value, _| if f64::from(value as u8) == value { Ok(()) } else { Err("a material's id") }),
    ArraySpec::new(FLAGS, ElementType::U8, Extent::Cells).optional(),
    ArraySpec::new(VELOCITY, ElementType::F32, Extent::Cells)
        .needing(&PHYSICS)
        .channels(2)
        .optional()
        .checked_by(
            |value, _| {
                if value.abs() <= MOST_SPEED { Ok(()) } else { Err("from −4 to 4 cells a step") }
            },
        ),
    ArraySpec::new(OFFSET, ElementType::F32, Extent::Cells)
        .channels(2)
        .optional()
        .checked_by(|value, _| if value.abs() <= MOST_OFFSET { Ok(()) } else { Err("from −5 to 5 cells") }),
    ArraySpec::new(PRESSURE, ElementType::F32, Extent::Cells).optional(),
    ArraySpec::new(HOLES, ElementType::U8, Extent::Cells).optional(),
    ArraySpec::new(AIRBORNE, ElementType::U8, Extent::Cells).optional(),
];

/// Either the engine's own sheets, or copies of them.
#[derive(Clone)]
pub struct Layers {
    pub cells: Grid,
    /// Under physics.
    pub pressure: Option<Sheet>,
}

impl Layers {
    pub fn duplicate(&self) -> Result<Self> {
        Ok(Self {
            cells: Grid { sheet: self.cells.sheet.duplicate()?, ..self.cells },
            pressure: self.pressure.as_ref().map(Sheet::duplicate).transpose()?,
        })
    }

    /// `copy` is of the same rule.
    pub fn copy_from(&self, copy: &Self) {
        self.cells.sheet.copy_from(&copy.cells.sheet);
        if let Some((pressure, copy)) = self.pressure.as_ref().zip(copy.pressure.as_ref()) {
            pressure.copy_from(copy);
        }
    }

    /// Checks `state`, and gives the work that uploads it. With none, the grid is empty.
    pub fn fill(
        self,
        gpu: &Gpu,
        state: Option<&State>,
        materials: &Materials,
        seed: u64,
    ) -> Result<Pending<()>> {
        let gpu = gpu.clone();
        let Self { cells: grid, pressure: pressure_sheet } = self;
        let whole = Area::whole(grid.size);
        let cells = match state {
            Some(state) => cells_of(state, whole, materials, seed)?,
            None => memory::zeroed(whole.cell_count())?,
        };
        let Some((state, pressure_sheet)) = state.zip(pressure_sheet) else {
            return Ok(Pending::new(async move { grid.write_whole(&gpu, &cells).await }));
        };
        let particles = particles_of(state, &cells, materials)?;
        let pressure = fixed_pressure(state.optional(PRESSURE, cells.len())?.unwrap_or_default())?;
        Ok(Pending::new(async move {
            write_in_bands(&gpu, grid.size, &particles, |band, rows| grid.sheet.write(band, rows)).await?;
            if !pressure.is_empty() {
                write_in_bands(&gpu, grid.size, &pressure, |band, rows| pressure_sheet.write(band, rows))
                    .await?;
            }
            Ok(())
        }))
    }

    /// Under physics, the velocity and the pressure of the first cell of `area`.
    pub fn read_motion(&self, area: Area) -> Pending<Option<(Vec2, f32)>> {
        let Some(pressure) = &self.pressure else { return Pending::ready(Ok(None)) };
        let particles = self.cells.sheet.read::<Particle>(area);
        let pressure = pressure.read::<i32>(area);
        Pending::new(
            async move { Ok(Some((particles.await?[0].velocity(), real_pressure(pressure.await?[0])))) },
        )
    }
}

impl DeviceState for Layers {
    fn bytes(&self) -> usize {
        self.cells.sheet.bytes() + self.pressure.as_ref().map_or(0, Sheet::bytes)
    }

    fn read(&self) -> Pending<State> {
        let Self { cells: grid, pressure } = self.clone();
        Pending::new(async move {
            let Some(pressure) = pressure else {
                let cells = grid.read_whole().await?;
                let ids = each(&cells, |cell| material_of(*cell))?;
                return Ok(State::default()
                    .with(IDS, ids)
                    .with(FLAGS, each(&cells, |cell| flags_of(*cell))?));
            };
            let particles: Vec<Particle> = read_in_bands(grid.size, |band| grid.sheet.read(band)).await?;
            let pressure = read_in_bands(grid.size, |band| pressure.read::<i32>(band)).await?;
            let stand_in =
                |particle: &Particle| if particle.is_hole() { material_of(particle.cell) } else { AIR };
            Ok(State::default()
                .with(IDS, each(&particles, |particle| material_of(particle.visible_cell()))?)
                .with(FLAGS, each(&particles, |particle| flags_of(particle.cell))?)
                .with(VELOCITY, each(&particles, |particle| particle.velocity().to_array())?.into_flattened())
                .with(OFFSET, each(&particles, |particle| particle.offset().to_array())?.into_flattened())
                .with(PRESSURE, each(&pressure, |pressure| real_pressure(*pressure))?)
                .with(HOLES, each(&particles, stand_in)?)
                .with(AIRBORNE, each(&particles, |particle| u8::from(particle.is_airborne()))?))
        })
    }
}

fn each<T, U>(values: &[T], convert: impl Fn(&T) -> U) -> Result<Vec<U>> {
    memory::collect(values.len(), values.iter().map(convert))
}

fn flags_of(cell: Cell) -> u8 {
    cell.to_le_bytes()[1]
}

/// In water's density times (cells a step)². It is exact, since the kernels' values have at most 24 bits.
fn real_pressure(pressure: i32) -> f32 {
    pressure as f32 / UNIT_PRESSURE as f32
}

fn fixed_pressure(pressure: &[f32]) -> Result<Vec<i32>> {
    each(pressure, |value| {
        ((value * UNIT_PRESSURE as f32).round() as i32).clamp(-MOST_SUCTION, MOST_PRESSURE)
    })
}

/// `cells`, with whatever `state` says of their motion.
fn particles_of(state: &State, cells: &[Cell], materials: &Materials) -> Result<Vec<Particle>> {
    let count = cells.len();
    let velocity = state.optional::<f32>(VELOCITY, 2 * count)?;
    let offset = state.optional::<f32>(OFFSET, 2 * count)?;
    let flags = state.optional::<u8>(FLAGS, count)?;
    let holes = state.optional::<u8>(HOLES, count)?;
    let airborne = state.optional::<u8>(AIRBORNE, count)?;
    let is_loose: [bool; 256] = std::array::from_fn(|id| {
        materials.with_id(id as u8).is_some_and(|material| material.kind.is_loose())
    });
    let particle = |index: usize| {
        let byte = |array: Option<&[u8]>| array.map_or(0, |bytes| bytes[index]);
        let vector =
            |array: Option<&[f32]>| array.map_or(Vec2::ZERO, |pairs| Vec2::from_slice(&pairs[2 * index..]));
        let is_hole = material_of(cells[index]) == AIR && is_loose[usize::from(byte(holes))];
        let cell = if is_hole { Cell::from_le_bytes([byte(holes), byte(flags)]) } else { cells[index] };
        if material_of(cell) == AIR {
            return Particle::at_rest(cell);
        }
        let mut particle = Particle::moving(cell, vector(offset), vector(velocity));
        if is_hole {
            particle.make_hole();
        }
        if byte(airborne) != 0 {
            particle.make_airborne();
        }
        particle
    };
    memory::collect(count, (0..count).map(particle))
}

/// The cells that `state` describes. If it has no flags, they are drawn from `seed`.
fn cells_of(state: &State, whole: Area, materials: &Materials, seed: u64) -> Result<Vec<Cell>> {
    let ids = state.sized::<u8>(IDS, whole.cell_count())?;
    let is_known = materials.known_ids();
    if let Some((place, id)) = whole.cells().zip(ids).find(|(_, id)| !is_known[usize::from(**id)]) {
        bail!("row {}, column {} of the grid holds {id}, which is no material's id", place.y, place.x);
    }
    let factory = CellFactory::new(materials, seed);
    match state.optional::<u8>(FLAGS, ids.len())? {
        Some(flags) => memory::collect(
            ids.len(),
            ids.iter().zip(flags).map(|(&id, &flags)| factory.with_flags(id, flags)),
        ),
        None => {
            memory::collect(ids.len(), whole.cells().zip(ids).map(|(place, &id)| factory.cell(id, place)))
        }
    }
}
