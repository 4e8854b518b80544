//! Reads the gas in chosen cells, and the force on each patch of obstacle.

use std::sync::Arc;

use anyhow::Result;
use glam::{DVec2, UVec2, dvec2, uvec2};
use wgpu::TextureFormat::{Rgba16Uint, Rgba32Float};

use crate::base::geometry::Area;
use crate::base::pending::Pending;
use crate::gpu::wgsl::gas::gauges;
use crate::gpu::{Shader, Sheet, Variant};
use crate::sims::Params;
use crate::sims::gas::layers::ForceSteps;
use crate::sims::gas::params::{SOUND_SPEED, gas_constant};
use crate::sims::gas::solid::patches::Patch;
use crate::sims::gas::wiring::Wiring;

pub static GAUGES: Shader = Shader { name: "gas/gauges", source: gauges::SOURCE, layouts: &[] };

/// The gas in one cell. An obstacle reads as a vacuum.
#[derive(Clone, Copy)]
pub struct Reading {
    pub density: f64,
    pub velocity: DVec2,
    pub temperature: f64,
}

impl Reading {
    /// The names of [`Self::values`].
    pub const NAMES: [&str; 5] = ["density", "vx", "vy", "pressure", "temperature"];

    pub fn new(values: [f32; 4]) -> Self {
        let [density, vx, vy, temperature] = values.map(f64::from);
        Self { density, velocity: dvec2(vx, vy), temperature }
    }

    pub fn pressure(self, params: &Params) -> f64 {
        gas_constant(params) * self.density * self.temperature
    }

    pub fn values(self, params: &Params) -> [f64; 5] {
        [self.density, self.velocity.x, self.velocity.y, self.pressure(params), self.temperature]
    }

    /// One of [`Self::NAMES`], `mach`, or `speed`.
    pub fn value_of(self, name: &str, params: &Params) -> f64 {
        let sound_speed = params.real(&SOUND_SPEED) * self.temperature.sqrt();
        match Self::NAMES.iter().position(|own| *own == name) {
            Some(index) => self.values(params)[index],
            None if name == "mach" && sound_speed > 0.0 => self.velocity.length() / sound_speed,
            None if name == "mach" => 0.0,
            None => self.velocity.length(),
        }
    }
}

/// The patches of obstacle, each with the force on it.
#[derive(Default)]
pub struct Forces {
    patches: Arc<[Patch]>,
    /// Empty if they have not been measured.
    values: Vec<DVec2>,
}

impl Forces {
    pub fn iter(&self) -> impl Iterator<Item = (&Patch, DVec2)> {
        self.patches.iter().zip(self.values.iter().copied())
    }

    pub fn on(&self, patch: usize) -> Option<(&Patch, DVec2)> {
        self.iter().nth(patch)
    }
}

pub fn variant(wiring: Wiring) -> Variant {
    Variant::new(&GAUGES, &wiring.sampling(&[]))
}

/// `cells` must be inside the grid.
pub fn read_cells(wiring: Wiring, cells: impl IntoIterator<Item = UVec2>) -> Result<Pending<Vec<Reading>>> {
    let list = cells.into_iter().map(|cell| [cell.x as u16, cell.y as u16, 0, 0]).collect();
    Ok(read(wiring, list)?.map(|texels| texels.into_iter().map(Reading::new).collect()))
}

/// Each is the mean of the last two steps.
pub fn read_forces(wiring: Wiring) -> Result<Pending<Forces>> {
    let steps = wiring.field.force_steps;
    let Some(fixtures) = wiring.field.fixtures.as_ref().filter(|_| steps != ForceSteps::None) else {
        return Ok(Pending::ready(Ok(Forces::default())));
    };
    let patches = fixtures.patches();
    let runs = patches.iter().flat_map(|patch| &patch.runs);
    let list =
        runs.map(|run| [run.start, run.y, run.end - run.start, 0].map(|number| number as u16)).collect();
    Ok(read(wiring, list)?.map(move |sums| {
        let mut of_runs = sums.into_iter().map(|sum| {
            let [latest, earlier] = steps.forces_in(sum);
            latest.as_dvec2().midpoint(earlier.as_dvec2())
        });
        let values = patches.iter().map(|patch| of_runs.by_ref().take(patch.runs.len()).sum()).collect();
        Forces { patches, values }
    }))
}

/// The list goes in a square sheet, since it can be longer than a buffer's binding may be.
fn read(wiring: Wiring, mut list: Vec<[u16; 4]>) -> Result<Pending<Vec<[f32; 4]>>> {
    let count = list.len();
    if count == 0 {
        return Ok(Pending::ready(Ok(Vec::new())));
    }
    let width = count.isqrt();
    let size = uvec2(width as u32, count.div_ceil(width) as u32);
    list.resize(Area::whole(size).cell_count(), [0; 4]);
    let list = Sheet::holding(wiring.gpu, Rgba16Uint, size, &list)?;
    let readings = Sheet::new(wiring.gpu, "the gas's readings", Rgba32Float, size)?;
    let resources = [(gauges::GAUGES, list.binding()), (gauges::READINGS, readings.binding())];
    let kernel = wiring.gpu.kernel(&variant(wiring))?.bind(&wiring.reading(wiring.field.current, &resources));
    wiring.gpu.compute(|pass| kernel.dispatch(pass, size));
    Ok(readings.read(Area::whole(size)).map(move |mut texels: Vec<_>| {
        texels.truncate(count);
        texels
    }))
}
