//! The state of the window round the picture: which panels show, and what they say.

use anyhow::Result;
use glam::DVec2;

use super::clock::RateMeter;
use super::notice::Notice;
use crate::sims::Stage;

pub(super) struct Chrome {
    pub notice: Option<Notice>,
    pub shows_panels: bool,
    pub shows_help: bool,
    pub is_full_screen: bool,
    /// Which parameters show, where there are too many for one list.
    pub page: Stage,
    /// Where in the world the pointer is, if it is over the picture.
    pub pointer: Option<DVec2>,
    pub frames_per_second: RateMeter,
}

impl Chrome {
    pub fn new() -> Self {
        Self {
            notice: None,
            shows_panels: true,
            shows_help: false,
            is_full_screen: false,
            page: Stage::Live,
            pointer: None,
            frames_per_second: RateMeter::default(),
        }
    }

    /// Turns a failure into a notice.
    pub fn report<T>(&mut self, outcome: Result<T>) -> Option<T> {
        if let Err(error) = &outcome {
            self.notice = Some(Notice::error(error));
        }
        outcome.ok()
    }
}
