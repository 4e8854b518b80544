//! GIF and MP4, written a frame at a time.

use std::io::{Read, Seek, Write};
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};

use anyhow::{Context, Result, bail, ensure};
use glam::UVec2;
use image::RgbaImage;

use super::{PendingFile, has_extension};

pub const EXTENSIONS: [&str; 2] = ["gif", "mp4"];
/// A GIF counts time in hundredths of a second, which this divides.
pub const FRAMES_PER_SECOND: u16 = 25;
/// A GIF frame's palette is fitted to one pixel in this many.
const PALETTE_SAMPLING: i32 = 20;
/// Players want 4:2:0 chroma, which needs even sides.
const MP4_OPTIONS: &str =
    "-vf pad=ceil(iw/2)*2:ceil(ih/2)*2 -pix_fmt yuv420p -crf 18 -preset veryfast -f mp4";
/// How much of ffmpeg's log an error quotes.
const MAX_LOG_BYTES: u64 = 2000;

pub fn is_video(path: &Path) -> bool {
    EXTENSIONS.iter().any(|extension| has_extension(path, extension))
}

pub struct Video {
    path: PathBuf,
    encoder: Encoder,
}

enum Encoder {
    Gif(gif::Encoder<PendingFile>),
    Mp4(Ffmpeg),
}

impl Video {
    pub fn create(path: &Path, size: UVec2) -> Result<Self> {
        let file = PendingFile::create(path)?;
        let encoder = if has_extension(path, "mp4") {
            Ffmpeg::start(file, size).map(Encoder::Mp4)
        } else {
            start_gif(file, size).map(Encoder::Gif)
        };
        let encoder = encoder.with_context(|| super::cannot_write(path))?;
        Ok(Self { path: path.into(), encoder })
    }

    pub fn add_frame(&mut self, image: &RgbaImage) -> Result<()> {
        let outcome = match &mut self.encoder {
            Encoder::Mp4(ffmpeg) => ffmpeg.write_frame(image),
            Encoder::Gif(encoder) => write_gif_frame(encoder, image),
        };
        outcome.with_context(|| super::cannot_write(&self.path))
    }

    pub fn finish(self) -> Result<()> {
        let file = match self.encoder {
            Encoder::Gif(encoder) => encoder.into_inner().map_err(Into::into),
            Encoder::Mp4(Ffmpeg { mut process, file }) => process.wait().map(|()| file),
        };
        file.with_context(|| super::cannot_write(&self.path))?.finish()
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

/// An ffmpeg process that takes raw frames on its standard input.
struct Ffmpeg {
    process: Process,
    file: PendingFile,
}

impl Ffmpeg {
    fn start(file: PendingFile, size: UVec2) -> Result<Self> {
        let log = tempfile::tempfile()?;
        let mut output = std::ffi::OsString::from("file:");
        output.push(file.draft_path());
        let input_options = format!(
            "-v error -y -f rawvideo -pix_fmt rgba -s {}x{} -r {FRAMES_PER_SECOND} -i -",
            size.x, size.y
        );
        let child = Command::new("ffmpeg")
            .args(input_options.split(' '))
            .args(MP4_OPTIONS.split(' '))
            .arg(output)
            .stdin(Stdio::piped())
            .stdout(Stdio::null())
            .stderr(log.try_clone()?)
            .spawn()
            .context("MP4 needs ffmpeg on the PATH; install it, or write a .gif")?;
        Ok(Self { process: Process { child, log }, file })
    }

    fn write_frame(&mut self, image: &RgbaImage) -> Result<()> {
        if let Some(input) = &mut self.process.child.stdin
            && input.write_all(image).is_ok()
        {
            return Ok(());
        }
        // If it failed, its log says more than the broken pipe does.
        self.process.wait()?;
        bail!("ffmpeg stopped taking frames")
    }
}

/// A child process, killed when this is dropped, with its standard error in `log`.
struct Process {
    child: Child,
    log: std::fs::File,
}

impl Process {
    fn wait(&mut self) -> Result<()> {
        let status = self.child.wait()?;
        let mut log_start = Vec::new();
        self.log.rewind()?;
        (&mut self.log).take(MAX_LOG_BYTES).read_to_end(&mut log_start)?;
        ensure!(status.success(), "ffmpeg failed ({status}) {}", String::from_utf8_lossy(&log_start).trim());
        Ok(())
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        if self.child.kill().is_ok() {
            let _ = self.child.wait();
        }
    }
}
