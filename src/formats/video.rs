//! GIF and MP4, written a frame at a time.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use glam::UVec2;
use image::RgbaImage;

use super::ffmpeg::Ffmpeg;
use super::{Completion, PendingFile, has_extension};

pub const EXTENSIONS: [&str; 2] = ["gif", "mp4"];
/// A GIF counts time in hundredths of a second, which this divides.
pub const FRAMES_PER_SECOND: u16 = 25;
/// A GIF frame's palette is fitted to one pixel in this many.
const PALETTE_SAMPLING: i32 = 20;

pub fn is_video(path: &Path) -> bool {
    EXTENSIONS.iter().any(|extension| has_extension(path, extension))
}

pub struct Video {
    path: PathBuf,
    encoder: Encoder,
}

enum Encoder {
    Gif(gif::Encoder<PendingFile>),
    Mp4(Ffmpeg, PendingFile),
}

impl Video {
    pub fn create(path: &Path, size: UVec2) -> Result<Self> {
        let file = PendingFile::create(path)?;
        let encoder = if has_extension(path, "mp4") {
            Ffmpeg::start(size, FRAMES_PER_SECOND).map(|ffmpeg| Encoder::Mp4(ffmpeg, file))
        } else {
            start_gif(file, size).map(Encoder::Gif)
        };
        let encoder = encoder.with_context(|| super::cannot_write(path))?;
        Ok(Self { path: path.into(), encoder })
    }

    pub fn add_frame(&mut self, image: &RgbaImage) -> Result<()> {
        let outcome = match &mut self.encoder {
            Encoder::Mp4(ffmpeg, _) => ffmpeg.write_frame(image),
            Encoder::Gif(encoder) => write_gif_frame(encoder, image),
        };
        outcome.with_context(|| super::cannot_write(&self.path))
    }

    /// Gives the name that the file now has.
    pub fn finish(self, completion: Completion) -> Result<PathBuf> {
        let file = match self.encoder {
            Encoder::Gif(encoder) => encoder.into_inner().map_err(Into::into),
            Encoder::Mp4(ffmpeg, mut file) => ffmpeg.finish(&mut file).map(|()| file),
        };
        file.with_context(|| super::cannot_write(&self.path))?.finish(completion)
    }
}

fn start_gif(file: PendingFile, size: UVec2) -> Result<gif::Encoder<PendingFile>> {
    let mut encoder = gif::Encoder::new(file, size.x.try_into()?, size.y.try_into()?, &[])?;
    encoder.set_repeat(gif::Repeat::Infinite)?;
    Ok(encoder)
}

fn write_gif_frame(encoder: &mut gif::Encoder<PendingFile>, image: &RgbaImage) -> Result<()> {
    let (width, height) = (image.width() as u16, image.height() as u16);
    let mut frame = gif::Frame::from_rgba_speed(width, height, &mut image.to_vec(), PALETTE_SAMPLING);
    frame.delay = 100 / FRAMES_PER_SECOND;
    Ok(encoder.write_frame(&frame)?)
}
