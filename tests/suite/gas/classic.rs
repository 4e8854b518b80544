use glam::uvec2;
use proptest::prelude::*;
use rand::RngExt;

use super::{cells, gas, oracle};
use crate::support::*;

#[test]
fn the_worked_example_comes_out() {
    let before = |x, y| match (x, y) {
        (4, 1) => [80.0, 0.25, -1.5],
        (1, 0) => [30.0, -1.0, 0.0],
        _ => [0.0; 3],
    };
    let mut expected = vec![[0.0; 3]; 25];
    expected[0] = [40.0, -0.6875, -0.375];
    expected[4] = [30.0, 0.25, -1.5];
    expected[24] = [30.0, 0.25, -1.5];
    expected[20] = [10.0, 0.25, -1.5];
    let actual = cells(&after(1, &gas([5, 5], "", before)));
    for (actual, expected) in actual.as_flattened().iter().zip(expected.as_flattened()) {
        assert_near((*actual).into(), *expected, 1e-6);
    }
}

#[test]
fn the_classic_start_is_a_twentieth_full_of_uniform_draws() {
    let filled: Vec<_> = cells(&start(&setup("gas", ""))).into_iter().filter(|cell| cell[0] > 0.0).collect();
    let mean = |of: fn(&[f32; 3]) -> f32| {
        filled.iter().map(|cell| f64::from(of(cell))).sum::<f64>() / filled.len() as f64
    };
    assert_near(filled.len() as f64, 2000.0, 150.0);
    assert_near(mean(|cell| cell[0]), 50.0, 2.5);
    assert_near(mean(|cell| cell[1] * cell[1]), 3.0, 0.2);
    assert_near(mean(|cell| cell[2]), 0.0, 0.15);
    assert!(filled.iter().all(|[density, vx, vy]| *density <= 100.0 && vx.abs() <= 3.0 && vy.abs() <= 3.0));
}

#[test]
fn the_classic_run_keeps_mass_and_momentum_and_loses_energy() {
    let mut run = start(&setup("gas", ""));
    let [mass, momentum_x, momentum_y, energy] =
        ["mass", "momentum_x", "momentum_y", "kinetic_energy"].map(|name| stat(&run, name));
    run.advance(10).unwrap();
    assert_near(stat(&run, "kinetic_energy") / energy, 0.23, 0.03);
    assert!(cells(&run).iter().all(|[_, vx, vy]| vx.abs().max(vy.abs()) <= 3.0001));
    run.advance(90).unwrap();
    assert_near(stat(&run, "kinetic_energy") / energy, 0.012, 0.004);
    assert!(cells(&run).iter().filter(|[_, vx, vy]| vx.abs().max(vy.abs()) >= 1.0).count() < 400);
    for (steps, tolerance) in [(900, 1e-5), (9000, 1e-4)] {
        run.advance(steps).unwrap();
        assert_near(stat(&run, "mass"), mass, mass * tolerance);
        assert_near(stat(&run, "momentum_x"), momentum_x, mass * tolerance);
        assert_near(stat(&run, "momentum_y"), momentum_y, mass * tolerance);
    }
}

#[test]
fn the_stats_are_the_sums_of_the_cells() {
    let run = after(3, &setup("gas", "width=333 height=131"));
    let cells: Vec<_> = cells(&run).into_iter().map(|cell| cell.map(f64::from)).collect();
    let sum = |of: fn(&[f64; 3]) -> f64| cells.iter().map(of).sum::<f64>();
    assert_near(stat(&run, "mass"), sum(|[m, ..]| *m), 0.05);
    assert_near(stat(&run, "momentum_x"), sum(|[m, vx, _]| m * vx), 0.05);
    assert_near(stat(&run, "momentum_y"), sum(|[m, _, vy]| m * vy), 0.05);
    assert_near(stat(&run, "kinetic_energy"), sum(|[m, vx, vy]| m * (vx * vx + vy * vy) / 2.0), 0.05);
    assert_eq!(stat(&run, "peak_density"), cells.iter().map(|cell| cell[0]).fold(0.0, f64::max));
}

#[test]
fn the_colours_reach_the_picture_unchanged_and_row_0_is_the_bottom() {
    let densities = [[0.4, 3.0, 15.0], [0.0, 1000.0, 0.2]];
    let mut run = start(&gas([3, 2], "", |x, y| [densities[y][x], 0.0, 0.0]));
    let picture = run.picture(&GPU, uvec2(33, 22)).unwrap();
    let expected = [[[102, 2, 0], [255, 115, 1], [255, 255, 86]], [[0, 0, 0], [255, 255, 255], [51, 1, 0]]];
    for (x, y, pixel) in picture.enumerate_pixels() {
        assert_eq!(pixel.0[..3], expected[1 - y as usize / 11][x as usize / 11], "pixel {x}, {y}");
    }
    set(&mut run, "exposure", 2);
    assert_eq!(run.picture(&GPU, uvec2(3, 2)).unwrap().get_pixel(2, 0).0, [102, 2, 0, 255]);
}

proptest! {
    #![proptest_config(seeded(200))]

    #[test]
    fn each_step_matches_the_oracle_at_any_size_speed_and_edge(
        size in prop::array::uniform2(prop_oneof![1..6usize, 1..70usize]),
        edges in prop::array::uniform2(prop::sample::select(&["wrap", "walls", "open"][..])),
        speed in prop::sample::select(&[0.9f32, 1.0, 3.0, 12.0][..]),
        share_fast in prop::sample::select(&[0.003, 1.0][..]),
        dt in prop::sample::select(&[1.0, 0.25, 2.0][..]),
        seed: u64,
    ) {
        let mut stream = simdeck::random::stream(seed);
        let settings = format!("edges_x={} edges_y={} time_scale={dt}", edges[0], edges[1]);
        let mut run = start(&gas(size, &settings, |_, _| {
            let speed = if stream.random_bool(share_fast) { speed } else { 0.4 };
            let density = stream.random_range(-50.0..100.0f32).max(0.0);
            [density, stream.random_range(-speed..=speed), stream.random_range(-speed..=speed)]
        }));
        for _ in 0..3 {
            let expected = oracle::step(&cells(&run), size, edges, dt);
            run.advance(1).unwrap();
            for (index, (cell, sums)) in cells(&run).into_iter().zip(expected).enumerate() {
                let [density, vx, vy] = cell.map(f64::from);
                let misses = [density - sums[0], density * vx - sums[1], density * vy - sums[2]];
                prop_assert!(misses.iter().all(|miss| miss.abs() < 1e-3), "cell {index}: {cell:?}, not {sums:?}");
                prop_assert!(density > 0.0 || cell == [0.0; 3]);
            }
        }
    }
}
