//! An external bot's process. A thread for each pipe means that nothing it does can block the game.

use std::io::Write;
use std::process::{ChildStdin, Command, Stdio};
use std::sync::mpsc::{Receiver, Sender, channel};

use anyhow::{Context, Result, bail};
use process_wrap::std::{ChildWrapper, CommandWrap};

use super::answers::read_answers;
use super::board::Moves;
use super::command_words;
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
    let words = command_words(command).unwrap_or_default();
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

/// Splits a command into words as a Unix shell would, except that on Windows a backslash escapes nothing.
///
/// None if the command is malformed, as when a quote is left open.
pub(crate) fn words_of(command: &str) -> Option<Vec<String>> {
    if cfg!(windows) { windows_words(command) } else { unix_words(command) }
}

fn unix_words(command: &str) -> Option<Vec<String>> {
    shlex::split(command)
}

/// Backslashes separate a path's parts, so they are hidden from the splitter and put back afterwards.
fn windows_words(command: &str) -> Option<Vec<String>> {
    // No program can be given a NUL, so no command that could run has one.
    const STAND_IN: &str = "\0";
    if command.contains(STAND_IN) {
        return None;
    }
    let words = shlex::split(&command.replace('\\', STAND_IN))?;
    Some(words.iter().map(|word| word.replace(STAND_IN, "\\")).collect())
}

fn write_input(mut stdin: ChildStdin, texts: &Receiver<String>) {
    for text in texts {
        if stdin.write_all(text.as_bytes()).is_err() {
            return;
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn on_windows_a_backslash_is_literal_in_and_out_of_quotes() {
        let cases: [(&str, &[&str]); 7] = [
            (r"python bots\mine.py", &["python", r"bots\mine.py"]),
            (r#""C:\Program Files\bot.exe" -v"#, &[r"C:\Program Files\bot.exe", "-v"]),
            (r"bot 'my bots\new'", &["bot", r"my bots\new"]),
            (r"\\server\share\bot.exe", &[r"\\server\share\bot.exe"]),
            (r#""\\server\my share\$bot.exe""#, &[r"\\server\my share\$bot.exe"]),
            (r#"bot "C:\logs\" C:\ last\"#, &["bot", r"C:\logs\", r"C:\", r"last\"]),
            (r#""C:\O'Brien\bot.exe" '"' """#, &[r"C:\O'Brien\bot.exe", "\"", ""]),
        ];
        for (command, words) in cases {
            assert_eq!(windows_words(command).unwrap(), words, "{command}");
        }
    }

    #[test]
    fn on_unix_a_backslash_escapes_except_in_single_quotes() {
        let cases: [(&str, &[&str]); 3] = [
            (r"python3 my\ bot.py", &["python3", "my bot.py"]),
            (r#"bot "say \"go\"""#, &["bot", r#"say "go""#]),
            (r"bot 'a\b c'", &["bot", r"a\b c"]),
        ];
        for (command, words) in cases {
            assert_eq!(unix_words(command).unwrap(), words, "{command}");
        }
    }

    #[test]
    fn a_malformed_command_is_refused() {
        for command in ["bot 'open", "bot \"open"] {
            assert_eq!(unix_words(command), None);
            assert_eq!(windows_words(command), None);
        }
        assert_eq!(unix_words("bot \\"), None);
        assert_eq!(windows_words("bot a\0b"), None);
    }
}
