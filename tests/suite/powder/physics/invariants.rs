//! What holds for any world.

use glam::ivec2;
use proptest::prelude::*;
use rand::RngExt;
use rand::seq::IndexedRandom;

use super::*;

/// Patches of a few cells, so that there is pressure as well as spray.
fn patchwork(size: [usize; 2], materials: &[u8], seed: u64) -> Vec<u8> {
    let mut stream = simdeck::random::stream(seed);
    let side = stream.random_range(1..12);
    let patches: Vec<u8> = (0..size[0] * size[1]).map(|_| *materials.choose(&mut stream).unwrap()).collect();
    (0..patches.len())
        .map(|index| patches[index / size[0] / side * size[0] + index % size[0] / side])
        .collect()
}

proptest! {
    #![proptest_config(seeded(24))]

    #[test]
    fn the_shaders_match_the_oracle_bit_for_bit(
        size in [prop_oneof![1..6usize, 17..110usize], prop_oneof![1..6usize, 20..80usize]],
        gravity in prop::sample::select(&[0.0, 0.05, 0.05, 0.05, 0.25][..]),
        drain: bool,
        seed: u64,
    ) {
        let materials = patchwork(size, &[AIR, AIR, AIR, AIR, WALL, STONE, SAND, SAND, WATER, WATER, WATER, OIL, METHANE], seed);
        let settings = format!("physics=true gravity={gravity} drain={drain}");
        let mut run = start(&world(size, &settings, |x, y| materials[y * size[0] + x]).with_seed(seed));
        let width = size[0] as i32;
        let margin = if drain { (width - ((width + 8) / 17).max(1)) / 2 } else { width };
        let mut oracle = oracle::World::new(ivec2(width, size[1] as i32), &materials, seed, gravity, margin..width - margin);
        for steps in [1, 1, 1, 9, 28, 50] {
            for step in run.step()..run.step() + steps {
                oracle.step(step);
            }
            run.advance(steps).unwrap();
            let state = run.sim().state().unwrap();
            for (name, expected) in oracle.state().arrays() {
                prop_assert!(state.array(name) == Some(expected), "`{name}` differs at step {}", run.step());
            }
        }
    }

    #[test]
    fn a_run_goes_on_from_a_snapshot_or_an_npz_bit_for_bit(size in [1..90usize, 1..90usize], steps in 0..60u64, seed: u64) {
        let materials = patchwork(size, &[[AIR; 20].to_vec(), (0..28).collect()].concat(), seed);
        let mut run = after(steps, &world(size, "physics=true", |x, y| materials[y * size[0] + x]));
        let folder = Folder::new();
        run.export(&folder.path("a.npz")).unwrap();
        let loaded = start(&setup("powder", "").with_input(&folder.path("a.npz")).unwrap());
        prop_assert!(loaded.state().unwrap() == run.state().unwrap());

        run.export(&folder.path("a.simdeck")).unwrap();
        let resumed = after(30, &Setup::open(&folder.path("a.simdeck")).unwrap());
        run.advance(30).unwrap();
        prop_assert!(resumed.state().unwrap() == run.state().unwrap());
    }
}

#[test]
fn nothing_leans() {
    for (material, width) in [(SAND, 200), (WATER, 200), (SAND, 203), (WATER, 203)] {
        let mut run = start(&blocks([width, 128], "", &[(material, [85, 20, width - 85, 120])]));
        // Not near step 300, when the waves from the two walls meet, and chance decides which way they break.
        for step in [40, 80, 160, 700] {
            advance_to(&mut run, step);
            let left = count_where(&run, material, |x, _| x < width / 2) as f64;
            let right = count_where(&run, material, |x, _| x >= width.div_ceil(2)) as f64;
            assert_near(left / (left + right), 0.5, 0.03);
        }
    }
}

#[test]
fn nothing_passes_a_diagonal_wall_one_cell_thick() {
    let inside = |x: usize, y: usize| x.abs_diff(45) + y.abs_diff(45);
    let diamond = world([91, 91], "physics=true gravity=0.25", |x, y| match inside(x, y) {
        44 => WALL,
        0..44 if y > 55 => [WATER, SAND, STONE, METHANE][x / 6 % 4],
        _ => AIR,
    });
    let run = after(300, &diamond);
    for material in [WATER, SAND, STONE, METHANE] {
        assert_eq!(count_where(&run, material, |x, y| inside(x, y) >= 44), 0);
    }
}

#[test]
fn a_deep_slurry_comes_to_rest_with_the_sand_below() {
    let mut stream = simdeck::random::stream(1);
    let mut run = after(
        1200,
        &world([96, 380], "physics=true", |_, _| [AIR, AIR, SAND, WATER][stream.random_range(0..4)]),
    );
    while run.step() < 3000 && awake_share(&mut run) > 0.0 {
        run.advance(195).unwrap();
    }
    assert_eq!(awake_share(&mut run), 0.0);
    assert_eq!(count_where(&run, SAND, |_, y| y > 110), 0);
}
