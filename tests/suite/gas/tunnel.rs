//! The wind tunnel: its two ends, and its readouts.

use simdeck::Run;
use simdeck::sims::Paint;

use super::{cells, disc, gas, named, obstacle, paint, rect};
use crate::support::*;

const TUNNEL: &str = "edges_x=tunnel edges_y=walls";

#[test]
fn a_tunnel_settles_to_its_wind_at_density_1_from_any_start() {
    for (settings, speed) in [
        ("sound_speed=0.4", 0.1),
        ("sound_speed=0.4 gamma=1.4", 0.1),
        ("sound_speed=0.2 gamma=1.4", 0.4),
        ("sound_speed=0", 0.1),
    ] {
        for density in [0.0, 1.0, 3.0] {
            let settings = format!("{TUNNEL} flow_speed={speed} {settings}");
            // By the classic rule, the first column has passed on some of its gas when a step ends.
            for cell in &cells(&after(3000, &gas([40, 2], &settings, |_, _| [density, 0.0, 0.0])))[1..40] {
                let is_settled = (cell[0] - 1.0).abs() < 0.005 && (cell[1] / speed - 1.0).abs() < 0.005;
                assert!(is_settled, "{settings} from {density}: {cell:?}");
            }
        }
    }
}

#[test]
fn gas_that_is_blown_back_into_a_tunnel_does_not_feed_on_itself() {
    let run = after(
        1000,
        &gas([8, 2], &format!("{TUNNEL} sound_speed=0.1 gamma=2 wind=-0.1"), |_, _| [1.0, 0.0, 0.0]),
    );
    assert!(stat(&run, "mass") < 1e4);
}

#[test]
fn a_pulse_leaves_by_the_outlet_with_next_to_no_echo() {
    let pulse = |x: usize| 0.01 * (-((x as f32 - 300.0) / 8.0).powi(2)).exp();
    let cell = |x, _| [1.0 + pulse(x), 0.1 + 0.4 * pulse(x), 0.0];
    let run = after(500, &gas([400, 2], &format!("{TUNNEL} sound_speed=0.4"), cell));
    let echo = cells(&run).iter().map(|cell| (cell[0] - 1.0).abs() / 0.01).fold(0.0, f32::max);
    println!("echo {echo}");
    assert!(echo < 0.03);
}

#[test]
fn sound_leaves_by_ambient_edges_and_the_wind_blows_along_them() {
    let pulse = |y: usize| 0.01 * (-((y as f32 - 50.0) / 6.0).powi(2)).exp();
    let run =
        after(300, &gas([3, 100], "edges_y=ambient sound_speed=0.4", |_, y| [1.0 + pulse(y), 0.0, 0.0]));
    assert!(cells(&run).iter().all(|cell| (cell[0] - 1.0).abs() < 1e-5));
    let run = after(
        300,
        &gas([20, 9], "edges_x=tunnel edges_y=ambient sound_speed=0.4 viscosity=0.1", |_, _| [1.0, 0.1, 0.0]),
    );
    assert!(cells(&run).iter().all(|cell| (cell[0] - 1.0).abs() < 1e-5 && (cell[1] - 0.1).abs() < 1e-5));
}

#[test]
fn a_parabolic_wind_fills_the_open_cells_and_leaves_at_density_1() {
    let settings = format!("{TUNNEL} sound_speed=0.4 viscosity=0.05 flow_speed=0.04 flow_profile=parabolic");
    let mut run = start(&gas([80, 26], &settings, |_, _| [1.0, 0.0, 0.0]));
    paint(&mut run, obstacle(rect([0.0, 0.0, 80.0, 5.0])));
    paint(&mut run, obstacle(rect([0.0, 25.0, 80.0, 26.0])));
    run.advance(3000).unwrap();
    let cells = cells(&run);
    for y in 5..25 {
        let share = (y as f64 - 4.5) / 20.0;
        for x in [2, 40, 76] {
            let [density, speed, _] = cells[y * 80 + x];
            assert_near((density * speed).into(), 0.04 * 6.0 * share * (1.0 - share), 0.0012);
        }
        assert_near(cells[y * 80 + 79][0].into(), 1.0, 0.003);
    }
}

