//! An external bot's process. A thread for each pipe means that nothing it does can block the game.

use std::io::{BufReader, Read, Write};
use std::process::{Child, ChildStdin, ChildStdout, Command, Stdio};
use std::sync::mpsc::{Receiver, Sender, channel};

use anyhow::{Context, Result, bail};
use glam::dvec2;

use super::board::Moves;
use super::game::TURNS;
use super::words::MAX_QUOTED_CHARS;
use crate::base::error::Usage;

/// Past any of these a bot is flooding. Answers may come early, as from a file of moves.
const MAX_ANSWERS: u32 = 2 * TURNS;
const MAX_BYTES: u64 = 4 << 20;
const MAX_WORD_BYTES: usize = 400;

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
        let mut child = spawn(command)?;
        let stdin = child.stdin.take().context("the bot has no pipes")?;
        let stdout = child.stdout.take().context("the bot has no pipes")?;

        let (input, texts) = channel();
        let (still_writing, input_written) = channel();
        std::thread::spawn(move || {
            write_input(stdin, &texts);
            drop(still_writing);
        });

        let (answers, output) = channel();
        std::thread::spawn(move || {
            let fault = read_answers(stdout, &answers);
            let _ = answers.send(Err(fault));
        });
        Ok(Self { child, input: Some(input), input_written, output })
    }

    pub fn send(&self, text: String) {
        if let Some(input) = &self.input {
            // A bot that has closed its input shows it by not answering.
            let _ = input.send(text);
        }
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

fn spawn(command: &str) -> Result<Child> {
    let words = shlex::split(command).unwrap_or_default();
    let Some((program, arguments)) = words.split_first() else {
        bail!(Usage(format!("`exec:{command}` needs a command, with its quotes closed")));
    };
    let mut process = Command::new(program);
    process.args(arguments).stdin(Stdio::piped()).stdout(Stdio::piped());
    // In a process group of its own, the bot can be killed together with its children.
    #[cfg(unix)]
    std::os::unix::process::CommandExt::process_group(&mut process, 0);
    process.spawn().with_context(|| format!("cannot start the bot `{program}`"))
}

fn write_input(mut stdin: ChildStdin, texts: &Receiver<String>) {
    for text in texts {
        if stdin.write_all(text.as_bytes()).is_err() {
            return;
        }
    }
}

/// Sends each six numbers as an answer, until the output ends or breaks a rule.
fn read_answers(stdout: ChildStdout, answers: &Sender<Result<Moves, Fault>>) -> Fault {
    let mut word = Vec::new();
    let mut numbers = Vec::new();
    let mut answered = 0;
    let mut bytes = 0;
    // The added newline ends the last word.
    for byte in BufReader::new(stdout).bytes().map_while(Result::ok).chain([b'\n']) {
        bytes += 1;
        if bytes > MAX_BYTES || answered > MAX_ANSWERS || word.len() > MAX_WORD_BYTES {
            return Fault::Flooded;
        }
        if !byte.is_ascii_whitespace() {
            word.push(byte);
        } else if !word.is_empty() {
            let text = String::from_utf8_lossy(&word);
            match text.parse() {
                Ok(number) => numbers.push(number),
                Err(_) => return Fault::Nonsense(text.escape_debug().take(MAX_QUOTED_CHARS).collect()),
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
