//! The `planner` bot. A free pusher weighs taking each marker to each useful spot, by what a forecast says
//! that gains over the turns that it takes. That one measure covers claiming ground, rescuing a marker,
//! clearing one away and capturing one. The work is bounded by counts, so it plays the same on any machine.

use glam::{DVec2, dvec2};
use serde::{Deserialize, Serialize};

use super::Errand;
use super::forecast::{Forecast, InTransit, TouchedRegions};
use super::lookahead::{best_push, resting_place};
use super::pushing::arrival_velocity;
use crate::base::geometry::edges;
use crate::sims::pushers::board::{Board, MARKERS, Moves, Owner, PUSHERS_PER_SIDE};
use crate::sims::pushers::game::Game;
use crate::sims::pushers::map::{FIELD_SIDE, HOME_SIDE, Map};
use crate::sims::pushers::physics::{Body, MARKER_RADIUS, PUSHER_RADIUS};

/// Upper limit on the errands that one choice evaluates. The quickest are kept.
const MAX_CANDIDATES: usize = 1200;
/// The turns between comparisons of a pusher's errand with the alternatives.
const REVIEW_EVERY: u32 = 6;
/// Hysteresis: an alternative must be this many times better to replace the present errand.
const SWITCH_FACTOR: f64 = 1.4;
/// The least gain, in units of area, that is worth an errand.
const MIN_GAIN: f64 = 30.0;

// For estimating how long an errand takes. Speeds are in units a turn.
const RUNNING_SPEED: f64 = 4.5;
const PUSHING_SPEED: f64 = 2.2;
const LINE_UP_TURNS: f64 = 3.0;
/// A marker against an edge has to be knocked off it first.
const LINE_UP_TURNS_AT_EDGE: f64 = 9.0;
/// Added to every errand's length, so that very short ones are not overrated.
const OVERHEAD_TURNS: f64 = 5.0;
/// After this many turns, an errand's rate is divided by 1 more for each [`OVERRUN_SCALE_TURNS`].
const OVERRUN_AFTER_TURNS: u32 = 25;
const OVERRUN_SCALE_TURNS: f64 = 15.0;

/// Where a pusher with no errand waits, and the share of full speed at which it goes there.
const IDLE_POSITION: DVec2 = dvec2(40.0, 40.0);
const IDLE_SPEED_SHARE: f64 = 0.3;

/// The least gap between a marker on a spot and the field's edge.
const EDGE_CLEARANCE: f64 = 1.5;
const MIN_SPOT_SPACING: f64 = 1.0;
/// A spot is stable if a marker set down this far to either side of it stops within [`MAX_DRIFT`].
const NUDGE: DVec2 = dvec2(0.3, 0.2);
const MAX_DRIFT: f64 = 1.5;

/// A place where a marker stays put, and what it surely touches there.
#[derive(Clone, Copy, Debug)]
struct Spot {
    place: DVec2,
    touched: TouchedRegions,
}

/// A marker that a pusher could take to a spot.
struct Candidate<'a> {
    marker: usize,
    spot: &'a Spot,
    estimated_turns: f64,
}

#[derive(Clone, Copy)]
struct RatedErrand {
    errand: Errand,
    /// The forecast gain for each turn spent.
    rate: f64,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Planner {
    /// The game as this side has watched it, for the pressure that the protocol does not tell.
    watched: Option<Game>,
    errands: [Option<Errand>; PUSHERS_PER_SIDE],
    #[serde(skip)]
    spots: Vec<Spot>,
}

impl Planner {
    pub fn play(&mut self, map: &Map, turn: u32, board: &Board) -> Moves {
        if self.spots.is_empty() {
            self.spots = spots(map);
        }
        let game = self.observe(map, turn, board);

        let resting: [DVec2; MARKERS] =
            std::array::from_fn(|marker| resting_place(map, board.markers()[marker]));
        let mut context = TurnContext { map, board, resting, forecast: Forecast::new(map, &game) };
        let moves = std::array::from_fn(|pusher| {
            self.errands[pusher] = self.reconsider(&mut context, pusher, turn);
            match self.errands[pusher] {
                Some(errand) => best_push(map, board, pusher, errand),
                None => go_to_idle_position(board.pushers()[pusher]),
            }
        });
        self.watched = Some(game);
        moves
    }

