//! The rules of a turn: motion, then pressure on regions and markers, then the score.

use std::cmp::Ordering;

use serde::{Deserialize, Serialize};

use super::board::{Board, MARKERS, Moves, Owner, PUSHERS};
use super::map::Map;
use super::physics::{Bodies, Body, Contact, MARKER_RADIUS};

pub const TURNS: u32 = 900;
/// Turn ends in a row under one colour's pressure that change a region, and a marker.
pub const TURNS_TO_TAKE_REGION: u32 = 20;
pub const TURNS_TO_TAKE_MARKER: u32 = 40;

/// Upper limit on a position or velocity read from a file: far outside the field, and safe to square.
pub(super) const MAX_MAGNITUDE: f64 = 1e6;

/// Who is pressing a region or marker, and for how many turn ends in a row.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Pressure {
    pub by: Option<Owner>,
    pub turns: u32,
}

impl Pressure {
    /// Adds `turns` turn ends under `presser`, and changes `owner` once there have been `needed` in a row.
    pub fn apply(&mut self, owner: &mut Owner, presser: Option<Owner>, turns: u32, needed: u32) {
        let by = presser.filter(|presser| presser != owner);
        let turns = if by == self.by { self.turns.saturating_add(turns) } else { turns };
        *self = match by {
            Some(winner) if turns >= needed => {
                *owner = winner;
                Self::default()
            }
            Some(_) => Self { by, turns },
            None => Self::default(),
        };
    }

    /// How long `presser` would need to change the colour.
    pub fn turns_until(self, presser: Option<Owner>, needed: u32) -> u32 {
        match presser {
            None => u32::MAX,
            _ if presser == self.by => needed.saturating_sub(self.turns).max(1),
            _ => needed,
        }
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Game {
    pub turn: u32,
    pub board: Board,
    pub region_pressure: Vec<Pressure>,
    pub marker_pressure: [Pressure; MARKERS],
    /// Red's and blue's areas summed over the turns, which breaks a tie.
    pub area_sums: [u32; 2],
}

impl Game {
    pub fn new(map: &Map) -> Self {
        let mut game = Self {
            turn: 0,
            board: Board::new(map),
            region_pressure: vec![Pressure::default(); map.regions.len()],
            marker_pressure: [Pressure::default(); MARKERS],
            area_sums: [0; 2],
        };
        game.bodies().feel_the_ground(map);
        game
    }

    /// Whether one that came from a file can be played on `map`.
    pub fn fits(&self, map: &Map) -> bool {
        let is_in_range =
            |body: &Body| body.position.abs().max(body.velocity.abs()).max_element() <= MAX_MAGNITUDE;
        self.board.bodies.iter().all(is_in_range)
            && self.board.region_owners.len() == map.regions.len()
            && self.region_pressure.len() == map.regions.len()
    }

    fn bodies(&mut self) -> Bodies<'_> {
        Bodies { all: &mut self.board.bodies, pushers: PUSHERS }
    }

    /// Plays one turn with red's and blue's accelerations, both in field coordinates.
    pub fn play(&mut self, map: &Map, moves: [Moves; 2]) {
        self.play_watched(map, moves, |_, _, _| {});
    }

    /// As [`Self::play`]; see [`Bodies::fly`] for `watch`.
    pub fn play_watched(
        &mut self,
        map: &Map,
        moves: [Moves; 2],
        watch: impl FnMut(f64, Option<Contact>, &[Body]),
    ) {
        for (pusher, &acceleration) in self.board.bodies.iter_mut().zip(moves.as_flattened()) {
            pusher.steer(acceleration);
        }
        self.bodies().fly(watch);
        self.bodies().feel_the_ground(map);
        self.end_turn(map);
    }

    /// Judges pressure on the bodies' present places, and keeps the score.
    pub fn end_turn(&mut self, map: &Map) {
        let board = &mut self.board;
        let mut markers_on = vec![[0u8; 3]; map.regions.len()];
        let mut colours_touched = [[false; 3]; MARKERS];
        for (index, marker) in board.markers().iter().enumerate() {
            for region in map.regions_within(MARKER_RADIUS, marker.position) {
                markers_on[region][board.marker_owners[index] as usize] += 1;
                colours_touched[index][board.region_owners[region] as usize] = true;
            }
        }
        // The first and last regions are the homes, which never change.
        for (region, &markers) in markers_on.iter().enumerate().take(map.regions.len() - 1).skip(1) {
            let owner = &mut board.region_owners[region];
            self.region_pressure[region].apply(owner, leader(markers), 1, TURNS_TO_TAKE_REGION);
        }
        for (marker, colours) in colours_touched.into_iter().enumerate() {
            // Only a marker that touches a single colour is pressed.
            let presser = leader(colours.map(u8::from));
            self.marker_pressure[marker].apply(
                &mut board.marker_owners[marker],
                presser,
                1,
                TURNS_TO_TAKE_MARKER,
            );
        }
        // No game comes near the limits, but these counts can come from a file or from another engine.
        for side in Owner::SIDES {
            let sum = &mut self.area_sums[side as usize];
            *sum = sum.saturating_add(board.area(map, side));
        }
        self.turn = self.turn.saturating_add(1);
    }

    /// Who is ahead; none for a tie.
    pub fn leader(&self, map: &Map) -> Option<Owner> {
        let [red, blue] =
            Owner::SIDES.map(|side| (self.board.area(map, side), self.area_sums[side as usize]));
        match red.cmp(&blue) {
            Ordering::Greater => Some(Owner::Red),
            Ordering::Less => Some(Owner::Blue),
            Ordering::Equal => None,
        }
    }
}

/// The colour that counts strictly more than each of the others.
pub fn leader([red, blue, grey]: [u8; 3]) -> Option<Owner> {
    if red > blue.max(grey) {
        Some(Owner::Red)
    } else if blue > red.max(grey) {
        Some(Owner::Blue)
    } else if grey > red.max(blue) {
        Some(Owner::Grey)
    } else {
        None
    }
}
