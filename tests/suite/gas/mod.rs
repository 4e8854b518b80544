//! The gas, on its real shaders.

mod bodies;
mod classic;
mod controls;
mod fluid;
mod forces;
mod heat;
mod instruments;
mod oracle;
mod sections;
mod time;
mod tools;
mod tunnel;
mod walls;

use simdeck::geometry::{Rect, Shape};
use simdeck::sims::{Edit, Paint, State};
use simdeck::{Run, Setup};

use crate::support::setup;

/// A gas whose cells are given by column and row, as density, vx, vy and perhaps temperature.
fn gas<const CHANNELS: usize>(
    [width, height]: [usize; 2],
    settings: &str,
    mut cell: impl FnMut(usize, usize) -> [f32; CHANNELS],
) -> Setup {
    let cells: Vec<f32> = (0..width * height).flat_map(|index| cell(index % width, index / width)).collect();
    setup("gas", &format!("width={width} height={height} {settings}"))
        .with_state(State::default().with("cells", cells))
}

fn cells(run: &Run) -> Vec<[f32; 3]> {
    hot_cells(run).into_iter().map(|[density, vx, vy, _]| [density, vx, vy]).collect()
}

/// With the temperature, which is 1 where the state has none.
fn hot_cells(run: &Run) -> Vec<[f32; 4]> {
    let state = run.state().unwrap();
    let channels = state.shape("cells").unwrap()[2];
    let values = state.get::<f32>("cells").unwrap().chunks(channels);
    values.map(|cell| [cell[0], cell[1], cell[2], cell.get(3).copied().unwrap_or(1.0)]).collect()
}

fn obstacles(run: &Run) -> Vec<bool> {
    run.sim().state().unwrap().get::<u8>("fixtures").unwrap().iter().map(|kind| *kind == 1).collect()
}

fn paint(run: &mut Run, paint: Paint) {
    run.apply(&Edit::Paint(paint)).unwrap();
}

fn rect([x0, y0, x1, y1]: [f64; 4]) -> Shape {
    Shape::Rect(Rect { min: [x0, y0].into(), max: [x1, y1].into() })
}

fn disc(x: f64, y: f64, radius: f64) -> Shape {
    Shape::disc([x, y].into(), radius)
}

fn obstacle(shape: Shape) -> Paint {
    Paint::new("obstacle", shape)
}

fn named(name: &str, paint: Paint) -> Paint {
    Paint { name: Some(name.into()), ..paint }
}
