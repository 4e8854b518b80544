//! Random maps like the contest's: scatter mirrored vertices, triangulate, raise, and merge what is coplanar.

use std::ops::RangeInclusive;

use glam::{IVec2, IVec3, ivec2};
use rand::RngExt;

use super::check::{check, corners_of, is_convex, is_planar};
use super::{CENTRE, FIELD_SIDE, HOME_SIDE, Map, half_turn, lies_between, orientation};
use crate::base::geometry::edges;
use crate::base::random::{self, Stream};

/// What the contest's maps have.
const REGIONS: RangeInclusive<usize> = 26..=42;
const STEEPEST_PULL: RangeInclusive<f64> = 0.30..=0.43;
const MIN_AREA: u32 = 80;
const MIN_SPACING: i32 = 15;
/// The least distance from the field's edge to a vertex that is not on it.
const MIN_INSET: i32 = 14;
/// Vertices lie on a lattice with one of these pitches. Even coordinates make every area whole.
/// A coarse pitch gives a tidy map, and a fine one a craggy map.
const PITCHES: [i32; 4] = [2, 10, 10, 20];
const SIDE: i32 = FIELD_SIDE as i32;
const HOME: [IVec2; 4] = [ivec2(0, 0), ivec2(20, 0), ivec2(20, 20), ivec2(0, 20)];

impl Map {
    /// Rejection sampling: makes maps until one is legal and like the contest's.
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
    let twice_area =
        |corners: &Vec<usize>| orientation(places[corners[0]], places[corners[1]], places[corners[2]]);
    if triangles.iter().any(|triangle| twice_area(triangle) < 2 * MIN_AREA as i32) {
        return None;
    }
    let points = raise(&places, stream);
    let outlines = [merge_coplanar(&points, triangles), homes.to_vec()].concat();
    check(&points, &outlines).ok()?;
    let map = Map::sorted(&points, &outlines);
    let is_like_contest =
        REGIONS.contains(&map.regions.len()) && STEEPEST_PULL.contains(&map.steepest_pull());
    is_like_contest.then_some(map)
}

/// Poisson-disc sampling by dart throwing: a random place is kept if it is far enough from all the others.
fn scatter(stream: &mut Stream) -> Vec<IVec2> {
    let mut places = Vec::new();
    for corner in HOME.into_iter().chain([ivec2(SIDE, 0)]) {
        places.extend([corner, half_turn(corner)]);
    }
    let has_centre = stream.random::<bool>();
    let pitch = PITCHES[stream.random_range(0..PITCHES.len() as u32) as usize];
    let inset = pitch.max(MIN_INSET);
    let darts = stream.random_range(40..120);
    for dart in 0..darts {
        let mut coordinate = || stream.random_range(0..=SIDE / pitch) * pitch;
        // The first few go on the field's edges.
        let place = match dart {
            0..4 => ivec2(coordinate(), 0),
            4..8 => ivec2(0, coordinate()),
            _ => ivec2(coordinate(), coordinate()).clamp(IVec2::splat(inset), IVec2::splat(SIDE - inset)),
        };
        let twin = half_turn(place);
        let is_in_a_home = place.max_element().min(twin.max_element()) <= HOME_SIDE as i32;
        let is_near = |other: IVec2| other.distance_squared(place) < MIN_SPACING * MIN_SPACING;
        let is_crowded =
            is_near(twin) || (has_centre && is_near(CENTRE)) || places.iter().copied().any(is_near);
        if !is_in_a_home && !is_crowded {
            places.extend([place, twin]);
        }
    }
    if has_centre {
        places.push(CENTRE);
    }
    places
}

fn triangulate(places: &[IVec2], homes: &[Vec<usize>; 2]) -> Vec<Vec<usize>> {
    triangles_between(places, &greedy_edges(places, homes))
}

