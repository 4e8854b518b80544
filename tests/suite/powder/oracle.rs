//! The classic rule for the five fixed materials, one particle at a time.

use super::{AIR, SAND, STONE, WALL, WATER};

const SUPPORTED: u8 = 1;
const RIGHTWARD: u8 = 2;
const SPENT: u8 = 4;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Cell {
    pub material: u8,
    pub flags: u8,
}

#[derive(Clone)]
pub struct World {
    pub width: i32,
    pub cells: Vec<Cell>,
}

impl World {
    fn at(&self, x: i32, y: i32) -> Cell {
        let inside = (0..self.width).contains(&x) && y >= 0;
        self.cells
            .get(self.index(x, y))
            .copied()
            .filter(|_| inside)
            .unwrap_or(Cell { material: WALL, flags: 0 })
    }

    fn index(&self, x: i32, y: i32) -> usize {
        (y * self.width + x) as usize
    }

    fn places(&self) -> impl Iterator<Item = (i32, i32)> + use<> {
        let width = self.width;
        (0..self.cells.len() as i32).map(move |index| (index % width, index / width))
    }

    fn is_open_to(&self, mover: Cell, x: i32, y: i32) -> bool {
        matches!((mover.material, self.at(x, y).material), (STONE | SAND, AIR | WATER) | (WATER, AIR))
    }

    fn could_sink(&self, x: i32, y: i32) -> bool {
        self.is_open_to(self.at(x, y), x, y - 1)
    }

    /// `coin` says whether the liquid in the chunk that starts at a place picks the way that stays inside it.
    pub fn step(&self, step: u64, coin: impl Fn(i32, i32) -> bool) -> Self {
        let mut fallen = self.clone();
        let mut has_moved = vec![false; self.cells.len()];
        for (x, y) in self.places() {
            let (cell, below) = (&mut fallen.cells[self.index(x, y)], self.at(x, y - 1));
            let is_firm =
                below.material == WALL || below.flags & SUPPORTED != 0 && !self.could_sink(x, y - 1);
            let is_supported = is_firm && !self.could_sink(x, y) && ![AIR, WALL].contains(&cell.material);
            cell.flags = cell.flags & !SUPPORTED | u8::from(is_supported);
        }
        for (x, y) in self.places().filter(|&(x, y)| self.could_sink(x, y) && !self.could_sink(x, y - 1)) {
            let (here, below) = (self.index(x, y), self.index(x, y - 1));
            fallen.cells.swap(here, below);
            fallen.cells[here].flags &= !SUPPORTED;
            fallen.cells[below].flags &= !SPENT;
            (has_moved[here], has_moved[below]) = (true, true);
        }

        let mut next = fallen.clone();
        for (x, y) in self.places() {
            let left = x - (x + 1 + (step % 2) as i32) % 2;
            let inward = if x == left { 1 } else { -1 };
            if fallen.direction(x, y, if coin(left, y) { inward } else { -inward }) == inward
                && !has_moved[self.index(x + inward, y)]
            {
                let (here, there) = (self.index(x, y), self.index(x + inward, y));
                next.cells.swap(here, there);
                next.cells[there].flags |= if next.cells[there].material == SAND { SPENT } else { 0 };
            }
        }
        next
    }

    /// The way that the particle wants to go: −1, 0 or 1.
    fn direction(&self, x: i32, y: i32, drawn: i32) -> i32 {
        let cell = self.at(x, y);
        let first = match cell.material {
            _ if cell.flags & SUPPORTED == 0 => return 0,
            WATER => drawn,
            SAND => [-1, 1][usize::from(cell.flags & RIGHTWARD != 0)],
            _ => return 0,
        };
        let needs_a_drop = cell.material == SAND && cell.flags & SPENT != 0;
        let is_allowed = |way: &i32| {
            self.is_open_to(cell, x + way, y) && (!needs_a_drop || self.is_open_to(cell, x + way, y - 1))
        };
        [first, -first].into_iter().find(is_allowed).unwrap_or(0)
    }
}

/// The shaders' random bits for a place.
pub fn draw(key: u32, x: i32, y: i32) -> u32 {
    hash(key ^ ((x + (y << 16)) as u32).wrapping_mul(0x9e37_79b1))
}

pub fn hash(mut bits: u32) -> u32 {
    bits = (bits ^ (bits >> 16)).wrapping_mul(0x85eb_ca6b);
    bits = (bits ^ (bits >> 13)).wrapping_mul(0xc2b2_ae35);
    bits ^ (bits >> 16)
}
