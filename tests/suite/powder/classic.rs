use glam::dvec2;
use proptest::prelude::*;
use rand::RngExt;
use simdeck::geometry::Shape;
use simdeck::random;
use simdeck::sims::{Edit, Paint};

use super::*;
use crate::support::*;

#[test]
fn a_lone_grain_drops_one_row_a_step() {
    for material in [STONE, SAND, WATER] {
        let mut run = start(&world([5, 70], "", |x, y| if (x, y) == (2, 69) { material } else { AIR }));
        for y in (0..69).rev() {
            run.advance(1).unwrap();
            assert_eq!(places(&run, material), [(2, y)]);
        }
    }
}

#[test]
fn a_poured_stream_stays_a_stream() {
    for material in [SAND, WATER] {
        let run = after(60, &world([9, 100], "", |x, y| if x == 4 && y >= 70 { material } else { AIR }));
        assert_eq!(depths(&run, material)[4], 30);
    }
}

#[test]
fn sand_takes_one_step_per_landing_either_way_evenly_and_stone_takes_none() {
    let dropped =
        |material| after(20, &world([2000, 4], "", |x, y| if x % 4 == 1 && y == 3 { material } else { AIR }));
    let offsets: Vec<_> = places(&dropped(SAND), SAND).into_iter().map(|(x, _)| x % 4).collect();
    assert!(offsets.iter().all(|offset| [0, 2].contains(offset)));
    assert_near(offsets.iter().filter(|offset| **offset == 0).count() as f64, 250.0, 40.0);
    assert!(places(&dropped(STONE), STONE).into_iter().all(|(x, y)| (x % 4, y) == (1, 0)));
}

#[test]
fn a_released_block_leans_to_neither_side_and_sand_rests_as_one_heap() {
    for material in [WATER, SAND] {
        let block = |x, y| if (130..170).contains(&x) && (75..225).contains(&y) { material } else { AIR };
        let mut run = start(&world([300, 300], "", block));
        for _ in 0..40 {
            run.advance(75).unwrap();
            assert_near(depths(&run, material)[..150].iter().sum::<usize>() as f64 / 6000.0, 0.5, 0.03);
        }
        if material == SAND {
            let (resting, heights) = (places(&run, SAND), depths(&run, SAND));
            assert!(heights.windows(2).all(|pair| pair[0].abs_diff(pair[1]) <= 2));
            assert!(resting.iter().all(|&(x, y)| y < heights[x]), "no hollows");
            assert_eq!(heights.split(|height| *height == 0).filter(|heap| heap.len() > 2).count(), 1);
            for _ in 0..3 {
                run.advance(1).unwrap();
                assert_eq!(places(&run, SAND), resting);
            }
        }
    }
}

#[test]
fn a_column_of_water_levels() {
    for left in [0, 24] {
        let run = after(
            2000,
            &world([64, 40], "", |x, y| if (left..left + 16).contains(&x) && y < 32 { WATER } else { AIR }),
        );
        assert!(depths(&run, WATER).iter().all(|depth| (7..=9).contains(depth)), "{:?}", depths(&run, WATER));
    }
}

#[test]
fn a_denser_particle_sinks_through_water() {
    for material in [STONE, SAND] {
        let run = after(30, &world([1, 12], "", |_, y| if y == 11 { material } else { WATER }));
        assert_eq!(places(&run, material), [(0, 0)]);
    }
}

#[test]
fn the_drain_is_a_seventeenth_wide_and_centred_and_spares_walls() {
    for (width, drained) in [(17, 8..9), (240, 113..127), (1, 0..1)] {
        let run = after(1, &world([width, 1], "drain=true", |_, _| STONE));
        assert_eq!(places(&run, AIR), drained.map(|x| (x, 0)).collect::<Vec<_>>());
        assert_eq!(stat(&after(2, &world([width, 1], "drain=true", |_, _| WALL)), "air"), 0.0);
    }
    assert_eq!(stat(&after(3000, &world([17, 13], "drain=true", |_, _| WATER)), "water"), 0.0);
}

#[test]
fn space_spawns_five_dots_in_empty_cells_at_the_top() {
    let mut run = start(&setup("powder/tiny", ""));
    for expected in [5, 10, 15, 17, 17] {
        run.apply(&Edit::Sprinkle { tool: "water".into() }).unwrap();
        assert_eq!(places(&run, WATER).into_iter().filter(|&(_, y)| y == 12).count(), expected);
    }
}

#[test]
fn the_brush_paints_just_its_own_cells_on_odd_and_even_steps() {
    for steps in [0, 1] {
        let mut run = after(steps, &world([9, 3], "", |_, _| STONE));
        let shape = Shape::Stroke { from: dvec2(3.5, 1.5), to: dvec2(20.5, 1.5), radius: 0.5 };
        run.apply(&Edit::Paint(Paint::new("wall", shape))).unwrap();
        assert_eq!(places(&run, WALL), (3..9).map(|x| (x, 1)).collect::<Vec<_>>());
        assert_eq!(stat(&run, "stone"), 21.0);
    }
}

#[test]
fn the_default_scene_pours_and_keeps_its_counts() {
    let mut run = start(&setup("powder", ""));
    let (counts, sand) = (run.stats().unwrap(), places(&run, SAND));
    run.advance(500).unwrap();
    assert_eq!(run.stats().unwrap(), counts);
    assert_ne!(places(&run, SAND), sand);
}

fn as_oracle(run: &Run) -> oracle::World {
    let state = run.sim().state().unwrap();
    let bytes = state.get::<u8>("materials").unwrap().iter().zip(state.get::<u8>("flags").unwrap());
    let cells = bytes.map(|(&material, &flags)| oracle::Cell { material, flags }).collect();
    oracle::World { width: run.params().grid_size().unwrap().x as i32, cells }
}

proptest! {
    #![proptest_config(seeded(60))]

    #[test]
    fn random_worlds_follow_the_oracle_bit_for_bit_and_keep_their_counts(
        size in prop::array::uniform2(prop_oneof![1..5usize, 1..100usize]),
        seed: u64,
    ) {
        let mut stream = random::stream(seed);
        let mix = [AIR, AIR, AIR, AIR, WALL, STONE, SAND, SAND, SAND, WATER, WATER, WATER];
        let mut run = start(&world(size, "", |_, _| mix[stream.random_range(0..mix.len())]));
        let (counts, mut expected) = (run.stats().unwrap(), as_oracle(&run));
        prop_assert_eq!(stat(&run, "sand"), places(&run, SAND).len() as f64);
        for steps in [1, 2, 90] {
            for step in run.step()..run.step() + steps {
                let key = random::step_key(run.seed(), step) as u32;
                expected = expected.step(step, |x, y| oracle::draw(key, x, y) & 1 != 0);
            }
            run.advance(steps).unwrap();
            prop_assert!(as_oracle(&run).cells == expected.cells, "they differ by step {}", run.step());
            prop_assert_eq!(&run.stats().unwrap(), &counts);
        }
    }
}
