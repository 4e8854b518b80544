//! One `--vary`: a parameter and its values.

use std::str::FromStr;

use crate::Setup;
use crate::base::error::Usage;
use crate::cli::setup_args::key_and_value;
use crate::sims::{Param, Value};

const MAX_VALUES: f64 = 1e6;

/// As it was typed.
#[derive(Clone)]
pub struct Axis {
    key: String,
    values: Vec<Value>,
}

#[derive(Debug)]
pub struct CheckedAxis {
    pub param: &'static Param,
    pub values: Vec<Value>,
}

impl Axis {
    /// With each value checked against the parameter, before any run is spent.
    pub fn checked(&self, setup: &Setup) -> crate::Result<CheckedAxis> {
        let param = setup.params.find(&self.key)?;
        let mut scratch = setup.clone();
        let mut values = Vec::new();
        for value in &self.values {
            scratch.set(param.name, value)?;
            values.push(scratch.params.get(param));
        }
        if let Some(reason) = setup.why_without_effect(param) {
            return Err(Usage(format!("varying `{}` would have no effect: {reason}", param.name)).into());
        }
        Ok(CheckedAxis { param, values })
    }
}

impl FromStr for Axis {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let (key, items) = key_and_value(text)?;
        let mut values = Vec::new();
        for item in items.split(',') {
            let numbers: Result<Vec<f64>, _> = item.split(':').map(|part| part.trim().parse()).collect();
            match numbers.as_deref() {
                Ok(&[first, last, step]) => values.extend(range(first, last, step)?),
                Ok(&[first, last]) => values.extend(range(first, last, 1.0)?),
                _ => values.push(Value::Text(item.into())),
            }
            if values.len() as f64 > MAX_VALUES {
                return Err("a parameter can take at most a million values");
            }
        }
        Ok(Self { key, values })
    }
}

fn range(first: f64, last: f64, step: f64) -> Result<impl Iterator<Item = Value>, &'static str> {
    // The small excess keeps LAST in the range when the division rounds down.
    let steps = (last - first) / step + 1e-9;
    if !(0.0..MAX_VALUES).contains(&steps) {
        return Err("a range's STEP must lead from FIRST to LAST, in fewer than a million values");
    }
    // Rounded, so that 0:1:0.1 holds 0.3 and not 0.30000000000000004.
    let decimals = (9.0 - step.abs().log10().floor()).clamp(0.0, 340.0) as usize;
    Ok((0..=steps as u32)
        .map(move |index| Value::Text(format!("{:.decimals$}", first + f64::from(index) * step))))
}
