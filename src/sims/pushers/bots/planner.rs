//! The `planner` bot. A free pusher weighs taking each marker to each useful spot, by what a forecast says
//! that gains over the turns that it takes. That one measure covers claiming ground, rescuing a marker,
//! clearing one away and capturing one. The work is bounded by counts, so it plays the same on any machine.

use glam::{DVec2, dvec2};
use serde::{Deserialize, Serialize};

use super::Errand;
use super::forecast::{Footing, Forecast};
use super::lookahead::{best_push, resting_place};
use super::pushing::arrival_velocity;
use crate::geometry::edges;
use crate::sims::pushers::board::{Board, MARKERS, Moves, Owner, PUSHERS_PER_SIDE};
use crate::sims::pushers::game::Game;
use crate::sims::pushers::map::{FIELD_SIDE, HOME_SIDE, Map};
use crate::sims::pushers::physics::{Body, MARKER_RADIUS};

/// The errands that one choice weighs: the quickest ones.
const MOST_OPTIONS: usize = 1200;
/// How often an errand is weighed against the others again, and how much better one must be to replace it.
const REVIEW_EVERY: u32 = 6;
const LOYALTY: f64 = 1.4;
/// For guessing an errand's length, in units a turn and in turns.
const RUNNING_SPEED: f64 = 4.5;
const PUSHING_SPEED: f64 = 2.2;
const LINING_UP: f64 = 5.0;
/// Anything less is not worth setting out for.
const LEAST_GAIN: f64 = 30.0;

/// A place where a marker stays put, and what it surely touches there.
#[derive(Clone, Copy, Debug)]
struct Spot {
    place: DVec2,
    footing: Footing,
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
        let mut game = self.watched.take().unwrap_or_else(|| Game::new(map));
        game.board.bodies = board.bodies;
        if turn > 0 {
            game.end_turn(map);
        }
        let game = Game { turn, board: board.clone(), ..game };

        let resting: [DVec2; MARKERS] =
            std::array::from_fn(|marker| resting_place(map, board.markers()[marker]));
        let mut survey = Survey { map, board, resting, forecast: Forecast::new(map, &game) };
        let moves = std::array::from_fn(|pusher| {
            self.errands[pusher] = self.reconsider(&mut survey, pusher, turn);
            match self.errands[pusher] {
                Some(errand) => best_push(map, board, pusher, errand),
                None => {
                    arrival_velocity(dvec2(40.0, 40.0) - board.pushers()[pusher].position) * 0.3
                        - board.pushers()[pusher].velocity
                }
            }
        });
        self.watched = Some(game);
        moves
    }

    fn reconsider(&self, survey: &mut Survey, pusher: usize, turn: u32) -> Option<Errand> {
        let others = || {
            self.errands
                .iter()
                .enumerate()
                .filter(|(other, _)| *other != pusher)
                .filter_map(|(_, errand)| *errand)
        };
        let mut places = survey.resting;
        others().for_each(|errand| places[errand.marker] = errand.target);
        let footings = places.map(|place| Footing::at(survey.map, place));
        let as_it_is = survey.forecast.worth(&footings, None);
        let mut rate = |marker: usize, footing: Footing, turns: f64| {
            let mut changed = footings;
            changed[marker] = footing;
            let gain = survey.forecast.worth(&changed, Some((marker, turns as u32))) - as_it_is;
            if gain > LEAST_GAIN { gain / (turns + LINING_UP) } else { 0.0 }
        };
        let (board, own) = (survey.board, survey.board.pushers()[pusher].position);

        let current = self.errands[pusher].map(|errand| {
            let turns = turns_to_move(own, board.markers()[errand.marker].position, errand.target);
            let patience = LOYALTY / tiredness(errand.turns);
            (
                patience * rate(errand.marker, Footing::at(survey.map, errand.target), turns),
                Errand { turns: errand.turns + 1, ..errand },
            )
        });
        let is_review_due = (turn + 2 * pusher as u32).is_multiple_of(REVIEW_EVERY);
        if !is_review_due && current.is_none_or(|(rate, _)| rate > 0.0) && turn > 0 {
            return current.map(|(_, errand)| errand);
        }

        let mut options = Vec::new();
        for marker in (0..MARKERS).filter(|&marker| others().all(|errand| errand.marker != marker)) {
            let is_clear = |spot: &&Spot| {
                (0..MARKERS).all(|other| {
                    other == marker
                        || places[other].distance_squared(spot.place) > 4.0 * MARKER_RADIUS * MARKER_RADIUS
                })
            };
            let useful = self
                .spots
                .iter()
                .filter(|spot| spot.footing != footings[marker] && is_worth_weighing(board, marker, spot))
                .filter(is_clear);
            options.extend(useful.map(|spot| (turns_to_move(own, places[marker], spot.place), marker, spot)));
        }
        options.sort_by(|a, b| a.0.total_cmp(&b.0));
        let weighed = options.into_iter().take(MOST_OPTIONS).map(|(turns, marker, spot)| {
            let turns_so_far = self.errands[pusher]
                .filter(|errand| errand.marker == marker)
                .map_or(0, |errand| errand.turns);
            (
                rate(marker, spot.footing, turns) / tiredness(turns_so_far),
                Errand { marker, target: spot.place, turns: turns_so_far },
            )
        });
        weighed
            .chain(current)
            .filter(|(rate, _)| *rate > 0.0)
            .max_by(|a, b| a.0.total_cmp(&b.0))
            .map(|(_, errand)| errand)
    }

    pub fn errands(&self) -> [Option<(&'static str, Errand)>; PUSHERS_PER_SIDE] {
        self.errands.map(|errand| {
            let owner = self.watched.as_ref()?.board.marker_owners.get(errand?.marker);
            Some((if owner == Some(&Owner::Red) { "claim" } else { "clear or capture" }, errand?))
        })
    }

    pub fn fits(&self, map: &Map) -> bool {
        self.watched.as_ref().map_or(self.errands.iter().all(Option::is_none), |game| game.fits(map))
    }
}

