//! A table of parameters in a scene.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use crate::sims::Value;

#[derive(Default, Serialize, Deserialize)]
#[serde(from = "BTreeMap<String, Written>")]
pub struct Settings(pub BTreeMap<String, Value>);

/// TOML takes `wing.angle = 5` for a table named `wing`.
#[derive(Deserialize)]
#[serde(untagged, expecting = "a number, true, false or text")]
enum Written {
    Value(Value),
    Part(BTreeMap<String, Value>),
}

impl Settings {
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }
}

impl From<BTreeMap<String, Written>> for Settings {
    fn from(table: BTreeMap<String, Written>) -> Self {
        let mut values = BTreeMap::new();
        for (key, written) in table {
            match written {
                Written::Value(value) => values.extend([(key, value)]),
                Written::Part(own) => {
                    values.extend(own.into_iter().map(|(name, value)| (format!("{key}.{name}"), value)));
                }
            }
        }
        Self(values)
    }
}

impl FromIterator<(String, Value)> for Settings {
    fn from_iter<Pairs: IntoIterator<Item = (String, Value)>>(pairs: Pairs) -> Self {
        Self(pairs.into_iter().collect())
    }
}
