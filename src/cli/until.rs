//! `--until`: a condition on a stat that ends a run early.

use std::str::FromStr;

use anyhow::Result;

use crate::error::Usage;
use crate::sims::Stat;

#[derive(Clone, Debug)]
pub struct Until {
    stat: String,
    is_at_least: bool,
    bound: f64,
}

impl Until {
    pub fn is_met(&self, stats: &[Stat]) -> Result<bool> {
        let stat = stats.iter().find(|stat| stat.name.eq_ignore_ascii_case(&self.stat));
        let stat = stat
            .ok_or_else(|| Usage::unknown("stat", &self.stat, stats.iter().map(|stat| stat.name.as_str())))?;
        Ok(stat
            .value
            .number()
            .is_some_and(|value| if self.is_at_least { value >= self.bound } else { value <= self.bound }))
    }
}

impl FromStr for Until {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let parsed = ["<=", ">="].into_iter().find_map(|sign| {
            let (stat, bound) = text.split_once(sign)?;
            let bound = bound.trim().parse::<f64>().ok().filter(|bound| bound.is_finite())?;
            Some(Self { stat: stat.trim().into(), is_at_least: sign == ">=", bound })
        });
        parsed.ok_or("write it as 'STAT<=NUMBER' or 'STAT>=NUMBER', in quotes")
    }
}
