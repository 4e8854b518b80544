//! Precipitation's known answers, and a search over all pairs as its oracle.

use glam::{IVec2, UVec2, ivec2, uvec2};
use proptest::prelude::*;
use simdeck::random::{hash, step_key};
use simdeck::sims::precipitate::Phase::{Dissolved, Falling, Settled};
use simdeck::sims::precipitate::{Container, Particle, Phase, scattered};

use crate::support::*;

fn container(size: UVec2, particle_size: UVec2, particles: &[(UVec2, Phase)]) -> Container {
    let particles = particles.iter().map(|&(position, phase)| Particle { position, phase, settled_at: 0 });
    Container::new(size, particle_size, particles).unwrap()
}

fn contents(container: &Container) -> Vec<(UVec2, Phase)> {
    container.particles().iter().map(|particle| (particle.position, particle.phase)).collect()
}

#[test]
fn nothing_falls_at_chance_0() {
    let run = after(200, &setup("precipitate", "chance=0"));
    assert_eq!(stat(&run, "dissolved"), 1500.0);
}

#[test]
fn the_first_step_makes_the_expected_share_fall() {
    for (count, chance, expected) in
        [(250_000, 15.0, 1.0 - 0.85f64.powi(2)), (250_000, 50.0, 0.75), (50_000, 15.0, 0.047)]
    {
        let run =
            after(1, &setup("precipitate", &format!("width=500 height=500 count={count} chance={chance}")));
        assert_near(stat(&run, "falling") / f64::from(count), expected, 0.004);
    }
}

#[test]
fn a_lone_particles_mean_squared_displacement_is_the_number_of_steps() {
    let squared_displacement = |seed| {
        let mut lone = container(UVec2::splat(101), UVec2::ONE, &[(UVec2::splat(50), Dissolved)]);
        (0..50).for_each(|step| lone.step(seed, step, 100.0));
        (contents(&lone)[0].0.as_dvec2() - 50.0).length_squared()
    };
    assert_near((0..4000).map(squared_displacement).sum::<f64>() / 4000.0, 50.0, 2.5);
}

#[test]
fn a_whole_stack_settles_in_one_step() {
    let mut stack = container(uvec2(1, 9), uvec2(1, 2), &[4, 0, 2].map(|y| (uvec2(0, y), Falling)));
    stack.step(0, 0, 0.0);
    assert_eq!((stack.count_of(Settled), stack.sediment_height()), (3, 6));
}

#[test]
fn the_default_sediment_forms_over_about_half_a_minute() {
    let setup = setup("precipitate", "");
    let settled_after = |seconds: f64| {
        stat(&after((seconds * setup.presentation.steps_per_second) as u64, &setup), "settled") / 1500.0
    };
    assert!(settled_after(3.0) < 0.3 && settled_after(30.0) > 0.6);
}

#[test]
fn any_count_that_fits_is_placed_and_no_more() {
    assert_eq!(
        stat(
            &start(&setup("precipitate", "width=20 height=13 particle_width=3 particle_height=2 count=36")),
            "dissolved"
        ),
        36.0
    );
    let refusal = scattered(uvec2(20, 13), uvec2(3, 2), 37, 0).unwrap_err();
    assert!(refusal.to_string().contains("at most 36"));
}

/// The four phases of a step, as they are written.
fn oracle_step(particles: &mut [(IVec2, Phase)], size: IVec2, own: IVec2, key: u64, chance: f64) {
    let cell = |at: IVec2| ((at.y + own.y) * (size.x + own.x + 1) + at.x + own.x) as u64;
    let overlap = |a: IVec2, b: IVec2| (a - b).abs().cmplt(own).all();
    let touch = |a: IVec2, side: IVec2, b: IVec2| !overlap(a, b) && overlap(a + side, b);

    let before = particles.to_vec();
    let target = |&(at, phase): &(IVec2, Phase)| {
        let drawn =
            [IVec2::NEG_X, IVec2::X, IVec2::NEG_Y, IVec2::Y][(hash(hash(key, 0), cell(at)) >> 62) as usize];
        let way = if phase == Falling { IVec2::NEG_Y } else { drawn };
        let is_inside = (at + way).min_element() >= 0 && (at + way + own).cmple(size).all();
        (phase != Settled && is_inside && !before.iter().any(|other| touch(at, way, other.0)))
            .then_some(at + way)
    };
    let targets: Vec<_> = before.iter().map(target).collect();
    for (particle, target) in particles.iter_mut().zip(&targets) {
        let claims = |target| targets.iter().flatten().filter(|other| overlap(target, **other)).count();
        particle.0 =
            target.filter(|&target| particle.1 == Falling || claims(target) == 1).unwrap_or(particle.0);
    }

    while let Some(landed) = particles.iter().position(|&(at, phase)| {
        phase == Falling
            && (at.y == 0
                || particles.iter().any(|other| other.1 == Settled && touch(at, IVec2::NEG_Y, other.0)))
    }) {
        particles[landed].1 = Settled;
    }

    let before = particles.to_vec();
    let reacts = |left, right| {
        touch(left, IVec2::X, right)
            && ((hash(hash(key, 1), cell(left) << 32 | cell(right)) >> 11) as f64)
                < chance / 100.0 * 2f64.powi(53)
    };
    for (at, phase) in particles.iter_mut().filter(|particle| particle.1 == Dissolved) {
        if before.iter().any(|other| {
            reacts(*at, other.0)
                || reacts(other.0, *at)
                || other.1 == Falling && touch(*at, ivec2(0, 1), other.0)
        }) {
            *phase = Falling;
        }
    }
}

proptest! {
    #![proptest_config(seeded(150))]

    #[test]
    fn steps_follow_the_oracle_in_any_order_and_nothing_overlaps(
        own in prop_oneof![Just([1, 1]), [1..4u32, 1..4u32]],
        spare in [0..16u32, 0..16u32],
        fullness in 0.0..1.0f64,
        chance in prop::sample::select(&[0.0, 1.0, 15.0, 100.0][..]),
        seed: u64,
    ) {
        let (own, size) = (UVec2::from(own), UVec2::from(own) + UVec2::from(spare));
        let count = (f64::from((size / own).element_product()) * fullness).ceil() as usize;
        let mut particles: Vec<_> = scattered(size, own, count, seed).unwrap().into_iter().map(|at| (at, Dissolved)).collect();
        let mut expected: Vec<_> = particles.iter().map(|(at, phase)| (at.as_ivec2(), *phase)).collect();
        particles.reverse();
        let mut engine = container(size, own, &particles);
        for step in 0..30 {
            engine.step(seed, step, chance);
            oracle_step(&mut expected, size.as_ivec2(), own.as_ivec2(), step_key(seed, step), chance);
            let actual: Vec<_> = contents(&engine).into_iter().rev().map(|(at, phase)| (at.as_ivec2(), phase)).collect();
            prop_assert_eq!(&actual, &expected);
        }
        prop_assert_eq!(container(size, own, &contents(&engine)).count(), count);
    }
}
