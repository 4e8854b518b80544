//! The box's known answers and invariants.

use glam::{DVec2, dvec2};
use proptest::prelude::*;
use simdeck::Run;
use simdeck::sims::particle_box::{Walls, step_particles};

use crate::support::*;

fn fly(position: [f64; 2], velocity: [f64; 2], ground: [f64; 2], dt: f64, steps: usize) -> [DVec2; 2] {
    let (mut position, mut velocity) = ([position.into()], [velocity.into()]);
    for _ in 0..steps {
        step_particles(&mut position, &mut velocity, ground.into(), dt).unwrap();
    }
    [position[0], velocity[0]]
}

fn vectors(run: &Run, name: &str) -> Vec<DVec2> {
    run.sim().state().unwrap().get::<f64>(name).unwrap().chunks(2).map(DVec2::from_slice).collect()
}

#[test]
fn the_known_answers_hold() {
    let rising =
        (0..=15).map(|k| ([0.0, 0.5], [0.0, 1.0], [0.0, 1.0], k, [0.0, 1.0 - (0.1 * k as f64 - 0.5).abs()]));
    let others = [
        ([0.0, 1.0], [0.0, 1.0], [0.0, 1.0], 1, [0.0, 0.9]),
        ([0.0, 0.1], [1.0, 1.0], [0.0, 1.0], 19, [0.1, 0.0]),
        ([0.0, 0.5], [0.0, -1.0], [1.0, 1.0], 10, [0.5, 0.0]),
        // Straight into a corner, and along a wall.
        ([0.5, 0.5], [1.0, 1.0], [0.0, 1.0], 10, [0.5, 0.5]),
        ([0.0, 0.0], [1.0, 0.0], [0.0, 7.0], 15, [0.5, 0.0]),
    ];
    for (position, velocity, ground, steps, expected) in rising.chain(others) {
        assert_near(fly(position, velocity, ground, 0.1, steps)[0].distance(expected.into()), 0.0, 1e-12);
    }
}

#[test]
fn bad_starts_are_refused_by_name() {
    let (inside, still, flat) = (dvec2(0.0, 0.5), DVec2::ZERO, DVec2::Y);
    let cases = [
        (dvec2(1.1, 0.5), still, flat, 0.1, "particle 1 (counting from 0) has a position outside"),
        (dvec2(0.0, -1e-8), still, flat, 0.1, "particle 1"),
        (DVec2::NAN, still, flat, 0.1, "not finite"),
        (inside, DVec2::INFINITY, flat, 0.1, "particle 1"),
        (inside, still, DVec2::X, 0.1, "`ground`"),
        (inside, still, flat, f64::NAN, "`dt`"),
        (inside, DVec2::ONE, flat, 1e30, "bounces"),
    ];
    for (position, velocity, ground, dt, message) in cases {
        let refusal =
            step_particles(&mut [inside, position], &mut [still, velocity], ground, dt).unwrap_err();
        assert!(refusal.to_string().contains(message), "{refusal}");
    }
    assert!(fly([1.0 + 5e-10, -5e-10], [0.0; 2], [0.0, 1.0], 0.1, 1)[0].abs_diff_eq(DVec2::X, 1e-9));
}

#[test]
fn pressure_follows_the_ideal_gas_law() {
    let run = after(6000, &setup("box", "count=2000"));
    assert_near(stat(&run, "pressure") * 2.0 / stat(&run, "kinetic_energy"), 1.0, 0.03);
}

#[test]
fn tilting_the_ground_keeps_every_particle_inside_at_its_speed_and_restarts_the_tallies() {
    let mut run = after(50, &setup("box", ""));
    for ground_x in [0.5, -3.0, 40.0, 0.0] {
        let velocities = vectors(&run, "velocity");
        set(&mut run, "ground_x", ground_x);
        let walls = Walls::new(dvec2(ground_x, 1.0)).unwrap();
        assert!(vectors(&run, "position").into_iter().all(|position| walls.contain(position)));
        assert_eq!(vectors(&run, "velocity"), velocities);
        assert_eq!((stat(&run, "bounces"), stat(&run, "pressure")), (0.0, 0.0));
        run.advance(50).unwrap();
        assert!(stat(&run, "bounces") > 0.0);
    }
}

#[test]
fn a_steep_ground_makes_a_wedge_that_the_view_fits() {
    let walls = Walls::new(dvec2(4.0, 1.0)).unwrap();
    assert_eq!(walls.corners(), [dvec2(1.0, -4.0), dvec2(1.0, 1.0), dvec2(-0.25, 1.0)]);
    assert_eq!(walls.area(), 3.125);
    assert_near(start(&setup("box", "ground_x=4")).sim().bounds().min.y, -4.0, 0.1);
}

proptest! {
    #![proptest_config(seeded(300))]

    #[test]
    fn nothing_escapes_or_changes_speed(
        ground_x in prop_oneof![Just(0.0), Just(1.0), -3.0..3.0, -1000.0..1000.0],
        dt in prop_oneof![0.0..0.2, 0.0..300.0],
        aim in 0..6usize,
        seed: u64,
    ) {
        let (ground, run) = (dvec2(ground_x, 1.0), start(&setup("box", &format!("count=8 ground_x={ground_x}")).with_seed(seed)));
        let (walls, mut positions, mut velocities) = (Walls::new(ground).unwrap(), vectors(&run, "position"), vectors(&run, "velocity"));
        // One flies at a corner, one starts in it, and one skims the ground.
        let corner = walls.corners()[aim % walls.corners().len()];
        velocities[0] = (corner - positions[0]).normalize();
        positions[1] = corner;
        (positions[2], velocities[2]) = (DVec2::ZERO, ground.perp().normalize());
        let speeds: Vec<_> = velocities.iter().map(|velocity| velocity.length()).collect();
        for _ in 0..10 {
            step_particles(&mut positions, &mut velocities, ground, dt).unwrap();
        }
        prop_assert!(positions.iter().all(|position| walls.contain(*position)));
        prop_assert!(velocities.iter().zip(speeds).all(|(velocity, speed)| (velocity.length() - speed).abs() < 1e-9));
    }

    #[test]
    fn one_step_equals_two_of_half_the_length(ground_x in -3.0..3.0, velocity in [-2.0..2.0, -2.0..2.0], dt in 0.0..5.0) {
        let [whole, halves] = [1, 2].map(|steps| fly([0.01, 0.5], velocity, [ground_x, 1.0], dt / steps as f64, steps));
        prop_assert!(whole[0].abs_diff_eq(halves[0], 1e-9) && whole[1].abs_diff_eq(halves[1], 1e-9));
    }
}