    /// Brings the watched game up to `turn`.
    fn observe(&mut self, map: &Map, turn: u32, board: &Board) -> Game {
        let mut game = self.watched.take().unwrap_or_else(|| Game::new(map));
        game.board.bodies = board.bodies;
        if turn > 0 {
            game.end_turn(map);
        }
        Game { turn, board: board.clone(), ..game }
    }

    /// Chooses a pusher's errand for this turn, greedily, taking the other pushers' errands as done.
    fn reconsider(&self, context: &mut TurnContext, pusher: usize, turn: u32) -> Option<Errand> {
        let TurnContext { map, board, resting: mut places, .. } = *context;
        for errand in self.errands_of_others(pusher) {
            places[errand.marker] = errand.target;
        }
        let placement = places.map(|place| TouchedRegions::at(map, place));
        let baseline = context.forecast.worth(&placement, None);
        let mut gain_rate = |marker: usize, touched: TouchedRegions, turns: f64| {
            let mut changed = placement;
            changed[marker] = touched;
            let in_transit = InTransit { marker, delay: turns as u32 };
            let gain = context.forecast.worth(&changed, Some(in_transit)) - baseline;
            if gain > MIN_GAIN { gain / (turns + OVERHEAD_TURNS) } else { 0.0 }
        };

        let current = self.errands[pusher].map(|errand| {
            let marker_position = board.markers()[errand.marker].position;
            let turns = turns_to_move(board.pushers()[pusher].position, marker_position, errand.target);
            let bias = SWITCH_FACTOR / overrun_penalty(errand.turns);
            let rate = bias * gain_rate(errand.marker, TouchedRegions::at(map, errand.target), turns);
            RatedErrand { errand: Errand { turns: errand.turns.saturating_add(1), ..errand }, rate }
        });
        // Staggered, so that the three pushers' searches fall in different turns.
        // The turn is reduced first, since another engine may send any number.
        let staggered_turn = turn % REVIEW_EVERY + 2 * pusher as u32;
        let is_review_due = turn == 0 || staggered_turn.is_multiple_of(REVIEW_EVERY);
        if !is_review_due && current.is_none_or(|current| current.rate > 0.0) {
            return current.map(|current| current.errand);
        }

        let candidates = self.candidates(board, pusher, &places, &placement);
        let alternatives = candidates.into_iter().map(|Candidate { marker, spot, estimated_turns }| {
            let turns_so_far = match self.errands[pusher] {
                Some(errand) if errand.marker == marker => errand.turns,
                _ => 0,
            };
            let rate = gain_rate(marker, spot.touched, estimated_turns) / overrun_penalty(turns_so_far);
            RatedErrand { errand: Errand { marker, target: spot.place, turns: turns_so_far }, rate }
        });
        let worthwhile = alternatives.chain(current).filter(|rated| rated.rate > 0.0);
        let best = worthwhile.max_by(|a, b| a.rate.total_cmp(&b.rate))?;
        Some(best.errand)
    }

    fn errands_of_others(&self, pusher: usize) -> impl Iterator<Item = Errand> {
        (0..PUSHERS_PER_SIDE).filter(move |&other| other != pusher).filter_map(|other| self.errands[other])
    }

    /// The errands open to a pusher, quickest first. `places` and `placement` say where each marker will be.
    fn candidates(
        &self,
        board: &Board,
        pusher: usize,
        places: &[DVec2; MARKERS],
        placement: &[TouchedRegions; MARKERS],
    ) -> Vec<Candidate<'_>> {
        let pusher_position = board.pushers()[pusher].position;
        let mut candidates = Vec::new();
        for marker in 0..MARKERS {
            if self.errands_of_others(pusher).any(|errand| errand.marker == marker) {
                continue;
            }
            for spot in &self.spots {
                let changes_regions = spot.touched != placement[marker];
                if changes_regions && is_candidate(board, marker, spot) && has_room(places, marker, spot) {
                    let estimated_turns = turns_to_move(pusher_position, places[marker], spot.place);
                    candidates.push(Candidate { marker, spot, estimated_turns });
                }
            }
        }
        candidates.sort_by(|a, b| a.estimated_turns.total_cmp(&b.estimated_turns));
        candidates.truncate(MAX_CANDIDATES);
        candidates
    }

