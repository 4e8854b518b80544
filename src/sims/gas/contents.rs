//! The gas in memory, as plain cells: what the state is saved from, and what resizing works on.

use std::sync::Arc;

use anyhow::{Result, ensure};
use glam::{UVec2, Vec2, Vec3};

use super::arrays::{CELLS, DYE, EMITTERS, FIXTURES};
use super::fixtures::{Fixtures, OBSTACLE};
use crate::files::npy::MAX_SIDE;
use crate::geometry::Area;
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
            ensure!(
                state.get::<f32>(name).unwrap_or_default().iter().all(|value| value.is_finite()),
                "the state's `{name}` is not all finite"
            );
        }
        let area = Area::whole(size);
        let count = area.cell_count();
        let cells = bytemuck::cast_slice(state.sized::<f32>(CELLS, 3 * count)?).to_vec();
        let dye = state.optional::<f32>(DYE, 3 * count)?.map(|dye| bytemuck::cast_slice(dye).to_vec());
        let fixtures = state.optional::<u8>(FIXTURES, count)?.map(|kinds| {
            let emitters =
                bytemuck::cast_slice(state.sized::<f32>(EMITTERS, Fixtures::EMITTER_VALUES)?).to_vec();
            anyhow::Ok(Arc::new(Fixtures { size, kinds: kinds.to_vec(), emitters }))
        });
        Ok(Self { gas: Patch { area, cells, dye }, fixtures: fixtures.transpose()? })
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

    /// The same picture on a grid of another size. A new cell averages the old ones under it.
    pub fn resized(self, size: UVec2) -> Self {
        let (old, area) = (self.gas.area, Area::whole(size));
        if old == area {
            return self;
        }
        let under = |cell: UVec2| {
            let min = cell * old.max / size;
            Area { min, max: ((cell + 1) * old.max / size).max(min + 1) }.cells().map(|cell| old.index(cell))
        };
        // Any fixture under a cell claims it, obstacles first, so that a thin wall stays whole.
        let fixtures = self.fixtures.map(|fixtures| {
            let kind = |cell| {
                under(cell).map(|index| fixtures.kinds[index]).filter(|kind| *kind != 0).min().unwrap_or(0)
            };
            Arc::new(Fixtures {
                size,
                kinds: area.cells().map(kind).collect(),
                emitters: fixtures.emitters.clone(),
            })
        });
        let mut gas = Patch {
            area,
            cells: Vec::with_capacity(area.cell_count()),
            dye: self.gas.dye.as_ref().map(|_| Vec::new()),
        };
        for (index, place) in area.cells().enumerate() {
            let is_free = fixtures.as_ref().is_none_or(|fixtures| fixtures.kinds[index] != OBSTACLE);
            let (mut count, mut mass, mut momentum, mut dye) = (0.0f32, 0.0, Vec2::ZERO, Vec3::ZERO);
            for source in under(place).filter(|_| is_free) {
                let Cell { density, velocity } = self.gas.cells[source];
                (count, mass, momentum) = (count + 1.0, mass + density, momentum + density * velocity);
                dye += self.gas.dye.as_ref().map_or(Vec3::ZERO, |dye| density * dye[source]);
            }
            let weight = mass.max(f32::MIN_POSITIVE);
            gas.cells.push(Cell { density: mass / count.max(1.0), velocity: momentum / weight });
            if let Some(dyes) = &mut gas.dye {
                dyes.push(dye / weight);
            }
        }
        Self { gas, fixtures }
    }
}
