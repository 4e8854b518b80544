//! The built-in bots. Each plays as red; blue's is shown the mirrored board.

mod forecast;
mod helper;
mod lookahead;
mod planner;
mod pushing;
mod queue;

use glam::DVec2;
use serde::{Deserialize, Serialize};

use super::board::{Board, MARKERS, Moves, PUSHERS_PER_SIDE};
use super::map::Map;
use crate::error::Usage;
use helper::Helper;
use planner::Planner;
use queue::Queue;

/// A marker that a pusher is taking somewhere.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Errand {
    pub marker: usize,
    pub target: DVec2,
    /// How long it has been at it.
    pub turns: u32,
}

/// What a pusher is up to, for the picture.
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
    Human(Helper),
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
            "human" => Ok(Self::Human(Helper::default())),
            _ => Err(Usage::unknown("bot", name, Self::NAMES.iter().copied().chain(["exec:COMMAND"]))),
        }
    }

    pub fn play(&mut self, map: &Map, turn: u32, board: &Board) -> Moves {
        match self {
            Self::Idle => Moves::default(),
            Self::Queue(queue) => queue.play(map, board),
            Self::Planner(planner) => planner.play(map, turn, board),
            Self::Human(helper) => helper.play(map, board),
        }
    }

    fn errands(&self) -> [Option<(&'static str, Errand)>; PUSHERS_PER_SIDE] {
        match self {
            Self::Idle => Default::default(),
            Self::Queue(queue) => queue.errands(),
            Self::Planner(planner) => planner.errands(),
            Self::Human(helper) => helper.errands.map(|errand| Some(("your order", errand?))),
        }
    }

    pub fn intents(&self, board: &Board) -> [Option<Intent>; PUSHERS_PER_SIDE] {
        let errands = self.errands();
        std::array::from_fn(|pusher| {
            let (command, Errand { marker, target, .. }) = errands[pusher]?;
            let virtual_point = pushing::virtual_point(
                board.pushers()[pusher].position,
                board.markers()[marker].position,
                target,
            );
            Some(Intent { command, marker, target, virtual_point })
        })
    }

    /// Whether a memory that came from a file can be played on with.
    pub fn fits(&self, map: &Map) -> bool {
        let has_its_regions = if let Self::Planner(planner) = self { planner.fits(map) } else { true };
        has_its_regions && self.errands().iter().flatten().all(|(_, errand)| errand.marker < MARKERS)
    }
}
