//! An outside bot's process. A thread for each pipe means that nothing it does can block the game.

use std::io::{BufReader, Read, Write};
use std::process::{Child, ChildStdout, Command, Stdio};
use std::sync::mpsc::{Receiver, Sender, channel};

use anyhow::{Context, Result};
use glam::dvec2;

use super::board::Moves;
use super::game::TURNS;
use crate::error::Usage;

/// Past any of these a bot is flooding. Answers may come early, as from a file of moves.
const MOST_ANSWERS: u32 = 2 * TURNS;
const MOST_BYTES: u64 = 4 << 20;
const LONGEST_WORD: usize = 400;

/// Why a bot is out of the game.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Fault {
    #[error("died or closed its output")]
    Died,
    #[error("hung")]
    Hung,
    #[error("flooded its output")]
    Flooded,
    #[error("stopped reading its input")]
    StoppedReading,
    #[error("printed `{0}` in place of a number")]
    Nonsense(String),
}

/// Dropping this ends the process, and any that it started.
pub struct Pipes {
    child: Child,
    input: Option<Sender<String>>,
    /// Closes once all the input has been written, or refused.
    pub input_written: Receiver<()>,
    /// Answers in order, and then the fault that ends them.
    pub output: Receiver<Result<Moves, Fault>>,
}

impl Pipes {
    /// `command` is split into words as a shell would, with no shell.
    pub fn start(command: &str) -> Result<Self> {
        let words = shlex::split(command).filter(|words| !words.is_empty());
        let words = words
            .ok_or_else(|| Usage(format!("`exec:{command}` needs a command, with its quotes closed")))?;
        let mut program = Command::new(&words[0]);
        #[cfg(unix)]
        std::os::unix::process::CommandExt::process_group(&mut program, 0);
        let child = program.args(&words[1..]).stdin(Stdio::piped()).stdout(Stdio::piped()).spawn();
        let mut child = child.with_context(|| format!("cannot start the bot `{}`", words[0]))?;
        let (mut stdin, stdout) =
            child.stdin.take().zip(child.stdout.take()).context("the bot has no pipes")?;

        let ((input, texts), (writing, input_written), (answers, output)) =
            (channel::<String>(), channel(), channel());
        std::thread::spawn(move || {
            let _ = texts.iter().try_for_each(|text| stdin.write_all(text.as_bytes()));
            drop(writing);
        });
        std::thread::spawn(move || answers.send(Err(read_answers(stdout, &answers))));
        Ok(Self { child, input: Some(input), input_written, output })
    }

    pub fn send(&self, text: String) {
        // A bot that has closed its input shows it by not answering.
        let _ = self.input.as_ref().map(|input| input.send(text));
    }

    pub fn close_input(&mut self) {
        self.input = None;
    }
}

impl Drop for Pipes {
    fn drop(&mut self) {
        #[cfg(unix)]
        let _ = rustix::process::kill_process_group(
            rustix::process::Pid::from_child(&self.child),
            rustix::process::Signal::KILL,
        );
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}

fn read_answers(stdout: ChildStdout, answers: &Sender<Result<Moves, Fault>>) -> Fault {
    let (mut word, mut numbers, mut answered, mut bytes) = (Vec::new(), Vec::new(), 0, 0);
    for byte in BufReader::new(stdout).bytes().map_while(Result::ok).chain([b'\n']) {
        bytes += 1;
        if bytes > MOST_BYTES || answered > MOST_ANSWERS || word.len() > LONGEST_WORD {
            return Fault::Flooded;
        } else if !byte.is_ascii_whitespace() {
            word.push(byte);
        } else if !word.is_empty() {
            let text = String::from_utf8_lossy(&word);
            match text.parse() {
                Ok(number) => numbers.push(number),
                Err(_) => return Fault::Nonsense(text.escape_debug().take(40).collect()),
            }
            word.clear();
        }
        if let [ax0, ay0, ax1, ay1, ax2, ay2] = numbers[..] {
            let _ = answers.send(Ok([dvec2(ax0, ay0), dvec2(ax1, ay1), dvec2(ax2, ay2)]));
            numbers.clear();
            answered += 1;
        }
    }
    Fault::Died
}
