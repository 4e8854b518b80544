use std::collections::BTreeSet;

use simdeck::sims::pushers::map::Map;

use super::SMALL_MAP;

pub fn assert_regions_mirror_each_other(map: &Map) {
    for (region, twin) in map.regions.iter().zip(map.regions.iter().rev()) {
        assert!((region.centre() + twin.centre()).abs_diff_eq(glam::DVec2::splat(100.0), 1e-9));
        assert!(region.pull.abs_diff_eq(-twin.pull, 1e-9));
    }
}

#[test]
fn generated_maps_are_legal_varied_and_like_the_contests() {
    let maps: Vec<_> = (0..100).map(Map::generate).collect();
    for map in &maps {
        assert_eq!(&map.to_string().parse::<Map>().unwrap(), map);
        assert!((26..=42).contains(&map.regions.len()) && (0.30..=0.43).contains(&map.steepest_pull()));
        assert_regions_mirror_each_other(map);
    }
    assert_eq!(maps.iter().map(Map::to_string).collect::<BTreeSet<_>>().len(), 100);
    assert!(maps.iter().map(|map| map.regions.len()).collect::<BTreeSet<_>>().len() >= 6);
}

#[test]
fn a_map_reads_the_same_with_a_title_crlf_tabs_and_blank_lines() {
    let untidy = format!("My map\r\n\r\n{}", SMALL_MAP.replace('\n', " \r\n\r\n").replace(' ', "\t"));
    assert_eq!(untidy.parse::<Map>().unwrap(), SMALL_MAP.parse().unwrap());
}

#[test]
fn a_broken_map_is_refused_with_its_line_and_rule() {
    let cases = [
        ("16\n", "999\n", "line 1: the number of vertices must be from 4 to 200"),
        ("\n20 0 0", "\n20 zero 0", "line 3: expected a vertex's whole x, y and z, and found `zero`"),
        ("\n20 0 0", "\n120 0 0", "line 3: x and y must be from 0 to 100"),
        ("\n20 0 0", "\n0 0 0", "line 3: there is already a vertex"),
        ("\n20 0 0", "\n20 0 5", "line 19: a region must be planar"),
        ("4 1 2 6 5", "4 5 6 2 1", "line 20: a region must run counter-clockwise"),
        ("4 1 2 6 5", "4 1 2 6 16", "line 20: there is no vertex 16"),
        ("4 1 2 6 5", "6 1 2 6 10 5 4", "line 20: a region must be convex"),
        ("4 1 2 6 5", "4 1 3 7 5", "line 20: a region must list every vertex on its boundary"),
        ("4 1 2 6 5", "3 1 2 6", "line 19: regions must tile the field"),
        ("80 0 0", "70 0 0", "the same after a half turn"),
        ("4 10 11 15 14", "4 10 11", "line 27: the text ends"),
        ("9\n4 0", "8\n4 0", "regions must tile the field"),
    ];
    for (good, bad, message) in cases {
        let refusal = SMALL_MAP.replacen(good, bad, 1).parse::<Map>().unwrap_err();
        assert!(refusal.to_string().contains(message), "{bad}: {refusal}");
    }
}
