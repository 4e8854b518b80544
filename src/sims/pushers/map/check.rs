//! The rules that make a map legal, in exact integer arithmetic.

use std::collections::{BTreeSet, HashMap};

use glam::{I64Vec3, IVec2, IVec3, ivec2};

use super::{FIELD_SIDE, HOME_SIDE, half_turn, lies_between, turn};
use crate::geometry::edges;

const SIDE: i32 = FIELD_SIDE as i32;
/// Far steeper than a pusher can climb, and small enough for exact arithmetic.
const MAX_HEIGHT: i32 = 10_000;

/// What breaks a rule, by its place in the lists.
#[derive(Clone, Copy, Debug)]
pub enum Culprit {
    Vertex(usize),
    Region(usize),
}

pub type Breach = (Culprit, String);

pub fn check(points: &[IVec3], outlines: &[Vec<usize>]) -> Result<(), Breach> {
    let vertices = |rule: &dyn Fn(usize) -> Result<(), String>| {
        (0..points.len()).try_for_each(|index| rule(index).map_err(|broken| (Culprit::Vertex(index), broken)))
    };
    let regions = |rule: &mut dyn FnMut(&[usize]) -> Result<(), String>| {
        (0..outlines.len())
            .try_for_each(|index| rule(&outlines[index]).map_err(|broken| (Culprit::Region(index), broken)))
    };
    vertices(&|index| vertex_is_placed(points, index))?;
    regions(&mut |outline| region_is_sound(points, outline))?;
    tiles_the_field(points, outlines)?;
    vertices(&|index| {
        require(outlines.iter().flatten().any(|&vertex| vertex == index), "the vertex belongs to no region")?;
        let twin = half_turn(points[index].truncate()).extend(points[index].z);
        require(
            points.contains(&twin),
            format!("the map must be the same after a half turn, which needs a vertex at {twin}"),
        )
    })?;
    let corners_of = |outline: &[usize], place: fn(IVec2) -> IVec2| -> BTreeSet<[i32; 2]> {
        outline.iter().map(|&vertex| place(points[vertex].truncate()).into()).collect()
    };
    let shapes: Vec<_> = outlines.iter().map(|outline| corners_of(outline, |point| point)).collect();
    regions(&mut |outline| {
        let has_twin = shapes.contains(&corners_of(outline, half_turn));
        require(has_twin, "the map must be the same after a half turn, and this region has no twin")?;
        home_is_a_flat_square(points, outline)
    })
}

fn require(holds: bool, rule: impl Into<String>) -> Result<(), String> {
    if holds { Ok(()) } else { Err(rule.into()) }
}

fn vertex_is_placed(points: &[IVec3], index: usize) -> Result<(), String> {
    let (place, height) = (points[index].truncate(), points[index].z);
    require(place.min_element() >= 0 && place.max_element() <= SIDE, "x and y must be from 0 to 100")?;
    require((-MAX_HEIGHT..=MAX_HEIGHT).contains(&height), format!("z must be within ±{MAX_HEIGHT}"))?;
    require(
        points[..index].iter().all(|other| other.truncate() != place),
        format!("there is already a vertex at {place}"),
    )
}

fn region_is_sound(points: &[IVec3], outline: &[usize]) -> Result<(), String> {
    if let Some(vertex) = outline.iter().find(|&&vertex| vertex >= points.len()) {
        return Err(format!("there is no vertex {vertex}; they count from 0 to {}", points.len() - 1));
    }
    require(BTreeSet::from_iter(outline).len() == outline.len(), "a region cannot list a vertex twice")?;
    let corners: Vec<_> = outline.iter().map(|&vertex| points[vertex].truncate()).collect();
    let twice_area = twice_area(&corners);
    require(twice_area > 0, "a region must run counter-clockwise round some area")?;
    require(is_convex(&corners), "a region must be convex")?;
    require(
        twice_area % 2 == 0,
        format!("a region's area must be whole, and this one's is {}.5", twice_area / 2),
    )?;
    require(is_planar(points, outline), "a region must be planar")?;
    let on_border = |point: &&IVec3| edges(&corners).any(|(a, b)| lies_between(point.truncate(), a, b));
    match points.iter().find(on_border) {
        Some(point) => {
            Err(format!("a region must list every vertex on its boundary, and this one omits {point}"))
        }
        None => Ok(()),
    }
}

fn twice_area(corners: &[IVec2]) -> i32 {
    edges(corners).map(|(a, b)| a.perp_dot(b)).sum()
}

pub fn is_convex(corners: &[IVec2]) -> bool {
    edges(corners).all(|(a, b)| corners.iter().all(|&corner| turn(a, b, corner) >= 0))
}

pub fn is_planar(points: &[IVec3], outline: &[usize]) -> bool {
    let offset = |vertex: usize| (points[vertex] - points[outline[0]]).as_i64vec3();
    let normal: I64Vec3 = edges(outline).map(|(a, b)| offset(a).cross(offset(b))).sum();
    outline.iter().all(|&vertex| normal.dot(offset(vertex)) == 0)
}

/// Regions tile the field if each edge is walked once each way, or once along the field's border.
fn tiles_the_field(points: &[IVec3], outlines: &[Vec<usize>]) -> Result<(), Breach> {
    let walks = || {
        outlines
            .iter()
            .enumerate()
            .flat_map(|(region, outline)| edges(outline).map(move |edge| (edge, region)))
    };
    let walkers: HashMap<_, _> = walks().collect();
    for ((from, to), region) in walks() {
        let (a, b) = (points[from].truncate(), points[to].truncate());
        let on_border = (0..2).any(|axis| a[axis] == b[axis] && a[axis] % SIDE == 0);
        let fault = if walkers[&(from, to)] != region {
            "overlaps another"
        } else if !on_border && !walkers.contains_key(&(to, from)) {
            "has no neighbour"
        } else {
            continue;
        };
        return Err((
            Culprit::Region(region),
            format!("regions must tile the field, and this one {fault} at its edge from {a} to {b}"),
        ));
    }
    let area = |outline: &Vec<usize>| {
        twice_area(&outline.iter().map(|&vertex| points[vertex].truncate()).collect::<Vec<_>>()) / 2
    };
    let total: i32 = outlines.iter().map(area).sum();
    require(total == SIDE * SIDE, format!("regions must tile the field, and their areas add up to {total}"))
        .map_err(|broken| (Culprit::Region(outlines.len() - 1), broken))
}

fn home_is_a_flat_square(points: &[IVec3], outline: &[usize]) -> Result<(), String> {
    let corners: Vec<_> = outline.iter().map(|&vertex| points[vertex].truncate()).collect();
    let side = HOME_SIDE as i32;
    let is_square =
        twice_area(&corners) == 2 * side * side && corners.iter().all(|corner| corner.max_element() <= side);
    let is_flat = outline.iter().all(|&vertex| points[vertex].z == points[outline[0]].z);
    require(
        !corners.contains(&ivec2(0, 0)) || is_square && is_flat,
        "the region at (0, 0) is red's home, and must be a flat 20×20 square",
    )
}
