//! The extra editing that a grid of materials allows: fills, and pieces copied and pasted.

use glam::{UVec2, uvec2};

use super::Tool;
use crate::base::geometry::Area;
use crate::base::pending::Pending;

/// A simulation that takes [`super::Edit::Sprinkle`], [`super::Edit::Fill`] and [`super::Edit::Paste`].
pub trait Sandbox {
    /// The materials that `area` holds now. It must lie within the grid.
    fn copy(&self, area: Area) -> Pending<Clip>;
    /// Any material's name serves as a tool's.
    fn has_material(&self, name: &str) -> bool;
    /// The tool that paints a material.
    fn tool_of(&self, material: u8) -> Option<Tool>;
}

/// A rectangle of material ids, row by row from the bottom.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Clip {
    pub size: UVec2,
    pub materials: Vec<u8>,
    /// For each cell, the material that it pours if it is a source. Empty if none pours anything.
    pub pours: Vec<u8>,
}

impl Clip {
    pub fn new(size: UVec2, materials: Vec<u8>) -> Self {
        Self { size, materials, pours: Vec::new() }
    }

    pub fn poured_at(&self, cell: UVec2) -> u8 {
        self.pours.get(Area::whole(self.size).index(cell)).copied().unwrap_or_default()
    }

    pub fn at(&self, cell: UVec2) -> u8 {
        self.materials[Area::whole(self.size).index(cell)]
    }

    pub fn mirrored(&self) -> Self {
        self.rearranged(self.size, |cell| cell.with_x(self.size.x - 1 - cell.x))
    }

    pub fn upside_down(&self) -> Self {
        self.rearranged(self.size, |cell| cell.with_y(self.size.y - 1 - cell.y))
    }

    /// A quarter turn clockwise.
    pub fn rotated(&self) -> Self {
        self.rearranged(uvec2(self.size.y, self.size.x), |cell| uvec2(self.size.x - 1 - cell.y, cell.x))
    }

    fn rearranged(&self, size: UVec2, source: impl Fn(UVec2) -> UVec2) -> Self {
        let sources = || Area::whole(size).cells().map(&source);
        Self {
            size,
            materials: sources().map(|cell| self.at(cell)).collect(),
            pours: sources().take(self.pours.len()).map(|cell| self.poured_at(cell)).collect(),
        }
    }

    /// Scanline flood fill from `start`, across shared sides. Returns the bounds of what changed.
    pub fn flood(&mut self, start: UVec2, material: u8) -> Option<Area> {
        let old = self.at(start);
        if old == material {
            return None;
        }
        let width = self.size.x as usize;
        let mut changed = Area { min: start, max: start };
        let mut seeds = vec![(start.x as usize, start.y)];
        while let Some((x, y)) = seeds.pop() {
            let row = &mut self.materials[y as usize * width..][..width];
            if row[x] != old {
                continue;
            }
            let left = row[..x].iter().rposition(|id| *id != old).map_or(0, |other| other + 1);
            let right = row[x..].iter().position(|id| *id != old).map_or(width, |other| x + other);
            row[left..right].fill(material);
            changed.min = changed.min.min(uvec2(left as u32, y));
            changed.max = changed.max.max(uvec2(right as u32, y + 1));
            // One seed for each run of the old material in the rows below and above.
            for y in [y.wrapping_sub(1), y + 1].into_iter().filter(|y| *y < self.size.y) {
                let row = &self.materials[y as usize * width..][..width];
                for x in left..right {
                    let starts_run = row[x] == old && (x == left || row[x - 1] != old);
                    if starts_run {
                        seeds.push((x, y));
                    }
                }
            }
        }
        Some(changed)
    }
}
