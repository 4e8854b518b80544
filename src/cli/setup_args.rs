//! The options that say how a run starts, shared by the commands.

use std::path::PathBuf;

use anyhow::Result;

use crate::{Overrides, Setup};

pub const TARGET_HELP: &str = "gas, powder, precipitate, box, pushers, a built-in scene, a .toml scene, a .simdeck snapshot or a pushers trace";

#[derive(clap::Args)]
pub struct SetupArgs {
    /// The seed; with none, one is drawn and shown
    #[arg(long, value_name = "N")]
    pub seed: Option<u64>,
    /// Set a parameter (see `simdeck params`); may be repeated
    #[arg(long, value_name = "KEY=VALUE", value_parser = key_and_value)]
    pub set: Vec<(String, String)>,
    /// Start from a data file: .npz for any simulation, .npy or an image for gas and powder, a table (.csv, .tsv, .txt) for precipitate and box, or .json for box
    #[arg(long, value_name = "FILE")]
    pub input: Option<PathBuf>,
}

impl SetupArgs {
    pub fn setup(&self, target: &str) -> Result<Setup> {
        Ok(Setup::target(target)?.with_overrides(&Overrides {
            seed: self.seed,
            input: self.input.clone(),
            settings: self.set.clone(),
        })?)
    }
}

/// For counts, where the standard parser's word for 0 would puzzle.
pub fn from_one<T: std::str::FromStr>(text: &str) -> Result<T, &'static str> {
    text.parse().map_err(|_| "it must be a whole number from 1")
}

pub fn key_and_value(text: &str) -> Result<(String, String), &'static str> {
    let (key, value) = text.split_once('=').ok_or("write it as KEY=VALUE")?;
    Ok((key.trim().into(), value.into()))
}
