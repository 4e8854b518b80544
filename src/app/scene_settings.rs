//! What a tab takes from its scene and the user may then change. Undoing a load brings the old ones back.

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
}
