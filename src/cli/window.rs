//! `simdeck [TARGET]`: the window.

use anyhow::Result;

use super::setup_args::{SetupArgs, TARGET_HELP};
use crate::app::{self, Opening};
use crate::documents::kept::KeptFolder;

#[derive(clap::Args)]
pub struct Args {
    #[arg(default_value = "gas", help = TARGET_HELP)]
    target: String,
    #[command(flatten)]
    setup: SetupArgs,
    /// Pause after this many steps
    #[arg(long, value_name = "N")]
    steps: Option<u64>,
    /// Open paused
    #[arg(long)]
    paused: bool,
}

pub fn main(args: &Args) -> Result<()> {
    #[cfg(windows)]
    crate::base::console::leave_if_alone();
    let outcome = open(args);
    #[cfg(windows)]
    if let Err(error) = &outcome
        && crate::base::console::has_left()
    {
        let message = rfd::MessageDialog::new().set_title("simdeck").set_level(rfd::MessageLevel::Error);
        message.set_description(format!("{error:#}")).show();
    }
    outcome
}

fn open(args: &Args) -> Result<()> {
    app::open(Opening {
        setup: args.setup.setup(&args.target)?,
        steps: args.steps,
        paused: args.paused,
        unsaved_folder: KeptFolder::default_path(),
    })
}
