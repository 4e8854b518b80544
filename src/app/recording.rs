//! A video in the making. It has a frame for every so many steps, however long they take.

use std::num::NonZeroU64;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::sync::mpsc::{Receiver, Sender, TryRecvError, channel};

use anyhow::Result;
use glam::UVec2;
use image::RgbaImage;

use super::photographer::Photographer;
use super::save::Save;
use crate::LazyGpu;
use crate::base::job::Job;
use crate::base::pending::{Pending, until_some};
use crate::formats::Completion;
use crate::formats::video::Video;
use crate::run::History;

/// The simulation waits while the encoder is this many frames behind.
const MOST_FRAMES_WAITING: usize = 3;

pub(super) struct Recording {
    path: PathBuf,
    steps_per_frame: NonZeroU64,
    /// The step of the next frame.
    next_frame: u64,
    photographer: Photographer,
    frames: Sender<Pending<RgbaImage>>,
    frames_waiting: Arc<AtomicUsize>,
    encoder: Job<()>,
}

impl Recording {
    pub fn start(path: &Path, size: UVec2, steps_per_frame: NonZeroU64, gpu: &LazyGpu) -> Result<Self> {
        let video = Video::create(path, size)?;
        let (frames, received) = channel();
        let frames_waiting = Arc::new(AtomicUsize::new(0));
        Ok(Self {
            path: path.into(),
            steps_per_frame,
            next_frame: 0,
            photographer: Photographer::new(gpu, size),
            frames,
            encoder: Job::spawn(encode(video, received, frames_waiting.clone())),
            frames_waiting,
        })
    }

    /// How far the simulation may go from `step` before a frame is taken.
    pub fn steps_allowed(&self, step: u64) -> u64 {
        self.next_frame.saturating_sub(step)
    }

    /// Takes a frame if one is due and can be. A failure ends the recording.
    pub fn work(&mut self, history: &mut History) -> Result<()> {
        self.encoder.try_take().transpose()?;
        let step = history.present().step;
        if self.steps_allowed(step) > 0 || self.frames_waiting.load(Relaxed) >= MOST_FRAMES_WAITING {
            return Ok(());
        }
        if let Some(frame) = self.photographer.try_photograph(history)? {
            self.next_frame = step.saturating_add(self.steps_per_frame.get());
            self.frames_waiting.fetch_add(1, Relaxed);
            // An encoder that has stopped says why on the next call.
            let _ = self.frames.send(frame);
        }
        Ok(())
    }

    pub fn finish(self) -> Save {
        Save::writing(self.path, self.encoder, None)
    }
}

async fn encode(
    mut video: Video,
    mut frames: Receiver<Pending<RgbaImage>>,
    waiting: Arc<AtomicUsize>,
) -> Result<()> {
    while let Some(frame) = receive(&mut frames).await? {
        match frame.await {
            Ok(picture) => video.add_frame(&picture)?,
            // The device has gone, and the window says so. The frames so far are still worth keeping.
            Err(_) => break,
        }
        waiting.fetch_sub(1, Relaxed);
    }
    video.finish(Completion::Whole)?;
    Ok(())
}

/// The next item, or none once the sender has gone.
async fn receive<T>(items: &mut Receiver<T>) -> Result<Option<T>> {
    until_some(move || {
        Ok(match items.try_recv() {
            Ok(item) => Some(Some(item)),
            Err(TryRecvError::Disconnected) => Some(None),
            Err(TryRecvError::Empty) => None,
        })
    })
    .await
}
