//! The shape of the box: −1 < x < 1, y < 1, and above a ground through the origin.

use anyhow::{Result, ensure};
use glam::{DVec2, dvec2};

use crate::base::geometry::{edges, signed_area};

/// A particle this near a wall counts as inside.
const TOLERANCE: f64 = 1e-9;
/// The box is as deep as its ground is steep, and beyond this its corner is lost in rounding.
const MAX_STEEPNESS: f64 = 1e12;

/// The inside is where `normal · p ≥ offset`.
#[derive(Clone, Copy)]
pub struct Wall {
    pub normal: DVec2,
    offset: f64,
}

impl Wall {
    /// Negative outside, in units of the normal's length.
    pub fn clearance(self, point: DVec2) -> f64 {
        self.normal.dot(point) - self.offset
    }

    pub fn reflect(self, vector: DVec2) -> DVec2 {
        vector - self.normal * (2.0 * self.normal.dot(vector) / self.normal.length_squared())
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Walls {
    /// The ground's normal, with its larger component scaled to 1.
    ground: DVec2,
}

impl Walls {
    pub fn new(ground: DVec2) -> Result<Self> {
        ensure!(ground.is_finite(), "`ground` is {ground}, which is not finite");
        ensure!(ground.y > 0.0, "`ground` is {ground}, and its y must be positive");
        ensure!(
            ground.x.abs() <= MAX_STEEPNESS * ground.y,
            "`ground` is {ground}, which is steeper than {MAX_STEEPNESS:e} to 1"
        );
        Ok(Self { ground: ground / ground.abs().max_element() })
    }

    pub fn all(self) -> [Wall; 4] {
        let side = |normal| Wall { normal, offset: -1.0 };
        [side(DVec2::X), side(DVec2::NEG_X), side(DVec2::NEG_Y), self.ground()]
    }

    fn ground(self) -> Wall {
        Wall { normal: self.ground, offset: 0.0 }
    }

    #[inline]
    pub fn strictly_contain(self, point: DVec2) -> bool {
        // `&` leaves the stepping loop one branch, where `&&` would give it three.
        (point.x.abs() < 1.0) & (point.y < 1.0) & (self.ground.dot(point) > 0.0)
    }

    /// Counts a point on a wall, or within [`TOLERANCE`] of it, as inside.
    pub fn contain(self, point: DVec2) -> bool {
        self.all().iter().all(|wall| wall.clearance(point) >= -TOLERANCE * wall.normal.length())
    }

    /// Projects a point that rounding has carried outside back onto the walls.
    pub fn confine(self, point: DVec2) -> DVec2 {
        let sunk = self.ground.dot(point).min(0.0);
        let lifted = point - self.ground * (sunk / self.ground.length_squared());
        dvec2(lifted.x.clamp(-1.0, 1.0), lifted.y.min(1.0))
    }

    /// A place inside for a particle that a change of ground has buried: its mirror image in the ground,
    /// scaled towards the origin if that is beyond another wall.
    pub fn dig_out(self, point: DVec2) -> DVec2 {
        let mirrored = self.ground().reflect(point);
        let overshoot = mirrored.x.abs().max(mirrored.y).max(1.0);
        self.confine(mirrored / overshoot)
    }

    /// Counter-clockwise: three for a wedge, otherwise four.
    pub fn corners(self) -> Vec<DVec2> {
        let slope = -self.ground.x / self.ground.y;
        match slope {
            ..=-1.0 => vec![dvec2(1.0, slope), dvec2(1.0, 1.0), dvec2(1.0 / slope, 1.0)],
            1.0.. => vec![dvec2(-1.0, -slope), dvec2(1.0 / slope, 1.0), dvec2(-1.0, 1.0)],
            _ => vec![dvec2(-1.0, -slope), dvec2(1.0, slope), dvec2(1.0, 1.0), dvec2(-1.0, 1.0)],
        }
    }

    pub fn area(self) -> f64 {
        signed_area(&self.corners())
    }

    pub fn perimeter(self) -> f64 {
        edges(&self.corners()).map(|(from, to)| from.distance(to)).sum()
    }
}
