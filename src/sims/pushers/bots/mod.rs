//! The built-in bots. Each plays as red; blue's is shown the mirrored board.

mod pushing;
mod queue;

use glam::DVec2;
use serde::{Deserialize, Serialize};

use super::board::{Board, Moves, PUSHERS_PER_SIDE};
use super::map::Map;
use crate::error::Usage;
use queue::Queue;

/// What a pusher is up to, for the picture.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Intent {
    pub command: &'static str,
    pub marker: usize,
    pub target: DVec2,
    pub virtual_point: DVec2,
}

/// A bot with its memory.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Bot {
    Idle,
    Queue(Queue),
}

impl Bot {
    pub const NAMES: &[&str] = &["queue", "idle"];

    pub fn named(name: &str) -> Result<Self, Usage> {
        match name {
            "idle" => Ok(Self::Idle),
            "queue" => Ok(Self::Queue(Queue::default())),
            _ => Err(Usage::unknown("bot", name, Self::NAMES.iter().copied())),
        }
    }

    pub fn play(&mut self, map: &Map, board: &Board) -> Moves {
        match self {
            Self::Idle => Moves::default(),
            Self::Queue(queue) => queue.play(map, board),
        }
    }

    pub fn intents(&self, board: &Board) -> [Option<Intent>; PUSHERS_PER_SIDE] {
        match self {
            Self::Idle => Default::default(),
            Self::Queue(queue) => queue.intents(board),
        }
    }
}
