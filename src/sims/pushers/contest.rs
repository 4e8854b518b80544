//! A match between two players, built in or outside.

use std::time::Duration;

use anyhow::Result;

use super::board::{Moves, Owner, mirrored_moves};
use super::bots::Bot;
use super::game::TURNS;
use super::map::Map;
use super::outsider::Outsider;
use super::pipes::Fault;
use super::record::Record;
use crate::interrupt;
use crate::sims::PROGRAM_PREFIX;

/// How often a wait for a bot looks out for Ctrl+C.
const GLANCE: Duration = Duration::from_millis(50);

pub enum Player {
    BuiltIn(Bot),
    Outside(Outsider),
}

impl Player {
    /// A built-in bot's name, or `exec:COMMAND`.
    pub fn start(name: &str, map: &Map, is_timed: bool) -> Result<Self> {
        Ok(match name.strip_prefix(PROGRAM_PREFIX) {
            Some(command) => Self::Outside(Outsider::start(command, map, is_timed)?),
            None => Self::BuiltIn(Bot::named(name)?),
        })
    }

    pub fn bot(&self) -> Option<&Bot> {
        if let Self::BuiltIn(bot) = self { Some(bot) } else { None }
    }

    pub fn missed_turns(&self) -> u32 {
        if let Self::Outside(outsider) = self { outsider.missed } else { 0 }
    }

    pub fn fault(&self) -> Option<&Fault> {
        if let Self::Outside(outsider) = self { outsider.fault.as_ref() } else { None }
    }
}

/// ```
/// use simdeck::sims::pushers::{Match, board::Owner, map::Map};
///
/// let mut game = Match::new(Map::generate(1), ["queue", "idle"], false)?;
/// game.play_out()?;
/// assert_eq!(game.record.latest().leader(&game.record.map), Some(Owner::Red));
/// # anyhow::Ok(())
/// ```
pub struct Match {
    pub record: Record,
    /// Red and blue.
    pub players: [Player; 2],
}

impl Match {
    pub fn new(map: Map, [red, blue]: [&str; 2], is_timed: bool) -> Result<Self> {
        Ok(Self {
            players: [Player::start(red, &map, is_timed)?, Player::start(blue, &map, is_timed)?],
            record: Record::new(map),
        })
    }

    pub fn is_over(&self) -> bool {
        self.record.latest().turn >= TURNS
    }

    /// Shows outside bots the turn, waits at most `patience` for each, and says whether it can be played.
    pub fn is_ready(&mut self, patience: Duration) -> bool {
        let (map, game) = (&self.record.map, self.record.latest());
        for (player, side) in self.players.iter_mut().zip(Owner::SIDES) {
            if let Player::Outside(outsider) = player {
                outsider.ask(game.turn, map, &game.board.as_seen_by(side));
            }
        }
        self.outsiders().filter_map(|outsider| (!outsider.wait(patience)).then_some(())).count() == 0
    }

    pub fn play_turn(&mut self) -> Result<()> {
        while !self.is_ready(GLANCE) {
            interrupt::check()?;
        }
        let (map, game) = (&self.record.map, self.record.latest());
        let [red, blue]: [Moves; 2] = Owner::SIDES.map(|side| match &mut self.players[side as usize] {
            Player::BuiltIn(bot) => bot.play(map, game.turn, &game.board.as_seen_by(side)),
            Player::Outside(outsider) => outsider.take_moves(),
        });
        self.record.play([red, mirrored_moves(blue)].map(|moves| moves.map(super::physics::permitted)));
        if self.is_over() {
            self.outsiders().for_each(Outsider::say_game_over);
        }
        Ok(())
    }

    pub fn play_out(&mut self) -> Result<()> {
        while !self.is_over() {
            interrupt::check()?;
            self.play_turn()?;
        }
        self.outsiders().for_each(Outsider::finish);
        Ok(())
    }

    fn outsiders(&mut self) -> impl Iterator<Item = &mut Outsider> {
        self.players
            .iter_mut()
            .filter_map(|player| if let Player::Outside(outsider) = player { Some(outsider) } else { None })
    }
}
