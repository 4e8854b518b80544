//! The values of one simulation's parameters.

use std::collections::BTreeMap;
use std::path::Path;
use std::sync::Arc;

use anyhow::Context;

use super::Kind;
use super::params::{Domain, Param, Stage, Value};
use super::parts::check_name;
use crate::base::error::Usage;
use crate::formats;

/// A valid value for each of one simulation's parameters.
#[derive(Clone, Debug)]
pub struct Params {
    declared: &'static [Param],
    /// Those that each named part has.
    of_parts: &'static [Param],
    values: BTreeMap<&'static str, Value>,
    /// What the files that parameters name held when they were read, so that a run repeats if they change.
    texts: BTreeMap<&'static str, Arc<str>>,
}

impl Params {
    /// All at their defaults.
    pub fn new(declared: &'static [Param]) -> Self {
        Self { declared, of_parts: &[], values: BTreeMap::new(), texts: BTreeMap::new() }
    }

    pub(crate) fn of(kind: &Kind) -> Self {
        Self { of_parts: kind.part_params, ..Self::new(kind.params) }
    }

    /// Any well-formed name passes for a part's. Whether there is such a part is for the run to say.
    pub fn find(&self, name: &str) -> Result<&'static Param, Usage> {
        let among = |params: &'static [Param], what, name: &str| {
            let found = params.iter().find(|param| param.name.eq_ignore_ascii_case(name.trim()));
            found.ok_or_else(|| Usage::unknown(what, name, params.iter().map(|param| param.name)))
        };
        if let Some(successor) = self.successor_of(name) {
            return Err(Usage(format!("`{}` has been replaced by `{}`", name.trim(), successor.name)));
        }
        match name.trim().split_once('.') {
            Some((part, own)) if !self.of_parts.is_empty() => {
                check_name(part)?;
                Ok(among(self.of_parts, "parameter of a named part", own)?.of_part(part))
            }
            None if among(self.of_parts, "", name).is_ok() => {
                Err(Usage(format!("`{name}` belongs to something with a name: write it as NAME.{name}")))
            }
            _ => among(self.declared, "parameter", name),
        }
    }

    fn successor_of(&self, name: &str) -> Option<&'static Param> {
        let is_named = |predecessor: &str| predecessor.eq_ignore_ascii_case(name.trim());
        self.declared.iter().find(|param| param.predecessor.is_some_and(is_named))
    }

    /// The name that a stored file's parameter has now.
    pub(crate) fn current_name<'a>(&self, stored: &'a str) -> &'a str {
        self.successor_of(stored).map_or(stored, |successor| successor.name)
    }

    /// The declared parameters, and then those of parts that have been given a value.
    pub fn all(&self) -> Vec<&'static Param> {
        let stated = self.values.keys().filter_map(|name| self.find(name).ok());
        self.declared.iter().chain(stated.filter(|param| param.part().is_some())).collect()
    }

    pub fn set(&mut self, name: &str, value: &Value) -> Result<(), Usage> {
        let param = self.find(name)?;
        self.values.insert(param.name, param.accept(value)?);
        self.texts.remove(param.name);
        Ok(())
    }

    /// Takes on those of `other`'s parameters that act at `stage`. They are of the same simulation.
    pub(crate) fn copy_from(&mut self, other: &Self, stage: Stage) {
        for param in self.all().into_iter().chain(other.all()).filter(|param| param.stage == stage) {
            self.values.insert(param.name, other.get(param));
        }
    }

    /// Reads the files that parameters name, unless they have been read.
    pub(crate) fn read_new_files(&mut self) -> anyhow::Result<()> {
        for param in self.declared.iter().filter(|param| matches!(param.domain, Domain::File)) {
            let path = self.text(param);
            if !path.is_empty() && !self.texts.contains_key(param.name) {
                let text = formats::read_text(Path::new(&path), formats::SMALL_FILE_MEGABYTES);
                let text = text.with_context(|| format!("cannot read the {} in {path}", param.name))?;
                self.set_file_text(param, &text);
            }
        }
        Ok(())
    }

    /// Has the files that still exist read again when the next run starts.
    pub(crate) fn forget_files(&mut self) {
        let values = &self.values;
        self.texts
            .retain(|name, _| values.get(name).is_none_or(|path| !Path::new(&path.to_string()).exists()));
    }

    pub(crate) fn set_file_text(&mut self, param: &Param, text: &str) {
        self.texts.insert(param.name, text.into());
    }

    pub fn file_text(&self, param: &Param) -> Option<&str> {
        self.texts.get(param.name).map(AsRef::as_ref)
    }

    /// Whether it has been given a value, be that its default.
    pub(crate) fn is_stated(&self, name: &str) -> bool {
        self.values.contains_key(name)
    }

    pub fn get(&self, param: &Param) -> Value {
        self.values.get(param.name).cloned().unwrap_or_else(|| param.default())
    }

    pub fn real(&self, param: &Param) -> f64 {
        self.get(param).number().unwrap_or_default()
    }

    pub fn whole(&self, param: &Param) -> u32 {
        self.real(param) as u32
    }

    pub fn switch(&self, param: &Param) -> bool {
        self.get(param) == Value::Switch(true)
    }

    pub fn text(&self, param: &Param) -> String {
        self.get(param).to_string()
    }

    pub fn is_program(&self, param: &Param) -> bool {
        param.is_program(&self.get(param))
    }

    /// A parameter that would have a program started, if any would.
    pub fn program(&self) -> Option<&'static Param> {
        self.declared.iter().find(|param| self.is_program(param))
    }

    /// `width` and `height`, for the simulations that are grids.
    pub fn grid_size(&self) -> Option<glam::UVec2> {
        let side = |name| Some(self.whole(self.find(name).ok()?));
        Some(glam::uvec2(side("width")?, side("height")?))
    }
}
