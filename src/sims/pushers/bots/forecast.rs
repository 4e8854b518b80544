//! What a placing of the markers is worth to red, by running the colour rules forward with nothing moving.

use glam::DVec2;

use crate::sims::pushers::board::{MARKERS, Owner};
use crate::sims::pushers::game::{Game, MARKER_PATIENCE, Pressure, REGION_PATIENCE, TURNS, leader};
use crate::sims::pushers::map::Map;
use crate::sims::pushers::physics::MARKER_RADIUS;

const HORIZON: u32 = 100;
/// Changes that fall within this many turns of each other are taken together.
const TICK: u32 = 10;
/// A marker is worth this much area early on, and less over the last turns, as there is less time to use it.
const MARKER_WORTH: f64 = 420.0;
const MARKERS_FADE_OVER: f64 = 250.0;
/// Denying blue something is worth this share of having it.
const SPITE: f64 = 0.6;

/// The regions that a marker touches. No map's vertex is shared by many more than this holds.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Footing {
    regions: [u8; 11],
    count: u8,
}

impl Footing {
    pub fn at(map: &Map, point: DVec2) -> Self {
        let mut footing = Self::default();
        for (slot, region) in footing.regions.iter_mut().zip(map.regions_within(MARKER_RADIUS, point)) {
            *slot = region as u8;
            footing.count += 1;
        }
        footing
    }

    pub fn regions(&self) -> impl Iterator<Item = usize> {
        self.regions[..usize::from(self.count)].iter().map(|&region| region.into())
    }
}

pub struct Forecast<'a> {
    map: &'a Map,
    game: &'a Game,
    /// Scratch space, by region.
    owners: Vec<Owner>,
    pressures: Vec<Pressure>,
    markers_on: Vec<[u8; 3]>,
}

impl<'a> Forecast<'a> {
    pub fn new(map: &'a Map, game: &'a Game) -> Self {
        Self {
            map,
            game,
            owners: Vec::new(),
            pressures: Vec::new(),
            markers_on: vec![[0; 3]; map.regions.len()],
        }
    }

    /// `late` is a marker that only comes to its footing after some turns. Until then it counts for nothing.
    pub fn worth(&mut self, footings: &[Footing; MARKERS], late: Option<(usize, u32)>) -> f64 {
        let board = &self.game.board;
        self.owners.clone_from(&board.region_owners);
        self.pressures.clone_from(&self.game.region_pressure);
        let (mut marker_owners, mut marker_pressures) = (board.marker_owners, self.game.marker_pressure);
        let turns_left = TURNS.saturating_sub(self.game.turn);
        let (mut now, end) = (0, HORIZON.min(turns_left));
        let mut ground = [None; MARKERS];
        while now < end {
            let on_its_way = late.filter(|(_, delay)| now < *delay);
            let mut wait = on_its_way.map_or(end, |(_, delay)| delay.min(end)) - now;
            self.markers_on.fill([0; 3]);
            for (marker, footing) in footings.iter().enumerate() {
                let is_there = on_its_way.is_none_or(|(late, _)| late != marker);
                let mut colours = [0; 3];
                for region in footing.regions() {
                    self.markers_on[region][marker_owners[marker] as usize] += u8::from(is_there);
                    colours[self.owners[region] as usize] = 1;
                }
                ground[marker] = leader(colours)
                    .filter(|colour| *colour != marker_owners[marker] && (is_there || *colour != Owner::Red));
                wait = wait.min(marker_pressures[marker].turns_until(ground[marker], MARKER_PATIENCE));
            }
            let regions = 1..self.owners.len() - 1;
            let presser = |region: usize, owners: &[Owner]| {
                leader(self.markers_on[region]).filter(|colour| *colour != owners[region])
            };
            wait = regions.clone().fold(wait, |wait, region| {
                wait.min(self.pressures[region].turns_until(presser(region, &self.owners), REGION_PATIENCE))
            });
            wait = wait.next_multiple_of(TICK).min(end - now);

            for region in regions {
                let presser = presser(region, &self.owners);
                self.pressures[region].bear(&mut self.owners[region], presser, wait, REGION_PATIENCE);
            }
            for marker in 0..MARKERS {
                marker_pressures[marker].bear(
                    &mut marker_owners[marker],
                    ground[marker],
                    wait,
                    MARKER_PATIENCE,
                );
            }
            now += wait;
        }
        let share = |owner: Owner| [1.0, -SPITE, 0.0][owner as usize];
        let area: f64 = self
            .map
            .regions
            .iter()
            .zip(&self.owners)
            .map(|(region, owner)| f64::from(region.area) * share(*owner))
            .sum();
        let marker_worth =
            MARKER_WORTH * (f64::from(turns_left.saturating_sub(60)) / MARKERS_FADE_OVER).min(1.0);
        area + marker_worth * marker_owners.into_iter().map(share).sum::<f64>()
    }
}
