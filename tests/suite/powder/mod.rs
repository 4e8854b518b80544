//! Powder, on its real shaders.

mod classic;
mod editing;
mod materials;
mod oracle;
mod physics;
mod sleeping;

use simdeck::sims::State;
use simdeck::{Run, Setup};

use crate::support::{GPU, set, setup};

const AIR: u8 = 0;
const WALL: u8 = 1;
const STONE: u8 = 2;
const SAND: u8 = 3;
const WATER: u8 = 4;
const OIL: u8 = 5;
const LAVA: u8 = 6;
const METHANE: u8 = 27;

/// A world whose materials are given by column and row.
fn world([width, height]: [usize; 2], settings: &str, mut material: impl FnMut(usize, usize) -> u8) -> Setup {
    let ids: Vec<u8> = (0..width * height).map(|index| material(index % width, index / width)).collect();
    setup("powder", &format!("width={width} height={height} {settings}"))
        .with_state(State::default().with("materials", ids))
}

/// The column and row of each cell of `material`, from the bottom up.
fn places(run: &Run, material: u8) -> Vec<(usize, usize)> {
    let width = run.params().grid_size().unwrap().x as usize;
    let state = run.sim().state().unwrap();
    let ids = state.get::<u8>("materials").unwrap().iter().enumerate();
    ids.filter(|(_, id)| **id == material).map(|(index, _)| (index % width, index / width)).collect()
}

/// How many cells of `material` each column holds.
fn depths(run: &Run, material: u8) -> Vec<usize> {
    let mut depths = vec![0; run.params().grid_size().unwrap().x as usize];
    places(run, material).into_iter().for_each(|(x, _)| depths[x] += 1);
    depths
}

/// The share of the tiles that the view of chunks shows as awake, a few steps on.
fn awake_share(run: &mut Run) -> f64 {
    set(run, "chunks", true);
    run.advance(5).unwrap();
    let picture = run.picture(&GPU, run.params().grid_size().unwrap()).unwrap();
    let corners: Vec<_> =
        picture.enumerate_pixels().filter(|(x, y, _)| x % 32 == 0 && y % 64 == 10).collect();
    corners.iter().filter(|(_, _, pixel)| pixel[1] > pixel[2] + 40).count() as f64 / corners.len() as f64
}
