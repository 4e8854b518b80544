//! Parameters, declared once. Sliders, `--set`, scene keys, validation and `simdeck params` all read these.

use std::fmt;

use crate::base::error::Usage;

pub const PROGRAM_PREFIX: &str = "exec:";

#[derive(Clone, Debug, PartialEq, serde::Serialize, serde::Deserialize)]
#[serde(untagged, expecting = "a number, true, false or text")]
pub enum Value {
    Switch(bool),
    Whole(i64),
    Real(f64),
    Text(String),
}

impl Value {
    pub fn number(&self) -> Option<f64> {
        match *self {
            Self::Whole(number) => Some(number as f64),
            Self::Real(number) => Some(number),
            Self::Switch(_) | Self::Text(_) => None,
        }
    }
}

impl fmt::Display for Value {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Switch(on) => on.fmt(f),
            Self::Whole(number) => number.fmt(f),
            Self::Real(number) => number.fmt(f),
            Self::Text(text) => text.fmt(f),
        }
    }
}

/// The values that a parameter may take, and its default.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Domain {
    Real {
        default: f64,
        min: f64,
        max: f64,
    },
    Whole {
        default: u32,
        min: u32,
        max: u32,
    },
    Switch {
        default: bool,
    },
    /// The first choice is the default.
    Choice(&'static [&'static str]),
    /// One of the choices, or `exec:` and a command to run.
    Program(&'static [&'static str]),
    /// A path; empty for none.
    File,
}

/// When a parameter acts.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Stage {
    /// On the next step.
    Live,
    /// On the picture alone.
    View,
    /// On the starting state, so that a change takes a restart.
    Start,
}

/// How a slider spreads a parameter's values.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Slider {
    pub min: f64,
    pub max: f64,
    pub logarithmic: bool,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Param {
    pub name: &'static str,
    pub domain: Domain,
    pub stage: Stage,
    pub help: &'static str,
    pub unit: &'static str,
    /// Whether a change takes long enough that a slider should wait for its release.
    pub is_costly: bool,
    /// Whether it only shapes a start that is made from the seed, and not one from a file.
    pub is_for_fresh_start: bool,
    /// For a file: the extension by which one that is opened in the window is taken to be this.
    pub extension: Option<&'static str>,
    /// Whether it changes so much that its control stands at the top of the panel.
    pub is_headline: bool,
    /// The parameter whose place it has taken. A stored file that sets that one sets this.
    pub predecessor: Option<&'static str>,
    slider: Option<Slider>,
}

impl Param {
    const fn new(name: &'static str, domain: Domain, help: &'static str) -> Self {
        Self {
            name,
            domain,
            stage: Stage::Live,
            help,
            unit: "",
            is_costly: false,
            is_for_fresh_start: false,
            extension: None,
            is_headline: false,
            predecessor: None,
            slider: None,
        }
    }

    pub const fn real(name: &'static str, default: f64, [min, max]: [f64; 2], help: &'static str) -> Self {
        Self::new(name, Domain::Real { default, min, max }, help)
    }

    pub const fn whole(name: &'static str, default: u32, [min, max]: [u32; 2], help: &'static str) -> Self {
        Self::new(name, Domain::Whole { default, min, max }, help)
    }

    pub const fn switch(name: &'static str, default: bool, help: &'static str) -> Self {
        Self::new(name, Domain::Switch { default }, help)
    }

