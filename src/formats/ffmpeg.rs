//! MP4, by way of an ffmpeg process that takes raw frames on its standard input.

use std::fs::File;
use std::io::{Read, Seek, Write};
use std::process::{Child, Command, Stdio};

use anyhow::{Context, Result, bail, ensure};
use glam::UVec2;
use image::RgbaImage;
use tempfile::TempPath;

/// Players take an untagged video for BT.709, and ffmpeg's own conversion is BT.601.
const COLOUR_OPTIONS: &str = "-colorspace bt709 -color_primaries bt709 -color_trc bt709 -color_range tv";
/// The first two are for libx264. The last is for MPEG-4, which an ffmpeg without libx264 uses. Each ignores the other's.
const QUALITY_OPTIONS: &str = "-crf 18 -preset veryfast -q:v 2";
/// How much of ffmpeg's log an error quotes.
const MAX_LOG_BYTES: u64 = 2000;

/// The process is killed when this is dropped.
pub struct Ffmpeg {
    child: Child,
    log: File,
    /// ffmpeg needs a file that it can open by name and seek in, which an output need not be.
    scratch: TempPath,
}

impl Ffmpeg {
    pub fn start(size: UVec2, frames_per_second: u16) -> Result<Self> {
        let log = tempfile::tempfile()?;
        let scratch = tempfile::NamedTempFile::with_prefix("simdeck-")?.into_temp_path();
        let mut output = std::ffi::OsString::from("file:");
        output.push(&scratch);
        let mut command = Command::new("ffmpeg");
        command.args(options(size, frames_per_second).split(' ')).arg(output);
        command.stdin(Stdio::piped()).stdout(Stdio::null()).stderr(log.try_clone()?);
        // Out of the terminal's group, it outlives Ctrl+C, and can finish the frames so far.
        #[cfg(unix)]
        std::os::unix::process::CommandExt::process_group(&mut command, 0);
        #[cfg(windows)]
        std::os::windows::process::CommandExt::creation_flags(
            &mut command,
            crate::base::console::creation_flags(),
        );
        let child = command.spawn().context("MP4 needs ffmpeg on the PATH; install it, or write a .gif")?;
        Ok(Self { child, log, scratch })
    }

    pub fn write_frame(&mut self, image: &RgbaImage) -> Result<()> {
        if let Some(input) = &mut self.child.stdin
            && input.write_all(image).is_ok()
        {
            return Ok(());
        }
        // If it failed, its log says more than the broken pipe does.
        self.wait()?;
        bail!("ffmpeg stopped taking frames")
    }

    pub fn finish(mut self, out: &mut impl Write) -> Result<()> {
        self.wait()?;
        std::io::copy(&mut File::open(&self.scratch)?, out)?;
        Ok(())
    }

    fn wait(&mut self) -> Result<()> {
        let status = self.child.wait()?;
        let mut log_start = Vec::new();
        self.log.rewind()?;
        (&mut self.log).take(MAX_LOG_BYTES).read_to_end(&mut log_start)?;
        ensure!(status.success(), "ffmpeg failed ({status}) {}", String::from_utf8_lossy(&log_start).trim());
        Ok(())
    }
}

impl Drop for Ffmpeg {
    fn drop(&mut self) {
        if self.child.kill().is_ok() {
            let _ = self.child.wait();
        }
    }
}

fn options(size: UVec2, frames_per_second: u16) -> String {
    let input = format!("-f rawvideo -pix_fmt rgba -s {}x{} -r {frames_per_second} -i -", size.x, size.y);
    // Players want 4:2:0 chroma, which needs even sides. An odd side has its last line repeated.
    let extra = size % 2;
    let even = size + extra;
    let filters = [
        format!("pad={}:{}", even.x, even.y),
        format!("fillborders=right={}:bottom={}:mode=smear", extra.x, extra.y),
        "scale=out_color_matrix=bt709:out_range=tv:flags=accurate_rnd".into(),
        "format=yuv420p".into(),
    ];
    format!("-v error -y {input} -vf {} {COLOUR_OPTIONS} {QUALITY_OPTIONS} -f mp4", filters.join(","))
}
