//! The options that say how a run starts, shared by the commands.

use std::path::PathBuf;

use anyhow::Result;

use crate::Setup;

pub const TARGET_HELP: &str = "gas, powder, precipitate, box, pushers, a built-in scene, a .toml scene, a .simdeck snapshot or a pushers trace";

#[derive(clap::Args)]
pub struct SetupArgs {
    /// The seed; with none, one is drawn and shown
    #[arg(long, value_name = "N")]
    pub seed: Option<u64>,
    /// Set a parameter (see `simdeck params`); may be repeated
    #[arg(long, value_name = "KEY=VALUE", value_parser = key_and_value)]
    pub set: Vec<(String, String)>,
    /// Start from a data file: .npy or an image for gas and powder, .csv for precipitate, .csv or .json for box
    #[arg(long, value_name = "FILE")]
    pub input: Option<PathBuf>,
}

impl SetupArgs {
    pub fn setup(&self, target: &str) -> Result<Setup> {
        let mut setup = Setup::target(target)?;
        if let Some(path) = &self.input {
            setup = setup.with_input(path)?;
        }
        setup.seed = self.seed.or(setup.seed);
        let mut setup = self.set.iter().try_fold(setup, |setup, (key, value)| setup.with(key, value))?;
        setup.params.read_files(false)?;
        Ok(setup)
    }
}

pub fn key_and_value(text: &str) -> Result<(String, String), &'static str> {
    let (key, value) = text.split_once('=').ok_or("write it as KEY=VALUE")?;
    Ok((key.trim().into(), value.into()))
}
