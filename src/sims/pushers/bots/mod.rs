//! The built-in bots. Each plays as red; blue's is shown the mirrored board.

mod forecast;
mod human;
mod lookahead;
mod planner;
mod pushing;
mod queue;

use glam::DVec2;
use serde::{Deserialize, Serialize};

use super::board::{Board, MARKERS, Moves, PUSHERS_PER_SIDE};
use super::map::Map;
use crate::base::error::Usage;
use human::Human;
use planner::Planner;
use queue::Queue;

/// A marker that a pusher is taking somewhere.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Errand {
    pub marker: usize,
    pub target: DVec2,
    /// The turns spent on it so far.
    pub turns: u32,
}

/// What a pusher is trying to do, for display.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Intent {
    pub command: &'static str,
    pub marker: usize,
    pub target: DVec2,
    pub virtual_point: DVec2,
}

/// A bot with its memory.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum Bot {
    Idle,
    Queue(Queue),
    Planner(Box<Planner>),
    /// Runs a person's errands.
    Human(Human),
}

impl Bot {
    pub const NAMES: &[&str] = &["queue", "planner", "idle"];
    /// Those that can play red in the window.
    pub const NAMES_WITH_HUMAN: &[&str] = &["queue", "planner", "idle", "human"];

    pub fn named(name: &str) -> Result<Self, Usage> {
        match name {
            "idle" => Ok(Self::Idle),
            "queue" => Ok(Self::Queue(Queue::default())),
            "planner" => Ok(Self::Planner(Box::default())),
            "human" => Ok(Self::Human(Human::default())),
            _ => Err(Usage::unknown("bot", name, Self::NAMES.iter().copied().chain(["exec:COMMAND"]))),
        }
    }

    pub fn play(&mut self, map: &Map, turn: u32, board: &Board) -> Moves {
        match self {
            Self::Idle => Moves::default(),
            Self::Queue(queue) => queue.play(map, board),
            Self::Planner(planner) => planner.play(map, turn, board),
            Self::Human(human) => human.play(map, board),
        }
    }

    /// Each pusher's errand, with a label for display.
    fn errands(&self) -> [Option<(&'static str, Errand)>; PUSHERS_PER_SIDE] {
        match self {
            Self::Idle => Default::default(),
            Self::Queue(queue) => queue.errands(),
            Self::Planner(planner) => planner.errands(),
            Self::Human(human) => human.errands.map(|errand| Some(("your order", errand?))),
        }
    }

    pub fn intents(&self, board: &Board) -> [Option<Intent>; PUSHERS_PER_SIDE] {
        let errands = self.errands();
        std::array::from_fn(|pusher| {
            let (command, Errand { marker, target, .. }) = errands[pusher]?;
            let pusher_position = board.pushers()[pusher].position;
            let marker_position = board.markers()[marker].position;
            let virtual_point = pushing::virtual_point(pusher_position, marker_position, target);
            Some(Intent { command, marker, target, virtual_point })
        })
    }

    /// Whether memory loaded from a file is valid for `map`, so that no index in it is out of range.
    pub fn fits(&self, map: &Map) -> bool {
        if let Self::Planner(planner) = self
            && !planner.fits(map)
        {
            return false;
        }
        self.errands().iter().flatten().all(|(_, errand)| errand.marker < MARKERS)
    }
}
