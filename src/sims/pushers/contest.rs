//! A match between two players, built in or external.

use std::time::Duration;

use anyhow::Result;

use super::board::{Moves, Owner, mirrored_moves};
use super::bots::Bot;
use super::external_bot::ExternalBot;
use super::game::TURNS;
use super::map::Map;
use super::physics::permitted;
use super::pipes::Fault;
use super::record::Record;
use crate::base::interrupt;
use crate::sims::PROGRAM_PREFIX;

/// How often a wait for a bot looks out for Ctrl+C.
const INTERRUPT_POLL: Duration = Duration::from_millis(50);

pub enum Player {
    BuiltIn(Bot),
    External(ExternalBot),
}

impl Player {
    /// A built-in bot's name, or `exec:COMMAND`.
    pub fn start(name: &str, map: &Map, is_timed: bool) -> Result<Self> {
        Ok(match name.strip_prefix(PROGRAM_PREFIX) {
            Some(command) => Self::External(ExternalBot::start(command, map, is_timed)?),
            None => Self::BuiltIn(Bot::named(name)?),
        })
    }

    pub fn bot(&self) -> Option<&Bot> {
        if let Self::BuiltIn(bot) = self { Some(bot) } else { None }
    }

    pub fn missed_turns(&self) -> u32 {
        if let Self::External(bot) = self { bot.missed } else { 0 }
    }

    pub fn fault(&self) -> Option<&Fault> {
        if let Self::External(bot) = self { bot.fault.as_ref() } else { None }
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
    pub fn new(map: Map, [red, blue]: [&str; 2], is_timed: bool) -> crate::Result<Self> {
        Ok(Self {
            players: [Player::start(red, &map, is_timed)?, Player::start(blue, &map, is_timed)?],
            record: Record::new(map),
        })
    }

    pub fn is_over(&self) -> bool {
        self.record.latest().turn >= TURNS
    }

    /// Shows external bots the turn, waits at most `timeout` for each, and says whether it can be played.
    pub fn is_ready(&mut self, timeout: Duration) -> bool {
        let (map, game) = (&self.record.map, self.record.latest());
        for (player, side) in self.players.iter_mut().zip(Owner::SIDES) {
            if let Player::External(bot) = player {
                bot.ask(game.turn, map, &game.board.as_seen_by(side));
            }
        }
        // Every bot gets its wait, even after one has been found not ready.
        let mut is_ready = true;
        for bot in self.external_bots() {
            if !bot.wait(timeout) {
                is_ready = false;
            }
        }
        is_ready
    }

    pub fn play_turn(&mut self) -> crate::Result<()> {
        while !self.is_ready(INTERRUPT_POLL) {
            interrupt::check()?;
        }
        let (map, game) = (&self.record.map, self.record.latest());
        let [red, blue]: [Moves; 2] = Owner::SIDES.map(|side| match &mut self.players[side as usize] {
            Player::BuiltIn(bot) => bot.play(map, game.turn, &game.board.as_seen_by(side)),
            Player::External(bot) => bot.take_moves(),
        });
        let field_moves = [red, mirrored_moves(blue)];
        self.record.play(field_moves.map(|moves| moves.map(permitted)));
        if self.is_over() {
            for bot in self.external_bots() {
                bot.say_game_over();
            }
        }
        Ok(())
    }

    pub fn play_out(&mut self) -> crate::Result<()> {
        while !self.is_over() {
            interrupt::check()?;
            self.play_turn()?;
        }
        for bot in self.external_bots() {
            bot.finish();
        }
        Ok(())
    }

    fn external_bots(&mut self) -> impl Iterator<Item = &mut ExternalBot> {
        self.players.iter_mut().filter_map(|player| match player {
            Player::External(bot) => Some(bot),
            Player::BuiltIn(_) => None,
        })
    }
}
