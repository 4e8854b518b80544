//! An external bot's process. A thread for each pipe means that nothing it does can block the game.

use std::io::Write;
use std::process::{ChildStdin, Command, Stdio};
use std::sync::mpsc::{Receiver, Sender, channel};

use anyhow::{Context, Result, bail};
use process_wrap::std::{ChildWrapper, CommandWrap};

use super::answers::read_answers;
use super::board::Moves;
use crate::base::command::words_of;
use crate::base::error::Usage;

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
    child: Box<dyn ChildWrapper>,
    input: Option<Sender<String>>,
    /// Closes once all the input has been written, or refused.
    pub input_written: Receiver<()>,
    /// Answers in order, and then the fault that ends them.
    pub output: Receiver<Result<Moves, Fault>>,
}

impl Pipes {
    /// `command` is split by [`words_of`], and no shell runs it.
    pub fn start(command: &str) -> Result<Self> {
        let mut child = spawn(command)?;
        let stdin = child.stdin().take().context("the bot has no pipes")?;
        let stdout = child.stdout().take().context("the bot has no pipes")?;

        let (input, texts) = channel();
        let (still_writing, input_written) = channel();
        std::thread::spawn(move || {
            write_input(stdin, &texts);
            drop(still_writing);
        });

        let (answers, output) = channel();
        std::thread::spawn(move || {
            let fault = read_answers(stdout, |moves| {
                // The game may be over, with no one left to listen.
                let _ = answers.send(Ok(moves));
            });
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
        // This reaches the whole process group, or job object.
        let _ = self.child.start_kill();
        // A bot that has moved to another process group has been missed, and waiting for it would hang.
        // So it is killed by its own id too. Only it is waited for: its children are not ours to reap.
        let bot = self.child.inner_mut();
        let _ = bot.start_kill();
        let _ = bot.wait();
    }
}

fn spawn(command: &str) -> Result<Box<dyn ChildWrapper>> {
    let words = words_of(command).unwrap_or_default();
    let Some((program, arguments)) = words.split_first() else {
        bail!(Usage(format!("`exec:{command}` needs a command, with its quotes closed")));
    };
    let mut process = Command::new(program);
    process.args(arguments).stdin(Stdio::piped()).stdout(Stdio::piped());

    // In a process group or job object of its own, the bot can be killed together with its children.
    let mut process = CommandWrap::from(process);
    #[cfg(unix)]
    process.wrap(process_wrap::std::ProcessGroup::leader());
    #[cfg(windows)]
    {
        process.wrap(process_wrap::std::JobObject);
        // Flags set on the `Command` itself would be overwritten by the job object's.
        process.wrap(process_wrap::std::CreationFlags(crate::base::console::creation_flags()));
    }
    process.spawn().with_context(|| format!("cannot start the bot `{program}`"))
}

fn write_input(mut stdin: ChildStdin, texts: &Receiver<String>) {
    for text in texts {
        if stdin.write_all(text.as_bytes()).is_err() {
            return;
        }
    }
}
