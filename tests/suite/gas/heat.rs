//! The ideal gas, against exact answers.

use std::f32::consts::TAU;

use simdeck::sims::gas::SodTube;
use simdeck::sims::{Paint, State};
use simdeck::{ErrorKind, Run};

use super::{disc, gas, hot_cells, obstacle, paint, rect};
use crate::support::*;

#[test]
fn the_exact_solution_of_sods_tube_has_the_published_states() {
    // In the usual units, sound on the left has the speed √1.4.
    let density = SodTube { gamma: 1.4 }.density();
    for (speed, expected) in
        [(-1.19, 1.0), (0.0, 0.42632), (0.927, 0.42632), (0.928, 0.26557), (1.752, 0.26557), (1.753, 0.125)]
    {
        assert_near(density(speed / 1.4f64.sqrt()), expected, 1e-5);
    }
}

#[test]
fn sods_tube_matches_the_exact_solution_along_x_and_y() {
    let exact = SodTube { gamma: 1.4 }.density();
    let sound_travel = 0.2 * 1.4f64.sqrt() * 400.0;
    let settings = format!("gamma=1.4 edges=walls sound_speed={}", sound_travel / 240.0);
    for (size, stride) in [([400, 4], 1), ([4, 400], 4)] {
        let cell =
            |x: usize, y: usize| if x.max(y) < 200 { [1.0, 0.0, 0.0, 1.0] } else { [0.125, 0.0, 0.0, 0.8] };
        let cells = hot_cells(&after(240, &gas(size, &settings, cell)));
        let error =
            |at: usize| (f64::from(cells[at * stride][0]) - exact((at as f64 - 199.5) / sound_travel)).abs();
        let mean_error = (0..400).map(error).sum::<f64>() / 400.0;
        println!("Sod: mean error {mean_error}");
        assert!(mean_error < 0.002);
    }
}

#[test]
fn a_near_vacuum_and_a_huge_jump_in_pressure_stay_positive() {
    // Einfeldt's gas parts at 2.67 times the speed of sound. The other is Toro's third test.
    let parting =
        gas([200, 2], "gamma=1.4 sound_speed=0.3", |x, _| [1.0, if x < 100 { -0.8 } else { 0.8 }, 0.0]);
    let jump = gas([400, 2], "gamma=1.4 sound_speed=1 edges=walls", |x, _| {
        [1.0, 0.0, 0.0, if x < 200 { 1.0 } else { 1e-5 }]
    });
    let mut ends = Vec::new();
    for setup in [parting, jump] {
        let mut run = start(&setup);
        for _ in 0..60 {
            run.advance(if ends.is_empty() { 1 } else { 3 }).unwrap();
            assert!(hot_cells(&run).iter().all(|cell| cell[0] > 0.0 && cell[3] > 0.0));
        }
        ends.push(hot_cells(&run));
    }
    assert!(ends[0][100][0] < 0.04, "the exact density in the middle is 0.022");
    // Behind the shock the pressure is 0.46089 of that on the left, and the density 5.9992.
    let [density, _, _, temperature] = ends[1][250];
    assert_near((density * temperature).into(), 0.46089, 0.005);
    assert_near(ends[1].iter().map(|cell| cell[0]).fold(0.0, f32::max).into(), 6.0, 0.2);
}

/// The mean error in density after a vortex has been carried once across a box 10 units wide.
fn vortex_error(side: usize) -> f32 {
    // At this many cells a step, the speed of sound is √1.4 and the wind is 1 along each axis.
    const UNIT_SPEED: f32 = 0.2;
    let cell = |x: usize, y: usize| {
        let [x, y] = [x, y].map(|at| 10.0 * (at as f32 + 0.5) / side as f32 - 5.0);
        let swirl = 5.0 / TAU * ((1.0 - x * x - y * y) / 2.0).exp();
        let temperature = 1.0 - 0.4 / 2.8 * swirl * swirl;
        [temperature.powf(2.5), UNIT_SPEED * (1.0 - y * swirl), UNIT_SPEED * (1.0 + x * swirl), temperature]
    };
    let settings = format!("gamma=1.4 sound_speed={}", UNIT_SPEED * 1.4f32.sqrt());
    let cells = hot_cells(&after(5 * side as u64, &gas([side, side], &settings, cell)));
    let errors =
        cells.iter().enumerate().map(|(index, end)| (end[0] - cell(index % side, index / side)[0]).abs());
    errors.sum::<f32>() / cells.len() as f32
}

#[test]
fn the_isentropic_vortex_converges_at_second_order() {
    let order = (vortex_error(64) / vortex_error(128)).log2();
    println!("order {order}");
    assert!(order >= 1.8);
}

