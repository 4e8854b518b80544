//! The gas with pressure, against exact answers.

use simdeck::render::Colour;
use simdeck::sims::Paint;
use simdeck::sims::gas::ShockTube;

use super::{cells, gas, hot_cells, paint, rect};
use crate::support::*;

#[test]
fn the_exact_solution_has_the_known_plateau_and_keeps_its_mass() {
    let density = ShockTube { left: 3.0, right: 1.0 }.density();
    assert_near(density(0.0), 1.7262, 1e-3);
    assert_near(
        (-2000..2000).map(|step| density((f64::from(step) + 0.5) / 1000.0) / 1000.0).sum(),
        8.0,
        1e-3,
    );
}

#[test]
fn the_shock_tube_matches_the_exact_solution_along_x_and_y() {
    let exact = ShockTube { left: 3.0, right: 1.0 }.density();
    for (size, stride) in [([800, 8], 1), ([8, 800], 8)] {
        let tube = gas(size, "sound_speed=0.25", |x, y| [if x.max(y) < 400 { 3.0 } else { 1.0 }, 0.0, 0.0]);
        let cells = cells(&after(320, &tube));
        let pairs = || {
            (250..550).map(|at| (f64::from(cells[at * stride][0]), exact((at as f64 + 0.5 - 400.0) / 80.0)))
        };
        let error = pairs().map(|(actual, exact)| (actual - exact).abs()).sum::<f64>()
            / pairs().map(|pair| pair.1).sum::<f64>();
        println!("L1 error {error}");
        assert!(error < 0.005 && pairs().all(|(actual, _)| (0.98..=3.02).contains(&actual)));
    }
}

#[test]
fn a_small_pulse_travels_at_the_speed_of_sound_on_top_of_any_wind() {
    for (sound_speed, wind) in [(0.1, 0.0), (0.25, 0.0), (0.5, 0.0), (2.0, 0.0), (0.25, 0.5), (0.25, -2.5)] {
        let bump = |x: usize| 1.0 + 0.01 * (-((x as f32 - 1200.0) / 8.0).powi(2)).exp();
        let steps = (100.0 / sound_speed) as u64;
        let cells = cells(&after(
            steps,
            &gas([1600, 1], &format!("sound_speed={sound_speed}"), |x, _| [bump(x), wind, 0.0]),
        ));
        let centre = (1200.0 + f64::from(wind) * steps as f64) as usize;
        let peak = (centre..centre + 190).max_by(|&a, &b| cells[a][0].total_cmp(&cells[b][0])).unwrap();
        println!("c {sound_speed}, wind {wind}: {} cells", peak - centre);
        assert_near((peak - centre) as f64, 100.0, 3.0);
    }
}

#[test]
fn gas_under_gravity_settles_to_the_exponential_atmosphere() {
    for (settings, steps) in [("drag=0.01", 3000), ("viscosity=0.1", 20_000)] {
        let settings = format!("sound_speed=0.25 gravity=0.002 edges=walls {settings}");
        let run = after(steps, &gas([4, 64], &settings, |_, _| [1.0, 0.0, 0.0]));
        let scale_height: f64 = 0.25 * 0.25 / 0.002;
        let floor_density = 64.0 / scale_height / (1.0 - (-64.0 / scale_height).exp());
        let errors = cells(&run).into_iter().step_by(4).zip(0..).map(|(cell, y)| {
            (f64::from(cell[0]) / (floor_density * (-(f64::from(y) + 0.5) / scale_height).exp()) - 1.0).abs()
        });
        let worst = errors.fold(0.0, f64::max);
        println!("{settings}: worst error {worst}");
        assert!(worst < 0.005);
    }
}

#[test]
fn viscosity_damps_a_shear_wave_at_its_stated_rate() {
    let wavenumber = std::f32::consts::TAU / 64.0;
    for settings in ["viscosity=0.05", "viscosity=0.05 sound_speed=0.4"] {
        let run =
            after(1000, &gas([4, 64], settings, |_, y| [2.0, 0.1 * (wavenumber * y as f32).cos(), 0.0]));
        assert_near(
            cells(&run)[0][1].into(),
            0.1 * f64::from(-0.05 * wavenumber * wavenumber * 1000.0).exp(),
            5e-4,
        );
    }
}

#[test]
fn pressure_and_viscosity_conserve_momentum() {
    let mut run = after(
        30,
        &setup("gas", "width=61 height=47 max_speed=0.5 fill_chance=1 sound_speed=0.3 viscosity=0.05"),
    );
    let before = ["mass", "momentum_x", "momentum_y"].map(|name| (name, stat(&run, name)));
    run.advance(500).unwrap();
    before.iter().for_each(|&(name, value)| assert_near(stat(&run, name), value, 1e-5 * before[0].1));
}

#[test]
fn swirl_keeps_an_eddy_spinning() {
    let eddy = |x: usize, y: usize| {
        let [x, y] = [x, y].map(|at| (at as f32 - 24.0) / 5.0);
        let spin = 0.1 * (-(x * x + y * y) / 2.0).exp();
        [1.0, -y * spin, x * spin]
    };
    let energy = |swirl| {
        stat(&after(200, &gas([48, 48], &format!("sound_speed=0.4 swirl={swirl}"), eddy)), "kinetic_energy")
    };
    assert!(energy(0.02) > 1.2 * energy(0.0));
}

