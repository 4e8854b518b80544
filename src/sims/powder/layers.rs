//! The sheets that make up powder's state, and the way between them and the state's arrays.

use anyhow::{Result, bail};

use super::field::{Cell, CellFactory, CellSheet};
use super::materials::Materials;
use crate::base::geometry::Area;
use crate::base::memory;
use crate::base::pending::Pending;
use crate::gpu::Sheet;
use crate::sims::arrays::{ArraySpec, ElementType, Extent};
use crate::sims::{DeviceState, State};

/// The state's arrays, each with a value per cell. Heads are there only while levelling.
const IDS: &str = "materials";
const FLAGS: &str = "flags";
pub const HEADS: &str = "heads";

pub const ARRAYS: &[ArraySpec] = &[
    ArraySpec::new(IDS, ElementType::U8, Extent::Cells)
        .checked_by(|value, _| if f64::from(value as u8) == value { Ok(()) } else { Err("a material's id") }),
    ArraySpec::new(FLAGS, ElementType::U8, Extent::Cells).optional(),
    ArraySpec::new(HEADS, ElementType::U32, Extent::Cells).optional(),
];

/// Either the engine's own sheets, or copies of them.
#[derive(Clone)]
pub struct Layers {
    pub cells: CellSheet,
    pub heads: Option<Sheet>,
}

impl Layers {
    pub fn duplicate(&self) -> Result<Self> {
        Ok(Self {
            cells: CellSheet { sheet: self.cells.sheet.duplicate()?, ..self.cells },
            heads: self.heads.as_ref().map(Sheet::duplicate).transpose()?,
        })
    }
}

impl DeviceState for Layers {
    fn bytes(&self) -> usize {
        self.cells.sheet.bytes() + self.heads.as_ref().map_or(0, Sheet::bytes)
    }

    fn read(&self) -> Pending<State> {
        let layers = self.clone();
        Pending::new(async move {
            let cells = layers.cells.read_whole().await?;
            let byte = |which: usize| cells.iter().map(|cell| cell.to_le_bytes()[which]).collect();
            let state = State::default().with::<u8>(IDS, byte(0)).with::<u8>(FLAGS, byte(1));
            Ok(match layers.heads {
                Some(heads) => state.with::<u32>(HEADS, heads.read(Area::whole(heads.size())).await?),
                None => state,
            })
        })
    }
}

/// The cells that `state` describes. If it has no flags, they are drawn from `seed`.
pub fn cells_of(state: &State, whole: Area, materials: &Materials, seed: u64) -> Result<Vec<Cell>> {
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
