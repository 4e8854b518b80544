//! The command line: one file per command.

mod average;
mod bench;
mod bot;
mod course;
mod info;
mod jobs;
mod r#match;
mod params;
mod progress;
mod run;
mod scenes;
mod setup_args;
mod sweep;
mod until;
#[cfg(feature = "window")]
mod window;

use std::io::Write;
use std::process::ExitCode;

use anyhow::{Context, Result};
use clap::{CommandFactory, Parser, Subcommand};

use crate::base::error::{Error, ErrorKind};

/// Five classic simulations in one window: gas, powder, precipitate, box and pushers.
#[derive(Parser)]
#[command(version, args_conflicts_with_subcommands = true)]
struct Cli {
    #[command(subcommand)]
    command: Option<Command>,
    #[cfg(feature = "window")]
    #[command(flatten)]
    window: window::Args,
}

#[derive(Subcommand)]
enum Command {
    /// Run a simulation with no window, and print its final stats as one line of JSON
    Run(run::Args),
    /// Run every combination of some parameters and seeds, and write one table
    Sweep(sweep::Args),
    /// Play pushers between two bots, and print a line of JSON for each game
    Match(r#match::Args),
    /// Play a built-in pushers bot on standard input and output
    Bot(bot::Args),
    /// List a simulation's parameters
    Params(params::Args),
    /// List the built-in scenes
    Scenes,
    /// Measure steps per second and the time to draw a frame
    Bench(bench::Args),
    /// Show the graphics adapter and its limits
    Info,
    /// Print a script of completions for a shell
    Completions { shell: clap_complete::Shell },
}

/// Exits with 0 when done, 1 after a failure and 2 for wrong usage.
pub fn main() -> ExitCode {
    let cli = Cli::parse();
    // A bot waits on its input and has nothing to tidy, so Ctrl+C may end it as usual.
    if !matches!(cli.command, Some(Command::Bot(_))) {
        crate::base::interrupt::install();
    }
    env_logger::Builder::from_env(env_logger::Env::new().default_filter_or("off")).init();
    let mut outcome = dispatch(&cli);
    // The window changes its backend by itself. A command that has written a file may have replaced its own start.
    while outcome.is_err()
        && cli.command.is_some()
        && !crate::formats::has_written()
        && crate::gpu::take_call_for_another_backend()
    {
        outcome = dispatch(&cli);
    }
    let Err(error) = outcome else { return ExitCode::SUCCESS };
    // With standard error closed too, the exit status is all that is left to say it with.
    let _ = writeln!(std::io::stderr(), "error: {error:#}");
    ExitCode::from(if Error::from(error).kind() == ErrorKind::Usage { 2 } else { 1 })
}

/// Parses a command line, less the program's name, and checks a sweep's axes. It runs nothing.
pub fn check_arguments(args: &[&str]) -> Result<()> {
    match Cli::try_parse_from(["simdeck"].iter().chain(args))?.command {
        Some(Command::Sweep(args)) => sweep::check(&args),
        _ => Ok(()),
    }
}

fn dispatch(cli: &Cli) -> Result<()> {
    match &cli.command {
        // Found now, or it would pass for a machine with no adapter.
        _ if let Err(error) = crate::gpu::Kernels::from_environment() => Err(error.into()),
        #[cfg(feature = "window")]
        None => window::main(&cli.window),
        #[cfg(not(feature = "window"))]
        None => {
            Err(crate::base::error::Usage("this build has no window; give a command, or see --help".into())
                .into())
        }
        Some(Command::Run(args)) => run::main(args),
        Some(Command::Params(args)) => params::main(args),
        Some(Command::Scenes) => scenes::main(),
        Some(Command::Bench(args)) => bench::main(args),
        Some(Command::Info) => info::main(),
        Some(Command::Sweep(args)) => sweep::main(args),
        Some(Command::Match(args)) => r#match::main(args),
        Some(Command::Bot(args)) => bot::main(args),
        Some(Command::Completions { shell }) => {
            let mut script = Vec::new();
            clap_complete::generate(*shell, &mut Cli::command(), "simdeck", &mut script);
            print(String::from_utf8_lossy(&script))
        }
    }
}

/// Like `println!`, which panics when the reader of a pipe has gone.
fn print(line: impl std::fmt::Display) -> Result<()> {
    writeln!(std::io::stdout(), "{line}").context("cannot write to standard output")
}
