//! What a placing of the markers is worth to red, by running the colour rules forward with nothing moving.

use std::ops::Range;

use glam::DVec2;

use crate::sims::pushers::board::{MARKERS, Owner};
use crate::sims::pushers::game::{Game, Pressure, TURNS, TURNS_TO_TAKE_MARKER, TURNS_TO_TAKE_REGION, leader};
use crate::sims::pushers::map::Map;
use crate::sims::pushers::physics::MARKER_RADIUS;

/// How many turns ahead a forecast looks.
const HORIZON: u32 = 100;
/// Changes that fall within this many turns of each other are taken together.
const TICK: u32 = 10;
/// A marker is worth this much area early on, and less over the last turns, as there is less time to use it.
const MARKER_WORTH: f64 = 420.0;
const MARKERS_FADE_OVER: f64 = 250.0;
/// With this few turns left, a marker is worth nothing.
const MARKERS_WORTHLESS_AT: u32 = 60;
/// Denying blue something is worth this share of having it.
const OPPONENT_WEIGHT: f64 = 0.6;

/// The regions that a marker touches. No map's vertex is shared by many more than this holds.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct TouchedRegions {
    regions: [u8; 11],
    count: u8,
}

impl TouchedRegions {
    pub fn at(map: &Map, point: DVec2) -> Self {
        let mut touched = Self::default();
        for (slot, region) in touched.regions.iter_mut().zip(map.regions_within(MARKER_RADIUS, point)) {
            *slot = region as u8;
            touched.count += 1;
        }
        touched
    }

    pub fn regions(&self) -> impl Iterator<Item = usize> {
        self.regions[..usize::from(self.count)].iter().map(|&region| region.into())
    }
}

/// A marker that reaches its place only after `delay` turns. Until then it presses no region.
#[derive(Clone, Copy)]
pub struct InTransit {
    pub marker: usize,
    pub delay: u32,
}

pub struct Forecast<'a> {
    map: &'a Map,
    game: &'a Game,
    // The forecast's own copy of the colours, kept between calls to save allocating it.
    region_owners: Vec<Owner>,
    region_pressure: Vec<Pressure>,
    marker_owners: [Owner; MARKERS],
    marker_pressure: [Pressure; MARKERS],
    /// By region, how many markers of each colour touch it.
    markers_on: Vec<[u8; 3]>,
}

impl<'a> Forecast<'a> {
    pub fn new(map: &'a Map, game: &'a Game) -> Self {
        Self {
            map,
            game,
            region_owners: Vec::new(),
            region_pressure: Vec::new(),
            marker_owners: game.board.marker_owners,
            marker_pressure: game.marker_pressure,
            markers_on: vec![[0; 3]; map.regions.len()],
        }
    }

    /// Red's score at the horizon, if the markers stay where `placement` has them.
    pub fn worth(&mut self, placement: &[TouchedRegions; MARKERS], in_transit: Option<InTransit>) -> f64 {
        self.reset();
        let turns_left = TURNS.saturating_sub(self.game.turn);
        let end = HORIZON.min(turns_left);
        let mut now = 0;
        // Discrete-event simulation: time jumps to the next change of colour, or to the marker's arrival.
        while now < end {
            let in_transit = in_transit.filter(|transit| now < transit.delay);
            let next_stop = in_transit.map_or(end, |transit| transit.delay.min(end));
            let marker_pressers = self.place_markers(placement, in_transit.map(|transit| transit.marker));
            let until_event = self.turns_until_change(&marker_pressers).min(next_stop - now);
            let turns = until_event.next_multiple_of(TICK).min(end - now);
            self.apply_pressure(&marker_pressers, turns);
            now += turns;
        }
        self.score(turns_left)
    }

    fn reset(&mut self) {
        self.region_owners.clone_from(&self.game.board.region_owners);
        self.region_pressure.clone_from(&self.game.region_pressure);
        self.marker_owners = self.game.board.marker_owners;
        self.marker_pressure = self.game.marker_pressure;
    }

    /// Counts the markers on each region, and returns the colour that presses each marker.
    fn place_markers(
        &mut self,
        placement: &[TouchedRegions; MARKERS],
        absent: Option<usize>,
    ) -> [Option<Owner>; MARKERS] {
        self.markers_on.fill([0; 3]);
        let mut pressers = [None; MARKERS];
        for (marker, touched) in placement.iter().enumerate() {
            let owner = self.marker_owners[marker];
            let is_there = absent != Some(marker);
            let mut colours_touched = [0; 3];
            for region in touched.regions() {
                self.markers_on[region][owner as usize] += u8::from(is_there);
                colours_touched[self.region_owners[region] as usize] = 1;
            }
            // Pessimistic: a marker in transit can be lost already, and cannot yet be won.
            pressers[marker] = leader(colours_touched)
                .filter(|&colour| colour != owner && (is_there || colour != Owner::Red));
        }
        pressers
    }

    /// All but the first and last, which are the homes and never change.
    fn contested_regions(&self) -> Range<usize> {
        1..self.region_owners.len() - 1
    }

    fn region_presser(&self, region: usize) -> Option<Owner> {
        leader(self.markers_on[region]).filter(|&colour| colour != self.region_owners[region])
    }

    fn turns_until_change(&self, marker_pressers: &[Option<Owner>; MARKERS]) -> u32 {
        let mut soonest = u32::MAX;
        for (pressure, &presser) in self.marker_pressure.iter().zip(marker_pressers) {
            soonest = soonest.min(pressure.turns_until(presser, TURNS_TO_TAKE_MARKER));
        }
        for region in self.contested_regions() {
            let presser = self.region_presser(region);
            soonest = soonest.min(self.region_pressure[region].turns_until(presser, TURNS_TO_TAKE_REGION));
        }
        soonest
    }

    fn apply_pressure(&mut self, marker_pressers: &[Option<Owner>; MARKERS], turns: u32) {
        for region in self.contested_regions() {
            let presser = self.region_presser(region);
            self.region_pressure[region].apply(
                &mut self.region_owners[region],
                presser,
                turns,
                TURNS_TO_TAKE_REGION,
            );
        }
        for (marker, &presser) in marker_pressers.iter().enumerate() {
            self.marker_pressure[marker].apply(
                &mut self.marker_owners[marker],
                presser,
                turns,
                TURNS_TO_TAKE_MARKER,
            );
        }
    }

    /// In units of area.
    fn score(&self, turns_left: u32) -> f64 {
        let weight = |owner: Owner| [1.0, -OPPONENT_WEIGHT, 0.0][owner as usize];
        let regions = self.map.regions.iter().zip(&self.region_owners);
        let area: f64 = regions.map(|(region, &owner)| f64::from(region.area) * weight(owner)).sum();
        let markers: f64 = self.marker_owners.into_iter().map(weight).sum();
        let useful_turns = f64::from(turns_left.saturating_sub(MARKERS_WORTHLESS_AT));
        let marker_worth = MARKER_WORTH * (useful_turns / MARKERS_FADE_OVER).min(1.0);
        area + marker_worth * markers
    }
}
