use glam::{DVec2, dvec2};
use proptest::prelude::*;
use simdeck::sims::pushers::board::{Board, Moves, Owner, PUSHERS};
use simdeck::sims::pushers::game::Game;
use simdeck::sims::pushers::map::Map;
use simdeck::sims::pushers::physics::{Bodies, Body};

use super::SMALL_MAP;
use crate::support::*;

fn flat_game() -> (Map, Game) {
    let map = SMALL_MAP.parse().unwrap();
    let game = Game::new(&map);
    (map, game)
}

#[test]
fn acceleration_and_speed_are_cut_and_nonsense_counts_as_0() {
    let mut pusher = Body::default();
    pusher.steer(dvec2(3e300, 4e300));
    assert!(pusher.velocity.abs_diff_eq(dvec2(1.2, 1.6), 1e-12));
    pusher.steer(dvec2(f64::NAN, f64::INFINITY));
    assert!(pusher.velocity.abs_diff_eq(dvec2(1.2, 1.6), 1e-12));
    (0..5).for_each(|_| pusher.steer(dvec2(3.0, 4.0)));
    assert_near(pusher.velocity.length(), 6.0, 1e-12);
}

#[test]
fn a_head_on_strike_gives_a_marker_half_the_speed_and_friction_takes_its_share() {
    let mut bodies =
        [(43.0, 4.0), (48.0, 0.0)].map(|(x, vx)| Body { position: dvec2(x, 50.0), velocity: dvec2(vx, 0.0) });
    let mut in_play = Bodies { all: &mut bodies, pushers: 1 };
    in_play.fly(|time, contact, _| assert_eq!(time, if contact.is_some() { 0.5 } else { 1.0 }));
    in_play.feel_the_ground(&flat_game().0);
    assert_eq!(bodies.map(|body| (body.position.x, body.velocity.x)), [(44.0, -2.0), (49.0, 1.65)]);
}

#[test]
fn a_region_turns_after_20_turns_and_a_marker_after_40() {
    let (map, mut game) = flat_game();
    game.board.bodies[PUSHERS].position = dvec2(30.0, 10.0);
    game.board.bodies[PUSHERS + 3].position = dvec2(5.0, 15.0);
    for turn in 1..=45 {
        game.play(&map, [Moves::default(); 2]);
        // The strip along the bottom also holds two grey markers, until they are taken away.
        let expected = (400, if turn < 40 { Owner::Grey } else { Owner::Red });
        assert_eq!((game.board.area(&map, Owner::Red), game.board.marker_owners[3]), expected);
    }
    let (map, mut game) = flat_game();
    game.board.bodies[PUSHERS].position = dvec2(30.0, 10.0);
    game.board.bodies[PUSHERS + 9].position = dvec2(50.0, 50.0);
    game.board.bodies[PUSHERS + 10].position = dvec2(40.0, 50.0);
    for turn in 1..=45 {
        game.play(&map, [Moves::default(); 2]);
        assert_eq!(game.board.area(&map, Owner::Red), if turn < 20 { 400 } else { 1600 });
    }
    assert_eq!(game.leader(&map), Some(Owner::Red));
}

#[test]
fn the_start_looks_the_same_to_both_sides() {
    let board = Board::new(&Map::generate(3));
    assert_eq!(board.mirrored(), board);
    assert_eq!(
        [0, 9, 17, 27].map(|body| board.bodies[body].position.to_array()),
        [[5.0, 10.0], [5.0, 75.0], [25.0, 95.0], [95.0, 85.0]]
    );
}

#[test]
fn the_game_ends_after_900_turns() {
    let run = after(1000, &setup("pushers", "red=idle blue=idle"));
    assert_eq!((run.step(), run.is_over()), (900, true));
}

proptest! {
    #![proptest_config(seeded(20))]

    #[test]
    fn wild_moves_never_make_bodies_overlap_or_leave(seed: u64, moves in prop::collection::vec([-3.0..3.0, -3.0..3.0], 180)) {
        let map = Map::generate(seed);
        let mut game = Game::new(&map);
        for moves in moves.chunks(6).flat_map(|moves| [moves; 10]) {
            game.play(&map, [0, 3].map(|first| std::array::from_fn(|pusher| DVec2::from(moves[first + pusher]))));
            let radius = |body| if body < PUSHERS { 1.0 } else { 2.0 };
            for (index, body) in game.board.bodies.iter().enumerate() {
                prop_assert!((body.position - 50.0).abs().max_element() <= 50.0 - radius(index) + 1e-6);
                for (other, earlier) in game.board.bodies[..index].iter().enumerate() {
                    prop_assert!(body.position.distance(earlier.position) >= radius(index) + radius(other) - 1e-6);
                }
            }
        }
    }
}
