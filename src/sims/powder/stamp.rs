//! An edit in the form that the device applies: a mask of the new cells.

use anyhow::Result;
use glam::{IVec2, UVec2, uvec2};
use rand::seq::SliceRandom;
use wgpu::TextureFormat::R16Uint;

use super::field::{Cell, CellFactory, Field};
use crate::base::geometry::Area;
use crate::base::memory;
use crate::base::random;
use crate::gpu::wgsl::powder::put::{self, ANY_MATERIAL};
use crate::gpu::wgsl::powder::{paint, sprinkle};
use crate::gpu::{Gpu, Shader, Sheet, Variant, shared_struct};

pub static PAINT: Shader =
    Shader { name: "powder/paint", source: paint::SOURCE, layouts: &[Placement::LAYOUT] };
pub static SPRINKLE: Shader = Shader { name: "powder/sprinkle", source: sprinkle::SOURCE, layouts: &[] };

/// No new cell has all its flags set.
const UNTOUCHED: Cell = put::UNTOUCHED as Cell;
const SPRINKLED_DOTS: usize = 5;

shared_struct! {
    struct Placement {
        corner: IVec2,
        shifted: i32,
        replaced: u32,
    }
}

/// Which of the mask's cells are put on the grid.
pub enum Selection {
    All,
    /// Those that fall on this material.
    Replacing(u8),
    /// A few of those that fall on air, as a sheet from [`sprinkle_picks`] says.
    Sprinkled(Sheet),
}

pub struct Stamp {
    pub area: Area,
    mask: Sheet,
    pub selection: Selection,
}

impl Stamp {
    /// One with a new particle wherever `choose` gives a material.
    pub fn new(
        gpu: &Gpu,
        area: Area,
        factory: &CellFactory,
        mut choose: impl FnMut(UVec2) -> Option<u8>,
    ) -> Result<Self> {
        Self::of_cells(gpu, area, |place| choose(place).map(|material| factory.cell(material, place)))
    }

    pub fn of_cells(gpu: &Gpu, area: Area, mut choose: impl FnMut(UVec2) -> Option<Cell>) -> Result<Self> {
        let cells =
            memory::collect(area.cell_count(), area.cells().map(|place| choose(place).unwrap_or(UNTOUCHED)))?;
        Ok(Self { area, mask: Sheet::holding(gpu, R16Uint, area.size(), &cells)?, selection: Selection::All })
    }

    pub fn variants() -> [Variant; 2] {
        [&PAINT, &SPRINKLE].map(|shader| Variant::new(shader, &[]))
    }

    pub fn apply(&self, gpu: &Gpu, field: &Field) -> Result<()> {
        let replaced = match self.selection {
            Selection::Replacing(material) => material.into(),
            _ => ANY_MATERIAL,
        };
        let placement = gpu.uniform(&Placement {
            corner: self.area.min.as_ivec2(),
            shifted: field.current as i32,
            replaced,
        });
        let mut resources = vec![
            (put::PLACEMENT, placement.as_entire_binding()),
            (put::CELLS, field.cells().binding()),
            (put::MASK, self.mask.binding()),
        ];
        let [paint, sprinkle] = Self::variants();
        let (variant, threads) = match &self.selection {
            Selection::Sprinkled(picks) => {
                resources.push((sprinkle::PICKS, picks.binding()));
                (sprinkle, UVec2::ONE)
            }
            _ => (paint, self.area.size() / uvec2(2, 1) + UVec2::X),
        };
        let kernel = gpu.kernel(&variant)?.bind(&resources);
        gpu.compute(|pass| kernel.dispatch(pass, threads));
        gpu.check()
    }
}

/// For each number of empty cells up to `width`, a column that says which of them get a dot.
///
/// Only the device knows that number, so it gets the answer for every one. A Fisher–Yates shuffle of n items
/// passes through a shuffle of each smaller number, and taking out the largest item undoes its last swap.
pub fn sprinkle_picks(gpu: &Gpu, width: u32, key: u64) -> Result<Sheet> {
    let mut order: Vec<u16> = (0..width as u16).collect();
    order.shuffle(&mut random::stream(key));
    let mut position_of = vec![0; order.len()];
    for (position, &rank) in order.iter().enumerate() {
        position_of[usize::from(rank)] = position;
    }
    let mut picks = vec![u16::MAX; width as usize * SPRINKLED_DOTS];
    for largest in (0..width as usize).rev() {
        for (row, &rank) in order.iter().take(SPRINKLED_DOTS).enumerate() {
            picks[row * width as usize + largest] = rank;
        }
        let position = position_of[largest];
        position_of[usize::from(order[largest])] = position;
        order.swap_remove(position);
    }
    Sheet::holding(gpu, R16Uint, uvec2(width, SPRINKLED_DOTS as u32), &picks)
}