/// Greedy triangulation: joins the nearest pairs first, unless the edge would cross an earlier one.
/// An edge never crosses its mirror image, so the two always go in together.
fn greedy_edges(places: &[IVec2], homes: &[Vec<usize>; 2]) -> Vec<(usize, usize)> {
    let count = places.len();
    let twin = |vertex: usize| (vertex ^ 1).min(count - 1);
    let mut pairs: Vec<_> = (0..count).flat_map(|a| (0..a).map(move |b| (a, b))).collect();
    pairs.sort_by_key(|&(a, b)| places[a].distance_squared(places[b]));

    let mut joined: Vec<_> = homes.iter().flat_map(|home| edges(home)).collect();
    for (a, b) in pairs {
        // Whether r and s lie strictly on opposite sides of the line through p and q.
        let splits = |[p, q]: [usize; 2], [r, s]: [usize; 2]| {
            let side = |vertex: usize| orientation(places[p], places[q], places[vertex]).signum();
            side(r) * side(s) < 0
        };
        let is_blocked = homes.iter().any(|home| home.contains(&a) && home.contains(&b))
            || places.iter().any(|&place| lies_between(place, places[a], places[b]))
            || joined.iter().any(|&(c, d)| splits([a, b], [c, d]) && splits([c, d], [a, b]));
        if !is_blocked {
            joined.extend([(a, b), (twin(a), twin(b))]);
        }
    }
    joined
}

/// The counter-clockwise triangles of `joined` edges that have no vertex inside.
fn triangles_between(places: &[IVec2], joined: &[(usize, usize)]) -> Vec<Vec<usize>> {
    let count = places.len();
    let mut is_joined = vec![vec![false; count]; count];
    for &(a, b) in joined {
        is_joined[a][b] = true;
        is_joined[b][a] = true;
    }
    let is_face = |a: usize, b: usize, c: usize| {
        let is_inside = |&place: &IVec2| {
            edges(&[a, b, c]).all(|(from, to)| orientation(places[from], places[to], place) > 0)
        };
        is_joined[a][b]
            && is_joined[b][c]
            && is_joined[c][a]
            && orientation(places[a], places[b], places[c]) > 0
            && !places.iter().any(is_inside)
    };
    let mut triangles = Vec::new();
    for a in 0..count {
        for b in a + 1..count {
            for c in a + 1..count {
                if is_face(a, b, c) {
                    triangles.push(vec![a, b, c]);
                }
            }
        }
    }
    triangles
}

/// A few terraces, so that some neighbouring triangles come out coplanar.
fn raise(places: &[IVec2], stream: &mut Stream) -> Vec<IVec3> {
    let terrace_height = stream.random_range(2..=6);
    let lowest_terrace = stream.random_range(-1..=0);
    // One height for each mirrored pair. The homes come first, and stay flat.
    let heights: Vec<i32> = (0..places.len().div_ceil(2))
        .map(
            |pair| {
                if pair < HOME.len() { 0 } else { terrace_height * stream.random_range(lowest_terrace..=1) }
            },
        )
        .collect();
    places.iter().enumerate().map(|(vertex, place)| place.extend(heights[vertex / 2])).collect()
}

/// Joins pairs of triangles into convex quadrilaterals, across the longest edges first.
fn merge_coplanar(points: &[IVec3], triangles: Vec<Vec<usize>>) -> Vec<Vec<usize>> {
    let mut seams: Vec<_> = triangles.iter().flat_map(|triangle| edges(triangle)).collect();
    // Mirrored seams sort side by side, so both halves of the map make the same choices.
    seams.sort_by_key(|&(a, b)| {
        let length_squared = points[a].truncate().distance_squared(points[b].truncate());
        (-length_squared, a.min(b) / 2, a.max(b) / 2)
    });
    let mut outlines = triangles;
    for (a, b) in seams {
        // The unmerged triangle on an edge's left, and its third vertex.
        let beside = |edge: (usize, usize)| {
            let index = outlines
                .iter()
                .position(|outline| outline.len() == 3 && edges(outline).any(|own| own == edge))?;
            Some((index, outlines[index].iter().sum::<usize>() - a - b))
        };
        let Some((left, left_tip)) = beside((a, b)) else { continue };
        let Some((right, right_tip)) = beside((b, a)) else { continue };
        let merged = vec![a, right_tip, b, left_tip];
        if is_convex(&corners_of(points, &merged)) && is_planar(points, &merged) {
            outlines[left] = merged;
            outlines.swap_remove(right);
        }
    }
    outlines
}
