//! The classic gas's instructions a cell: the transport's paths, weighed by what a seeded run does.

use anyhow::{Context, Result, ensure};
use glam::{IVec2, UVec2, Vec2, ivec2, uvec2, vec2};
use simdeck::internals::gpu::Shape;
use simdeck::{LazyGpu, Run, Setup};

use crate::assembly::Block;
use crate::compiler::Compiled;

pub const STEPS: u64 = 200;
const SEED: u64 = 1;
/// The cells across a texel, which is also the most that `wide.wgsl` reaches sideways.
const LANES: i32 = 4;

/// Each cell's velocity before each of the first steps of the classic gas, whose edges wrap.
pub struct Sample {
    pub size: UVec2,
    steps: Vec<Vec<Vec2>>,
}

impl Sample {
    pub fn record(gpu: &LazyGpu, size: UVec2) -> Result<Self> {
        let setup = Setup::target("gas")?.with_seed(SEED).with("width", size.x)?.with("height", size.y)?;
        let mut run = Run::new(&setup, gpu)?;
        let mut steps = Vec::new();
        for _ in 0..STEPS {
            let state = run.sim().state()?;
            let cells = state.get::<f32>("cells")?.as_chunks().0;
            steps.push(cells.iter().map(|[_, vx, vy]| vec2(*vx, *vy)).collect());
            run.advance(1)?;
        }
        Ok(Self { size, steps })
    }
}

/// The most cells that gas moves toward lower and toward higher coordinates.
#[derive(Clone, Copy, Default)]
struct Reach {
    back: IVec2,
    forward: IVec2,
}

/// What a tile has to do in one step.
#[derive(Clone, Copy, Default)]
struct Tile {
    /// None if it can use the near gather.
    reach: Option<Reach>,
    /// The most columns and rows of tiles that one of its strips marks.
    marks: UVec2,
}

/// Marks the tiles as `reach.wgsl` does.
fn mark_tiles(velocities: &[Vec2], size: UVec2, shape: Shape) -> Vec<Tile> {
    let size = size.as_ivec2();
    let strip = ivec2(LANES, shape.rows as i32);
    let tile_size = strip * shape.workgroup.as_ivec2();
    let tile_count = (size + tile_size - 1) / tile_size;
    let mut tiles = vec![Tile::default(); tile_count.element_product() as usize];
    let index = |tile: IVec2| (tile.y * tile_count.x + tile.x) as usize;
    for corner in places(IVec2::ZERO, size, strip) {
        let end = (corner + strip).min(size);
        let own =
            || places(corner, end, IVec2::ONE).map(|cell| velocities[(cell.y * size.x + cell.x) as usize]);
        let back = -own().fold(Vec2::ZERO, Vec2::min);
        let forward = own().fold(Vec2::ZERO, Vec2::max);
        if back.max(forward).max_element() <= 1.0 {
            continue;
        }
        let back = back.ceil().as_ivec2().max(IVec2::ONE);
        let forward = forward.ceil().as_ivec2().max(IVec2::ONE);
        let [columns, rows] = [0, 1].map(|axis| {
            let cells = corner[axis] - back[axis]..end[axis] + forward[axis];
            let mut tiles: Vec<_> = cells.map(|cell| cell.rem_euclid(size[axis]) / tile_size[axis]).collect();
            tiles.dedup();
            tiles
        });
        for tile in rows.iter().flat_map(|y| columns.iter().map(|x| ivec2(*x, *y))) {
            let reach = tiles[index(tile)].reach.get_or_insert_default();
            reach.back = reach.back.max(back);
            reach.forward = reach.forward.max(forward);
        }
        let marks = &mut tiles[index(corner / tile_size)].marks;
        *marks = marks.max(uvec2(columns.len() as u32, rows.len() as u32));
    }
    tiles
}

fn places(first: IVec2, end: IVec2, stride: IVec2) -> impl Iterator<Item = IVec2> {
    let row = move |y| (first.x..end.x).step_by(stride.x as usize).map(move |x| ivec2(x, y));
    (first.y..end.y).step_by(stride.y as usize).flat_map(row)
}

