//! The occupancy grid. A particle marks only the cell of its lower left corner, so a move writes two bytes at
//! any particle size. The walls are marked like rows of particles just outside the container.

use std::sync::atomic::{AtomicU8, Ordering::Relaxed};

use anyhow::{Result, ensure};
use glam::{IVec2, UVec2, ivec2, uvec2};

// A mark is one byte: the phase in bits 0 and 1, the intended move in bits 2 to 4, and a wall in bit 5.
pub const EMPTY: u8 = 0;
/// The bits of a mark that hold a particle's phase. The floor counts as settled.
pub const PHASE: u8 = 0b11;
pub const DISSOLVED: u8 = 1;
pub const FALLING: u8 = 2;
pub const SETTLED: u8 = 3;
const WALL: u8 = 0b10_0000;
/// The bits that hold a particle's next move: 0 for none, else [`Direction::intent`].
const INTENT: u8 = 0b1_1100;
const INTENT_SHIFT: u8 = 2;
/// Set in every intent code, so that no direction's code is 0.
const MOVING: u8 = 0b100;

#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Direction(u8);

impl Direction {
    pub const LEFT: Self = Self(0);
    pub const RIGHT: Self = Self(1);
    pub const DOWN: Self = Self(2);
    pub const UP: Self = Self(3);

    pub fn from_bits(bits: u8) -> Self {
        Self(bits & 3)
    }

    /// The bits of a mark that announce a move this way.
    pub fn intent(self) -> u8 {
        self.code() << INTENT_SHIFT
    }

    /// Its index in the grid's table of moves. The mask lets the compiler drop the bounds check.
    fn code(self) -> u8 {
        MOVING | (self.0 & 3)
    }

    fn is_vertical(self) -> bool {
        self.0 >= Self::DOWN.0
    }

    fn opposite(self) -> Self {
        Self(self.0 ^ 1)
    }
}

/// A particle's size, as a type, so that the loops over its sides vanish for unit particles.
pub trait Footprint: Copy + Sync {
    fn size(self) -> IVec2;
}

#[derive(Clone, Copy)]
pub struct UnitSize;

#[derive(Clone, Copy)]
pub struct AnySize(pub UVec2);

impl Footprint for UnitSize {
    fn size(self) -> IVec2 {
        IVec2::ONE
    }
}

impl Footprint for AnySize {
    fn size(self) -> IVec2 {
        self.0.as_ivec2()
    }
}

/// Marks are atomic so that threads can share them; within a sweep no result depends on who writes first.
pub struct OccupancyGrid {
    pub particle_size: UVec2,
    /// The highest corner that a particle can have.
    max_corner: UVec2,
    stride: u32,
    /// The offset in `marks` of a move of one cell, by intent code.
    moves: [i32; 8],
    marks: Vec<AtomicU8>,
}

impl OccupancyGrid {
    pub fn new(size: UVec2, particle_size: UVec2) -> Result<Self> {
        ensure!(
            particle_size.cmple(size).all() && particle_size.min_element() > 0,
            "a {}×{} particle does not fit a {}×{} container",
            particle_size.x,
            particle_size.y,
            size.x,
            size.y
        );
        let padded = size + particle_size + 1;
        let row = padded.x as i32;
        let marks = (0..padded.x as usize * padded.y as usize).map(|_| AtomicU8::new(EMPTY)).collect();
        let moves = [0, 0, 0, 0, -1, 1, -row, row];
        let grid = Self { particle_size, max_corner: size - particle_size, stride: padded.x, moves, marks };
        for y in 0..padded.y {
            grid.set(y * padded.x, WALL);
            grid.set((y + 1) * padded.x - 1, WALL);
        }
        for x in 0..padded.x {
            grid.set(x, SETTLED);
            grid.set((padded.y - 1) * padded.x + x, WALL);
        }
        Ok(grid)
    }

    pub fn cell(&self, position: UVec2) -> u32 {
        (position.y + self.particle_size.y) * self.stride + position.x + self.particle_size.x
    }

    pub fn position(&self, cell: u32) -> UVec2 {
        uvec2(cell % self.stride, cell / self.stride) - self.particle_size
    }

    #[inline]
    pub fn get(&self, cell: u32) -> u8 {
        self.marks[cell as usize].load(Relaxed)
    }

    #[inline]
    pub fn set(&self, cell: u32, mark: u8) {
        self.marks[cell as usize].store(mark, Relaxed);
    }

    /// Whether a particle at `position` would be inside the container.
    pub fn holds(&self, position: UVec2) -> bool {
        position.cmple(self.max_corner).all()
    }

    pub fn has_room(&self, position: UVec2) -> bool {
        if !self.holds(position) {
            return false;
        }
        let cell = self.cell(position);
        let reach = self.particle_size.as_ivec2() - 1;
        for y in -reach.y..=reach.y {
            for x in -reach.x..=reach.x {
                if self.get(self.offset(cell, ivec2(x, y))) != EMPTY {
                    return false;
                }
            }
        }
        true
    }

    /// Where a particle with this mark is going.
    #[inline]
    pub fn destination(&self, cell: u32, mark: u8) -> u32 {
        cell.wrapping_add_signed(self.moves[usize::from((mark & INTENT) >> INTENT_SHIFT)])
    }

    /// The cells, with their marks, at which a particle would touch the one at `cell` on one side.
    #[inline]
    pub fn touching(
        &self,
        footprint: impl Footprint,
        cell: u32,
        side: Direction,
    ) -> impl Iterator<Item = (u32, u8)> {
        let size = footprint.size();
        // The particle's extent towards `side` and across it, and the offset of one cell across.
        let (depth, breadth, along) =
            if side.is_vertical() { (size.y, size.x, 1) } else { (size.x, size.y, self.stride as i32) };
        let middle = cell.wrapping_add_signed(self.moves[usize::from(side.code())] * depth);
        (1 - breadth..breadth)
            .map(move |step| middle.wrapping_add_signed(step * along))
            .map(|cell| (cell, self.get(cell)))
    }

    /// Whether a particle other than the one at `own` is about to overlap a particle at `target`.
    #[inline]
    pub fn is_contested(&self, footprint: impl Footprint, target: u32, own: u32) -> bool {
        // `&` and `|=` keep this free of branches, which random moves would mispredict.
        let mut contested = false;
        for side in [Direction::LEFT, Direction::RIGHT, Direction::DOWN, Direction::UP] {
            for (cell, mark) in self.touching(footprint, target, side) {
                contested |= (mark & INTENT == side.opposite().intent()) & (cell != own);
            }
        }
        contested
    }

    fn offset(&self, cell: u32, offset: IVec2) -> u32 {
        cell.wrapping_add_signed(offset.y * self.stride as i32 + offset.x)
    }
}