#[test]
fn sedovs_blast_is_round_and_has_the_radius_of_the_similarity_solution() {
    let mut run = start(&gas([200, 200], "gamma=1.4 sound_speed=0.005 edges=walls", |_, _| [1.0, 0.0, 0.0]));
    let cold_energy = stat(&run, "energy");
    paint(&mut run, Paint::new("erase", disc(100.0, 100.0, 3.0)));
    paint(
        &mut run,
        Paint { density: Some(1.0), temperature: Some(1e6), ..Paint::new("inject", disc(100.0, 100.0, 3.0)) },
    );
    let energy = stat(&run, "energy") - cold_energy;
    run.advance(200).unwrap();
    let cells = hot_cells(&run);
    // The front is where the density, coming from outside, is halfway up its jump.
    let radius_at = |degrees: u32| {
        let way = glam::DVec2::from_angle(f64::from(degrees).to_radians());
        let density = |radius: f64| {
            let cell = (100.0 + radius * way).as_uvec2();
            cells[(cell.y * 200 + cell.x) as usize][0]
        };
        (0..990).rev().map(|tenths| f64::from(tenths) / 10.0).find(|radius| density(*radius) > 3.0).unwrap()
    };
    let radii: Vec<_> = (0..360).step_by(5).map(radius_at).collect();
    let mean = radii.iter().sum::<f64>() / radii.len() as f64;
    let roundness = radii.iter().map(|radius| (radius / mean - 1.0).abs()).fold(0.0, f64::max);
    let exact = 1.004 * energy.powf(0.25) * 200f64.sqrt();
    println!("Sedov: radius {mean} for {exact}, round within {roundness}");
    assert_near(mean / exact, 1.0, 0.03);
    assert!(roundness < 0.02);
}

#[test]
fn a_closed_box_keeps_its_energy() {
    for settings in ["", "viscosity=0.05 conduction=0.05 diffusion=0.01"] {
        let settings = format!(
            "width=48 height=40 gamma=1.4 sound_speed=0.3 edges=walls fill_chance=0.6 max_speed=0.4 {settings}"
        );
        let mut run = start(&setup("gas", &settings));
        paint(&mut run, obstacle(disc(20.0, 20.0, 6.0)));
        let before = stat(&run, "energy");
        run.advance(2000).unwrap();
        let drift = stat(&run, "energy") / before - 1.0;
        println!("energy drifts by {drift}");
        assert!(drift.abs() < 1e-4);
    }
}

#[test]
fn conduction_evens_out_a_wave_of_temperature_at_its_stated_rate() {
    let temperature = |x: usize| 1.0 + 0.01 * (TAU * x as f32 / 64.0).cos();
    let cell = |x, _| [1.0 / temperature(x), 0.0, 0.0, temperature(x)];
    let cells = hot_cells(&after(
        1000,
        &gas([64, 2], "gamma=1.4 sound_speed=0.6 conduction=0.05 viscosity=0.05", cell),
    ));
    let expected = 0.01 * (-0.05 * (TAU / 64.0).powi(2) * 1000.0).exp();
    assert_near(((cells[0][3] - cells[32][3]) / 2.0 / expected).into(), 1.0, 0.01);
}

#[test]
fn a_held_wall_conducts_heat_and_any_other_insulates() {
    let profile = |top: Option<f64>| {
        let mut run =
            start(&gas([2, 18], "gamma=1.4 sound_speed=0.3 conduction=0.2 viscosity=0.1", |_, _| {
                [1.0, 0.0, 0.0]
            }));
        paint(&mut run, Paint { temperature: Some(1.1), ..obstacle(rect([0.0, 0.0, 2.0, 1.0])) });
        paint(&mut run, Paint { temperature: top, ..obstacle(rect([0.0, 17.0, 2.0, 18.0])) });
        run.advance(4000).unwrap();
        let cells = hot_cells(&run);
        [1, 16].map(|y| f64::from(cells[2 * y][3]))
    };
    for (actual, expected) in profile(Some(1.0)).into_iter().zip([1.1 - 0.1 / 32.0, 1.0 + 0.1 / 32.0]) {
        assert_near(actual, expected, 3e-4);
    }
    assert_near(profile(None)[1], 1.1, 1e-3);
}

#[test]
fn injected_and_emitted_gas_bring_their_temperature_while_there_is_heat() {
    let hot = |tool| Paint {
        temperature: Some(3.0),
        density: Some(1.0),
        ..Paint::new(tool, rect([0.0, 0.0, 4.0, 4.0]))
    };
    let mut run = start(&gas([4, 4], "gamma=1.4 sound_speed=0.3", |_, _| [3.0, 0.0, 0.0]));
    paint(&mut run, hot("inject"));
    assert_eq!(hot_cells(&run)[5], [4.0, 0.0, 0.0, 1.5]);
    assert_near(stat(&run, "energy"), 16.0 * 4.0 * 1.5 * 0.09 / (1.4 * 0.4), 1e-5);
    paint(&mut run, hot("emitter"));
    run.advance(1).unwrap();
    assert_eq!(hot_cells(&run)[5], [1.0, 0.0, 0.0, 3.0]);

    set(&mut run, "gamma", 1);
    assert_eq!(run.state().unwrap().shape("cells"), Some(&[4, 4, 3][..]));
    run.advance(1).unwrap();
    paint(&mut run, hot("inject"));
    set(&mut run, "gamma", 1.4);
    assert_eq!(hot_cells(&run)[5][3], 1.0);
}

#[test]
fn temperatures_go_through_a_file_and_are_never_dropped_unsaid() {
    let folder = Folder::new();
    folder.succeeds("run gas/sod --steps 20 --output a.npy");
    folder.succeeds("run gas/sod --input a.npy --steps 20 --output b.npy");
    folder.succeeds("run gas/sod --steps 40 --output c.npy");
    assert!(std::fs::read(folder.path("b.npy")).unwrap() == std::fs::read(folder.path("c.npy")).unwrap());
    folder.fails("run gas --input a.npy --steps 1", 2, "need `gamma` above 1");

    let hot = setup("gas", "width=1 height=1")
        .with_state(State::default().with("cells", vec![1f32, 0.0, 0.0, 2.0]));
    assert_eq!(Run::new(&hot, &GPU).err().unwrap().kind(), ErrorKind::Usage);
}
