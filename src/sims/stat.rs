//! Measurements of a state, and what the panels need to show them.

use super::Value;
use crate::render::Colour;

/// One measurement of the state.
#[derive(Clone, Debug, PartialEq)]
pub struct Stat {
    pub name: String,
    pub value: Value,
    /// The colour of the thing counted, which makes the stats a legend too.
    pub colour: Option<Colour>,
    /// What a law says that it should be, by name, to plot it against.
    pub expected: Option<(&'static str, f64)>,
}

impl Stat {
    pub fn real(name: &str, value: f64) -> Self {
        Self { name: name.into(), value: Value::Real(value), colour: None, expected: None }
    }

    pub fn count(name: &str, value: u64) -> Self {
        Self { name: name.into(), value: Value::Whole(value as i64), colour: None, expected: None }
    }

    pub fn coloured(self, colour: Colour) -> Self {
        Self { colour: Some(colour), ..self }
    }
}

/// How many particles fall in each of a row of equal bins that starts at 0.
pub struct Histogram {
    pub title: &'static str,
    pub bin_width: f64,
    pub counts: Vec<u64>,
}

/// What a view's colours stand for.
pub struct Legend {
    pub title: &'static str,
    /// Evenly spaced over `range`.
    pub colours: Vec<Colour>,
    pub range: [f64; 2],
}
