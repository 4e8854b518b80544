//! `--until`: a condition on a stat that ends a run early.

use std::str::FromStr;

use anyhow::{Result, bail};

use crate::base::error::Usage;
use crate::sims::Stat;

#[derive(Clone, Debug)]
pub struct Until {
    stat: String,
    is_at_least: bool,
    bound: f64,
}

impl Until {
    pub fn is_met(&self, stats: &[Stat]) -> Result<bool> {
        let Some(stat) = stats.iter().find(|stat| stat.name.eq_ignore_ascii_case(&self.stat)) else {
            bail!(Usage::unknown("stat", &self.stat, stats.iter().map(|stat| stat.name.as_str())));
        };
        let Some(value) = stat.value.number() else { return Ok(false) };
        Ok(if self.is_at_least { value >= self.bound } else { value <= self.bound })
    }
}

impl FromStr for Until {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        for sign in ["<=", ">="] {
            if let Some((stat, bound)) = text.split_once(sign)
                && let Ok(bound) = bound.trim().parse::<f64>()
                && bound.is_finite()
            {
                return Ok(Self { stat: stat.trim().into(), is_at_least: sign == ">=", bound });
            }
        }
        Err("write it as 'STAT<=NUMBER' or 'STAT>=NUMBER', in quotes")
    }
}
