//! The gas with pressure, against exact answers.

use simdeck::sims::gas::ShockTube;

use super::{cells, gas};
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
    // With nothing but its own shocks to damp it, the sloshing takes longer to die down.
    for (settings, steps) in [("drag=0.01", 3000), ("viscosity=0.1", 20_000), ("drag=0", 50_000)] {
        let settings = format!("sound_speed=0.25 gravity=0.002 edges=walls {settings}");
        let run = after(steps, &gas([4, 64], &settings, |_, _| [1.0, 0.0, 0.0]));
        let scale_height: f64 = 0.25 * 0.25 / 0.002;
        let floor_density = 64.0 / scale_height / (1.0 - (-64.0 / scale_height).exp());
        let errors = cells(&run).into_iter().step_by(4).zip(0..).map(|(cell, y)| {
            (f64::from(cell[0]) / (floor_density * (-(f64::from(y) + 0.5) / scale_height).exp()) - 1.0).abs()
        });
        let worst = errors.fold(0.0, f64::max);
        println!("{settings}: worst error {worst}");
        assert!(worst < 0.05);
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
fn the_wind_tunnel_sheds_vortices_at_a_strouhal_number_near_a_fifth() {
    let mut run = after(1000, &setup("gas/wind-tunnel", ""));
    let crosswind: Vec<_> =
        (0..60).map(|_| run.advance(40).map(|()| cells(&run)[64 * 320 + 130][2]).unwrap()).collect();
    let reversals = crosswind.windows(2).filter(|pair| pair[0] * pair[1] < 0.0).count();
    assert!(crosswind.iter().any(|speed| *speed > 0.05));
    assert_near(reversals as f64 / 2.0 / 2400.0 * 23.0 / 0.18, 0.2, 0.05);
}
