//! What a tab takes from its scene and the user may then change. Undoing a load brings the old ones back.

use super::holding::ToPlot;
use crate::Setup;
use crate::render::Camera;
use crate::sims::Params;

#[derive(Clone)]
pub(super) struct SceneSettings {
    /// The parameters as the scene was opened, which is what resetting one returns to.
    pub original: Params,
    pub steps_per_second: f64,
    pub pause_at: Option<u64>,
    pub plotted: Vec<String>,
    pub camera: Camera,
    /// The tool in hand and its radius, from when these settings were last in use.
    pub tool: Option<(usize, f64)>,
}

impl SceneSettings {
    pub fn new(setup: &Setup) -> Self {
        let usual_plot = || setup.kind.plot.iter().map(|&name| name.into()).collect();
        Self {
            original: setup.params.clone(),
            steps_per_second: setup.presentation.steps_per_second,
            pause_at: setup.presentation.pause_at,
            plotted: if setup.presentation.plot.is_empty() {
                usual_plot()
            } else {
                setup.presentation.plot.clone()
            },
            camera: Camera::default(),
            tool: None,
        }
    }

    /// The new stat joins those that the user can see, and takes the place of any that are hidden.
    pub fn show(&mut self, to_plot: ToPlot, shows_plots: bool) {
        if let ToPlot::Stat { part, stat } = to_plot {
            let name = format!("{part}.{stat}");
            self.plotted.retain(|other| shows_plots && *other != name);
            self.plotted.push(name);
        }
    }
}