#[test]
fn a_sine_of_sound_comes_back_after_one_period() {
    for gamma in [1.0, 1.4] {
        let wave = |x: usize| 0.001 * (std::f32::consts::TAU * (x as f32 + 0.5) / 64.0).sin();
        let cell = |x, _| [1.0 + wave(x), 0.4 * wave(x), 0.0, 1.0 + (gamma - 1.0) * wave(x)];
        let cells = hot_cells(&after(160, &gas([64, 2], &format!("sound_speed=0.4 gamma={gamma}"), cell)));
        let error = (0..64).map(|x| (cells[x][0] - 1.0 - wave(x)).abs() / 0.001).fold(0.0, f32::max);
        println!("gamma {gamma}: peak error {error}");
        assert!(error < 0.04);
    }
}

#[test]
fn the_taylor_green_vortex_keeps_its_kinetic_energy() {
    let cell = |x: usize, y: usize| {
        let [x, y] = [x, y].map(|at| std::f32::consts::TAU * (at as f32 + 0.5) / 64.0);
        let density = 1.0 + 0.04 * 0.04 / (4.0 * 0.4 * 0.4) * ((2.0 * x).cos() + (2.0 * y).cos());
        [density, 0.04 * x.sin() * y.cos(), -0.04 * x.cos() * y.sin()]
    };
    let mut run = start(&gas([64, 64], "sound_speed=0.4", cell));
    let before = stat(&run, "kinetic_energy");
    run.advance(1000).unwrap();
    let kept = stat(&run, "kinetic_energy") / before;
    println!("kept {kept}");
    assert!((0.98..=1.0).contains(&kept));
}

#[test]
fn the_first_trace_of_pressure_changes_the_gas_only_a_little() {
    let mut classic = after(40, &setup("gas", ""));
    let mut fluid = start(&classic.snapshot().unwrap());
    set(&mut fluid, "sound_speed", 0.001);
    assert!(cells(&fluid) == cells(&classic), "the switch itself changes nothing");
    classic.advance(5).unwrap();
    fluid.advance(5).unwrap();
    let mass = stat(&classic, "mass");
    for name in ["mass", "momentum_x", "momentum_y"] {
        assert_near(stat(&fluid, name), stat(&classic, name), 1e-4 * mass);
    }
    let pairs = cells(&fluid).into_iter().zip(cells(&classic));
    let displaced = pairs.map(|(one, other)| f64::from((one[0] - other[0]).abs()) / 2.0).sum::<f64>() / mass;
    let energy = stat(&fluid, "kinetic_energy") / stat(&classic, "kinetic_energy");
    println!("{displaced} of the mass is elsewhere, with {energy} of the energy");
    assert!(displaced < 0.15 && (0.95..1.1).contains(&energy));
    set(&mut fluid, "sound_speed", 0);
    assert_near(stat(&fluid, "mass"), mass, 1e-4 * mass);
}

#[test]
fn the_classic_start_stays_positive_and_keeps_its_mass_and_momentum() {
    for settings in ["sound_speed=0.25", "sound_speed=0.02 gamma=1.4", "sound_speed=0.3 gamma=2"] {
        let mut run = start(&setup("gas", &format!("width=96 height=80 {settings}")));
        let before = ["mass", "momentum_x", "momentum_y"].map(|name| (name, stat(&run, name)));
        for _ in 0..20 {
            run.advance(3).unwrap();
            assert!(hot_cells(&run).iter().all(|cell| cell[0] >= 0.0 && cell[3] > 0.0), "{settings}");
        }
        for (name, value) in before {
            assert_near(stat(&run, name), value, 1e-4 * before[0].1);
        }
    }
}

#[test]
fn fast_gas_takes_as_many_substeps_as_it_needs() {
    // Nine times too fast for one substep, and it arrives in one piece.
    let bump = |x: usize| 1.0 + (-((x as f32 - 60.0) / 12.0).powi(2)).exp();
    let run = after(20, &gas([256, 3], "sound_speed=0.0001", |x, _| [bump(x), 7.5, 0.0]));
    let cells = cells(&run);
    let error = (150..256).map(|x| (cells[x][0] - bump(x - 150)).abs()).fold(0.0, f32::max);
    assert!(error < 0.03, "{error}");
}

#[test]
fn diffusion_mixes_dye_with_and_without_pressure() {
    for settings in ["diffusion=0.1", "diffusion=0.1 sound_speed=0.3"] {
        let mut run = start(&gas([81, 4], settings, |_, _| [2.0, 0.0, 0.0]));
        let stripe = Paint { colour: Some(Colour::WHITE), ..Paint::new("dye", rect([40.0, 0.0, 41.0, 4.0])) };
        paint(&mut run, stripe);
        run.advance(100).unwrap();
        let state = run.state().unwrap();
        let red = state.get::<f32>("dye").unwrap().iter().step_by(3).take(81).zip(-40..);
        let variance = red.map(|(red, x): (_, i32)| f64::from(*red) * f64::from(x * x)).sum();
        assert_near(variance, 2.0 * 0.1 * 100.0, 0.01);
    }
}

#[test]
fn a_tone_has_the_wavelength_of_its_period_and_goes_on_across_a_snapshot() {
    let mut run = start(&gas([400, 2], "sound_speed=0.5 edges=walls tone_period=80", |_, _| [1.0, 0.0, 0.0]));
    let speaker =
        Paint { velocity: [0.005, 0.0].into(), ..Paint::new("emitter", rect([0.0, 0.0, 2.0, 2.0])) };
    paint(&mut run, speaker);
    run.advance(333).unwrap();
    let mut resumed = start(&run.snapshot().unwrap());
    run.advance(267).unwrap();
    resumed.advance(267).unwrap();
    assert!(resumed.state().unwrap() == run.state().unwrap());
    let cells = cells(&run);
    let rises: Vec<_> = (10..250).filter(|&x| cells[x][1] < 0.0 && cells[x + 1][1] >= 0.0).collect();
    assert_eq!(rises.len(), 6);
    assert_near((rises[5] - rises[0]) as f64, 5.0 * 40.0, 1.0);
}
