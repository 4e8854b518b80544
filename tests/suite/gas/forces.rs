use glam::dvec2;
use proptest::prelude::*;
use simdeck::geometry::Shape;
use simdeck::sims::{Domain, Edit, Paint, Stage, Value};

use super::tools::stroke;
use super::{cells, gas, hot_cells};
use crate::support::*;

#[test]
fn forces_and_losses_act_at_their_stated_rates_at_any_time_scale() {
    for (time_scale, steps, sound_speed) in
        [(1.0, 20, 0.0), (0.5, 40, 0.0), (2.0, 10, 0.0), (0.5, 40, 0.3), (2.0, 10, 0.3)]
    {
        let uniform = |settings| {
            cells(&after(
                steps,
                &gas(
                    [7, 5],
                    &format!("{settings} time_scale={time_scale} sound_speed={sound_speed}"),
                    |_, _| [2.0, 0.5, 0.0],
                ),
            ))[9]
        };
        let expectations = [
            ("gravity=0.01", [2.0, 0.5, -0.2]),
            ("wind=-0.01", [2.0, 0.3, 0.0]),
            ("drag=0.1", [2.0, 0.5 * 0.9f64.powi(20), 0.0]),
            ("decay=0.1", [2.0 * 0.9f64.powi(20), 0.5, 0.0]),
        ];
        for (settings, expected) in expectations {
            uniform(settings)
                .into_iter()
                .zip(expected)
                .for_each(|(actual, expected)| assert_near(actual.into(), expected, 1e-4));
        }
    }
}

#[test]
fn diffusion_spreads_a_dot_with_variance_2dt_and_keeps_its_mass() {
    for diffusion in [0.05, 1.0] {
        let dot = gas([81, 81], &format!("diffusion={diffusion}"), |x, y| {
            [if (x, y) == (40, 40) { 1.0 } else { 0.0 }, 0.0, 0.0]
        });
        let run = after(20, &dot);
        let variance = cells(&run)
            .iter()
            .enumerate()
            .map(|(index, cell)| f64::from(cell[0]) * ((index % 81) as f64 - 40.0).powi(2))
            .sum();
        assert_near(variance, 2.0 * diffusion * 20.0, 0.01);
        assert_near(stat(&run, "mass"), 1.0, 1e-5);
    }
}

#[test]
fn a_live_change_acts_on_the_next_step() {
    let mut run = after(5, &gas([8, 8], "", |_, _| [1.0, 0.0, 0.0]));
    set(&mut run, "wind", 0.25);
    run.advance(1).unwrap();
    assert_eq!(stat(&run, "momentum_x"), 16.0);
    set(&mut run, "edges", "open");
    run.advance(1).unwrap();
    assert_eq!(stat(&run, "mass"), 60.0);
}

#[test]
fn the_brush_injects_gas_that_moves_with_it() {
    let mut run = after(1, &setup("gas", "fill_chance=0 width=50 height=41"));
    let shape = Shape::Stroke { from: dvec2(9.5, 20.5), to: dvec2(30.5, 20.5), radius: 0.5 };
    run.apply(&Edit::Paint(Paint { velocity: dvec2(0.0, 5.0), ..Paint::new("inject", shape) })).unwrap();
    run.advance(1).unwrap();
    let filled: Vec<_> = cells(&run).into_iter().enumerate().filter(|(_, cell)| cell[0] > 0.0).collect();
    assert_eq!(filled, (9..=30).map(|x| (25 * 50 + x, [4.0, 0.0, 5.0])).collect::<Vec<_>>());
}

proptest! {
    #![proptest_config(seeded(200))]

    #[test]
    fn no_mix_of_extreme_settings_breaks_the_gas(picks in prop::collection::vec(0..5usize, 32), size in [1..40usize, 1..40usize], walls in prop::collection::vec([0.0..40.0, 0.0..40.0], 0..5)) {
        let mut setup = setup("gas", &format!("width={} height={} fill_chance=0.3", size[0], size[1]));
        let live = setup.kind.params.iter().filter(|param| param.stage == Stage::Live && !["width", "height"].contains(&param.name));
        for (param, pick) in live.zip(picks) {
            let value = match param.domain {
                Domain::Real { default, min, max } => Value::Real([default, min, max, default + (max - default) / 50.0, default + 1e-9][pick]),
                Domain::Choice(choices) => Value::Text(choices[pick % choices.len()].into()),
                _ => continue,
            };
            setup.set(param.name, &value).unwrap();
        }
        let mut run = start(&setup);
        for pair in walls.windows(2) {
            run.apply(&Edit::Paint(Paint::new("obstacle", stroke(pair[0], pair[1], 0.5)))).unwrap();
        }
        let mass = stat(&run, "mass");
        run.advance(30).unwrap();
        prop_assert!(hot_cells(&run).iter().all(|cell| cell[0] >= 0.0 && cell[3] > 0.0 && cell.iter().all(|value| value.is_finite())));
        prop_assert!(run.stats().unwrap().iter().all(|stat| stat.value.number().is_some_and(f64::is_finite)));
        let is_solid = run.sim().state().unwrap().get::<u8>("fixtures").map(<[u8]>::to_vec).unwrap_or_default();
        prop_assert!(cells(&run).iter().zip(is_solid).all(|(cell, kind)| kind != 1 || cell[0] == 0.0));
        let is = |name, value: &str| setup.params.text(setup.params.find(name).unwrap()) == value;
        let is_open = |axis| is(axis, "open") || is(axis, "same") && is("edges", "open");
        let lost = mass - stat(&run, "mass");
        let may_lose = !is("decay", "0") || is_open("edges_x") || is_open("edges_y");
        let lets_gas_in = is("edges_x", "tunnel") || is("edges_x", "ambient") || is("edges_y", "ambient");
        let is_kept = lost >= -1e-4 * mass && (may_lose || lost <= 1e-4 * mass);
        prop_assert!(is_kept || lets_gas_in, "lost {lost} of {mass}");
    }
}
