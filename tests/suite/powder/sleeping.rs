use glam::dvec2;
use proptest::prelude::*;
use rand::RngExt;
use simdeck::geometry::Shape;
use simdeck::sims::{Edit, Paint};

use super::*;
use crate::support::*;

#[test]
fn a_world_at_rest_sleeps_and_the_view_shows_it() {
    let resting = |settings| after(100, &world([320, 256], settings, |_, y| if y < 8 { WATER } else { AIR }));
    assert_eq!(awake_share(&mut resting("")), 0.0);
    assert_eq!(awake_share(&mut resting("physics=true")), 0.0);
    assert_eq!(awake_share(&mut resting("sleep=false")), 1.0);
}

#[test]
fn sleeping_does_not_change_any_scene() {
    for (name, _) in simdeck::sims::powder::KIND.scenes {
        let [asleep, awake] = ["sleep=true", "sleep=false"]
            .map(|settings| after(120, &setup(name, settings)).sim().state().unwrap());
        assert!(asleep == awake, "{name}");
    }
}

proptest! {
    #![proptest_config(seeded(16))]

    #[test]
    fn sleeping_never_changes_a_bit_however_the_world_is_disturbed(size in [90..260usize, 128..200usize], physics: bool, seed: u64) {
        let states = [true, false].map(|sleep| {
            let mut stream = simdeck::random::stream(seed);
            let mut run = start(&world(size, &format!("sleep={sleep} physics={physics}"), |x, y| if y < 70 && x % 60 == 3 { WALL } else { AIR }));
            let tools = run.sim().tools();
            for round in 0..10 {
                let at = dvec2(stream.random_range(0.0..size[0] as f64), stream.random_range(0.0..100.0));
                let tool = if round % 2 == 0 { ["sand", "water", "stone"][round % 3] } else { &tools[stream.random_range(0..tools.len())].name };
                run.apply(&Edit::Paint(Paint::new(tool, Shape::Stroke { from: at, to: at, radius: stream.random_range(1.0..12.0) }))).unwrap();
                run.advance(stream.random_range(0..if physics { 70 } else { 140 })).unwrap();
                if round == 7 {
                    set(&mut run, "drain", true);
                }
            }
            run.sim().state().unwrap()
        });
        prop_assert!(states[0] == states[1]);
    }
}

#[test]
fn more_tiles_than_one_dimension_of_a_dispatch_holds_all_take_their_step() {
    let mut run = start(&setup("powder/tiny", "width=16384 height=8192"));
    let (left, right) = (dvec2(0.5, 8191.5), dvec2(16383.5, 8191.5));
    run.apply(&Edit::Paint(Paint::new("stone", Shape::Stroke { from: left, to: right, radius: 0.5 })))
        .unwrap();
    run.advance(1).unwrap();
    let row = simdeck::geometry::Area { min: glam::uvec2(0, 8190), max: glam::uvec2(16384, 8191) };
    assert_eq!(run.copy(row).unwrap().materials, [STONE; 16384]);
}
