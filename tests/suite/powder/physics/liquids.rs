//! Known answers for liquids.

use glam::dvec2;
use simdeck::geometry::{Rect, Shape};
use simdeck::sims::{Edit, Paint};

use super::*;

fn dam(material: u8, settings: &str) -> Run {
    start(&blocks([240, 160], settings, &[(material, [0, 0, 50, 100])]))
}

fn front(run: &Run, material: u8) -> usize {
    places(run, material).into_iter().filter(|(_, y)| *y < 5).map(|(x, _)| x + 1).max().unwrap()
}

#[test]
fn a_dam_breaks_as_fast_as_in_experiments_and_then_levels_and_sleeps() {
    let mut run = dam(WATER, "");
    advance_to(&mut run, 60);
    let front = front(&run, WATER);
    advance_to(&mut run, 1000);
    let early = spread(depths(&run, WATER));
    while run.step() < 3900 && awake_share(&mut run) > 0.0 {
        run.advance(95).unwrap();
    }
    let late = spread(depths(&run, WATER));
    println!("front {front}; depths within {early}, and {late} when asleep by step {}", run.step());
    assert!((130..=180).contains(&front) && early <= 10 && late <= 2);
    assert_eq!(awake_share(&mut run), 0.0);
    assert_eq!(stat(&run, "water"), 5000.0);
}

#[test]
fn a_still_pool_of_any_depth_stays_still_and_falls_asleep() {
    for [width, depth] in [[6, 5], [20, 60], [1, 150], [64, 88], [30, 350], [12, 600]] {
        let mut run = start(&blocks([width, depth + 20], "", &[(WATER, [0, 0, width, depth])]));
        while run.step() < 1000 && awake_share(&mut run) > 0.0 {
            run.advance(95).unwrap();
        }
        assert_eq!(awake_share(&mut run), 0.0, "{width}×{depth}");
        assert!(spread(depths(&run, WATER)) <= 2);
    }
}

#[test]
fn oil_beside_water_comes_to_rest_on_top_of_it() {
    let mut run = after(2000, &blocks([32, 48], "", &[(WATER, [0, 0, 16, 30]), (OIL, [16, 0, 32, 30])]));
    assert_eq!(awake_share(&mut run), 0.0);
    let depths = depths(&run, WATER);
    assert!(spread(depths.clone()) <= 6, "{depths:?}");
    assert_eq!(count_where(&run, WATER, |x, y| y >= depths[x]), 0);
}

#[test]
fn a_tank_drains_by_torricellis_law() {
    let tank = [
        (WALL, [0, 38, 62, 160]),
        (AIR, [0, 40, 60, 160]),
        (WATER, [0, 40, 60, 150]),
        (AIR, [60, 42, 62, 48]),
    ];
    let mut run = start(&blocks([200, 160], "", &tank));
    let mut left_at = |step| {
        advance_to(&mut run, step);
        count_where(&run, WATER, |x, y| x < 60 && y >= 40) as f64
    };
    let left = [30, 130, 230, 330, 430].map(&mut left_at);
    for [before, after] in left.array_windows() {
        let head = (before + after) / 2.0 / 60.0 - 5.0;
        let coefficient = (before - after) / 100.0 / (6.0 * (2.0 * GRAVITY * head).sqrt());
        println!("a head of {head:.0} rows: {coefficient:.3}");
        assert!((45.0..100.0).contains(&head) && (0.5..=0.7).contains(&coefficient));
    }
}

#[test]
fn fifty_rows_of_oil_balance_their_own_weight_of_water() {
    let tube = [(WATER, [0, 0, 60, 60]), (WALL, [20, 12, 40, 140]), (OIL, [40, 60, 60, 110])];
    let run = after(1500, &blocks([60, 140], "", &tube));
    let rows =
        (count_where(&run, WATER, |x, _| x < 20) - count_where(&run, WATER, |x, _| x >= 40)) as f64 / 20.0;
    println!("{rows} rows");
    assert_near(rows, 42.5, 3.0);
}

#[test]
fn a_u_tube_of_any_shape_levels() {
    for ([left, gap, right], pipe) in
        [([8, 16, 8], 8), ([4, 40, 4], 4), ([1, 9, 1], 1), ([20, 5, 3], 3), ([3, 5, 30], 2)]
    {
        let width = left + gap + right;
        let tube =
            [(WATER, [0, 0, width, pipe]), (WATER, [0, 0, left, 62]), (WALL, [left, pipe, left + gap, 80])];
        let mut depths = depths(&after(2500, &blocks([width, 80], "", &tube)), WATER);
        depths.drain(left..left + gap);
        assert!(spread(depths.clone()) <= 3, "{depths:?}");
    }
}

