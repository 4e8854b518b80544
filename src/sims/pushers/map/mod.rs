//! The field: convex, planar regions that tile a square and look the same after a half turn.

mod check;
mod generate;
mod text;

use glam::{DVec2, IVec2, IVec3, ivec2};

use crate::base::geometry::{Rect, edges, nearest_on_segment, signed_area};

pub const FIELD_SIDE: f64 = 100.0;
pub const HOME_SIDE: f64 = 20.0;
const CENTRE: IVec2 = ivec2(50, 50);
/// The most vertices, and the most regions.
const MAX_PARTS: usize = 200;

#[derive(Clone, Debug, PartialEq)]
pub struct Region {
    /// Indices of the map's vertices, counter-clockwise.
    pub vertices: Vec<usize>,
    pub corners: Vec<DVec2>,
    pub area: u32,
    /// What a body on it gains in velocity each turn.
    pub pull: DVec2,
    bounds: Rect,
}

impl Region {
    fn new(vertices: Vec<usize>, points: &[IVec3]) -> Self {
        let corners: Vec<_> = vertices.iter().map(|&vertex| points[vertex].truncate().as_dvec2()).collect();
        // Newell's method for a polygon's normal.
        let cross = |(a, b): (usize, usize)| points[a].as_dvec3().cross(points[b].as_dvec3());
        let normal = edges(&vertices).map(cross).sum::<glam::DVec3>().normalize();
        Self {
            area: signed_area(&corners) as u32,
            pull: normal.truncate() * normal.z,
            bounds: Rect::around(corners.iter().copied()),
            vertices,
            corners,
        }
    }

    /// The contest's order: red's home first, blue's last, and the rest by the mean of their corners.
    fn sort_key(&self) -> impl Ord + use<> {
        let is_red_home = self.corners.contains(&DVec2::ZERO);
        let is_blue_home = self.corners.contains(&DVec2::splat(FIELD_SIDE));
        let offsets: IVec2 = self.corners.iter().map(|corner| corner.as_ivec2() - CENTRE).sum();
        let mean = offsets / self.corners.len() as i32;
        // The exact mean breaks ties, which keeps mirrored regions at mirrored places.
        let exact = (offsets.as_dvec2() * 1e6 / self.corners.len() as f64).as_i64vec2();
        (!is_red_home, is_blue_home, mean.y, mean.x, exact.y, exact.x)
    }

    pub fn centre(&self) -> DVec2 {
        self.corners.iter().sum::<DVec2>() / self.corners.len() as f64
    }

    pub fn strictly_contains(&self, point: DVec2) -> bool {
        self.bounds.contains(point) && edges(&self.corners).all(|(a, b)| (b - a).perp_dot(point - a) > 0.0)
    }

    /// Whether `point` is inside, or less than `reach` away.
    pub fn is_within(&self, reach: f64, point: DVec2) -> bool {
        let is_near = |(a, b)| nearest_on_segment(point, a, b).distance_squared(point) < reach * reach;
        self.bounds.grown(reach).contains(point)
            && (self.strictly_contains(point) || edges(&self.corners).any(is_near))
    }
}

/// A legal map in the contest's order: red's home first, blue's last, and region i mirroring R − 1 − i.
#[derive(Clone, Debug, PartialEq)]
pub struct Map {
    pub vertices: Vec<IVec3>,
    pub regions: Vec<Region>,
}

impl Map {
    /// Sorts the parts of a map that has passed [`check::check`].
    fn sorted(points: &[IVec3], outlines: &[Vec<usize>]) -> Self {
        let mut vertices = points.to_vec();
        vertices.sort_by_key(|vertex| (vertex.x, vertex.y));
        let renumbered = |&old: &usize| {
            let IVec3 { x, y, .. } = points[old];
            vertices.partition_point(|vertex| (vertex.x, vertex.y) < (x, y))
        };
        let mut regions: Vec<_> = outlines
            .iter()
            .map(|outline| Region::new(outline.iter().map(renumbered).collect(), &vertices))
            .collect();
        regions.sort_by_cached_key(Region::sort_key);
        Self { vertices, regions }
    }

    /// The slope's pull at `point`; none on a border between regions.
    pub fn pull_at(&self, point: DVec2) -> DVec2 {
        self.regions
            .iter()
            .find(|region| region.strictly_contains(point))
            .map_or(DVec2::ZERO, |region| region.pull)
    }

    /// The indices of the regions that hold `point` or come within `reach` of it.
    pub fn regions_within(&self, reach: f64, point: DVec2) -> impl Iterator<Item = usize> {
        (0..self.regions.len()).filter(move |&region| self.regions[region].is_within(reach, point))
    }

    pub fn steepest_pull(&self) -> f64 {
        self.regions.iter().map(|region| region.pull.length()).fold(0.0, f64::max)
    }

    pub fn vertex_position(&self, vertex: usize) -> DVec2 {
        self.vertices[vertex].truncate().as_dvec2()
    }

    /// The indices of the regions that meet at a vertex.
    pub fn regions_at(&self, vertex: usize) -> impl Iterator<Item = usize> {
        (0..self.regions.len()).filter(move |&region| self.regions[region].vertices.contains(&vertex))
    }
}

/// Where a point is after a half turn of the field.
fn half_turn(point: IVec2) -> IVec2 {
    FIELD_SIDE as i32 - point
}

/// Twice the area of a triangle; positive if it runs counter-clockwise.
fn orientation(a: IVec2, b: IVec2, c: IVec2) -> i32 {
    (b - a).perp_dot(c - a)
}

/// Whether `point` is on the segment, and not one of its ends.
fn lies_between(point: IVec2, a: IVec2, b: IVec2) -> bool {
    orientation(a, b, point) == 0 && (a - point).dot(b - point) < 0
}
