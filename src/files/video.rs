//! GIF and MP4, written a frame at a time.

use std::io::{Read, Seek, Write};
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};

use anyhow::{Context, Result, anyhow, ensure};
use glam::UVec2;
use image::RgbaImage;

use super::{PendingFile, has_extension};

pub const EXTENSIONS: [&str; 2] = ["gif", "mp4"];
/// A GIF counts time in hundredths of a second, which this divides.
pub const FRAMES_PER_SECOND: u16 = 25;
/// The palette is fitted to every so many pixels.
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
    Mp4(Ffmpeg),
}

impl Video {
    pub fn create(path: &Path, size: UVec2) -> Result<Self> {
        let file = PendingFile::create(path)?;
        let start = || {
            if has_extension(path, "mp4") {
                return Ffmpeg::start(file, size).map(Encoder::Mp4);
            }
            let mut encoder = gif::Encoder::new(file, size.x.try_into()?, size.y.try_into()?, &[])?;
            encoder.set_repeat(gif::Repeat::Infinite)?;
            Ok(Encoder::Gif(encoder))
        };
        Ok(Self { path: path.into(), encoder: start().with_context(|| super::cannot_write(path))? })
    }

    pub fn add_frame(&mut self, picture: &RgbaImage) -> Result<()> {
        let outcome = match &mut self.encoder {
            Encoder::Mp4(ffmpeg) => ffmpeg.feed(picture),
            Encoder::Gif(encoder) => {
                let (width, height) = (picture.width() as u16, picture.height() as u16);
                let frame =
                    gif::Frame::from_rgba_speed(width, height, &mut picture.to_vec(), PALETTE_SAMPLING);
                encoder
                    .write_frame(&gif::Frame { delay: 100 / FRAMES_PER_SECOND, ..frame })
                    .map_err(Into::into)
            }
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

struct Ffmpeg {
    process: Process,
    file: PendingFile,
}

impl Ffmpeg {
    fn start(file: PendingFile, size: UVec2) -> Result<Self> {
        let log = tempfile::tempfile()?;
        let mut output = std::ffi::OsString::from("file:");
        output.push(file.draft_path());
        let mut command = Command::new("ffmpeg");
        command.args(
            format!(
                "-v error -y -f rawvideo -pix_fmt rgba -s {}x{} -r {FRAMES_PER_SECOND} -i -",
                size.x, size.y
            )
            .split(' '),
        );
        // Players want 4:2:0, and that wants even sides.
        command
            .args(
                "-vf pad=ceil(iw/2)*2:ceil(ih/2)*2 -pix_fmt yuv420p -crf 18 -preset veryfast -f mp4"
                    .split(' '),
            )
            .arg(output);
        let child = command.stdin(Stdio::piped()).stdout(Stdio::null()).stderr(log.try_clone()?).spawn();
        let child = child.context("MP4 needs ffmpeg on the PATH; install it, or write a .gif")?;
        Ok(Self { process: Process { child, log }, file })
    }

    fn feed(&mut self, picture: &RgbaImage) -> Result<()> {
        let is_taken =
            self.process.child.stdin.as_mut().is_some_and(|input| input.write_all(picture).is_ok());
        if is_taken { Ok(()) } else { self.process.wait().and(Err(anyhow!("ffmpeg stopped taking frames"))) }
    }
}

struct Process {
    child: Child,
    log: std::fs::File,
}

impl Process {
    fn wait(&mut self) -> Result<()> {
        let status = self.child.wait()?;
        let mut said = Vec::new();
        self.log.rewind()?;
        (&mut self.log).take(2000).read_to_end(&mut said)?;
        ensure!(status.success(), "ffmpeg failed ({status}) {}", String::from_utf8_lossy(&said).trim());
        Ok(())
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        let _ = self.child.kill().and_then(|()| self.child.wait());
    }
}
