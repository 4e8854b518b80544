//! The switch, the tools and the views of physics, and what takes the place of `levelling`.

use glam::{DVec2, dvec2, uvec2};
use simdeck::geometry::Shape;
use simdeck::sims::{Edit, Paint};

use super::*;

fn centre_of(run: &Run, material: u8) -> DVec2 {
    let places = places(run, material);
    places.iter().map(|(x, y)| dvec2(*x as f64, *y as f64) + 0.5).sum::<DVec2>() / places.len() as f64
}

fn dab(run: &mut Run, tool: &str, at: DVec2, radius: f64, velocity: DVec2) {
    run.apply(&Edit::Paint(Paint { velocity, ..Paint::new(tool, Shape::disc(at, radius)) })).unwrap();
}

#[test]
fn what_is_painted_leaves_with_its_velocity_up_to_four_cells_a_step() {
    for (tool, material) in [("water", WATER), ("sand", SAND), ("stone", STONE), ("wall", WALL)] {
        let mut run = start(&blocks([128, 64], "gravity=0", &[]));
        dab(&mut run, tool, dvec2(10.0, 20.0), 4.0, dvec2(9.0, 1.0));
        run.advance(20).unwrap();
        let expected = if material == WALL { dvec2(10.0, 20.0) } else { dvec2(90.0, 40.0) };
        assert!(centre_of(&run, material).distance(expected) <= 1.0, "{tool}: {}", centre_of(&run, material));
    }
}

#[test]
fn the_hand_lifts_and_carries_what_is_loose_and_throws_it() {
    for material in [WATER, SAND, STONE] {
        let mut run = start(&blocks([200, 128], "", &[(material, [26, 0, 34, 8]), (WALL, [22, 0, 24, 4])]));
        let mut palm = dvec2(30.0, 4.0);
        for (steps, velocity) in [(40, dvec2(0.0, 1.0)), (60, DVec2::ZERO), (10, dvec2(2.0, 0.0))] {
            for _ in 0..steps {
                dab(&mut run, "hand", palm, 10.0, velocity);
                run.advance(1).unwrap();
                palm += velocity;
            }
            assert!(
                centre_of(&run, material).distance(palm) < 5.0,
                "{material}: {}",
                centre_of(&run, material)
            );
        }
        run.advance(20).unwrap();
        assert!(centre_of(&run, material).x > palm.x + 30.0);
        assert_eq!(centre_of(&run, WALL), dvec2(23.0, 2.0));
    }
}

#[test]
fn a_source_pours_at_least_half_the_classic_rate() {
    const SOURCE: u8 = 20;
    let spout = [(SOURCE, [10, 60, 30, 61]), (WATER, [10, 61, 30, 62])];
    let [classic, physics] =
        ["physics=false", ""].map(|settings| stat(&after(200, &blocks([40, 64], settings, &spout)), "water"));
    assert!(classic > 300.0 && physics > 0.5 * classic, "{physics} beside {classic}");
}

#[test]
fn the_switch_is_live_and_keeps_every_particle_where_it_is() {
    let mut run = after(31, &setup("powder", ""));
    for physics in [true, false, true] {
        let before = run.state().unwrap();
        set(&mut run, "physics", physics);
        let after = run.state().unwrap();
        assert!(after.array("materials") == before.array("materials"));
        assert_eq!(after.array("velocity").is_some(), physics);
        let counts = run.stats().unwrap();
        run.advance(25).unwrap();
        assert_eq!(run.stats().unwrap(), counts);
        assert!(run.state().unwrap().array("materials") != before.array("materials"));
    }
}

#[test]
fn the_pressure_in_a_pool_is_its_depth_in_the_state_the_probe_and_the_view() {
    let mut run = after(500, &blocks([20, 80], "view=pressure", &[(WATER, [0, 0, 20, 60])]));
    let state = run.state().unwrap();
    assert_near(f64::from(state.get::<f32>("pressure").unwrap()[20 * 10 + 5]), 49.5 * GRAVITY, 1.5 * GRAVITY);
    let words = run.sim().probe(dvec2(5.5, 10.5)).unwrap().unwrap();
    let rows = words.strip_prefix("(5, 10): water, 0.00 cells a step, under ").unwrap();
    assert_near(rows.strip_suffix(" rows of water").unwrap().parse().unwrap(), 49.5, 1.5);

    let legend = run.sim().legend().unwrap();
    let picture = run.picture(&GPU, uvec2(20, 80)).unwrap();
    let level = legend.colours.iter().position(|colour| colour.0 == picture.get_pixel(5, 69).0).unwrap();
    assert_near(legend.range[0] + (legend.range[1] - legend.range[0]) * level as f64 / 255.0, 49.5, 1.5);
}

#[test]
fn a_key_of_physics_is_refused_on_a_kind_that_has_no_use_for_it() {
    let folder = Folder::new();
    for (entry, message) in [
        ("[water]\nfriction = 0.5", "line 2: only a semisolid has `friction`"),
        ("[sand]\nviscosity = 2", "line 2: only a liquid has `viscosity`"),
        ("[sand]\nfriction = 2", "line 2: `friction` must be from 0.1 to 1, not 2"),
    ] {
        folder.write("mine.toml", entry);
        folder.fails("run powder --steps 1 --set materials=mine.toml", 1, message);
    }
}

#[test]
fn a_stored_levelling_opens_as_physics_and_the_command_line_says_so() {
    let folder = Folder::new();
    let scene = "version = 1\nsim = 'powder'\nparams = { Levelling = true }\nevent = [{ step = 2, set = { levelling = false } }]";
    let mut run = start(&Setup::open(&folder.write("old.toml", scene)).unwrap());
    let has_physics = |run: &Run| run.params().switch(run.params().find("physics").unwrap());
    assert!(has_physics(&run));
    run.advance(3).unwrap();
    assert!(!has_physics(&run));

    let stored = std::path::Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/stored/v1-powder.simdeck");
    assert!(has_physics(&start(&Setup::open(&stored).unwrap())));
    folder.fails(
        "run powder --steps 1 --set levelling=true",
        2,
        "`levelling` has been replaced by `physics`",
    );
}