/// The parts of the compiled transport that a classic run uses.
struct Paths<'a> {
    rows: u64,
    /// What every wave runs, and what more it runs in a marked tile to choose a gather.
    common: u64,
    choosing: u64,
    near: &'a Block,
    wide: &'a Block,
    /// Each of the wide gather's optional offsets.
    offset: u64,
    marking: &'a Block,
}

impl<'a> Paths<'a> {
    fn find(main: &'a Block, shape: Shape) -> Result<Self> {
        let [inside] = main.looping_branches()?;
        let [gather, marking] = inside.then.looping_branches()?;
        let [wide_or_far] = gather.then.looping_branches()?;
        let wide_row = wide_or_far.then.innermost(2)?;
        ensure!(wide_row.image_loads == 9, "a row of the wide gather should load three texels");
        ensure!(wide_row.branches.len() == 6, "a row of the wide gather should have six optional offsets");
        Ok(Self {
            rows: shape.rows.into(),
            common: main.straight() + inside.then.straight(),
            choosing: gather.then.straight(),
            near: &gather.otherwise,
            wide: &wide_or_far.then,
            offset: wide_row.branches.iter().map(|offset| offset.longer_side()).min().unwrap_or_default(),
            marking: &marking.then,
        })
    }

    fn near_gather(&self) -> Result<u64> {
        // A strip of one row has no loop. Others read a row more at each end.
        if self.rows == 1 { self.near.run(&[], 0) } else { self.near.run(&[self.rows + 2], 0) }
    }

    fn wide_gather(&self, reach: Reach) -> Result<u64> {
        ensure!(reach.back.x.max(reach.forward.x) <= LANES, "the classic gas should not need the far gather");
        let offsets = reach.back + 1 + reach.forward;
        let untried = (2 * LANES + 1 - offsets.x) as u64;
        Ok(self.choosing + self.wide.run(&[self.rows, offsets.y as u64], untried * self.offset)?)
    }

    fn marking(&self, marks: UVec2) -> Result<u64> {
        if marks == UVec2::ZERO { Ok(0) } else { self.marking.run(&[marks.y.into(), marks.x.into()], 0) }
    }
}

pub struct Cost {
    /// Instructions a cell: over the whole run, and once no gas is fast.
    pub mean: f64,
    pub near: f64,
    /// Of all tiles in all steps.
    pub marked_share: f64,
}

/// Every lane of every wave counts, whether it has a cell or not.
pub fn cost(transport: &Compiled, shape: Shape, sample: &Sample) -> Result<Cost> {
    let main = Block::parse(&transport.assembly)?;
    let paths = Paths::find(&main, shape).context("the transport's assembly has an unexpected form")?;
    let near = paths.common + paths.near_gather()?;
    let mut instructions = 0;
    let mut tile_count = 0;
    let mut marked_count = 0;
    for velocities in &sample.steps {
        for tile in mark_tiles(velocities, sample.size, shape) {
            instructions += match tile.reach {
                // A step marks for the next one. This counts the marks for itself, which are no fewer.
                Some(reach) => paths.common + paths.wide_gather(reach)? + paths.marking(tile.marks)?,
                None => near,
            };
            tile_count += 1;
            marked_count += u64::from(tile.reach.is_some());
        }
    }
    let lanes = shape.workgroup.element_product().next_multiple_of(transport.wave_size);
    let per_cell = f64::from(lanes) / f64::from(sample.size.element_product()) / STEPS as f64;
    Ok(Cost {
        mean: instructions as f64 * per_cell,
        near: (near * tile_count) as f64 * per_cell,
        marked_share: marked_count as f64 / tile_count as f64,
    })
}

/// The threads that have cells to work on.
pub fn threads(size: UVec2, shape: Shape) -> u32 {
    size.x.div_ceil(LANES as u32) * size.y.div_ceil(shape.rows)
}
