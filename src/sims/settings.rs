//! The values of one simulation's parameters.

use std::collections::BTreeMap;
use std::path::Path;
use std::sync::Arc;

use anyhow::Context;

use super::params::{Domain, Param, Stage, Value};
use crate::base::error::Usage;
use crate::formats;

/// A valid value for each of one simulation's parameters.
#[derive(Clone, Debug)]
pub struct Params {
    declared: &'static [Param],
    values: BTreeMap<&'static str, Value>,
    /// What the files that parameters name held when they were read, so that a run repeats if they change.
    texts: BTreeMap<&'static str, Arc<str>>,
}

impl Params {
    /// All at their defaults.
    pub fn new(declared: &'static [Param]) -> Self {
        Self { declared, values: BTreeMap::new(), texts: BTreeMap::new() }
    }

    pub fn find(&self, name: &str) -> Result<&'static Param, Usage> {
        let found = self.declared.iter().find(|param| param.name.eq_ignore_ascii_case(name.trim()));
        found.ok_or_else(|| Usage::unknown("parameter", name, self.declared.iter().map(|param| param.name)))
    }

    pub fn set(&mut self, name: &str, value: &Value) -> Result<(), Usage> {
        let param = self.find(name)?;
        self.values.insert(param.name, param.accept(value)?);
        self.texts.remove(param.name);
        Ok(())
    }

    /// Takes on those of `other`'s parameters that act at `stage`. They are of the same simulation.
    pub(crate) fn copy_from(&mut self, other: &Self, stage: Stage) {
        for param in self.declared.iter().filter(|param| param.stage == stage) {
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