/// Schäfer and Turek's case 2D-2, with so many cells across the cylinder. Gives the Strouhal number and peak Cd.
fn schaefer_turek(diameter: usize) -> [f64; 2] {
    const SPEED: f64 = 0.08;
    let [width, gap] = [22 * diameter, 41 * diameter / 10];
    let d = diameter as f64;
    let settings = format!(
        "{TUNNEL} sound_speed=0.6 flow_speed={SPEED} flow_profile=parabolic viscosity={}",
        SPEED * d / 100.0
    );
    let wind = |_, y: usize| {
        let share = (y as f32 - 0.5) / gap as f32;
        [1.0, SPEED as f32 * 6.0 * share * (1.0 - share), 0.0]
    };
    let mut run = start(&gas([width, gap + 2], &settings, wind));
    for y in [0.0, gap as f64 + 1.0] {
        paint(&mut run, obstacle(rect([0.0, y, width as f64, y + 1.0])));
    }
    paint(&mut run, named("cylinder", obstacle(disc(2.0 * d, 2.0 * d + 1.0, d / 2.0))));
    // A nudge, so that it sheds sooner.
    paint(
        &mut run,
        Paint { velocity: [0.0, SPEED].into(), ..Paint::new("stir", disc(3.2 * d, 2.0 * d, 0.6 * d)) },
    );
    run.advance((42.0 * d / SPEED) as u64).unwrap();
    let sample = |run: &mut Run| {
        run.advance(diameter as u64).unwrap();
        stat(run, "cd")
    };
    let peak_drag = (0..45).map(|_| sample(&mut run)).fold(0.0, f64::max);
    assert_near(stat(&run, "reynolds"), 100.0, 1e-9);
    assert_near(stat(&run, "mach"), SPEED / 0.6, 1e-9);
    assert_near(stat(&run, "cl"), stat(&run, "cylinder.force_y") / (0.5 * SPEED * SPEED * d), 1e-9);
    println!("Schäfer-Turek at {diameter}: Strouhal {}, peak Cd {peak_drag}", stat(&run, "strouhal"));
    [stat(&run, "strouhal"), peak_drag]
}

#[test]
fn schaefer_and_tureks_cylinder_sheds_at_their_frequency_with_their_drag() {
    let [strouhal, peak_drag] = schaefer_turek(20);
    assert_near(strouhal, 0.3, 0.015);
    assert_near(peak_drag / 3.23, 1.0, 0.07);
}

/// It takes minutes with no GPU: `cargo test --release --features slow-tests twice_the_cells`.
#[cfg(feature = "slow-tests")]
#[test]
fn with_twice_the_cells_the_cylinder_comes_closer_still() {
    let [strouhal, peak_drag] = schaefer_turek(40);
    assert_near(strouhal, 0.3, 0.005);
    assert_near(peak_drag / 3.23, 1.0, 0.03);
}

#[test]
fn the_strouhal_number_is_that_of_the_lift_and_is_0_for_a_still_wake() {
    let mut run = after(2400, &setup("gas/wind-tunnel", "width=200 height=80 viscosity=0.012"));
    let lifts: Vec<_> = (0..160).map(|_| run.advance(10).map(|()| stat(&run, "cl")).unwrap()).collect();
    let rises: Vec<_> = (1..160).filter(|&index| lifts[index - 1] < 0.0 && lifts[index] >= 0.0).collect();
    let period = 10.0 * (rises[rises.len() - 1] - rises[0]) as f64 / (rises.len() - 1) as f64;
    assert_near(stat(&run, "strouhal"), 13.75 / 0.18 / period, 0.01);
    assert_near(stat(&run, "strouhal"), 0.2, 0.04);
    assert_eq!(stat(&start(&run.snapshot().unwrap()), "strouhal"), stat(&run, "strouhal"));
    let folder = Folder::new();
    let averaged =
        folder.json("run gas/wind-tunnel --set width=100 --set height=40 --steps 900 --average 900");
    assert_near(averaged["stats"]["strouhal"].as_f64().unwrap(), 0.2, 0.05);
    set(&mut run, "viscosity", 0.1);
    run.advance(1800).unwrap();
    assert_eq!(stat(&run, "strouhal"), 0.0);
}

#[test]
fn the_still_air_under_a_model_on_the_floor_gives_it_no_lift() {
    let mut run =
        start(&gas([60, 30], &format!("{TUNNEL} sound_speed=0.4 flow_speed=0.02"), |_, _| [1.0, 0.02, 0.0]));
    paint(&mut run, obstacle(rect([20.0, 0.0, 30.0, 2.0])));
    run.advance(1500).unwrap();
    assert_near(stat(&run, "force_y"), -10.0 * 0.4 * 0.4, 0.01);
    assert!((0.0..1.5).contains(&stat(&run, "cl")), "{}", stat(&run, "cl"));
}
