//! The stats over time, for plots. They arrive later than the steps, each stamped with its moment.
//!
//! A plot shows evenly spaced steps, and the spacing doubles as its timeline grows. A step is sampled if a
//! timeline that ended there would show it. So no sample is ever thinned out, and after an undo the shorter
//! timeline still has all of its own. Their number grows only with the logarithm of a run's length.

use std::collections::{BTreeMap, VecDeque};
use std::sync::Arc;

use anyhow::Result;

use super::tree::Moment;
use crate::base::pending::Pending;
use crate::run::{Run, Setup};
use crate::sims::{Stat, Value};

const MOST_ROWS: u64 = 2000;
/// A sample costs a pass over the world, so a fast scene starts with no more than this many a second.
const SAMPLES_PER_SECOND: f64 = 30.0;

/// The steps between the rows of a plot that ends at `last_step`.
fn spacing(start: &Setup, last_step: u64) -> u64 {
    let least = (start.presentation.steps_per_second / SAMPLES_PER_SECOND).ceil().max(1.0) as u64;
    let rows_at_least_spacing = (last_step - start.first_step()) / least + 1;
    least * rows_at_least_spacing.div_ceil(MOST_ROWS).next_power_of_two()
}

pub fn is_wanted(start: &Setup, step: u64) -> bool {
    (step - start.first_step()).is_multiple_of(spacing(start, step))
}

/// The first step after `step` that may want a sample.
pub fn next_step(start: &Setup, step: u64) -> u64 {
    let spacing = spacing(start, step);
    step + spacing - (step - start.first_step()) % spacing
}

pub fn steps_to_plot(start: &Setup, last_step: u64) -> impl Iterator<Item = u64> + use<> {
    (start.first_step()..=last_step).step_by(spacing(start, last_step) as usize)
}

#[derive(PartialEq)]
struct Column {
    name: String,
    is_count: bool,
}

struct Row {
    /// Shared by all the rows that have the same stats.
    columns: Arc<[Column]>,
    values: Box<[f64]>,
}

impl Row {
    fn get(&self, name: &str) -> Option<Value> {
        let index = self.columns.iter().position(|column| column.name == name)?;
        let value = self.values[index];
        Some(if self.columns[index].is_count { Value::Whole(value as i64) } else { Value::Real(value) })
    }
}

#[derive(Default)]
pub struct Samples {
    rows: BTreeMap<Moment, Row>,
    /// In the order in which they were asked for.
    arriving: VecDeque<(Moment, Pending<Vec<Stat>>)>,
    latest_columns: Arc<[Column]>,
}

impl Samples {
    /// Asks for the stats of `run`, which is at `moment`, unless they are known.
    pub fn take(&mut self, moment: Moment, run: &Run) {
        let is_known =
            self.rows.contains_key(&moment) || self.arriving.iter().any(|(other, _)| *other == moment);
        if !is_known {
            self.arriving.push_back((moment, run.sim().measure()));
        }
    }

    pub fn are_arriving(&self) -> bool {
        !self.arriving.is_empty()
    }

    pub fn collect(&mut self) -> Result<()> {
        while let Some((moment, stats)) = self.arriving.front_mut()
            && let Some(stats) = stats.try_take()
        {
            let moment = *moment;
            self.arriving.pop_front();
            let row = self.row_of(stats?);
            self.rows.insert(moment, row);
        }
        Ok(())
    }

    fn row_of(&mut self, stats: Vec<Stat>) -> Row {
        let values = stats.iter().map(|stat| stat.value.number().unwrap_or(f64::NAN)).collect();
        let column = |stat: Stat| Column { name: stat.name, is_count: matches!(stat.value, Value::Whole(_)) };
        let columns: Vec<_> = stats.into_iter().map(column).collect();
        if *self.latest_columns != columns {
            self.latest_columns = columns.into();
        }
        Row { columns: self.latest_columns.clone(), values }
    }

    pub fn forget_arriving(&mut self) {
        self.arriving.clear();
    }

    pub fn retain(&mut self, is_kept: impl Fn(Moment) -> bool) {
        self.rows.retain(|moment, _| is_kept(*moment));
        self.arriving.retain(|(moment, _)| is_kept(*moment));
    }

    pub fn bytes(&self) -> usize {
        self.rows.values().map(|row| 2 * size_of::<(Moment, Row)>() + size_of_val(&*row.values)).sum()
    }

    /// The rows of those `moments` whose stats have arrived.
    pub fn series(&self, moments: impl Iterator<Item = Moment>) -> Series<'_> {
        Series { rows: moments.filter_map(|moment| Some((moment.step, self.rows.get(&moment)?))).collect() }
    }
}

/// The stats along one timeline, at evenly spaced steps.
pub struct Series<'a> {
    rows: Vec<(u64, &'a Row)>,
}

impl Series<'_> {
    /// Every stat that any row has, in order of appearance.
    pub fn names(&self) -> Vec<String> {
        let mut names = Vec::new();
        for same_stats in self.rows.chunk_by(|a, b| Arc::ptr_eq(&a.1.columns, &b.1.columns)) {
            for column in same_stats[0].1.columns.iter() {
                if !names.contains(&column.name) {
                    names.push(column.name.clone());
                }
            }
        }
        names
    }

    /// The steps at which a stat is known, with its values.
    pub fn points(&self, name: &str) -> Vec<(u64, f64)> {
        self.rows.iter().filter_map(|(step, row)| Some((*step, row.get(name)?.number()?))).collect()
    }

    /// Each step with its values for `names`. A stat that it lacks is empty text.
    pub fn table(&self, names: &[String]) -> Vec<(u64, Vec<Value>)> {
        let values = |row: &Row| {
            names.iter().map(|name| row.get(name).unwrap_or(Value::Text(String::new()))).collect()
        };
        self.rows.iter().map(|(step, row)| (*step, values(row))).collect()
    }
}
