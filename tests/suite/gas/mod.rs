//! The gas, on its real shaders.

mod classic;
mod fluid;
mod forces;
mod oracle;
mod time;
mod tools;

use simdeck::sims::State;
use simdeck::{Run, Setup};

use crate::support::setup;

/// A gas whose cells are given by column and row, as density, vx and vy.
fn gas([width, height]: [usize; 2], settings: &str, mut cell: impl FnMut(usize, usize) -> [f32; 3]) -> Setup {
    let cells: Vec<f32> = (0..width * height).flat_map(|index| cell(index % width, index / width)).collect();
    setup("gas", &format!("width={width} height={height} {settings}"))
        .with_state(State::default().with("cells", cells))
}

fn cells(run: &Run) -> Vec<[f32; 3]> {
    run.sim().state().unwrap().get::<f32>("cells").unwrap().as_chunks().0.to_vec()
}
