//! An outside bot's part in a match: the time limits, missed turns and faults.

use std::sync::mpsc::RecvTimeoutError;
use std::time::{Duration, Instant};

use anyhow::Result;

use super::board::{Board, Moves};
use super::map::Map;
use super::pipes::{Fault, Pipes};
use super::protocol::{GAME_OVER, board_text};

const FIRST_TURN: Duration = Duration::from_secs(1);
const LATER_TURNS: Duration = Duration::from_millis(100);
/// A bot that is busy for this many turns in a row has hung, and is waited for no more.
const HUNG_AFTER: u32 = 50;
/// How long a bot has to leave by itself when the game ends.
const GRACE: Duration = Duration::from_millis(500);

pub struct Outsider {
    /// None once it is out of the game.
    pipes: Option<Pipes>,
    is_timed: bool,
    /// The turn of the state that it is working on.
    busy_with: Option<u32>,
    /// The turn being played, and when that runs out.
    asked: Option<(u32, Instant)>,
    answer: Option<Moves>,
    pub missed: u32,
    pub fault: Option<Fault>,
}

impl Outsider {
    pub fn start(command: &str, map: &Map, is_timed: bool) -> Result<Self> {
        let pipes = Pipes::start(command)?;
        pipes.send(map.to_string());
        Ok(Self {
            pipes: Some(pipes),
            is_timed,
            busy_with: None,
            asked: None,
            answer: None,
            missed: 0,
            fault: None,
        })
    }

    /// Starts a turn, unless it has been started. While the bot is busy, the state is dropped.
    pub fn ask(&mut self, turn: u32, map: &Map, board: &Board) {
        if self.asked.is_some() {
            return;
        }
        // An answer that came late has freed the bot, and is of no other use.
        if self.busy_with.is_some() {
            self.listen(Duration::ZERO);
        }
        self.asked = Some((turn, Instant::now() + if turn == 0 { FIRST_TURN } else { LATER_TURNS }));
        match (&self.pipes, self.busy_with) {
            (Some(pipes), None) => {
                pipes.send(format!("{turn}\n{}", board_text(map, board)));
                self.busy_with = Some(turn);
            }
            (Some(_), Some(since)) if turn - since >= HUNG_AFTER => self.dismiss(Fault::Hung),
            _ => {}
        }
    }

    /// Waits at most `patience`, and says whether the turn is settled: answered, missed, or out of the game.
    pub fn wait(&mut self, patience: Duration) -> bool {
        let Some((_, deadline)) = self.asked else { return true };
        let is_settled = |bot: &Self| bot.pipes.is_none() || bot.busy_with.is_none();
        if !is_settled(self) {
            self.listen(if self.is_timed {
                patience.min(deadline.saturating_duration_since(Instant::now()))
            } else {
                patience
            });
        }
        is_settled(self) || self.is_timed && Instant::now() >= deadline
    }

    /// Ends the turn. A miss is no acceleration.
    pub fn take_moves(&mut self) -> Moves {
        self.asked = None;
        self.missed += u32::from(self.answer.is_none());
        self.answer.take().unwrap_or_default()
    }

    fn listen(&mut self, patience: Duration) {
        let Some(pipes) = &self.pipes else { return };
        match pipes.output.recv_timeout(patience) {
            Ok(Ok(moves)) => {
                let answered = self.busy_with.take();
                self.answer = self.asked.filter(|(turn, _)| Some(*turn) == answered).map(|_| moves);
            }
            Ok(Err(fault)) => self.dismiss(fault),
            Err(RecvTimeoutError::Disconnected) => self.dismiss(Fault::Died),
            Err(RecvTimeoutError::Timeout) => {}
        }
    }

    fn dismiss(&mut self, fault: Fault) {
        (self.pipes, self.fault) = (None, Some(fault));
    }

    pub fn say_game_over(&mut self) {
        if let Some(pipes) = &mut self.pipes {
            pipes.send(format!("{GAME_OVER}\n"));
            pipes.close_input();
        }
    }

    /// After the game, gives the bot a moment to leave, and notes what it did wrong meanwhile.
    pub fn finish(&mut self) {
        let Some(pipes) = self.pipes.take() else { return };
        let deadline = Instant::now() + GRACE;
        let left = || deadline.saturating_duration_since(Instant::now());
        let last_word = std::iter::from_fn(|| pipes.output.recv_timeout(left()).ok()).find_map(Result::err);
        if last_word == Some(Fault::Flooded) {
            self.fault = last_word;
        } else if pipes.input_written.recv_timeout(left()) == Err(RecvTimeoutError::Timeout) {
            self.fault = Some(Fault::StoppedReading);
        }
    }
}
