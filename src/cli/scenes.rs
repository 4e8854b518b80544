//! `simdeck scenes`: the built-in scenes, one a line, name first.

use anyhow::Result;

use crate::Setup;
use crate::sims::KINDS;

pub fn main() -> Result<()> {
    let names = || KINDS.iter().flat_map(|kind| kind.scenes).map(|(name, _)| *name);
    let width = names().map(str::len).max().unwrap_or_default();
    names().try_for_each(|name| {
        super::print(format!(
            "{name:width$}  {}",
            Setup::target(name)?.presentation.description.lines().next().unwrap_or_default()
        ))
    })
}
