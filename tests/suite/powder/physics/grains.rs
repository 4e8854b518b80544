//! Known answers for grains, and for whatever falls.

use glam::dvec2;
use simdeck::geometry::Shape;
use simdeck::sims::{Edit, Paint};

use super::*;

/// Of a heap's two sides, in degrees, from a fifth to four fifths of its height.
fn slopes(mut depths: Vec<usize>) -> [f64; 2] {
    let top = *depths.iter().max().unwrap() as f64;
    [(); 2].map(|()| {
        depths.reverse();
        let column_at =
            |share: f64| depths.iter().position(|depth| *depth as f64 >= share * top).unwrap() as f64;
        (0.6 * top).atan2(column_at(0.8) - column_at(0.2)).to_degrees()
    })
}

fn steps_to_fall(surroundings: u8, settings: &str) -> u64 {
    let mut run =
        start(&blocks([9, 110], settings, &[(surroundings, [0, 0, 9, 105]), (SAND, [4, 100, 5, 101])]));
    while places(&run, SAND)[0].1 > 0 && run.step() < 1000 {
        run.advance(1).unwrap();
    }
    run.step()
}

#[test]
fn a_lone_grain_falls_as_galileo_says_and_sinks_slower_in_water() {
    for gravity in [0.02, GRAVITY, 0.08] {
        let expected = (2.0 * 100.0 / gravity).sqrt();
        let steps = steps_to_fall(AIR, &format!("gravity={gravity}"));
        println!("{steps} steps for {expected:.1}");
        assert_near(steps as f64, expected, 0.03 * expected);
    }
    let in_water = steps_to_fall(WATER, "");
    println!("{in_water} in water");
    assert!((2 * steps_to_fall(AIR, "")..1000).contains(&in_water));
}

#[test]
fn a_body_of_any_height_falls_without_a_seam() {
    for material in [SAND, WATER, STONE] {
        let is_in_ellipse =
            |x: usize, y: usize| ((x as f64 - 20.0) / 16.0).hypot((y as f64 - 200.0) / 70.0) < 1.0;
        let mut run =
            start(&world([40, 280], "physics=true", |x, y| if is_in_ellipse(x, y) { material } else { AIR }));
        let before = places(&run, material);
        run.advance(65).unwrap();
        let after = places(&run, material);
        let fallen = before[0].1 - after[0].1;
        assert_near(fallen as f64, GRAVITY * 65.0 * 65.0 / 2.0, 3.0);
        assert!(after.iter().map(|(x, y)| (*x, y + fallen)).eq(before), "material {material}");
    }
}

#[test]
#[ignore = "needs ../shared"]
fn the_shared_discs_fall_whole_and_land_each_in_its_way() {
    let mut run = after(45, &shared_case("falling-discs.toml"));
    let width = |run: &Run, material| spread(places(run, material).into_iter().map(|(x, _)| x)) + 1;
    for material in [SAND, WATER, STONE] {
        let height = spread(places(&run, material).into_iter().map(|(_, y)| y)) + 1;
        assert_eq!([width(&run, material), height], [32, 32]);
    }
    advance_to(&mut run, 600);
    let widths = [STONE, SAND, WATER].map(|material| width(&run, material));
    assert!(widths[0] == 32 && widths[1] > 50 && widths[2] > 100, "{widths:?}");
}

#[test]
fn a_column_of_sand_collapses_into_one_heap_and_rests() {
    let mut run = after(595, &blocks([240, 120], "", &[(SAND, [105, 0, 135, 100])]));
    assert_eq!(awake_share(&mut run), 0.0);
    let depths = depths(&run, SAND);
    let slopes = slopes(depths.clone());
    println!("slopes {slopes:.0?}");
    assert!(slopes.iter().all(|slope| (12.0..=45.0).contains(slope)));
    // With one peak, no column lies in a hollow.
    for (x, depth) in depths.iter().enumerate() {
        let rim = depths[..=x].iter().max().min(depths[x..].iter().max()).unwrap();
        assert!(rim - depth <= 2, "{depths:?}");
    }
}

