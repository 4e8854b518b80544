//! The `queue` bot: idle pushers take commands from one queue, and carry each out to its end.

use std::cmp::Reverse;
use std::collections::VecDeque;

use glam::{DVec2, dvec2};
use serde::{Deserialize, Serialize};

use super::Errand;
use super::pushing::push;
use crate::sims::pushers::board::{Board, MARKERS, Moves, Owner, PUSHERS_PER_SIDE};
use crate::sims::pushers::map::{HOME_SIDE, Map};
use crate::sims::pushers::physics::{Body, FRICTION, MARKER_RADIUS};

const HOME_CENTRE: DVec2 = dvec2(10.0, 10.0);
const MAX_COMMAND_TURNS: u32 = 100;
const REFILL_BELOW: usize = 4;
const REFILL: [Command; 6] = [
    Command::BringHome,
    Command::BringHome,
    Command::PutCommonVertex,
    Command::PutCommonVertex,
    Command::PutCommonVertex,
    Command::PutCommonVertex,
];

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
enum Command {
    /// Push another colour's marker into red's home, where it turns red.
    BringHome,
    /// Push a red marker onto a vertex, where it presses every region that meets there.
    PutCommonVertex,
}

impl Command {
    fn label(self) -> &'static str {
        match self {
            Self::BringHome => "bring home",
            Self::PutCommonVertex => "put on vertex",
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
struct Task {
    command: Command,
    errand: Errand,
}

impl Task {
    fn is_done(&self, board: &Board) -> bool {
        if self.errand.turns >= MAX_COMMAND_TURNS {
            return true;
        }
        let marker = board.markers()[self.errand.marker];
        let is_red = board.marker_owners[self.errand.marker] == Owner::Red;
        match self.command {
            Command::BringHome => is_red || is_home(marker.position),
            Command::PutCommonVertex => {
                let has_arrived = covers(marker, self.errand.target) && marker.velocity.length() < FRICTION;
                !is_red || has_arrived
            }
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
                // Cleared first, so that its marker and target count as free again.
                self.tasks[index] = None;
                if let Some(command) = self.waiting.pop_front() {
                    self.tasks[index] = self.prepare(command, pusher.position, map, board);
                }
            }
            let Some(task) = &mut self.tasks[index] else { return -pusher.velocity };
            task.errand.turns += 1;
            push(pusher, board.markers()[task.errand.marker], task.errand.target)
        })
    }

    /// Finds what a command should act on, if there is anything.
    fn prepare(&self, command: Command, pusher: DVec2, map: &Map, board: &Board) -> Option<Task> {
        let markers = board.markers();
        let is_red = |marker: usize| board.marker_owners[marker] == Owner::Red;
        let errand = match command {
            Command::BringHome => {
                let is_wanted = |marker| !is_red(marker) && !is_home(markers[marker].position);
                let marker = self.nearest_free_marker(board, pusher, is_wanted)?;
                Errand { marker, target: HOME_CENTRE, turns: 0 }
            }
            Command::PutCommonVertex => {
                let vertices = ranked_vertices(map);
                let target = vertices.iter().find(|vertex| self.is_vertex_free(board, vertex.position))?;
                // A marker on a vertex that is just as good is already where it should be.
                let is_placed = |marker: usize| {
                    let mut as_good = vertices.iter().filter(|vertex| vertex.regions >= target.regions);
                    as_good.any(|vertex| covers(markers[marker], vertex.position))
                };
                let marker =
                    self.nearest_free_marker(board, pusher, |marker| is_red(marker) && !is_placed(marker))?;
                Errand { marker, target: target.position, turns: 0 }
            }
        };
        Some(Task { command, errand })
    }

    /// The wanted marker nearest `pusher`, of those that no task has.
    fn nearest_free_marker(
        &self,
        board: &Board,
        pusher: DVec2,
        is_wanted: impl Fn(usize) -> bool,
    ) -> Option<usize> {
        let is_taken = |marker| self.tasks.iter().flatten().any(|task| task.errand.marker == marker);
        let distance = |marker: usize| board.markers()[marker].position.distance_squared(pusher);
        (0..MARKERS)
            .filter(|&marker| is_wanted(marker) && !is_taken(marker))
            .min_by(|&a, &b| distance(a).total_cmp(&distance(b)))
    }

    /// Whether no red marker is on `vertex`, or on its way there.
    fn is_vertex_free(&self, board: &Board, vertex: DVec2) -> bool {
        let is_targeted = self.tasks.iter().flatten().any(|task| task.errand.target == vertex);
        let is_held = (0..MARKERS).any(|marker| {
            board.marker_owners[marker] == Owner::Red && covers(board.markers()[marker], vertex)
        });
        !is_targeted && !is_held
    }

    pub fn errands(&self) -> [Option<(&'static str, Errand)>; PUSHERS_PER_SIDE] {
        self.tasks.map(|task| task.map(|task| (task.command.label(), task.errand)))
    }
}

fn is_home(point: DVec2) -> bool {
    point.max_element() < HOME_SIDE
}

fn covers(marker: Body, point: DVec2) -> bool {
    marker.position.distance(point) < MARKER_RADIUS
}

struct Vertex {
    position: DVec2,
    /// How many regions meet at it.
    regions: usize,
}

/// The most shared first, and of those the nearest home.
fn ranked_vertices(map: &Map) -> Vec<Vertex> {
    let mut vertices: Vec<_> = (0..map.vertices.len())
        .map(|vertex| Vertex { position: map.vertex_position(vertex), regions: 0 })
        .collect();
    for region in &map.regions {
        for &vertex in &region.vertices {
            vertices[vertex].regions += 1;
        }
    }
    vertices.sort_by_key(|vertex| (Reverse(vertex.regions), vertex.position.length_squared() as u32));
    vertices
}
