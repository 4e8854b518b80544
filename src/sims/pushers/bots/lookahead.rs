//! Steering by rollouts: try each of a few first moves, simulate some turns with the real physics, and keep the best.

use glam::{DVec2, dvec2};

use super::Errand;
use super::pushing::push;
use crate::sims::pushers::board::Board;
use crate::sims::pushers::map::Map;
use crate::sims::pushers::physics::{Bodies, Body, FRICTION, MAX_ACCELERATION, permitted};

/// The turns in a rollout.
const HORIZON: usize = 10;
/// How many other markers a rollout includes: those nearest the way.
const BYSTANDERS: usize = 3;
/// How far ahead of the pushed marker to look for them.
const LOOK_AHEAD_DISTANCE: f64 = 5.0;
/// The cosine and sine of 30°, written out so that every machine has the same bits.
const ROTATE_30_DEGREES: DVec2 = dvec2(0.866_025_403_784_438_6, 0.5);
/// How far the candidate moves lie from the best so far, in the first and second round of the search.
const COARSE_STEP: f64 = 0.8;
const FINE_STEP: f64 = 0.3;
/// Weights in a rollout's cost, beside 1 for the distance from the marker's stopping point to the target.
const MARKER_DISTANCE_WEIGHT: f64 = 0.3;
const PUSHER_DISTANCE_WEIGHT: f64 = 0.5;
/// A marker on a steep slope may never stop.
const MAX_COASTING_TURNS: usize = 30;

/// The bodies in a rollout: the pusher, its marker, and then the bystanders.
type RolloutBodies = [Body; 2 + BYSTANDERS];

/// Where a marker comes to rest if nothing touches it.
pub fn resting_place(map: &Map, marker: Body) -> DVec2 {
    let mut alone = [marker];
    let mut bodies = Bodies { all: &mut alone, pushers: 0 };
    for _ in 0..MAX_COASTING_TURNS {
        bodies.fly(|_, _, _| {});
        bodies.feel_the_ground(map);
        if bodies.all[0].velocity == DVec2::ZERO {
            break;
        }
    }
    alone[0].position
}

/// This turn's acceleration for a pusher on an errand.
pub fn best_push(map: &Map, board: &Board, pusher: usize, errand: Errand) -> DVec2 {
    let bodies = rollout_bodies(board, pusher, errand);
    let default_move = permitted(push(bodies[0], bodies[1], errand.target));
    let best_of = |candidates: &[DVec2]| {
        let moves = candidates.iter().copied().map(permitted);
        let costs =
            moves.map(|first_move| (rollout_cost(map, bodies, first_move, errand.target), first_move));
        costs.min_by(|a, b| a.0.total_cmp(&b.0)).map_or(default_move, |(_, first_move)| first_move)
    };

    let mut coarse = vec![default_move, DVec2::ZERO];
    coarse.extend(twelve_directions().map(|direction| direction * MAX_ACCELERATION));
    coarse.extend(six_moves_around(default_move, COARSE_STEP));
    let best_coarse = best_of(&coarse);

    let mut fine = vec![best_coarse];
    fine.extend(six_moves_around(best_coarse, FINE_STEP));
    best_of(&fine)
}

fn twelve_directions() -> impl Iterator<Item = DVec2> {
    std::iter::successors(Some(DVec2::X), |direction| Some(direction.rotate(ROTATE_30_DEGREES))).take(12)
}

fn six_moves_around(centre: DVec2, radius: f64) -> impl Iterator<Item = DVec2> {
    twelve_directions().step_by(2).map(move |direction| centre + radius * direction)
}

fn rollout_bodies(board: &Board, pusher: usize, errand: Errand) -> RolloutBodies {
    let pusher = board.pushers()[pusher];
    let marker = board.markers()[errand.marker];
    let ahead_of_pusher = pusher.position + pusher.velocity;
    let ahead_of_marker =
        marker.position + (errand.target - marker.position).clamp_length_max(LOOK_AHEAD_DISTANCE);
    let distance_from_path = |body: &Body| {
        body.position.distance_squared(ahead_of_marker).min(body.position.distance_squared(ahead_of_pusher))
    };
    let mut others = board.markers().to_vec();
    others.remove(errand.marker);
    others.sort_by(|a, b| distance_from_path(a).total_cmp(&distance_from_path(b)));
    std::array::from_fn(|index| match index {
        0 => pusher,
        1 => marker,
        _ => others[index - 2],
    })
}

/// How far the marker is from stopping on the target, summed over the turns. After `first_move`, [`push`] steers.
fn rollout_cost(map: &Map, mut bodies: RolloutBodies, first_move: DVec2, target: DVec2) -> f64 {
    let mut cost = 0.0;
    for turn in 0..HORIZON {
        let acceleration = if turn == 0 { first_move } else { push(bodies[0], bodies[1], target) };
        bodies[0].steer(acceleration);
        Bodies { all: &mut bodies, pushers: 1 }.fly(|_, _, _| {});
        // Bystanders mostly lie still, and sparing them the slopes halves the work.
        Bodies { all: &mut bodies[..2], pushers: 1 }.feel_the_ground(map);
        let Body { position, velocity } = bodies[1];
        // The braking distance v²/2a, and half a turn's travel more since friction acts only between turns.
        let stopping_point = position + velocity * (velocity.length() / (2.0 * FRICTION) + 0.5);
        cost += stopping_point.distance(target) + MARKER_DISTANCE_WEIGHT * position.distance(target);
    }
    cost + PUSHER_DISTANCE_WEIGHT * bodies[0].position.distance(bodies[1].position)
}
