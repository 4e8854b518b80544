//! What a cell holds under either rule, and how a new particle is made.

use glam::UVec2;

use super::materials::{AIR, Kind, Materials};
use crate::base::random;
use crate::gpu::wgsl::powder::bits::{AGE_SHIFT, RIGHTWARD};

/// A material's id in the low byte, and in the high one the flags that `bits.wgsl` names.
pub type Cell = u16;

/// Makes new particles, whose direction and age are drawn from a key and their place.
pub struct CellFactory {
    key: u64,
    /// By material, the flags that start at random. Air has none, nor has a source, whose flags are its memory.
    random_flags: [u8; 256],
    kinds: [Option<Kind>; 256],
}

impl CellFactory {
    pub fn new(materials: &Materials, key: u64) -> Self {
        const DIRECTION_AND_SMALL_AGE: u8 = ((RIGHTWARD | 7 << AGE_SHIFT) >> 8) as u8;
        let mut random_flags = [0; 256];
        for material in
            materials.all.iter().filter(|material| !matches!(material.kind, Kind::Air | Kind::Source))
        {
            random_flags[usize::from(material.id)] = DIRECTION_AND_SMALL_AGE;
        }
        Self { key, random_flags, kinds: std::array::from_fn(|id| Some(materials.with_id(id as u8)?.kind)) }
    }

    pub fn cell(&self, material: u8, place: UVec2) -> Cell {
        let draw = random::hash(self.key, u64::from(place.y) << 32 | u64::from(place.x)) as u8;
        Cell::from_le_bytes([material, draw & self.random_flags[usize::from(material)]])
    }

    pub fn is_source(&self, material: u8) -> bool {
        self.kinds[usize::from(material)] == Some(Kind::Source)
    }

    /// A cell with flags from outside. Air has none, and a source forgets whatever it could not have learnt.
    pub fn with_flags(&self, material: u8, flags: u8) -> Cell {
        let forgets = self.is_source(material) && !self.kinds[usize::from(flags)].is_some_and(Kind::is_loose);
        Cell::from_le_bytes([material, if forgets || material == AIR { 0 } else { flags }])
    }
}

pub fn material_of(cell: Cell) -> u8 {
    cell.to_le_bytes()[0]
}