    pub const fn choice(name: &'static str, choices: &'static [&'static str], help: &'static str) -> Self {
        Self::new(name, Domain::Choice(choices), help)
    }

    pub const fn program(name: &'static str, choices: &'static [&'static str], help: &'static str) -> Self {
        Self::new(name, Domain::Program(choices), help).at(Stage::Start)
    }

    pub const fn file(name: &'static str, help: &'static str) -> Self {
        Self::new(name, Domain::File, help).at(Stage::Start)
    }

    pub const fn at(self, stage: Stage) -> Self {
        Self { stage, is_costly: matches!(stage, Stage::Start), ..self }
    }

    pub const fn for_fresh_start(self) -> Self {
        Self { is_for_fresh_start: true, ..self.at(Stage::Start) }
    }

    pub const fn costly(self) -> Self {
        Self { is_costly: true, ..self }
    }

    pub const fn extension(self, extension: &'static str) -> Self {
        Self { extension: Some(extension), ..self }
    }

    pub const fn headline(self) -> Self {
        Self { is_headline: true, ..self }
    }

    pub const fn replacing(self, predecessor: &'static str) -> Self {
        Self { predecessor: Some(predecessor), ..self }
    }

    pub const fn unit(self, unit: &'static str) -> Self {
        Self { unit, ..self }
    }

    /// Narrows the slider to the useful values; the rest can still be typed.
    pub const fn slider(self, [min, max]: [f64; 2]) -> Self {
        Self { slider: Some(Slider { min, max, logarithmic: false }), ..self }
    }

    pub const fn log_slider(self, [min, max]: [f64; 2]) -> Self {
        Self { slider: Some(Slider { min, max, logarithmic: true }), ..self }
    }

    /// The least and greatest value of a numeric parameter.
    pub fn limits(&self) -> Option<[f64; 2]> {
        match self.domain {
            Domain::Real { min, max, .. } => Some([min, max]),
            Domain::Whole { min, max, .. } => Some([min.into(), max.into()]),
            _ => None,
        }
    }

    pub fn slider_range(&self) -> Option<Slider> {
        self.slider.or(self.limits().map(|[min, max]| Slider { min, max, logarithmic: false }))
    }

    pub fn default(&self) -> Value {
        match self.domain {
            Domain::Real { default, .. } => Value::Real(default),
            Domain::Whole { default, .. } => Value::Whole(default.into()),
            Domain::Switch { default } => Value::Switch(default),
            Domain::Choice(choices) | Domain::Program(choices) => Value::Text(choices[0].into()),
            Domain::File => Value::Text(String::new()),
        }
    }

    /// Whether `value` would have a program started.
    pub fn is_program(&self, value: &Value) -> bool {
        matches!(self.domain, Domain::Program(_)) && value.to_string().starts_with(PROGRAM_PREFIX)
    }

    /// The allowed values, in words.
    pub fn allowed(&self) -> String {
        match self.domain {
            Domain::Real { min, max, .. } => format!("a number from {min} to {max}"),
            Domain::Whole { min, max, .. } => format!("a whole number from {min} to {max}"),
            Domain::Switch { .. } => "true or false".into(),
            Domain::Choice(choices) => format!("one of {}", choices.join(", ")),
            Domain::Program(choices) => format!("one of {}, or {PROGRAM_PREFIX}COMMAND", choices.join(", ")),
            Domain::File => "a file's path".into(),
        }
    }

    /// Checks `value` and gives it this parameter's type. Text is parsed, as `--set` needs.
    pub fn accept(&self, value: &Value) -> Result<Value, Usage> {
        let text = value.to_string();
        let word = text.trim().to_lowercase();
        let number = word.parse::<f64>().ok();
        let number =
            number.filter(|number| self.limits().is_some_and(|[min, max]| (min..=max).contains(number)));
        let accepted = match self.domain {
            Domain::Real { .. } => number.map(|number| Value::Real(number + 0.0)),
            Domain::Whole { .. } => number.filter(|n| n.fract() == 0.0).map(|n| Value::Whole(n as i64)),
            Domain::Switch { .. } => word.parse().ok().map(Value::Switch),
            Domain::Program(_) if text.starts_with(PROGRAM_PREFIX) => Some(Value::Text(text.clone())),
            Domain::Choice(choices) | Domain::Program(choices) => {
                choices.contains(&word.as_str()).then_some(Value::Text(word))
            }
            Domain::File => Some(Value::Text(text.clone())),
        };
        accepted.ok_or_else(|| Usage(format!("`{}` must be {}, not `{text}`", self.name, self.allowed())))
    }
}
