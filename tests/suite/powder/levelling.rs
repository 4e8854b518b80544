use super::*;
use crate::support::*;

/// Two arms joined by a pipe along the bottom, with water in the pipe and up to row 62 of the left arm.
fn u_tube([left, gap, right]: [usize; 3], pipe: usize, settings: &str) -> Setup {
    world([left + gap + right, 64], settings, |x, y| match y {
        _ if y < pipe || x < left && y < 62 => WATER,
        _ if (left..left + gap).contains(&x) => WALL,
        _ => AIR,
    })
}

/// The lowest and highest surface in the two arms.
fn surfaces(run: &Run, [left, gap, _]: [usize; 3]) -> (usize, usize) {
    let mut tops = vec![0; depths(run, WATER).len()];
    places(run, WATER).into_iter().for_each(|(x, y)| tops[x] = y + 1);
    tops.drain(left..left + gap);
    (*tops.iter().min().unwrap(), *tops.iter().max().unwrap())
}

#[test]
fn a_u_tube_of_any_shape_levels_and_keeps_every_particle() {
    for (widths, pipe) in [
        ([8, 16, 8], 8),
        ([4, 40, 4], 4),
        ([1, 9, 1], 1),
        ([20, 5, 3], 3),
        ([3, 5, 30], 2),
        ([16, 100, 16], 6),
    ] {
        let mut run = start(&u_tube(widths, pipe, "levelling=true"));
        let (water, mut level_since) = (stat(&run, "water"), None);
        while run.step() < 4000 {
            run.advance(50).unwrap();
            assert_eq!(stat(&run, "water"), water);
            let (low, high) = surfaces(&run, widths);
            level_since = level_since.or(Some(run.step())).filter(|_| high - low <= 2);
        }
        println!("{widths:?}: level from step {level_since:?}, {:?}", surfaces(&run, widths));
        assert!(level_since.is_some());
        let depths = depths(&run, WATER);
        assert!(places(&run, WATER).into_iter().all(|(x, y)| y < depths[x]), "no holes are left");
    }
}

#[test]
fn the_classic_rule_leaves_a_u_tube_uneven() {
    assert_eq!(surfaces(&after(1000, &u_tube([8, 16, 8], 8, "")), [8, 16, 8]), (8, 62));
}