fn poured_slopes(tool: &str, material: u8, settings: &str) -> [f64; 2] {
    let mut run = start(&blocks([128, 60], settings, &[]));
    for _ in 0..500 {
        let top = *depths(&run, material).iter().max().unwrap() as f64;
        let spout = Shape::disc(dvec2(64.0, top + 4.5), 0.6);
        run.apply(&Edit::Paint(Paint { replace: Some("air".into()), ..Paint::new(tool, spout) })).unwrap();
        run.advance(3).unwrap();
    }
    run.advance(300).unwrap();
    slopes(depths(&run, material))
}

#[test]
fn poured_sand_heaps_at_its_angle_of_repose_which_its_friction_sets() {
    let sand = poured_slopes("sand", SAND, "");
    let folder = Folder::new();
    let file = folder.write("smooth.toml", "[sand]\nfriction = 0.3");
    let smooth = poured_slopes("sand", SAND, &format!("materials={}", file.display()));
    println!("sand {sand:.0?}, and with half the friction {smooth:.0?}");
    assert!(sand.iter().all(|slope| (25.0..=45.0).contains(slope)));
    assert!(smooth[0] + smooth[1] < sand[0] + sand[1] - 10.0);
}

#[test]
fn an_hourglass_runs_at_a_steady_rate_and_opens_no_shaft() {
    let hourglass = world([100, 200], "physics=true", |x, y| match y {
        _ if (x as f64 - 49.5).abs() > (3 + y.abs_diff(100) * 3 / 4).min(45) as f64 => WALL,
        100..185 => SAND,
        _ => AIR,
    });
    let mut run = start(&hourglass);
    let above = |run: &Run| count_where(run, SAND, |_, y| y >= 100);
    let mut left = vec![above(&run)];
    while left[left.len() - 1] > left[0] / 3 {
        run.advance(100).unwrap();
        left.push(above(&run));
        // Over the neck, the sand is packed up to its crater.
        let middle: Vec<_> =
            places(&run, SAND).into_iter().filter(|(x, y)| (47..53).contains(x) && *y >= 108).collect();
        let rows = spread(middle.iter().map(|(_, y)| *y)) + 1;
        assert!(rows > 12 && middle.len() * 10 > 7 * 6 * rows, "{} cells in {rows} rows", middle.len());
    }
    let rates: Vec<_> = left.array_windows().map(|[before, after]| (before - after) as f64).collect();
    let mean = rates.iter().sum::<f64>() / rates.len() as f64;
    println!("{rates:?}");
    assert!(rates.iter().all(|rate| (rate / mean - 1.0).abs() <= 0.15));
}

#[test]
fn what_falls_from_a_ceiling_leaves_air_behind_it() {
    for material in [SAND, STONE, WATER] {
        let run = after(500, &blocks([60, 64], "", &[(material, [0, 40, 60, 64])]));
        let state = run.state().unwrap();
        let holes = state.get::<u8>("holes").unwrap().iter().filter(|id| **id != AIR).count();
        assert!(holes < 40, "{holes} holes in {material}");
        assert!(count_where(&run, material, |_, y| y >= 32) < 60, "{material}");
    }
}

#[test]
fn no_needle_of_sand_or_water_stands() {
    for material in [SAND, WATER] {
        let run = after(150, &blocks([60, 130], "", &[(material, [30, 0, 31, 120])]));
        assert_eq!(count_where(&run, material, |_, y| y > 12), 0, "{material}");
    }
}

#[test]
fn a_wall_of_stone_stands_and_holds_back_water() {
    let dam = [(WATER, [0, 0, 30, 40]), (STONE, [30, 0, 33, 50])];
    let run = after(400, &blocks([64, 64], "", &dam));
    assert_eq!(depths(&run, STONE)[30..33], [50; 3]);
    assert_eq!(depths(&run, WATER)[..30], [40; 30]);
}
