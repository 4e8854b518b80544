//! The options that say how a run starts, shared by the commands.

use std::path::{Path, PathBuf};

use anyhow::{Result, bail};

use crate::base::error::Usage;
use crate::documents::outputs::STEP_FIELD;
use crate::formats::is_same_file;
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
    /// Start from a data file: .npz for any simulation, .npy or an image for gas and powder, .csv for precipitate, .csv or .json for box
    #[arg(long, value_name = "FILE")]
    pub input: Option<PathBuf>,
}

impl SetupArgs {
    /// Refuses a name for a table that would overwrite another of the command's files.
    pub fn check_table(&self, option: &str, table: &Path, target: &str, outputs: &[PathBuf]) -> Result<()> {
        let target = Some(Path::new(target)).filter(|path| path.is_file());
        let mut others = outputs.iter().chain(&self.input).map(PathBuf::as_path).chain(target);
        if others.any(|other| is_same_file(table, other)) {
            bail!(Usage(format!(
                "{} is named for {option}, and is another of this command's files too",
                table.display()
            )));
        }
        if table.to_string_lossy().contains(STEP_FIELD) {
            bail!(Usage(format!("{option} writes one table, so its name cannot hold {STEP_FIELD}")));
        }
        Ok(())
    }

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
