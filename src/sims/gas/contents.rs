//! The gas in memory, as plain cells: what the state is saved from, and what resizing works on.

use std::sync::Arc;

use anyhow::{Result, ensure};
use glam::{UVec2, Vec2, Vec3, vec2};

use super::arrays::{CELLS, DYE, EMITTER_EXTRAS, EMITTERS, WAKE, WALL_FORCES};
use super::instruments::wake::RECORDING_VALUES;
use super::solid::Fixtures;
use crate::base::geometry::Area;
use crate::base::memory;
use crate::formats::npy::MAX_SIDE;
use crate::sims::State;

#[repr(C)]
#[derive(Clone, Copy, Default, bytemuck::Pod, bytemuck::Zeroable)]
pub struct Cell {
    pub density: f32,
    pub velocity: Vec2,
}

/// The force on one cell of an obstacle.
#[repr(C)]
#[derive(Clone, Copy, bytemuck::Pod, bytemuck::Zeroable)]
pub struct WallForce {
    pub cell: Vec2,
    pub latest: Vec2,
    pub earlier: Vec2,
}

/// A whole grid.
pub struct Contents {
    pub size: UVec2,
    pub cells: Vec<Cell>,
    /// None if they are all 1.
    pub temperatures: Option<Vec<f32>>,
    pub dye: Option<Vec<Vec3>>,
    pub fixtures: Option<Arc<Fixtures>>,
    /// Those that are not zero. None if they have not been measured.
    pub wall_forces: Option<Vec<WallForce>>,
    /// What the hot wire has recorded, if anything.
    pub wake: Option<Vec<f32>>,
}

impl Contents {
    pub fn new(size: UVec2, cells: Vec<Cell>) -> Self {
        Self { size, cells, temperatures: None, dye: None, fixtures: None, wall_forces: None, wake: None }
    }

    pub fn from_state(state: &State, size: UVec2) -> Result<Self> {
        let size = state.optional(State::GRID_SIZE, 2)?.map_or(size, UVec2::from_slice);
        ensure!(
            size.min_element() > 0 && size.max_element() <= MAX_SIDE,
            "the state's grid is {}×{}",
            size.x,
            size.y
        );
        for name in [CELLS, DYE, EMITTERS, EMITTER_EXTRAS, WALL_FORCES, WAKE] {
            let values = state.get::<f32>(name).unwrap_or_default();
            ensure!(values.iter().all(|value| value.is_finite()), "the state's `{name}` is not all finite");
        }
        let count = Area::whole(size).cell_count();
        let values = state.get::<f32>(CELLS)?;
        let mut contents = if values.len() == 4 * count {
            Self::from_four_channels(size, values.as_chunks().0)?
        } else {
            Self::new(size, memory::copy_of(bytemuck::cast_slice(state.sized::<f32>(CELLS, 3 * count)?))?)
        };
        if let Some(dye) = state.optional::<f32>(DYE, 3 * count)? {
            contents.dye = Some(memory::copy_of(bytemuck::cast_slice(dye))?);
        }
        contents.fixtures = Fixtures::from_state(state, size)?.map(Arc::new);
        if let Ok(values) = state.get::<f32>(WALL_FORCES) {
            let rows = values.as_chunks::<6>().0;
            contents.wall_forces = Some(memory::copy_of(bytemuck::cast_slice(rows))?);
        }
        contents.wake = state.optional::<f32>(WAKE, RECORDING_VALUES)?.map(Vec::from);
        Ok(contents)
    }

    fn from_four_channels(size: UVec2, values: &[[f32; 4]]) -> Result<Self> {
        let cells = values.iter().map(|&[density, vx, vy, _]| Cell { density, velocity: vec2(vx, vy) });
        let mut contents = Self::new(size, memory::collect(values.len(), cells)?);
        let temperatures =
            values.iter().map(|&[density, _, _, temperature]| if density > 0.0 { temperature } else { 1.0 });
        if temperatures.clone().any(|temperature| temperature != 1.0) {
            contents.temperatures = Some(memory::collect(values.len(), temperatures)?);
        }
        Ok(contents)
    }

