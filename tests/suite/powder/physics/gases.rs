//! Gases rise, spread and give way.

use super::*;

#[test]
fn a_gas_rises_and_spreads_under_the_ceiling_without_heaping() {
    let run = after(1500, &blocks([96, 80], "", &[(METHANE, [38, 5, 58, 25])]));
    assert!(count_where(&run, METHANE, |_, y| y >= 50) > 380);
    // Sixths of the width would hold 67 each if it were even, and one would hold most of a heap.
    let sixths: Vec<usize> = depths(&run, METHANE).chunks(16).map(|depths| depths.iter().sum()).collect();
    println!("{sixths:?}");
    assert!(sixths.iter().all(|count| (10..200).contains(count)));
}

#[test]
fn a_bubble_rises_through_water() {
    let run = after(400, &blocks([48, 90], "", &[(WATER, [0, 0, 48, 50]), (METHANE, [20, 2, 28, 10])]));
    assert_eq!(count_where(&run, METHANE, |_, y| y >= 49), 64);
}

#[test]
fn a_cloud_hardly_slows_a_falling_block() {
    let haze = world([40, 130], "physics=true", |x, y| match (x, y) {
        (10..30, 105..125) => STONE,
        _ if y < 100 && (x + 3 * y) % 20 == 0 => METHANE,
        _ => AIR,
    });
    // In a vacuum it would land after 65 steps.
    assert!(count_where(&after(80, &haze), STONE, |_, y| y < 26) > 380);
}
