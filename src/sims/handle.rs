//! How a simulation turns the pointer's gestures into edits, where painting a shape is not enough.

use glam::DVec2;

use super::{Edit, Paint, Params};

/// A button going down in the picture.
pub struct Press<'a> {
    pub tool: &'a str,
    /// The values of the tool's own settings.
    pub settings: &'a Params,
    pub at: DVec2,
    /// How near counts as on something, in world units.
    pub reach: f64,
    /// Whether it is the button that takes things away.
    pub erases: bool,
}

/// A gesture under way. It is told where the pointer is, from the press on, and gives the edits to make.
pub type Grab = Box<dyn FnMut(DVec2) -> Vec<Edit> + Send>;

pub trait Handle {
    /// Starts a gesture with a tool whose grip is [`super::Grip::Handle`]. None if it has taken hold of nothing.
    fn grab(&self, press: &Press) -> Option<Grab>;

    /// A stroke of a brush, with the tool's settings put in. Its velocity comes as the pointer's.
    fn with_settings(&self, paint: Paint, _settings: &Params) -> Paint {
        paint
    }
}
