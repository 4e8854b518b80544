//! Obstacles, emitters and sinks: which cells hold them.

pub mod bodies;
pub mod marks;
pub mod patches;
mod storage;

use std::sync::{Arc, OnceLock};

use anyhow::{Context, Result};
use glam::{UVec2, Vec2, Vec3};

use crate::base::geometry::Area;
use crate::base::memory;
use crate::gpu::wgsl::gas;
use bodies::{Bodies, NO_BODY};
use patches::{Patch, Run};

/// A cell's kind of fixture. The rest are emitters, each with its own entry in [`Fixtures::emitters`].
pub const NONE: u8 = 0;
pub const OBSTACLE: u8 = gas::marks::OBSTACLE as u8;
/// How many kinds, and how many bodies, a byte tells apart.
pub const TABLE_LENGTH: usize = 256;

/// What is fixed in a cell.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub struct Fixture {
    pub kind: u8,
    /// For an obstacle, its place among the [`Bodies`].
    pub body: u8,
}

impl Fixture {
    pub fn of_kind(kind: u8) -> Self {
        Self { kind, body: NO_BODY }
    }

    pub fn of_body(body: u8) -> Self {
        Self { kind: OBSTACLE, body }
    }

    pub fn is_solid(self) -> bool {
        self.kind == OBSTACLE
    }
}

/// The gas toward which an emitter draws its cells. A sink is an emitter of nothing.
#[derive(Clone, Copy, PartialEq)]
pub struct Emitter {
    pub density: f32,
    pub velocity: Vec2,
    /// The share of the way that a cell is drawn in a step.
    pub strength: f32,
    pub dye: Vec3,
    pub temperature: f32,
    /// Whether it leaves denser gas as dense as it is, and only blows it along.
    pub tops_up: bool,
}

impl Default for Emitter {
    fn default() -> Self {
        Self {
            density: 0.0,
            velocity: Vec2::ZERO,
            strength: 0.0,
            dye: Vec3::ZERO,
            temperature: 1.0,
            tops_up: false,
        }
    }
}

#[derive(Clone)]
pub struct Fixtures {
    pub size: UVec2,
    kinds: Vec<u8>,
    /// Each cell's body. It is empty until there is one.
    owners: Vec<u8>,
    /// By kind.
    pub emitters: Vec<Emitter>,
    pub bodies: Bodies,
    /// The solid cells of each row.
    runs: Vec<Vec<Run>>,
    patches: OnceLock<Arc<[Patch]>>,
}

impl Fixtures {
    pub fn new(size: UVec2) -> Result<Self> {
        Ok(Self {
            size,
            kinds: memory::zeroed(Area::whole(size).cell_count())?,
            owners: Vec::new(),
            emitters: vec![Emitter::default(); TABLE_LENGTH],
            bodies: Bodies::default(),
            runs: vec![Vec::new(); size.y as usize],
            patches: OnceLock::new(),
        })
    }

    pub fn at(&self, cell: UVec2) -> Fixture {
        let index = Area::whole(self.size).index(cell);
        Fixture { kind: self.kinds[index], body: self.owners.get(index).copied().unwrap_or(NO_BODY) }
    }

    pub fn has_obstacles(&self) -> bool {
        self.runs.iter().any(|row| !row.is_empty())
    }

    pub fn has_emitters(&self) -> bool {
        self.emitters.iter().any(|emitter| emitter.strength > 0.0)
    }

    /// The obstacles, in the pieces on which a force is shown.
    pub fn patches(&self) -> Arc<[Patch]> {
        self.patches.get_or_init(|| patches::find(&self.runs, self.size, &self.bodies).into()).clone()
    }

    /// The kind that stands for `emitter`, or else an unused one that it can take over.
    pub fn kind_for(&self, emitter: Emitter) -> Result<u8> {
        let emitter_kinds = || OBSTACLE + 1..=u8::MAX;
        let known = emitter_kinds().find(|&kind| self.emitters[usize::from(kind)] == emitter);
        let kind = known.or_else(|| {
            let mut is_used = [false; TABLE_LENGTH];
            for &kind in &self.kinds {
                is_used[usize::from(kind)] = true;
            }
            emitter_kinds().find(|&kind| !is_used[usize::from(kind)])
        });
        kind.context("the grid already has 254 different emitters; remove some first")
    }

