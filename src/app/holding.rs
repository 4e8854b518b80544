//! A gesture with a tool that takes hold of things, where the simulation says what edits it makes.

use super::tool_state::Touch;
use crate::Run;
use crate::base::geometry::Shape;
use crate::sims::{Edit, Grab, Paint, Params, Press, Tool};

#[derive(Default)]
pub struct Holding {
    /// How near the pointer must be to take hold of something, in world units.
    pub reach: f64,
    grab: Option<Grab>,
    /// What the gesture has last placed.
    placed: Option<Paint>,
    /// What a finished gesture has placed that is worth plotting, for the tab to take.
    pub to_plot: Option<ToPlot>,
}

pub enum ToPlot {
    Stat { part: String, stat: &'static str },
    Curves,
}

impl Holding {
    pub fn edits_of(&mut self, touch: Touch, tool: &Tool, settings: &Params, run: &Run) -> Vec<Edit> {
        let point = match touch {
            Touch::Press { at, erases, .. } => {
                let press = Press { tool: &tool.name, settings, at, reach: self.reach, erases };
                self.grab = run.sim().handle().and_then(|handle| handle.grab(&press));
                self.placed = None;
                at
            }
            Touch::Move { to, .. } => to,
            Touch::Release | Touch::Abandon => {
                self.grab = None;
                self.to_plot = self.placed.take().and_then(|paint| worth_plotting(paint, tool));
                return Vec::new();
            }
        };
        let edits = self.grab.as_mut().map_or_else(Vec::new, |grab| grab(point));
        if let Some(Edit::Paint(paint)) = edits.last() {
            self.placed = Some(paint.clone());
        }
        edits
    }
}

/// A point has stats, and a line has a curve.
fn worth_plotting(paint: Paint, tool: &Tool) -> Option<ToPlot> {
    let stat = tool.plots.filter(|_| paint.tool == tool.name)?;
    match paint.shape {
        Shape::Stroke { from, to, .. } if from != to => Some(ToPlot::Curves),
        _ => Some(ToPlot::Stat { part: paint.name?, stat }),
    }
}
