//! An edit in the form that the device applies: a mask of the new cells.

use anyhow::Result;
use glam::{DVec2, IVec2, UVec2, uvec2};
use rand::seq::SliceRandom;
use wgpu::TextureFormat::{R16Uint, R32Uint};

use super::cells::{Cell, CellFactory};
use super::engine::Engine;
use super::physics::{Physics, fixed_velocity};
use crate::base::geometry::Area;
use crate::base::memory;
use crate::base::random;
use crate::gpu::wgsl::physics;
use crate::gpu::wgsl::powder::put::{self, ANY_MATERIAL};
use crate::gpu::wgsl::powder::{cells, paint, sprinkle};
use crate::gpu::{Gpu, Shader, Sheet, Variant, shared_struct};

pub static PAINT: Shader =
    Shader { name: "powder/paint", source: paint::SOURCE, layouts: &[Placement::LAYOUT] };
pub static PHYSICS_PAINT: Shader =
    Shader { name: "physics/paint", source: physics::paint::SOURCE, layouts: &[] };
pub static SPRINKLE: Shader = Shader { name: "powder/sprinkle", source: sprinkle::SOURCE, layouts: &[] };

/// No new cell has all its flags set.
const UNTOUCHED: Cell = put::UNTOUCHED as Cell;
const SPRINKLED_DOTS: usize = 5;

shared_struct! {
    struct Placement {
        corner: IVec2,
        velocity: IVec2,
        palm: IVec2,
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
    /// None: what lies under them is drawn toward this cell instead.
    Held {
        palm: IVec2,
    },
}

pub struct Stamp {
    pub area: Area,
    mask: Sheet,
    pub selection: Selection,
    /// In cells a step. The classic rule has no use for it.
    pub velocity: DVec2,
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
        let mask = Sheet::holding(gpu, R16Uint, area.size(), &cells)?;
        Ok(Self { area, mask, selection: Selection::All, velocity: DVec2::ZERO })
    }

    /// All that [`Self::apply`] may run.
    pub fn variants(engine: &Engine) -> Vec<Variant> {
        let mut variants = vec![sprinkle_variant(engine)];
        if engine.has_physics() {
            variants.extend([false, true].map(physics_variant));
        } else {
            variants.push(Variant::new(&PAINT, &[]));
        }
        variants
    }

    pub fn apply(&self, engine: &Engine) -> Result<()> {
        let mut placement = Placement {
            corner: self.area.min.as_ivec2(),
            velocity: fixed_velocity(self.velocity),
            palm: IVec2::ZERO,
            shifted: engine.grid().shift() as i32,
            replaced: ANY_MATERIAL,
        };
        let mut mask = self.mask.clone();
        match &self.selection {
            Selection::All => {}
            Selection::Replacing(material) => placement.replaced = (*material).into(),
            Selection::Sprinkled(picks) => mask = self.thinned(engine, picks)?,
            Selection::Held { palm } => placement.palm = *palm,
        }
        let placement = engine.gpu().uniform(&placement);
        match engine.physics() {
            Some(physics) => self.put_particles(engine, physics, &placement, &mask)?,
            None => self.put_cells(engine, &placement, &mask)?,
        }
        engine.gpu().check()
    }

    fn thinned(&self, engine: &Engine, picks: &Sheet) -> Result<Sheet> {
        let gpu = engine.gpu();
        let world = engine.current_world();
        let thinned = Sheet::new(gpu, "an edit", R32Uint, self.area.size())?;
        let kernel = gpu.kernel(&sprinkle_variant(engine))?.bind(&[
            (cells::WORLD, world.as_entire_binding()),
            (cells::OLD_CELLS, engine.grid().sheet.binding()),
            (put::MASK, self.mask.binding()),
            (sprinkle::PICKS, picks.binding()),
            (sprinkle::THINNED, thinned.binding()),
        ]);
        gpu.compute(|pass| kernel.dispatch(pass, UVec2::ONE));
        Ok(thinned)
    }

    fn put_cells(&self, engine: &Engine, placement: &wgpu::Buffer, mask: &Sheet) -> Result<()> {
        let kernel = engine.gpu().kernel(&Variant::new(&PAINT, &[]))?.bind(&[
            (put::PLACEMENT, placement.as_entire_binding()),
            (put::MASK, mask.binding()),
            (paint::CELLS, engine.grid().sheet.binding()),
        ]);
        engine.gpu().compute(|pass| kernel.dispatch(pass, self.area.size() / uvec2(2, 1) + UVec2::X));
        Ok(())
    }

    /// A texel of four parts cannot be changed in place, so the area goes to the idle grid and is copied back.
    fn put_particles(
        &self,
        engine: &Engine,
        physics: &Physics,
        placement: &wgpu::Buffer,
        mask: &Sheet,
    ) -> Result<()> {
        let gpu = engine.gpu();
        let world = engine.current_world();
        let [grid, idle] = &physics.grids;
        let variant = physics_variant(matches!(self.selection, Selection::Held { .. }));
        let kernel = gpu.kernel(&variant)?.bind(&[
            (put::PLACEMENT, placement.as_entire_binding()),
            (put::MASK, mask.binding()),
            (cells::WORLD, world.as_entire_binding()),
            (cells::OLD_CELLS, grid.sheet.binding()),
            (physics::particle::NEW_CELLS, idle.sheet.binding()),
            engine.shared.table(),
        ]);
        gpu.submit(|encoder| {
            kernel.dispatch(&mut encoder.begin_compute_pass(&Default::default()), self.area.size());
            grid.sheet.copy_area_from(encoder, &idle.sheet, self.area);
        });
        Ok(())
    }
}

fn sprinkle_variant(engine: &Engine) -> Variant {
    Variant::new(&SPRINKLE, &[engine.layout_switch()])
}

fn physics_variant(is_hand: bool) -> Variant {
    Variant::new(&PHYSICS_PAINT, &[("HAND", is_hand.into())])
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