    /// Density, vx, vy and temperature.
    pub fn values_at(&self, index: usize) -> [f32; 4] {
        let Cell { density, velocity } = self.cells[index];
        [
            density,
            velocity.x,
            velocity.y,
            self.temperatures.as_ref().map_or(1.0, |temperatures| temperatures[index]),
        ]
    }

    pub fn into_state(self, has_fourth_channel: bool) -> Result<State> {
        let values: Vec<f32> = if has_fourth_channel {
            let count = self.cells.len();
            memory::collect(count, (0..count).map(|index| self.values_at(index)))?.into_flattened()
        } else {
            bytemuck::cast_vec(self.cells)
        };
        let mut state = State::default().with(CELLS, values);
        if let Some(dye) = self.dye {
            state = state.with::<f32>(DYE, bytemuck::cast_vec(dye));
        }
        if let Some(fixtures) = self.fixtures {
            state = Arc::unwrap_or_clone(fixtures).add_to(state)?;
        }
        if let Some(forces) = self.wall_forces {
            state = state.with::<f32>(WALL_FORCES, bytemuck::cast_vec(forces));
        }
        if let Some(wake) = self.wake {
            state = state.with(WAKE, wake);
        }
        Ok(state)
    }

    /// Resamples to a grid of another size with a box filter: a new cell averages the old ones under it.
    pub fn resized(self, size: UVec2) -> Result<Self> {
        if self.size == size {
            return Ok(self);
        }
        // There is always at least one.
        let cells_under = |cell: UVec2| {
            let min = cell * self.size / size;
            Area { min, max: ((cell + 1) * self.size / size).max(min + 1) }
        };
        let count = Area::whole(size).cell_count();
        let mut resized = Self::new(size, memory::with_room(count)?);
        resized.temperatures = self.temperatures.as_ref().map(|_| memory::with_room(count)).transpose()?;
        resized.dye = self.dye.as_ref().map(|_| memory::with_room(count)).transpose()?;
        if let Some(fixtures) = &self.fixtures {
            resized.fixtures = Some(Arc::new(fixtures.resized(size, cells_under)?));
        }
        for place in Area::whole(size).cells() {
            let is_solid = resized.fixtures.as_ref().is_some_and(|fixtures| fixtures.at(place).is_solid());
            let mean = if is_solid { Mean::VACUUM } else { self.mean_of(cells_under(place)) };
            resized.cells.push(mean.cell);
            if let Some(temperatures) = &mut resized.temperatures {
                temperatures.push(mean.temperature);
            }
            if let Some(dye) = &mut resized.dye {
                dye.push(mean.dye);
            }
        }
        Ok(resized)
    }

    /// All but density are weighted by mass.
    fn mean_of(&self, area: Area) -> Mean {
        let mut mass = 0.0f32;
        let mut momentum = Vec2::ZERO;
        let mut heat = 0.0;
        let mut dye_mass = Vec3::ZERO;
        for index in area.cells().map(|cell| Area::whole(self.size).index(cell)) {
            let [density, vx, vy, temperature] = self.values_at(index);
            mass += density;
            momentum += density * vec2(vx, vy);
            heat += density * temperature;
            if let Some(dye) = &self.dye {
                dye_mass += density * dye[index];
            }
        }
        if mass < f32::MIN_POSITIVE {
            return Mean::VACUUM;
        }
        let cell = Cell { density: mass / area.cell_count() as f32, velocity: momentum / mass };
        Mean { cell, temperature: heat / mass, dye: dye_mass / mass }
    }
}

struct Mean {
    cell: Cell,
    temperature: f32,
    dye: Vec3,
}

impl Mean {
    const VACUUM: Self =
        Self { cell: Cell { density: 0.0, velocity: Vec2::ZERO }, temperature: 1.0, dye: Vec3::ZERO };
}
