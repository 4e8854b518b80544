//! Measurements of a state, and what the panels need to show them.

use super::{Param, Value};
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
    /// The symbol of one that is shown beside the picture, and not in the list.
    pub symbol: Option<&'static str>,
    /// Whether it is a mean over many steps already, which is not to be averaged again.
    pub is_a_mean: bool,
}

impl Stat {
    pub fn real(name: &str, value: f64) -> Self {
        Self {
            name: name.into(),
            value: Value::Real(value),
            colour: None,
            expected: None,
            symbol: None,
            is_a_mean: false,
        }
    }

    pub fn count(name: &str, value: u64) -> Self {
        Self {
            name: name.into(),
            value: Value::Whole(value as i64),
            colour: None,
            expected: None,
            symbol: None,
            is_a_mean: false,
        }
    }

    /// The values of `stats` under these column names. One that is not there is empty text.
    pub(crate) fn in_columns(stats: &[Self], names: &[String]) -> Vec<Value> {
        let value_of = |name: &String| {
            let stat = stats.iter().find(|stat| stat.name == *name);
            stat.map_or(Value::Text(String::new()), |stat| stat.value.clone())
        };
        names.iter().map(value_of).collect()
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

/// A quantity along some lines through the world. The simulation's `.csv` format holds them in full.
pub struct Curves {
    /// Chooses the quantity.
    pub quantity: &'static Param,
    /// Each line's name and colour, and its values by distance along it.
    pub lines: Vec<(String, Colour, Vec<[f64; 2]>)>,
}
