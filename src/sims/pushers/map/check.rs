//! The rules that make a map legal, in exact integer arithmetic.

use std::collections::{BTreeSet, HashMap};

use glam::{I64Vec3, IVec2, IVec3};

use super::{FIELD_SIDE, HOME_SIDE, half_turn, lies_between, orientation};
use crate::base::geometry::edges;

const SIDE: i32 = FIELD_SIDE as i32;
/// Far steeper than a pusher can climb, and small enough for exact arithmetic.
const MAX_HEIGHT: i32 = 10_000;

/// What breaks a rule, by its place in the lists.
#[derive(Clone, Copy, Debug)]
pub enum Culprit {
    Vertex(usize),
    Region(usize),
}

/// A broken rule, in words, and what breaks it.
pub type Violation = (Culprit, String);

/// Each rule may assume the ones before it, such as that every index is in range.
pub fn check(points: &[IVec3], outlines: &[Vec<usize>]) -> Result<(), Violation> {
    for index in 0..points.len() {
        check_vertex(points, index).map_err(|rule| (Culprit::Vertex(index), rule))?;
    }
    for (index, outline) in outlines.iter().enumerate() {
        check_region(points, outline).map_err(|rule| (Culprit::Region(index), rule))?;
    }
    check_tiling(points, outlines)?;
    for index in 0..points.len() {
        let blame = |rule| (Culprit::Vertex(index), rule);
        let is_used = outlines.iter().any(|outline| outline.contains(&index));
        require(is_used, "the vertex belongs to no region").map_err(blame)?;
        check_vertex_has_twin(points, index).map_err(blame)?;
    }
    let shapes: Vec<_> = outlines.iter().map(|outline| corner_set(corners_of(points, outline))).collect();
    for (index, outline) in outlines.iter().enumerate() {
        let blame = |rule| (Culprit::Region(index), rule);
        let twin = corner_set(corners_of(points, outline).into_iter().map(half_turn));
        require(
            shapes.contains(&twin),
            "the map must be the same after a half turn, and this region has no twin",
        )
        .map_err(blame)?;
        check_home(points, outline).map_err(blame)?;
    }
    Ok(())
}

/// An outline's corners as seen from above.
pub fn corners_of(points: &[IVec3], outline: &[usize]) -> Vec<IVec2> {
    outline.iter().map(|&vertex| points[vertex].truncate()).collect()
}

/// Equal for two convex polygons of the same shape and place, whichever corner each starts from.
fn corner_set(corners: impl IntoIterator<Item = IVec2>) -> BTreeSet<[i32; 2]> {
    corners.into_iter().map(Into::into).collect()
}

fn check_vertex_has_twin(points: &[IVec3], index: usize) -> Result<(), String> {
    let twin = half_turn(points[index].truncate()).extend(points[index].z);
    require(
        points.contains(&twin),
        format!("the map must be the same after a half turn, which needs a vertex at {twin}"),
    )
}

fn require(holds: bool, rule: impl Into<String>) -> Result<(), String> {
    if holds { Ok(()) } else { Err(rule.into()) }
}

fn check_vertex(points: &[IVec3], index: usize) -> Result<(), String> {
    let place = points[index].truncate();
    let height = points[index].z;
    require(place.min_element() >= 0 && place.max_element() <= SIDE, "x and y must be from 0 to 100")?;
    require((-MAX_HEIGHT..=MAX_HEIGHT).contains(&height), format!("z must be within ±{MAX_HEIGHT}"))?;
    require(
        points[..index].iter().all(|other| other.truncate() != place),
        format!("there is already a vertex at {place}"),
    )
}

fn check_region(points: &[IVec3], outline: &[usize]) -> Result<(), String> {
    if let Some(vertex) = outline.iter().find(|&&vertex| vertex >= points.len()) {
        return Err(format!("there is no vertex {vertex}; they count from 0 to {}", points.len() - 1));
    }
    require(BTreeSet::from_iter(outline).len() == outline.len(), "a region cannot list a vertex twice")?;
    let corners = corners_of(points, outline);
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

/// The shoelace formula; positive if the corners run counter-clockwise.
fn twice_area(corners: &[IVec2]) -> i32 {
    edges(corners).map(|(a, b)| a.perp_dot(b)).sum()
}

pub fn is_convex(corners: &[IVec2]) -> bool {
    edges(corners).all(|(a, b)| corners.iter().all(|&corner| orientation(a, b, corner) >= 0))
}

pub fn is_planar(points: &[IVec3], outline: &[usize]) -> bool {
    let offset = |vertex: usize| (points[vertex] - points[outline[0]]).as_i64vec3();
    let normal: I64Vec3 = edges(outline).map(|(a, b)| offset(a).cross(offset(b))).sum();
    outline.iter().all(|&vertex| normal.dot(offset(vertex)) == 0)
}

/// Regions tile the field if each edge is walked once each way, or once along the field's border.
fn check_tiling(points: &[IVec3], outlines: &[Vec<usize>]) -> Result<(), Violation> {
    let directed_edges = || {
        outlines
            .iter()
            .enumerate()
            .flat_map(|(region, outline)| edges(outline).map(move |edge| (edge, region)))
    };
    let edge_owners: HashMap<_, _> = directed_edges().collect();
    for ((from, to), region) in directed_edges() {
        let (a, b) = (points[from].truncate(), points[to].truncate());
        let on_border = (0..2).any(|axis| a[axis] == b[axis] && a[axis] % SIDE == 0);
        let fault = if edge_owners[&(from, to)] != region {
            "overlaps another"
        } else if !on_border && !edge_owners.contains_key(&(to, from)) {
            "has no neighbour"
        } else {
            continue;
        };
        return Err((
            Culprit::Region(region),
            format!("regions must tile the field, and this one {fault} at its edge from {a} to {b}"),
        ));
    }
    let total: i32 = outlines.iter().map(|outline| twice_area(&corners_of(points, outline)) / 2).sum();
    require(total == SIDE * SIDE, format!("regions must tile the field, and their areas add up to {total}"))
        .map_err(|broken| (Culprit::Region(outlines.len() - 1), broken))
}

fn check_home(points: &[IVec3], outline: &[usize]) -> Result<(), String> {
    let corners = corners_of(points, outline);
    if !corners.contains(&IVec2::ZERO) {
        return Ok(());
    }
    let side = HOME_SIDE as i32;
    let is_square =
        twice_area(&corners) == 2 * side * side && corners.iter().all(|corner| corner.max_element() <= side);
    let is_flat = outline.iter().all(|&vertex| points[vertex].z == points[outline[0]].z);
    require(is_square && is_flat, "the region at (0, 0) is red's home, and must be a flat 20×20 square")
}
