//! `--average`: the mean of each stat over a run's last steps.

use std::collections::{HashMap, VecDeque};
use std::num::NonZeroU64;

use anyhow::{Result, bail};

use crate::base::error::Usage;
use crate::sims::{Stat, Value};

/// A run that may stop at any step keeps that many rows of stats.
const MOST_STEPS: u64 = 1_000_000;

pub const HELP: &str = "Give each stat as its mean over the last K steps";

pub struct Average {
    steps: u64,
    /// Each stat's column in the rows, by name.
    columns: HashMap<String, usize>,
    /// One for each of the latest steps. A stat that a step lacked is NaN.
    rows: VecDeque<Vec<f64>>,
}

impl Average {
    pub fn new(steps: NonZeroU64, of_steps: u64) -> Result<Self> {
        if steps.get() > of_steps {
            bail!(Usage(format!("--average {steps} is more than the {of_steps} steps that there are")));
        }
        if steps.get() > MOST_STEPS {
            bail!(Usage(format!("--average takes at most {MOST_STEPS} steps")));
        }
        Ok(Self { steps: steps.get(), columns: HashMap::new(), rows: VecDeque::new() })
    }

    pub fn steps(&self) -> u64 {
        self.steps
    }

    /// Takes in the stats after one more step.
    pub fn add(&mut self, stats: &[Stat]) {
        let mut row = Vec::new();
        for stat in stats {
            let next_column = self.columns.len();
            let column = *self.columns.entry(stat.name.clone()).or_insert(next_column);
            row.resize(row.len().max(column + 1), f64::NAN);
            row[column] = stat.value.number().unwrap_or(f64::NAN);
        }
        self.rows.push_back(row);
        if self.rows.len() as u64 > self.steps {
            self.rows.pop_front();
        }
    }

    /// `latest`, with each number as its mean over those of the steps that had it.
    pub fn of(&self, mut latest: Vec<Stat>) -> Vec<Stat> {
        for stat in latest.iter_mut().filter(|stat| !stat.is_a_mean) {
            let Some(&column) = self.columns.get(&stat.name) else { continue };
            let values = self.rows.iter().filter_map(|row| row.get(column)).filter(|value| !value.is_nan());
            // Welford's running mean, which leaves a constant exactly as it is.
            let mut mean = 0.0;
            for (index, value) in values.enumerate() {
                mean += (value - mean) / (index + 1) as f64;
                stat.value = Value::Real(mean);
            }
        }
        latest
    }
}
