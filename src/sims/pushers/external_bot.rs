//! A bot in another process: its time limits, missed turns and faults.

use std::sync::mpsc::RecvTimeoutError;
use std::time::{Duration, Instant};

use anyhow::Result;

use super::board::{Board, Moves};
use super::map::Map;
use super::pipes::{Fault, Pipes};
use super::protocol::{GAME_OVER, board_text};

const FIRST_TURN_LIMIT: Duration = Duration::from_secs(1);
const TURN_LIMIT: Duration = Duration::from_millis(100);
/// A bot that is busy for this many turns in a row has hung, and is waited for no more.
const HUNG_AFTER: u32 = 50;
/// How long a bot has to leave by itself when the game ends.
const EXIT_GRACE: Duration = Duration::from_millis(500);

/// A turn that has been started and not yet played.
#[derive(Clone, Copy)]
struct OpenTurn {
    number: u32,
    deadline: Instant,
}

pub struct ExternalBot {
    /// None once it is out of the game.
    pipes: Option<Pipes>,
    is_timed: bool,
    /// The turn of the state that it is working on.
    busy_with: Option<u32>,
    open_turn: Option<OpenTurn>,
    answer: Option<Moves>,
    pub missed: u32,
    pub fault: Option<Fault>,
}

impl ExternalBot {
    pub fn start(command: &str, map: &Map, is_timed: bool) -> Result<Self> {
        let pipes = Pipes::start(command)?;
        pipes.send(map.to_string());
        Ok(Self {
            pipes: Some(pipes),
            is_timed,
            busy_with: None,
            open_turn: None,
            answer: None,
            missed: 0,
            fault: None,
        })
    }

    /// Starts a turn, unless it has been started. While the bot is busy, the state is dropped.
    pub fn ask(&mut self, turn: u32, map: &Map, board: &Board) {
        if self.open_turn.is_some() {
            return;
        }
        // An answer that came late has freed the bot, and is of no other use.
        if self.busy_with.is_some() {
            self.receive(Duration::ZERO);
        }
        let limit = if turn == 0 { FIRST_TURN_LIMIT } else { TURN_LIMIT };
        self.open_turn = Some(OpenTurn { number: turn, deadline: Instant::now() + limit });
        match (&self.pipes, self.busy_with) {
            (Some(pipes), None) => {
                pipes.send(format!("{turn}\n{}", board_text(map, board)));
                self.busy_with = Some(turn);
            }
            (Some(_), Some(since)) if turn - since >= HUNG_AFTER => self.disqualify(Fault::Hung),
            _ => {}
        }
    }

    /// Waits at most `timeout`, and says whether the turn is settled: answered, missed, or out of the game.
    pub fn wait(&mut self, timeout: Duration) -> bool {
        let Some(OpenTurn { deadline, .. }) = self.open_turn else { return true };
        if self.is_thinking() {
            let time_left = deadline.saturating_duration_since(Instant::now());
            self.receive(if self.is_timed { timeout.min(time_left) } else { timeout });
        }
        let is_out_of_time = self.is_timed && Instant::now() >= deadline;
        !self.is_thinking() || is_out_of_time
    }

    fn is_thinking(&self) -> bool {
        self.pipes.is_some() && self.busy_with.is_some()
    }

    /// Ends the turn. A miss is no acceleration.
    pub fn take_moves(&mut self) -> Moves {
        self.open_turn = None;
        if self.answer.is_none() {
            self.missed += 1;
        }
        self.answer.take().unwrap_or_default()
    }

    fn receive(&mut self, timeout: Duration) {
        let Some(pipes) = &self.pipes else { return };
        match pipes.output.recv_timeout(timeout) {
            Ok(Ok(moves)) => {
                let answered = self.busy_with.take();
                let is_in_time = self.open_turn.is_some_and(|turn| Some(turn.number) == answered);
                self.answer = is_in_time.then_some(moves);
            }
            Ok(Err(fault)) => self.disqualify(fault),
            Err(RecvTimeoutError::Disconnected) => self.disqualify(Fault::Died),
            Err(RecvTimeoutError::Timeout) => {}
        }
    }

    fn disqualify(&mut self, fault: Fault) {
        self.pipes = None;
        self.fault = Some(fault);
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
        let deadline = Instant::now() + EXIT_GRACE;
        let time_left = || deadline.saturating_duration_since(Instant::now());
        let mut remaining_output = std::iter::from_fn(|| pipes.output.recv_timeout(time_left()).ok());
        let final_fault = remaining_output.find_map(Result::err);
        if final_fault == Some(Fault::Flooded) {
            self.fault = final_fault;
        } else if pipes.input_written.recv_timeout(time_left()) == Err(RecvTimeoutError::Timeout) {
            self.fault = Some(Fault::StoppedReading);
        }
    }
}
