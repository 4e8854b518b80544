//! The command line: one file per command.

mod bench;
mod info;
mod params;
mod progress;
mod run;
mod scenes;
mod setup_args;
mod until;
mod window;

use std::io::Write;
use std::process::ExitCode;

use anyhow::{Context, Result};
use clap::{Parser, Subcommand};

use crate::error::Usage;

/// Five classic simulations in one window: gas, powder, precipitate, box and pushers.
#[derive(Parser)]
#[command(version, args_conflicts_with_subcommands = true)]
struct Cli {
    #[command(subcommand)]
    command: Option<Command>,
    #[command(flatten)]
    window: window::Args,
}

#[derive(Subcommand)]
enum Command {
    /// Run a simulation with no window, and print its final stats as one line of JSON
    Run(run::Args),
    /// List a simulation's parameters
    Params(params::Args),
    /// List the built-in scenes
    Scenes,
    /// Measure steps per second and the time to draw a frame
    Bench(bench::Args),
    /// Show the graphics adapter and its limits
    Info,
}

/// Exits with 0 when done, 1 after a failure and 2 for wrong usage.
pub fn main() -> ExitCode {
    let cli = Cli::parse();
    let outcome = match cli.command {
        None => window::main(&cli.window),
        Some(Command::Run(args)) => run::main(&args),
        Some(Command::Params(args)) => params::main(&args),
        Some(Command::Scenes) => scenes::main(),
        Some(Command::Bench(args)) => bench::main(&args),
        Some(Command::Info) => info::main(),
    };
    let Err(error) = outcome else { return ExitCode::SUCCESS };
    // With standard error closed too, the exit status is all that is left to say it with.
    let _ = writeln!(std::io::stderr(), "error: {error:#}");
    ExitCode::from(if error.is::<Usage>() { 2 } else { 1 })
}

/// Like `println!`, which panics when the reader of a pipe has gone.
fn print(line: impl std::fmt::Display) -> Result<()> {
    writeln!(std::io::stdout(), "{line}").context("cannot write to standard output")
}
