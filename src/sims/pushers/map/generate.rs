//! Random maps like the contest's: scatter mirrored vertices, triangulate, raise, and merge what is coplanar.

use std::ops::RangeInclusive;

use glam::{IVec2, IVec3, ivec2};
use rand::RngExt;

use super::check::{check, is_convex, is_planar};
use super::{Map, half_turn, lies_between, turn};
use crate::geometry::edges;
use crate::random::{self, Stream};

/// What the contest's maps have.
const REGIONS: RangeInclusive<usize> = 26..=42;
const STEEPEST_PULL: RangeInclusive<f64> = 0.30..=0.43;
const SMALLEST_AREA: u32 = 80;
const LEAST_SPACING: i32 = 15;
const HOME: [IVec2; 4] = [ivec2(0, 0), ivec2(20, 0), ivec2(20, 20), ivec2(0, 20)];

impl Map {
    pub fn generate(seed: u64) -> Self {
        let mut stream = random::stream(seed);
        loop {
            if let Some(map) = attempt(&mut stream) {
                return map;
            }
        }
    }
}

/// Vertices come in mirrored pairs, so vertex i's twin is i ^ 1. One at the centre comes last, alone.
fn attempt(stream: &mut Stream) -> Option<Map> {
    let places = scatter(stream);
    let homes = [vec![0, 2, 4, 6], vec![1, 3, 5, 7]];
    let triangles = triangulate(&places, &homes);
    let twice_area = |corners: &Vec<usize>| turn(places[corners[0]], places[corners[1]], places[corners[2]]);
    if triangles.iter().any(|triangle| twice_area(triangle) < 2 * SMALLEST_AREA as i32) {
        return None;
    }
    let points = raise(&places, stream);
    let outlines = [merge_coplanar(&points, triangles), homes.to_vec()].concat();
    check(&points, &outlines).ok()?;
    let map = Map::sorted(&points, &outlines);
    (REGIONS.contains(&map.regions.len()) && STEEPEST_PULL.contains(&map.steepest_pull())).then_some(map)
}

fn scatter(stream: &mut Stream) -> Vec<IVec2> {
    let mut places: Vec<_> =
        HOME.into_iter().chain([ivec2(100, 0)]).flat_map(|place| [place, half_turn(place)]).collect();
    let centre = stream.random::<bool>().then_some(ivec2(50, 50));
    // Even coordinates make every area whole. A coarse pitch gives a tidy map, a fine one a craggy map.
    let pitch = [2, 10, 10, 20][stream.random_range(0..4u32) as usize];
    for attempt in 0..stream.random_range(40..120) {
        let mut coordinate = || stream.random_range(0..=100 / pitch) * pitch;
        let place = match attempt {
            0..4 => ivec2(coordinate(), 0),
            4..8 => ivec2(0, coordinate()),
            _ => ivec2(coordinate(), coordinate())
                .clamp(IVec2::splat(pitch.max(14)), IVec2::splat(100 - pitch.max(14))),
        };
        let is_clear = |other: &IVec2| other.distance_squared(place) >= LEAST_SPACING * LEAST_SPACING;
        let in_a_home = place.max_element() <= 20 || place.min_element() >= 80;
        if !in_a_home && places.iter().chain(&centre).chain([&half_turn(place)]).all(is_clear) {
            places.extend([place, half_turn(place)]);
        }
    }
    places.extend(centre);
    places
}

/// Joins the nearest pairs first. An edge never crosses its mirror image, so the two always go in together.
fn triangulate(places: &[IVec2], homes: &[Vec<usize>; 2]) -> Vec<Vec<usize>> {
    let count = places.len();
    let twin = |vertex: usize| (vertex ^ 1).min(count - 1);
    let mut pairs: Vec<_> = (0..count).flat_map(|a| (0..a).map(move |b| (a, b))).collect();
    pairs.sort_by_key(|&(a, b)| places[a].distance_squared(places[b]));

    let mut joined: Vec<_> = homes.iter().flat_map(|home| edges(home)).collect();
    for (a, b) in pairs {
        let splits = |[p, q]: [usize; 2], [r, s]: [usize; 2]| {
            turn(places[p], places[q], places[r]).signum() * turn(places[p], places[q], places[s]).signum()
                < 0
        };
        let is_blocked = homes.iter().any(|home| home.contains(&a) && home.contains(&b))
            || places.iter().any(|&place| lies_between(place, places[a], places[b]))
            || joined.iter().any(|&(c, d)| splits([a, b], [c, d]) && splits([c, d], [a, b]));
        if !is_blocked {
            joined.extend([(a, b), (twin(a), twin(b))]);
        }
    }
    let mut is_joined = vec![vec![false; count]; count];
    for (a, b) in joined {
        (is_joined[a][b], is_joined[b][a]) = (true, true);
    }
    let is_face = |&[a, b, c]: &[usize; 3]| {
        let is_inside =
            |&place: &IVec2| edges(&[a, b, c]).all(|(from, to)| turn(places[from], places[to], place) > 0);
        is_joined[a][b]
            && is_joined[b][c]
            && is_joined[c][a]
            && turn(places[a], places[b], places[c]) > 0
            && !places.iter().any(is_inside)
    };
    let triples =
        (0..count).flat_map(|a| (a + 1..count).flat_map(move |b| (a + 1..count).map(move |c| [a, b, c])));
    triples.filter(is_face).map(Vec::from).collect()
}

/// A few terraces, so that some neighbouring triangles come out coplanar.
fn raise(places: &[IVec2], stream: &mut Stream) -> Vec<IVec3> {
    let (terrace, lowest) = (stream.random_range(2..=6), stream.random_range(-1..=0));
    let heights: Vec<i32> = (0..places.len().div_ceil(2))
        .map(|pair| if pair < HOME.len() { 0 } else { terrace * stream.random_range(lowest..=1) })
        .collect();
    places.iter().enumerate().map(|(vertex, place)| place.extend(heights[vertex / 2])).collect()
}

/// Joins pairs of triangles into convex quadrilaterals, across the longest edges first.
fn merge_coplanar(points: &[IVec3], triangles: Vec<Vec<usize>>) -> Vec<Vec<usize>> {
    let mut seams: Vec<_> = triangles.iter().flat_map(|triangle| edges(triangle)).collect();
    // Mirrored seams sort side by side, so both halves of the map make the same choices.
    seams.sort_by_key(|&(a, b)| {
        (-points[a].truncate().distance_squared(points[b].truncate()), a.min(b) / 2, a.max(b) / 2)
    });
    let mut outlines = triangles;
    for (a, b) in seams {
        let beside = |edge: (usize, usize)| {
            let index = outlines
                .iter()
                .position(|outline| outline.len() == 3 && edges(outline).any(|own| own == edge))?;
            Some((index, outlines[index].iter().sum::<usize>() - a - b))
        };
        let Some(((left, left_tip), (right, right_tip))) = beside((a, b)).zip(beside((b, a))) else {
            continue;
        };
        let merged = vec![a, right_tip, b, left_tip];
        let corners: Vec<_> = merged.iter().map(|&vertex| points[vertex].truncate()).collect();
        if is_convex(&corners) && is_planar(points, &merged) {
            outlines[left] = merged;
            outlines.swap_remove(right);
        }
    }
    outlines
}
