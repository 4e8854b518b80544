//! Steering by trial: play each of a few first moves forward with the real physics, and keep the best.

use glam::{DVec2, dvec2};

use super::Errand;
use super::pushing::push;
use crate::sims::pushers::board::{Board, PUSHERS};
use crate::sims::pushers::map::Map;
use crate::sims::pushers::physics::{Bodies, Body, FRICTION, MAX_ACCELERATION, permitted};

const HORIZON: usize = 10;
/// The other markers that a trial has in it: those nearest the way.
const BYSTANDERS: usize = 3;
/// A twelfth of a turn, written out so that every machine has the same bits.
const TWELFTH: DVec2 = dvec2(0.866_025_403_784_438_6, 0.5);

/// Where a marker comes to rest if nothing touches it.
pub fn resting_place(map: &Map, marker: Body) -> DVec2 {
    let mut alone = [marker];
    let mut bodies = Bodies { all: &mut alone, pushers: 0 };
    for _ in 0..30 {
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
    let (own, marker) = (board.pushers()[pusher], board.markers()[errand.marker]);
    let ahead = marker.position + (errand.target - marker.position).clamp_length_max(5.0);
    let closeness = |body: &Body| {
        body.position.distance_squared(ahead).min(body.position.distance_squared(own.position + own.velocity))
    };
    let mut others: Vec<_> = (board.bodies.iter().enumerate().skip(PUSHERS))
        .filter(|(index, _)| *index != PUSHERS + errand.marker)
        .map(|(_, body)| *body)
        .collect();
    others.sort_by(|a, b| closeness(a).total_cmp(&closeness(b)));
    let cast: [Body; 2 + BYSTANDERS] =
        std::array::from_fn(|index| [own, marker].get(index).copied().unwrap_or_else(|| others[index - 2]));

    let usual = permitted(push(own, marker, errand.target));
    let directions =
        || std::iter::successors(Some(DVec2::X), |direction| Some(direction.rotate(TWELFTH))).take(12);
    let best_of = |moves: &mut dyn Iterator<Item = DVec2>| {
        let scored = moves.map(permitted).map(|first| (trial(map, cast, first, errand.target), first));
        scored.min_by(|a, b| a.0.total_cmp(&b.0)).map_or(usual, |(_, first)| first)
    };
    let rough =
        [usual, DVec2::ZERO].into_iter().chain(directions().map(|direction| direction * MAX_ACCELERATION));
    let rough = best_of(&mut rough.chain(directions().step_by(2).map(|direction| usual + 0.8 * direction)));
    best_of(&mut [rough].into_iter().chain(directions().step_by(2).map(|direction| rough + 0.3 * direction)))
}

/// How far from the target the marker is bound, summed over the turns. After `first`, the pusher steers as usual.
fn trial(map: &Map, mut cast: [Body; 2 + BYSTANDERS], first: DVec2, target: DVec2) -> f64 {
    let mut cost = 0.0;
    for turn in 0..HORIZON {
        let acceleration = if turn == 0 { first } else { push(cast[0], cast[1], target) };
        cast[0].steer(acceleration);
        Bodies { all: &mut cast, pushers: 1 }.fly(|_, _, _| {});
        // Bystanders mostly lie still, and sparing them the slopes halves the work.
        Bodies { all: &mut cast[..2], pushers: 1 }.feel_the_ground(map);
        let Body { position, velocity } = cast[1];
        let bound_for = position + velocity * (velocity.length() / (2.0 * FRICTION) + 0.5);
        cost += bound_for.distance(target) + 0.3 * position.distance(target);
    }
    cost + 0.5 * cast[0].position.distance(cast[1].position)
}
