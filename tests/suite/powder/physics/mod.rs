//! Powder with momentum and pressure.

mod controls;
mod gases;
mod grains;
mod invariants;
mod liquids;
mod oracle;

use super::*;
use crate::support::*;

const GRAVITY: f64 = 0.05;

/// A material, and the rectangle from (x0, y0) up to (x1, y1) that it fills.
type Block = (u8, [usize; 4]);

/// Later blocks lie over earlier ones.
fn blocks(size: [usize; 2], settings: &str, blocks: &[Block]) -> Setup {
    world(size, &format!("physics=true {settings}"), |x, y| {
        let holds = |(_, [x0, y0, x1, y1]): &&Block| (*x0..*x1).contains(&x) && (*y0..*y1).contains(&y);
        blocks.iter().rfind(holds).map_or(AIR, |(material, _)| *material)
    })
}

fn advance_to(run: &mut Run, step: u64) {
    run.advance(step - run.step()).unwrap();
}

fn count_where(run: &Run, material: u8, is_counted: impl Fn(usize, usize) -> bool) -> usize {
    places(run, material).into_iter().filter(|(x, y)| is_counted(*x, *y)).count()
}

/// From the least to the most.
fn spread(values: impl IntoIterator<Item = usize> + Clone) -> usize {
    values.clone().into_iter().max().unwrap() - values.into_iter().min().unwrap()
}

/// One of the cases that are kept beside the checkout.
fn shared_case(name: &str) -> Setup {
    let folder = std::path::Path::new(env!("CARGO_MANIFEST_DIR")).join("../shared/cases");
    Setup::open(&folder.join(name)).unwrap()
}