#[test]
fn the_classic_rule_leaves_a_u_tube_uneven() {
    let tube = [(WATER, [0, 0, 32, 8]), (WATER, [0, 0, 8, 62]), (WALL, [8, 8, 24, 64])];
    let depths = depths(&after(1000, &blocks([32, 64], "physics=false", &tube)), WATER);
    assert_eq!([depths[0], depths[31]], [62, 8]);
}

#[test]
fn a_siphon_of_any_bore_empties_its_tank_in_every_run() {
    for (bore, seed) in [4, 5, 6].into_iter().flat_map(|bore| [(bore, 1), (bore, 2)]) {
        let siphon = [
            (WALL, [0, 48, 50, 88]),
            (AIR, [0, 50, 46, 88]),
            (WATER, [0, 50, 46, 82]),
            (WALL, [24 - bore, 54, 28, 102]),
            (WALL, [24 - bore, 98 - bore, 62 + bore, 102]),
            (WALL, [58, 22, 62 + bore, 102]),
            (WATER, [26 - bore, 53, 26, 100]),
            (WATER, [26 - bore, 100 - bore, 60 + bore, 100]),
            (WATER, [60, 22, 60 + bore, 100]),
        ];
        let run = after(800, &blocks([128, 104], "", &siphon).with_seed(seed));
        // Of about 1,400. Four rows lie under the inlet, and what is in the rising leg falls back.
        let left = count_where(&run, WATER, |x, y| x < 46 && y >= 50);
        println!("a bore of {bore} leaves {left}");
        assert!(left < 400);
    }
}

#[test]
fn an_upturned_bottle_stays_full_until_air_is_let_in() {
    let bottle = [(WATER, [0, 0, 50, 14]), (WALL, [20, 6, 30, 56]), (WATER, [21, 6, 29, 55])];
    let inside = |run: &Run| count_where(run, WATER, |x, y| (21..29).contains(&x) && y >= 6);
    let mut run = after(1000, &blocks([50, 60], "", &bottle));
    assert_eq!(inside(&run), 8 * 49);
    let lid = Shape::disc(dvec2(25.0, 56.0), 2.0);
    run.apply(&Edit::Paint(Paint::new("erase", lid))).unwrap();
    run.advance(1000).unwrap();
    assert!(inside(&run) < 8 * 18, "{}", inside(&run));
}

#[test]
fn lava_spreads_at_least_four_times_slower_than_water() {
    let steps_to_reach = |material| {
        let mut run = dam(material, "");
        while front(&run, material) < 100 && run.step() < 1000 {
            run.advance(4).unwrap();
        }
        run.step()
    };
    let [water, oil, lava] = [WATER, OIL, LAVA].map(steps_to_reach);
    println!("water {water}, oil {oil}, lava {lava}");
    assert!(water <= oil && 4 * water <= lava && lava < 1000);
}

#[test]
#[ignore = "needs ../shared"]
fn the_shared_siphon_bottle_and_fountain_do_as_they_say() {
    for (widening, seed) in [(0.0, 1), (1.0, 2), (2.0, 3), (2.0, 4)] {
        let mut run = start(&shared_case("siphon.toml").with_seed(seed));
        let pipe = [
            ("glass", [40.0 - widening, 56.0, 48.0, 104.0]),
            ("glass", [40.0, 96.0 - widening, 78.0, 104.0]),
            ("glass", [70.0, 24.0, 78.0 + widening, 104.0]),
            ("water", [42.0 - widening, 55.0, 46.0, 102.0]),
            ("water", [42.0, 98.0 - widening, 76.0, 102.0]),
            ("water", [72.0, 24.0, 76.0 + widening, 102.0]),
        ];
        for (tool, [x0, y0, x1, y1]) in pipe {
            let rect = Rect { min: dvec2(x0, y0), max: dvec2(x1, y1) };
            run.apply(&Edit::Paint(Paint::new(tool, Shape::Rect(rect)))).unwrap();
        }
        run.advance(2800).unwrap();
        let left = count_where(&run, WATER, |x, y| (12..58).contains(&x) && (52..90).contains(&y));
        println!("siphon: {left}");
        assert!(left < 400);
    }

    let run = after(3000, &shared_case("upturned-bottle.toml"));
    assert_eq!(count_where(&run, WATER, |x, y| (25..35).contains(&x) && y >= 8), 510);

    let mut run = start(&shared_case("fountain.toml"));
    let mut highest = 0;
    while run.step() < 200 {
        run.advance(5).unwrap();
        highest = places(&run, WATER)
            .into_iter()
            .filter(|(x, _)| *x > 40)
            .map(|(_, y)| y + 1)
            .fold(highest, usize::max);
    }
    println!("fountain: {} rows", highest - 24);
    assert!(highest >= 24 + 30);
}
