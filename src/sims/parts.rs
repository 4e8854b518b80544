//! Named parts of a world, such as an obstacle or a probe, whose stats and parameters are `NAME.something`.

use std::collections::BTreeMap;
use std::sync::{Mutex, PoisonError};

use super::{Edit, Param};
use crate::base::error::Usage;

const LONGEST_NAME: usize = 40;

/// A simulation that has named parts. [`super::Kind::part_params`] declares their parameters.
pub trait Parts {
    /// Those that have parameters.
    fn part_names(&self) -> Vec<String>;

    /// Every stat that it may have if these edits are made, in order.
    fn stat_names_after(&self, edits: &[&Edit]) -> Vec<String>;
}

/// A name heads a column and goes on a command line, so it is kept plain.
pub(crate) fn check_name(name: &str) -> Result<(), Usage> {
    let is_plain = name.chars().all(|letter| letter.is_alphanumeric() || letter == '_' || letter == '-');
    if is_plain && name.starts_with(char::is_alphanumeric) && name.chars().count() <= LONGEST_NAME {
        return Ok(());
    }
    let shown: String = name.chars().take(2 * LONGEST_NAME).collect();
    Err(Usage(format!(
        "a name is up to {LONGEST_NAME} letters, digits, `_` and `-`, and starts with a letter or digit, unlike `{shown}`"
    )))
}

pub(crate) fn is_same_name(one: &str, other: &str) -> bool {
    one.to_lowercase() == other.to_lowercase()
}

impl Param {
    /// This parameter of one part, as `NAME.angle`.
    ///
    /// Declarations are static, so each is made once and kept for as long as the program runs.
    pub fn of_part(&self, part: &str) -> &'static Self {
        static MADE: Mutex<BTreeMap<(String, &str), &Param>> = Mutex::new(BTreeMap::new());
        let name = format!("{}.{}", part.to_lowercase(), self.name);
        let mut made = MADE.lock().unwrap_or_else(PoisonError::into_inner);
        made.entry((name.clone(), self.help)).or_insert_with(|| {
            let mut param = *self;
            param.name = name.leak();
            Box::leak(Box::new(param))
        })
    }

    /// The part that it belongs to, if any.
    pub fn part(&self) -> Option<&'static str> {
        Some(self.name.split_once('.')?.0)
    }
}
