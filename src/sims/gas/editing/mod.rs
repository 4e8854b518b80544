//! Turns edits into stamps, which change the gas on the device.

mod bodies;
mod handles;
mod images;
pub mod stamp;
mod strokes;
pub mod tools;

use anyhow::Result;

use super::Gas;
use super::instruments::probes::Probe;
use crate::base::pending::Pending;
use crate::sims::{Edit, Tool};
pub use bodies::follow_params;
use stamp::Stamp;
use tools::REMOVE_TOOL;

impl Gas {
    /// Makes room for what `edit` needs, and starts on its stamp. None if it changes no cell.
    pub(super) fn start_edit(&mut self, edit: &Edit) -> Result<Option<Pending<Stamp>>> {
        if let Some((image, rule)) = edit.picture() {
            return images::load(&mut self.field, image, rule, &self.params).map(Some);
        }
        if let Edit::Outline(outline) = edit {
            return bodies::load_outline(&mut self.field, outline, &self.params).map(Some);
        }
        let paint = edit.as_paint()?;
        if paint.tool == Tool::PROBE {
            self.probes.place(Probe::of(paint)?, self.field.size)?;
            return Ok(None);
        }
        match &paint.name {
            Some(name) if paint.tool == REMOVE_TOOL && self.probes.has(name) => {
                self.probes.remove(name);
                Ok(None)
            }
            Some(name) if paint.tool == REMOVE_TOOL => bodies::remove(&self.field, name).map(Some),
            _ => strokes::paint(&mut self.field, paint, &self.params),
        }
    }
}
