//! A person's pushers: each order goes to the nearest one that is free.

use glam::DVec2;
use serde::{Deserialize, Serialize};

use super::Errand;
use super::lookahead::{best_push, resting_place};
use crate::sims::pushers::board::{Board, MARKERS, Moves, PUSHERS_PER_SIDE};
use crate::sims::pushers::map::{FIELD_SIDE, Map};
use crate::sims::pushers::physics::MARKER_RADIUS;

/// How far from a marker a drag may begin, since it may be on the move.
const GRAB_RADIUS: f64 = 10.0;
/// An errand is done once its marker will come to rest this near the target.
const ARRIVAL_RADIUS: f64 = 0.8;
const MAX_ERRAND_TURNS: u32 = 100;

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Human {
    pub errands: [Option<Errand>; PUSHERS_PER_SIDE],
}

impl Human {
    /// Has the marker nearest `from` taken to `to`. With no pusher free, the longest errand is dropped.
    pub fn order(&mut self, board: &Board, from: DVec2, to: DVec2) {
        let distance = |marker: usize| board.markers()[marker].position.distance(from);
        let nearest = (0..MARKERS).min_by(|&a, &b| distance(a).total_cmp(&distance(b)));
        let Some(marker) = nearest.filter(|&marker| distance(marker) <= GRAB_RADIUS) else { return };
        // First the pusher that already has this marker, then the nearest free one, then the longest busy.
        let rank = |&pusher: &usize| match self.errands[pusher] {
            Some(errand) if errand.marker == marker => 0,
            None => 1 + board.pushers()[pusher].position.distance(from) as u32,
            Some(errand) => u32::MAX - errand.turns,
        };
        let target = to.clamp(DVec2::splat(MARKER_RADIUS), DVec2::splat(FIELD_SIDE - MARKER_RADIUS));
        if let Some(pusher) = (0..PUSHERS_PER_SIDE).min_by_key(rank) {
            self.errands[pusher] = Some(Errand { marker, target, turns: 0 });
        }
    }

    pub fn play(&mut self, map: &Map, board: &Board) -> Moves {
        std::array::from_fn(|pusher| self.steer(map, board, pusher))
    }

    fn steer(&mut self, map: &Map, board: &Board, pusher: usize) -> DVec2 {
        let brake = -board.pushers()[pusher].velocity;
        let Some(errand) = &mut self.errands[pusher] else { return brake };
        errand.turns = errand.turns.saturating_add(1);
        let distance_left = resting_place(map, board.markers()[errand.marker]).distance(errand.target);
        if errand.turns > MAX_ERRAND_TURNS || distance_left < ARRIVAL_RADIUS {
            self.errands[pusher] = None;
            return brake;
        }
        best_push(map, board, pusher, *errand)
    }
}