    pub fn errands(&self) -> [Option<(&'static str, Errand)>; PUSHERS_PER_SIDE] {
        self.errands.map(|errand| {
            let errand = errand?;
            let owner = self.watched.as_ref()?.board.marker_owners.get(errand.marker);
            let label = if owner == Some(&Owner::Red) { "claim" } else { "clear or capture" };
            Some((label, errand))
        })
    }

    pub fn fits(&self, map: &Map) -> bool {
        match &self.watched {
            Some(game) => game.fits(map),
            None => self.errands.iter().all(Option::is_none),
        }
    }
}

/// What all three pushers work from in one turn.
struct TurnContext<'a> {
    map: &'a Map,
    board: &'a Board,
    resting: [DVec2; MARKERS],
    forecast: Forecast<'a>,
}

fn go_to_idle_position(pusher: Body) -> DVec2 {
    arrival_velocity(IDLE_POSITION - pusher.position) * IDLE_SPEED_SHARE - pusher.velocity
}

/// Whether `marker` would overlap no other at `spot`.
fn has_room(places: &[DVec2; MARKERS], marker: usize, spot: &Spot) -> bool {
    let diameter = 2.0 * MARKER_RADIUS;
    (0..MARKERS)
        .all(|other| other == marker || places[other].distance_squared(spot.place) > diameter * diameter)
}

/// Another colour's marker goes inside one region: onto red ground to be captured, or just out of the way.
fn is_candidate(board: &Board, marker: usize, spot: &Spot) -> bool {
    let is_red = |region: usize| board.region_owners[region] == Owner::Red;
    board.marker_owners[marker] == Owner::Red
        || spot.touched.regions().count() == 1
        || spot.touched.regions().all(is_red)
}

/// Discounts an errand that drags on: something that the estimate ignores, such as an opponent, is in its way.
fn overrun_penalty(turns: u32) -> f64 {
    1.0 + f64::from(turns.saturating_sub(OVERRUN_AFTER_TURNS)) / OVERRUN_SCALE_TURNS
}

fn turns_to_move(pusher: DVec2, marker: DVec2, target: DVec2) -> f64 {
    let forward = (target - marker).normalize_or_zero();
    let behind = marker - (MARKER_RADIUS + PUSHER_RADIUS) * forward;
    let is_at_edge = (behind - FIELD_SIDE / 2.0).abs().max_element() > FIELD_SIDE / 2.0 - PUSHER_RADIUS;
    let line_up_turns = if is_at_edge { LINE_UP_TURNS_AT_EDGE } else { LINE_UP_TURNS };
    pusher.distance(behind) / RUNNING_SPEED + marker.distance(target) / PUSHING_SPEED + line_up_turns
}

/// Vertices, the middles of edges, points inside regions, and places at home.
fn spots(map: &Map) -> Vec<Spot> {
    let mut places: Vec<_> = (0..map.vertices.len()).map(|vertex| map.vertex_position(vertex)).collect();
    for region in &map.regions {
        places.extend(edges(&region.corners).map(|(a, b)| a.midpoint(b)));
        places.push(region.centre());
    }
    for x in [0.25, 0.75] {
        for y in [0.25, 0.75] {
            places.push(dvec2(x, y) * HOME_SIDE);
        }
    }

    let margin = MARKER_RADIUS + EDGE_CLEARANCE;
    let mut spots: Vec<Spot> = Vec::new();
    for place in places {
        let place = place.clamp(DVec2::splat(margin), DVec2::splat(FIELD_SIDE - margin));
        let is_stable = [NUDGE, -NUDGE].into_iter().all(|nudge| {
            let marker = Body { position: place + nudge, velocity: DVec2::ZERO };
            resting_place(map, marker).distance(place) < MAX_DRIFT
        });
        if is_stable && spots.iter().all(|spot| spot.place.distance(place) > MIN_SPOT_SPACING) {
            spots.push(Spot { place, touched: TouchedRegions::at(map, place) });
        }
    }
    spots
}
