//! The precipitation rule. Each phase is one sweep over the particles still moving, in any order.

use anyhow::{Result, bail};
use glam::UVec2;
use rayon::prelude::*;

use super::grid::{self, AnySize, Direction, Footprint, OccupancyGrid, UnitSize};
use crate::base::random::{hash, step_key};

/// Particles to a task: enough that handing them to another thread pays.
const BATCH: usize = 1 << 14;
/// The steps between sorts of the movers into grid order.
const SORT_EVERY: u64 = 16;
/// The random bits that decide a reaction: as many as an `f64` holds.
const CHANCE_BITS: u32 = f64::MANTISSA_DIGITS;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Phase {
    Dissolved = 1,
    Falling = 2,
    Settled = 3,
}

impl Phase {
    pub const ALL: [Self; 3] = [Self::Dissolved, Self::Falling, Self::Settled];

    pub fn name(self) -> &'static str {
        ["dissolved", "falling", "settled"][self as usize - 1]
    }

    pub fn from_code(code: u8) -> Option<Self> {
        Self::ALL.into_iter().find(|phase| *phase as u8 == code)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Particle {
    /// The lower left corner.
    pub position: UVec2,
    pub phase: Phase,
    /// The step in which it settled, if it has.
    pub settled_at: u32,
}

/// A particle that is dissolved or falling.
#[derive(Clone, Copy)]
struct Mover {
    cell: u32,
    id: u32,
    /// Its mark on the grid, and then the one that it is about to get.
    mark: u8,
}

pub struct Container {
    grid: OccupancyGrid,
    movers: Vec<Mover>,
    /// Each with its id.
    sediment: Vec<(u32, Particle)>,
    sediment_height: u32,
    /// Ids count up, and are never reused.
    next_id: u32,
}

impl Container {
    /// Refuses particles that overlap or stick out, numbering them from 1.
    pub fn new(
        size: UVec2,
        particle_size: UVec2,
        particles: impl IntoIterator<Item = Particle>,
    ) -> crate::Result<Self> {
        Ok(Self::holding(size, particle_size, particles)?)
    }

    fn holding(
        size: UVec2,
        particle_size: UVec2,
        particles: impl IntoIterator<Item = Particle>,
    ) -> Result<Self> {
        let grid = OccupancyGrid::new(size, particle_size)?;
        let mut container =
            Self { grid, movers: Vec::new(), sediment: Vec::new(), sediment_height: 0, next_id: 0 };
        for (particle, number) in particles.into_iter().zip(0..) {
            if container.add(particle) {
                continue;
            }
            let UVec2 { x, y } = particle.position;
            if container.grid.holds(particle.position) {
                bail!(
                    "particle {number} (counting from 0), at ({x}, {y}), overlaps an earlier one; are `particle_width` and `particle_height` those that it had?"
                );
            }
            bail!(
                "particle {number} (counting from 0), at ({x}, {y}), is outside the {}×{} container; set `width` and `height` to fit",
                size.x,
                size.y
            );
        }
        Ok(container)
    }

    /// Adds a particle if there is room for it.
    pub fn add(&mut self, particle: Particle) -> bool {
        if !self.grid.has_room(particle.position) {
            return false;
        }
        let id = self.next_id;
        self.next_id += 1;
        let cell = self.grid.cell(particle.position);
        self.grid.set(cell, particle.phase as u8);
        match particle.phase {
            Phase::Settled => self.deposit(id, particle),
            phase => self.movers.push(Mover { cell, id, mark: phase as u8 }),
        }
        true
    }

    pub fn count(&self) -> usize {
        self.movers.len() + self.sediment.len()
    }

    pub fn count_of(&self, phase: Phase) -> usize {
        match phase {
            Phase::Settled => self.sediment.len(),
            _ => self.movers.iter().filter(|mover| mover.mark == phase as u8).count(),
        }
    }

    /// The top edge of the highest settled particle.
    pub fn sediment_height(&self) -> u32 {
        self.sediment_height
    }

    /// In the order in which they were added.
    pub fn particles(&self) -> Vec<Particle> {
        let mut by_id = vec![None; self.next_id as usize];
        self.for_each(|id, particle| by_id[id as usize] = Some(particle));
        by_id.into_iter().flatten().collect()
    }

    /// Each with its id, in no particular order, and quicker than [`Self::particles`].
    pub fn for_each(&self, mut visit: impl FnMut(u32, Particle)) {
        for &(id, particle) in &self.sediment {
            visit(id, particle);
        }
        for mover in &self.movers {
            let phase = if mover.mark == grid::FALLING { Phase::Falling } else { Phase::Dissolved };
            visit(mover.id, Particle { position: self.grid.position(mover.cell), phase, settled_at: 0 });
        }
    }

    /// Takes out the particles that `is_picked` by their corner. Sediment stays, since more may rest on it.
    pub fn remove(&mut self, is_picked: impl Fn(UVec2) -> bool) {
        let grid = &self.grid;
        for mover in self.movers.extract_if(.., |mover| is_picked(grid.position(mover.cell))) {
            grid.set(mover.cell, grid::EMPTY);
        }
    }

    /// Takes the step numbered `step`. `chance` is the percent chance that a pair reacts.
    pub fn step(&mut self, seed: u64, step: u64, chance: f64) {
        match self.grid.particle_size {
            UVec2::ONE => self.step_with(UnitSize, seed, step, chance),
            size => self.step_with(AnySize(size), seed, step, chance),
        }
    }

    fn step_with(&mut self, footprint: impl Footprint, seed: u64, step: u64, chance: f64) {
        // In grid order a sweep streams through memory. The order has no effect on the result.
        if self.movers.len() > BATCH && step % SORT_EVERY == SORT_EVERY - 1 {
            self.movers.par_sort_unstable_by_key(|mover| mover.cell);
        }
        let key = step_key(seed, step);
        self.pick(footprint, hash(key, 0));
        self.resolve(footprint);
        let landed = self.advance(footprint);
        self.settle(footprint, landed, u32::try_from(step + 1).unwrap_or(u32::MAX));
        self.collide(footprint, hash(key, 1), chance);
    }

    fn sweep(&mut self, visit: impl Fn(&OccupancyGrid, &mut Mover) + Sync) {
        let grid = &self.grid;
        self.movers.par_chunks_mut(BATCH).for_each(|batch| {
            for mover in batch {
                visit(grid, mover);
            }
        });
    }

    /// Each particle that is not blocked shows on the grid which way it means to go.
    fn pick(&mut self, footprint: impl Footprint, key: u64) {
        self.sweep(|grid, mover| {
            let random_direction = Direction::from_bits((hash(key, mover.cell.into()) >> 62) as u8);
            let direction = if mover.mark == grid::FALLING { Direction::DOWN } else { random_direction };
            let blocked =
                grid.touching(footprint, mover.cell, direction).any(|(_, mark)| mark != grid::EMPTY);
            mover.mark |= if blocked { 0 } else { direction.intent() };
            grid.set(mover.cell, mover.mark);
        });
    }

    /// A dissolved particle gives up a move that would overlap another's.
    fn resolve(&mut self, footprint: impl Footprint) {
        self.sweep(|grid, mover| {
            let target = grid.destination(mover.cell, mover.mark);
            // `&`, not `&&`: the branch would often be mispredicted.
            let yields = (mover.mark & grid::PHASE == grid::DISSOLVED)
                & grid.is_contested(footprint, target, mover.cell);
            mover.mark &= if yields { grid::PHASE } else { u8::MAX };
        });
    }

    /// Makes the moves, and lists the falling particles that have landed. Sediment stays put, so that is safe to tell now.
    fn advance(&mut self, footprint: impl Footprint) -> Vec<u32> {
        let grid = &self.grid;
        let advance_batch = |batch: &mut [Mover]| {
            let mut landed = Vec::new();
            for mover in batch {
                let cell = grid.destination(mover.cell, mover.mark);
                let mark = mover.mark & grid::PHASE;
                grid.set(mover.cell, grid::EMPTY);
                grid.set(cell, mark);
                mover.cell = cell;
                mover.mark = mark;
                let is_on_sediment =
                    grid.touching(footprint, cell, Direction::DOWN).any(|(_, below)| below == grid::SETTLED);
                if is_on_sediment && mark == grid::FALLING {
                    landed.push(cell);
                }
            }
            landed
        };
        self.movers.par_chunks_mut(BATCH).map(advance_batch).collect::<Vec<_>>().concat()
    }

    /// Settles those that have landed, and the stacks on them.
    fn settle(&mut self, footprint: impl Footprint, mut landed: Vec<u32>, step: u32) {
        let grid = &self.grid;
        let mut highest = 0;
        let mut count = 0;
        while let Some(cell) = landed.pop() {
            if grid.get(cell) == grid::FALLING {
                grid.set(cell, grid::SETTLED);
                highest = highest.max(cell);
                count += 1;
                landed.extend(grid.touching(footprint, cell, Direction::UP).map(|(above, _)| above));
            }
        }
        // Movers are about in order from the bottom, so the search for these is usually soon over.
        let has_settled =
            |(_, mover): &(usize, &Mover)| mover.cell <= highest && grid.get(mover.cell) == grid::SETTLED;
        let settled: Vec<_> =
            self.movers.iter().enumerate().filter(has_settled).take(count).map(|(index, _)| index).collect();
        for index in settled.into_iter().rev() {
            let Mover { cell, id, .. } = self.movers.swap_remove(index);
            self.deposit(
                id,
                Particle { position: self.grid.position(cell), phase: Phase::Settled, settled_at: step },
            );
        }
    }

    /// A dissolved particle starts to fall if a falling one is on top of it, or if it reacts with one beside it.
    fn collide(&mut self, footprint: impl Footprint, key: u64, chance: f64) {
        let threshold = (chance / 100.0 * (1u64 << CHANCE_BITS) as f64) as u64;
        // Hashed by the pair, so that both particles get the same answer.
        let reacts = |left: u32, right: u32| {
            let pair = u64::from(left) << 32 | u64::from(right);
            hash(key, pair) >> (u64::BITS - CHANCE_BITS) < threshold
        };
        let grid = &self.grid;
        let starts_to_fall = |cell: u32| {
            let partners =
                |side| grid.touching(footprint, cell, side).filter(|(_, mark)| mark & grid::PHASE != 0);
            grid.touching(footprint, cell, Direction::UP).any(|(_, mark)| mark == grid::FALLING)
                || partners(Direction::LEFT).any(|(left, _)| reacts(left, cell))
                || partners(Direction::RIGHT).any(|(right, _)| reacts(cell, right))
        };
        let collide_batch = |batch: &mut [Mover]| {
            for mover in batch {
                if mover.mark == grid::DISSOLVED && starts_to_fall(mover.cell) {
                    mover.mark = grid::FALLING;
                }
            }
        };
        // The grid learns of this in the next pick, so here it still shows who was already falling.
        self.movers.par_chunks_mut(BATCH).for_each(collide_batch);
    }

    fn deposit(&mut self, id: u32, particle: Particle) {
        self.sediment_height = self.sediment_height.max(particle.position.y + self.grid.particle_size.y);
        self.sediment.push((id, particle));
    }
}
