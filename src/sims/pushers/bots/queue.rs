//! The `queue` bot: idle pushers take commands from one queue, and carry each out to its end.

use std::cmp::Reverse;
use std::collections::VecDeque;

use glam::{DVec2, dvec2};
use serde::{Deserialize, Serialize};

use super::Errand;
use super::pushing::push;
use crate::sims::pushers::board::{Board, MARKERS, Moves, Owner, PUSHERS_PER_SIDE};
use crate::sims::pushers::map::{HOME_SIDE, Map};
use crate::sims::pushers::physics::{FRICTION, MARKER_RADIUS};

const HOME_CENTRE: DVec2 = dvec2(10.0, 10.0);
const COMMAND_TURNS: u32 = 100;
const REFILL_BELOW: usize = 4;
const REFILL: [Command; 6] = {
    use Command::{BringHome as Home, PutCommonVertex as Vertex};
    [Home, Home, Vertex, Vertex, Vertex, Vertex]
};

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
enum Command {
    BringHome,
    PutCommonVertex,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
struct Task {
    command: Command,
    errand: Errand,
}

impl Task {
    fn is_done(&self, board: &Board) -> bool {
        let Errand { marker, target, turns } = self.errand;
        let (marker, is_red) = (board.markers()[marker], board.marker_owners[marker] == Owner::Red);
        let has_arrived =
            marker.position.distance(target) < MARKER_RADIUS && marker.velocity.length() < FRICTION;
        turns >= COMMAND_TURNS
            || match self.command {
                Command::BringHome => is_red || is_home(marker.position),
                Command::PutCommonVertex => !is_red || has_arrived,
            }
    }
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Queue {
    waiting: VecDeque<Command>,
    tasks: [Option<Task>; PUSHERS_PER_SIDE],
}

impl Queue {
    pub fn play(&mut self, map: &Map, board: &Board) -> Moves {
        if self.waiting.len() < REFILL_BELOW {
            self.waiting.extend(REFILL);
        }
        std::array::from_fn(|index| {
            let pusher = board.pushers()[index];
            if self.tasks[index].is_none_or(|task| task.is_done(board)) {
                self.tasks[index] = None;
                self.tasks[index] = self
                    .waiting
                    .pop_front()
                    .and_then(|command| self.prepare(command, pusher.position, map, board));
            }
            let Some(task) = &mut self.tasks[index] else { return -pusher.velocity };
            task.errand.turns += 1;
            push(pusher, board.markers()[task.errand.marker], task.errand.target)
        })
    }

    /// Finds what a command should act on, if there is anything.
    fn prepare(&self, command: Command, pusher: DVec2, map: &Map, board: &Board) -> Option<Task> {
        let place = |marker: usize| board.markers()[marker].position;
        let is_red = |marker: usize| board.marker_owners[marker] == Owner::Red;
        let taken = || self.tasks.iter().flatten();
        let nearest = |suits: &dyn Fn(usize) -> bool| {
            (0..MARKERS)
                .filter(|&marker| suits(marker) && taken().all(|task| task.errand.marker != marker))
                .min_by(|&a, &b| {
                    place(a).distance_squared(pusher).total_cmp(&place(b).distance_squared(pusher))
                })
        };
        let (marker, target) = match command {
            Command::BringHome => {
                (nearest(&|marker| !is_red(marker) && !is_home(place(marker)))?, HOME_CENTRE)
            }
            Command::PutCommonVertex => {
                let vertices = vertices_by_regions(map);
                let holds = |vertex: DVec2, marker: usize| place(marker).distance(vertex) < MARKER_RADIUS;
                let &(shared_by, target) = vertices.iter().find(|&&(_, vertex)| {
                    taken().all(|task| task.errand.target != vertex)
                        && !(0..MARKERS).any(|marker| is_red(marker) && holds(vertex, marker))
                })?;
                // A marker on a vertex that is just as good is already where it should be.
                let is_placed = |marker| {
                    vertices.iter().any(|&(regions, vertex)| regions >= shared_by && holds(vertex, marker))
                };
                (nearest(&|marker| is_red(marker) && !is_placed(marker))?, target)
            }
        };
        Some(Task { command, errand: Errand { marker, target, turns: 0 } })
    }

    pub fn errands(&self) -> [Option<(&'static str, Errand)>; PUSHERS_PER_SIDE] {
        let name = |command| if command == Command::BringHome { "bring home" } else { "put on vertex" };
        self.tasks.map(|task| task.map(|task| (name(task.command), task.errand)))
    }
}

fn is_home(point: DVec2) -> bool {
    point.max_element() < HOME_SIDE
}

/// Each vertex with the number of regions that share it, the most shared first, and of those the nearest home.
fn vertices_by_regions(map: &Map) -> Vec<(usize, DVec2)> {
    let mut vertices: Vec<_> =
        (0..map.vertices.len()).map(|vertex| (0, map.vertex_position(vertex))).collect();
    map.regions.iter().flat_map(|region| &region.vertices).for_each(|&vertex| vertices[vertex].0 += 1);
    vertices.sort_by_key(|&(regions, place)| (Reverse(regions), place.length_squared() as u32));
    vertices
}
