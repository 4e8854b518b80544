//! The gas in memory, as plain cells: what the state is saved from, and what resizing works on.

use std::sync::Arc;

use anyhow::{Result, bail, ensure};
use glam::{UVec2, Vec2, Vec3};

use super::arrays::{CELLS, DYE, EMITTERS, FIXTURES};
use super::fixtures::{Fixtures, OBSTACLE};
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

/// The gas in a block of cells.
pub struct Patch {
    pub area: Area,
    pub cells: Vec<Cell>,
    pub dye: Option<Vec<Vec3>>,
}

/// A whole grid.
pub struct Contents {
    pub gas: Patch,
    pub fixtures: Option<Arc<Fixtures>>,
}

impl Contents {
    pub fn from_state(state: &State, size: UVec2) -> Result<Self> {
        let size = state.optional(State::GRID_SIZE, 2)?.map_or(size, UVec2::from_slice);
        ensure!(
            size.min_element() > 0 && size.max_element() <= MAX_SIDE,
            "the state's grid is {}×{}",
            size.x,
            size.y
        );
        for name in [CELLS, DYE, EMITTERS] {
            let values = state.get::<f32>(name).unwrap_or_default();
            ensure!(values.iter().all(|value| value.is_finite()), "the state's `{name}` is not all finite");
        }
        let area = Area::whole(size);
        let count = area.cell_count();
        let cells = memory::copy_of(bytemuck::cast_slice(state.sized::<f32>(CELLS, 3 * count)?))?;
        let dye = state.optional::<f32>(DYE, 3 * count)?;
        let dye = dye.map(|dye| memory::copy_of(bytemuck::cast_slice(dye))).transpose()?;
        let mut fixtures = None;
        if let Some(kinds) = state.optional::<u8>(FIXTURES, count)? {
            let emitters = match state.optional::<f32>(EMITTERS, Fixtures::EMITTER_VALUES)? {
                Some(emitters) => bytemuck::cast_slice(emitters).to_vec(),
                None if kinds.iter().all(|kind| *kind <= OBSTACLE) => Fixtures::new(size).emitters,
                None => bail!(
                    "`{FIXTURES}` has values above {OBSTACLE}, which name rows of `{EMITTERS}`, and that is missing"
                ),
            };
            fixtures = Some(Arc::new(Fixtures { size, kinds: kinds.to_vec(), emitters }));
        }
        Ok(Self { gas: Patch { area, cells, dye }, fixtures })
    }

    pub fn into_state(self) -> State {
        let mut state = State::default().with::<f32>(CELLS, bytemuck::cast_vec(self.gas.cells));
        if let Some(dye) = self.gas.dye {
            state = state.with::<f32>(DYE, bytemuck::cast_vec(dye));
        }
        if let Some(Fixtures { kinds, emitters, .. }) = self.fixtures.map(Arc::unwrap_or_clone) {
            state = state.with(FIXTURES, kinds).with::<f32>(EMITTERS, bytemuck::cast_vec(emitters));
        }
        state
    }

    /// Resamples to a grid of another size with a box filter: a new cell averages the old ones under it.
    pub fn resized(self, size: UVec2) -> Result<Self> {
        let old_area = self.gas.area;
        let area = Area::whole(size);
        if old_area == area {
            return Ok(self);
        }
        let fixtures = self.fixtures.map(|fixtures| Arc::new(resize_fixtures(&fixtures, old_area, size)));
        let mut cells = memory::with_room(area.cell_count())?;
        let mut dyes = self.gas.dye.as_ref().map(|_| memory::with_room(area.cell_count())).transpose()?;
        for (index, place) in area.cells().enumerate() {
            let is_obstacle = fixtures.as_ref().is_some_and(|fixtures| fixtures.kinds[index] == OBSTACLE);
            let (cell, dye) = if is_obstacle {
                (Cell::default(), Vec3::ZERO)
            } else {
                self.gas.average(cells_under(place, old_area, size))
            };
            cells.push(cell);
            if let Some(dyes) = &mut dyes {
                dyes.push(dye);
            }
        }
        Ok(Self { gas: Patch { area, cells, dye: dyes }, fixtures })
    }
}

/// The indices in `old_area` of the cells that `cell` of a resized grid covers. There is always at least one.
fn cells_under(cell: UVec2, old_area: Area, new_size: UVec2) -> impl Iterator<Item = usize> {
    let min = cell * old_area.max / new_size;
    let max = ((cell + 1) * old_area.max / new_size).max(min + 1);
    Area { min, max }.cells().map(move |cell| old_area.index(cell))
}

/// Any fixture under a new cell claims it, obstacles first, so that a thin wall stays whole.
fn resize_fixtures(fixtures: &Fixtures, old_area: Area, size: UVec2) -> Fixtures {
    let kind_at = |cell| {
        let old_kinds = cells_under(cell, old_area, size).map(|index| fixtures.kinds[index]);
        old_kinds.filter(|&kind| kind != 0).min().unwrap_or(0)
    };
    let kinds = Area::whole(size).cells().map(kind_at).collect();
    Fixtures { size, kinds, emitters: fixtures.emitters.clone() }
}

impl Patch {
    /// The mean of some cells, and of their dye. Velocity and dye are weighted by mass.
    fn average(&self, indices: impl Iterator<Item = usize>) -> (Cell, Vec3) {
        let mut count = 0.0f32;
        let mut mass = 0.0f32;
        let mut momentum = Vec2::ZERO;
        let mut dye_mass = Vec3::ZERO;
        for index in indices {
            let Cell { density, velocity } = self.cells[index];
            count += 1.0;
            mass += density;
            momentum += density * velocity;
            if let Some(dye) = &self.dye {
                dye_mass += density * dye[index];
            }
        }
        let weight = mass.max(f32::MIN_POSITIVE);
        (Cell { density: mass / count.max(1.0), velocity: momentum / weight }, dye_mass / weight)
    }
}