    /// Works out what changes if each cell of `area` gets the fixture that `choose` gives for its present one.
    pub fn plan(
        &self,
        area: Area,
        bodies: Bodies,
        choose: impl Fn(UVec2, Fixture) -> Fixture,
    ) -> FixtureChange {
        let cells: Vec<Fixture> = area.cells().map(|cell| choose(cell, self.at(cell))).collect();
        let after = |cell| if area.contains(cell) { cells[area.index(cell)] } else { self.at(cell) };
        let affected = marks::within_reach(area, self.size).into_iter();
        let marks = affected.map(|area| (area, marks::marks(self.size, area, after))).collect();
        FixtureChange { area, cells, bodies, marks, drops_lost_bodies: true }
    }

    pub fn apply(&mut self, change: &FixtureChange) -> Result<()> {
        if self.owners.is_empty() && !change.bodies.is_empty() {
            self.owners = memory::zeroed(self.kinds.len())?;
        }
        let had_cells = self.bodies_with_cells();
        for (cell, fixture) in change.area.cells().zip(&change.cells) {
            let index = Area::whole(self.size).index(cell);
            self.kinds[index] = fixture.kind;
            if let Some(owner) = self.owners.get_mut(index) {
                *owner = fixture.body;
            }
        }
        self.bodies = change.bodies.clone();
        self.find_runs(change.area.min.y..change.area.max.y);
        if change.drops_lost_bodies {
            let has_cells = self.bodies_with_cells();
            self.bodies.retain(|body| has_cells[usize::from(body)] || !had_cells[usize::from(body)]);
        }
        Ok(())
    }

    pub fn names_without_cells(&self) -> impl Iterator<Item = &str> {
        let patches = self.bodies.names().next().map(|_| self.patches()).unwrap_or_default();
        let lacks_cells = move |(id, _): &(u8, _)| {
            patches.iter().take_while(|patch| patch.body != NO_BODY).all(|patch| patch.body != *id)
        };
        self.bodies.iter().filter(lacks_cells).filter_map(|(_, body)| body.name.as_deref())
    }

    fn bodies_with_cells(&self) -> [bool; TABLE_LENGTH] {
        let mut has_cells = [false; TABLE_LENGTH];
        for run in self.runs.iter().flatten() {
            has_cells[usize::from(run.body)] = true;
        }
        has_cells
    }

    fn find_runs(&mut self, rows: std::ops::Range<u32>) {
        let width = self.size.x as usize;
        for y in rows {
            let row = y as usize * width..(y as usize + 1) * width;
            self.runs[y as usize] = patches::runs_in(y, &self.kinds[row.clone()], self.owners.get(row));
        }
        self.patches = OnceLock::new();
    }

    /// The same on a grid of another size. `cells_under` gives the old cells that a new one covers.
    ///
    /// Any fixture under a new cell claims it, obstacles first, so that a thin wall stays whole.
    pub fn resized(&self, size: UVec2, cells_under: impl Fn(UVec2) -> Area) -> Result<Self> {
        let mut resized = Self::new(size)?;
        resized.emitters = self.emitters.clone();
        resized.bodies = self.bodies.scaled(size.as_dvec2() / self.size.as_dvec2());
        if !self.owners.is_empty() {
            resized.owners = memory::zeroed(resized.kinds.len())?;
        }
        for (index, cell) in Area::whole(size).cells().enumerate() {
            let under = cells_under(cell).cells().map(|old| self.at(old));
            let claim = under.filter(|fixture| fixture.kind != NONE).min_by_key(|fixture| fixture.kind);
            let fixture = claim.unwrap_or_default();
            resized.kinds[index] = fixture.kind;
            if let Some(owner) = resized.owners.get_mut(index) {
                *owner = fixture.body;
            }
        }
        resized.find_runs(0..size.y);
        Ok(resized)
    }
}

/// New fixtures for the cells of an area, and the bodies as they then are.
pub struct FixtureChange {
    pub area: Area,
    pub cells: Vec<Fixture>,
    bodies: Bodies,
    /// The new marks of all the cells that it affects.
    pub marks: Vec<(Area, Vec<u32>)>,
    /// Whether a body that loses its last cell is gone. One that has only been moved off the grid is not.
    pub drops_lost_bodies: bool,
}
