//! Takes pictures of a tab's world for files, without waiting.

use anyhow::Result;
use glam::UVec2;
use image::RgbaImage;

use crate::LazyGpu;
use crate::base::job::Job;
use crate::base::pending::{Pending, take_if_arrived};
use crate::render::Offscreen;
use crate::run::History;
use crate::sims::PictureStatus;

pub(super) struct Photographer {
    /// A target has shaders of its own to compile.
    arriving: Option<Pending<Offscreen>>,
    target: Option<Offscreen>,
}

impl Photographer {
    pub fn new(gpu: &LazyGpu, size: UVec2) -> Self {
        let gpu = gpu.clone();
        let job = Job::spawn(async move { Offscreen::new(gpu.get()?, size) });
        Self { arriving: Some(job.into_pending()), target: None }
    }

    /// A picture of exactly the present, or none if that cannot be drawn yet.
    pub fn try_photograph(&mut self, history: &mut History) -> Result<Option<Pending<RgbaImage>>> {
        if let Some(target) = take_if_arrived(&mut self.arriving)? {
            self.target = Some(target);
        }
        let Some(target) = &mut self.target else { return Ok(None) };
        if !history.is_caught_up() || history.prepare_picture()? != PictureStatus::Current {
            return Ok(None);
        }
        history.run_mut().queue_photograph(target).map(Some)
    }
}