/// What all three pushers work from in one turn.
struct Survey<'a> {
    map: &'a Map,
    board: &'a Board,
    resting: [DVec2; MARKERS],
    forecast: Forecast<'a>,
}

/// Another colour's marker goes inside one region: onto red ground to be captured, or just out of the way.
fn is_worth_weighing(board: &Board, marker: usize, spot: &Spot) -> bool {
    let is_red = |region: usize| board.region_owners[region] == Owner::Red;
    board.marker_owners[marker] == Owner::Red
        || spot.footing.regions().count() == 1
        || spot.footing.regions().all(is_red)
}

/// An errand that drags on is meeting something that the guess knows nothing of.
fn tiredness(turns: u32) -> f64 {
    1.0 + f64::from(turns.saturating_sub(25)) / 15.0
}

fn turns_to_move(pusher: DVec2, marker: DVec2, target: DVec2) -> f64 {
    let forward = (target - marker).normalize_or_zero();
    // A marker against an edge has to be coaxed off it first.
    let behind = marker - 3.0 * forward;
    let is_cornered = (behind - FIELD_SIDE / 2.0).abs().max_element() > FIELD_SIDE / 2.0 - 1.0;
    pusher.distance(behind) / RUNNING_SPEED
        + marker.distance(target) / PUSHING_SPEED
        + if is_cornered { 9.0 } else { 3.0 }
}

/// Vertices, the middles of edges, points inside regions, and places at home.
fn spots(map: &Map) -> Vec<Spot> {
    let mut places: Vec<_> = (0..map.vertices.len()).map(|vertex| map.vertex_position(vertex)).collect();
    for region in &map.regions {
        places.extend(edges(&region.corners).map(|(a, b)| a.midpoint(b)).chain([region.centre()]));
    }
    places.extend([0.25, 0.75].into_iter().flat_map(|x| [0.25, 0.75].map(|y| dvec2(x, y) * HOME_SIDE)));
    let mut spots: Vec<Spot> = Vec::new();
    for place in places {
        let place =
            place.clamp(DVec2::splat(MARKER_RADIUS + 1.5), DVec2::splat(FIELD_SIDE - MARKER_RADIUS - 1.5));
        let stays = [dvec2(0.3, 0.2), dvec2(-0.3, -0.2)].into_iter().all(|nudge| {
            resting_place(map, Body { position: place + nudge, velocity: DVec2::ZERO }).distance(place) < 1.5
        });
        if stays && spots.iter().all(|spot| spot.place.distance(place) > 1.0) {
            spots.push(Spot { place, footing: Footing::at(map, place) });
        }
    }
    spots
}
