//! Everything that a bot can see: where the bodies are, and who owns what.

use std::borrow::Cow;

use glam::{DVec2, dvec2};
use serde::{Deserialize, Serialize};

use super::map::{FIELD_SIDE, Map};
use super::physics::Body;

pub const PUSHERS_PER_SIDE: usize = 3;
pub const PUSHERS: usize = 6;
pub const MARKERS: usize = 22;

/// One side's accelerations for a turn.
pub type Moves = [DVec2; PUSHERS_PER_SIDE];

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Owner {
    Red,
    Blue,
    Grey,
}

impl Owner {
    pub const ALL: [Self; 3] = [Self::Red, Self::Blue, Self::Grey];
    pub const SIDES: [Self; 2] = [Self::Red, Self::Blue];

    pub fn name(self) -> &'static str {
        ["red", "blue", "grey"][self as usize]
    }

    pub fn opponent(self) -> Self {
        [Self::Blue, Self::Red, Self::Grey][self as usize]
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Board {
    /// Red's pushers, blue's pushers, and the markers.
    pub bodies: [Body; PUSHERS + MARKERS],
    pub marker_owners: [Owner; MARKERS],
    pub region_owners: Vec<Owner>,
}

impl Board {
    /// At rest in the starting places.
    pub fn new(map: &Map) -> Self {
        let red_pushers = vec![dvec2(5.0, 10.0), dvec2(5.0, 5.0), dvec2(10.0, 5.0)];
        let mut near_markers = vec![dvec2(5.0, 15.0), dvec2(10.0, 10.0), dvec2(15.0, 5.0)];
        let red_markers = near_markers.len();
        // The grey ones stand in a diagonal row across red's half.
        for index in 0..8 {
            near_markers.push(dvec2(5.0, 75.0) + dvec2(10.0, -10.0) * f64::from(index));
        }
        let places = [with_mirror_images(red_pushers), with_mirror_images(near_markers)].concat();
        let regions = map.regions.len();
        Self {
            bodies: std::array::from_fn(|index| Body { position: places[index], velocity: DVec2::ZERO }),
            marker_owners: std::array::from_fn(|index| starting_owner(index, MARKERS, red_markers)),
            region_owners: (0..regions).map(|index| starting_owner(index, regions, 1)).collect(),
        }
    }

    pub fn pushers(&self) -> &[Body] {
        &self.bodies[..PUSHERS]
    }

    pub fn markers(&self) -> &[Body] {
        &self.bodies[PUSHERS..]
    }

    pub fn area(&self, map: &Map, owner: Owner) -> u32 {
        map.regions
            .iter()
            .zip(&self.region_owners)
            .filter(|(_, own)| **own == owner)
            .map(|(region, _)| region.area)
            .sum()
    }

    pub fn marker_count(&self, owner: Owner) -> usize {
        self.marker_owners.iter().filter(|own| **own == owner).count()
    }

    /// Each side sees itself as red.
    pub fn as_seen_by(&self, side: Owner) -> Cow<'_, Self> {
        if side == Owner::Blue { Cow::Owned(self.mirrored()) } else { Cow::Borrowed(self) }
    }

    /// The board as blue sees it: turned half round, with itself as red.
    pub fn mirrored(&self) -> Self {
        let mut mirrored = self.clone();
        for body in &mut mirrored.bodies {
            *body = Body { position: half_turn(body.position), velocity: -body.velocity };
        }
        mirrored.bodies[..PUSHERS].reverse();
        mirrored.bodies[PUSHERS..].reverse();
        for owners in [&mut mirrored.marker_owners[..], &mut mirrored.region_owners] {
            owners.reverse();
            for owner in owners {
                *owner = owner.opponent();
            }
        }
        mirrored
    }
}

/// Appends blue's half in reverse, so that item i mirrors item n − 1 − i.
fn with_mirror_images(places: Vec<DVec2>) -> Vec<DVec2> {
    let images = places.iter().rev().map(|&place| half_turn(place)).collect();
    [places, images].concat()
}

/// Of `count` things, the first `per_side` are red, the last `per_side` blue, and the rest grey.
fn starting_owner(index: usize, count: usize, per_side: usize) -> Owner {
    if index < per_side {
        Owner::Red
    } else if index >= count - per_side {
        Owner::Blue
    } else {
        Owner::Grey
    }
}

/// Where a point is after turning the field 180° about its centre.
pub fn half_turn(point: DVec2) -> DVec2 {
    FIELD_SIDE - point
}

/// Blue's answer to the mirrored board, as accelerations on the real one.
pub fn mirrored_moves([first, second, third]: Moves) -> Moves {
    [-third, -second, -first]
}
