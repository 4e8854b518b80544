//! The files that a run writes: at its end, and at regular steps along the way.
//!
//! Each stands or falls alone. One that fails is dropped, the rest go on, and the final error tells of them all.

use std::path::{Path, PathBuf};

use anyhow::{Result, bail};
use glam::{UVec2, uvec2};

use super::guard::{FileGuard, Holding};
use super::snapshot;
use super::stats_table::StatsTable;
use crate::base::error::Usage;
use crate::formats::pictures::write_png;
use crate::formats::video::{Video, is_video};
use crate::formats::{Completion, check_writable, has_extension};
use crate::render::Offscreen;
use crate::{LazyGpu, Run};

/// In a file's name, this makes one file for each sample.
const STEP_FIELD: &str = "{step}";
const OUTPUT_OPTION: &str = "--output";

/// What a command asks for.
pub struct Request<'a> {
    pub paths: &'a [PathBuf],
    pub stats: Option<&'a Path>,
    pub size: Option<UVec2>,
    /// Whether the run may be sampled at a step.
    pub is_sampled: &'a dyn Fn(u64) -> bool,
}

pub struct Outputs {
    open: Vec<Output>,
    failures: Vec<anyhow::Error>,
    guard: FileGuard,
    /// What images and video frames are rendered to, if there are any.
    offscreen: Option<Offscreen>,
}

enum Output {
    AtEnd(PathBuf),
    Numbered(String),
    Video(Box<Video>),
    Stats(Box<StatsTable>),
}

impl Outputs {
    /// Checks all that can be checked before the run, so that a slip in a name does not waste it.
    pub fn new(run: &mut Run, gpu: &LazyGpu, request: &Request) -> Result<Self> {
        let size = request.size.unwrap_or(run.picture_size());
        let mut guard = FileGuard::of(run.setup());
        let mut offscreen = None;
        for path in request.paths {
            let is_rendered = has_extension(path, "png") || is_video(path);
            if !is_rendered {
                check_data_format(run, path)?;
            } else if offscreen.is_none() {
                offscreen = Some(Offscreen::new(gpu.get()?, size)?);
            }
            match pattern_in(path) {
                Some(_) if is_video(path) => {
                    bail!(Usage(format!("a video is one file, so its name cannot hold {STEP_FIELD}")))
                }
                Some(_) => {}
                None => guard.claim(
                    OUTPUT_OPTION,
                    path,
                    if is_rendered { Holding::Other } else { Holding::State },
                )?,
            }
        }
        if let Some(path) = request.stats {
            claim_table(&mut guard, "--stats", path)?;
        }

        if let Some(target) = &mut offscreen {
            // A shader that does not compile is better found now than after the run.
            run.render(target)?;
        }

        let mut open = Vec::new();
        for path in request.paths {
            open.push(if let Some(pattern) = pattern_in(path) {
                let holding = |step| (request.is_sampled)(step).then(|| holding_at(run, step));
                guard.check_numbered(OUTPUT_OPTION, pattern, STEP_FIELD, holding)?;
                check_writable(&numbered(pattern, run.step()))?;
                Output::Numbered(pattern.into())
            } else if is_video(path) {
                Output::Video(Box::new(Video::create(path, size)?))
            } else {
                Output::AtEnd(path.clone())
            });
        }
        if let Some(path) = request.stats {
            open.push(Output::Stats(Box::new(StatsTable::new(path, &run.stat_names(&[])?)?)));
        }
        Ok(Self { open, failures: Vec::new(), guard, offscreen })
    }

    pub fn are_periodic(&self) -> bool {
        self.open.iter().any(|output| !matches!(output, Output::AtEnd(_)))
    }

    /// Fails only when no output is left to run on for.
    pub fn sample(&mut self, run: &mut Run) -> Result<()> {
        let mut frame = None;
        for mut output in std::mem::take(&mut self.open) {
            match self.add_sample(&mut output, run, &mut frame) {
                Ok(()) => self.open.push(output),
                Err(error) => self.failures.push(error),
            }
        }
        match self.failures.pop_if(|_| self.open.is_empty()) {
            Some(last_failure) => Err(last_failure),
            None => Ok(()),
        }
    }

    /// `frame` is this step's picture, once a video has needed it.
    fn add_sample(
        &mut self,
        output: &mut Output,
        run: &mut Run,
        frame: &mut Option<image::RgbaImage>,
    ) -> Result<()> {
        match (output, &mut self.offscreen) {
            (Output::Numbered(pattern), _) => {
                let path = numbered(pattern, run.step());
                self.guard.check(OUTPUT_OPTION, &path, holding_at(run, run.step()))?;
                self.write(run, &path)
            }
            (Output::Video(video), Some(target)) => {
                let picture = frame.take().map_or_else(|| run.photograph(target), Ok)?;
                video.add_frame(frame.insert(picture))
            }
            (Output::Stats(table), _) => table.add_stats(run.step(), &run.stats()?),
            (Output::AtEnd(_) | Output::Video(_), _) => Ok(()),
        }
    }

    /// Writes all that can be written, however the run has ended. `stop` is what ended it early, if anything did.
    pub fn finish(mut self, run: &mut Run, stop: Option<anyhow::Error>) -> Result<()> {
        let completion = if stop.is_some() { Completion::Partial } else { Completion::Whole };
        if completion == Completion::Partial && run.step() == run.setup().first_step() {
            self.open.clear();
        }
        let mut written = Vec::new();
        for output in std::mem::take(&mut self.open) {
            match self.close(output, run, completion) {
                Ok(name) => written.push(name.display().to_string()),
                Err(error) => self.failures.push(error),
            }
        }
        let mut failures: Vec<_> = stop.into_iter().chain(self.failures).collect();
        if failures.len() <= 1 && written.is_empty() {
            return failures.pop().map_or(Ok(()), Err);
        }
        if failures.is_empty() {
            return Ok(());
        }
        let mut lines: Vec<_> = failures.iter().map(|error| format!("{error:#}")).collect();
        lines.dedup();
        if !written.is_empty() {
            lines.push(format!("written, up to step {}: {}", run.step(), written.join(", ")));
        }
        bail!("{}", lines.join("\n"))
    }

    /// Gives the name that the output has.
    fn close(&mut self, output: Output, run: &mut Run, completion: Completion) -> Result<PathBuf> {
        match output {
            Output::AtEnd(path) => {
                let name = completion.name_for(&path);
                self.write(run, &name)?;
                Ok(name)
            }
            Output::Numbered(pattern) => Ok(pattern.into()),
            Output::Video(video) => video.finish(completion),
            Output::Stats(table) => table.finish(completion),
        }
    }

    fn write(&mut self, run: &mut Run, path: &Path) -> Result<()> {
        match &mut self.offscreen {
            Some(target) if has_extension(path, "png") => write_png(path, &run.photograph(target)?),
            _ => Ok(run.export(path)?),
        }
    }
}

/// Claims the name of a table that `option` asks for.
pub fn claim_table(guard: &mut FileGuard, option: &str, path: &Path) -> Result<()> {
    if pattern_in(path).is_some() {
        bail!(Usage(format!("{option} writes one table, so its name cannot hold {STEP_FIELD}")));
    }
    guard.claim(option, path, Holding::Other)
}

fn pattern_in(path: &Path) -> Option<&str> {
    path.to_str().filter(|name| name.contains(STEP_FIELD))
}

fn numbered(pattern: &str, step: u64) -> PathBuf {
    pattern.replace(STEP_FIELD, &step.to_string()).into()
}

/// Of a series, only the first file is the state that the run started from, and may be written over that.
fn holding_at(run: &Run, step: u64) -> Holding {
    if step == run.setup().first_step() { Holding::State } else { Holding::Other }
}

/// Refuses a name that is neither a snapshot's nor one of the simulation's own formats.
fn check_data_format(run: &Run, path: &Path) -> Result<()> {
    let kind = run.kind();
    if has_extension(path, snapshot::EXTENSION) || kind.format(path).is_some() {
        return Ok(());
    }
    let data: String = kind.all_formats().map(|format| format!(", .{}", format.extension)).collect();
    bail!(Usage(format!(
        "cannot write {}: {} writes .png, .gif, .mp4, .simdeck{data}",
        path.display(),
        kind.name
    )))
}

/// Reads a picture's size, as in `1920x1080`.
pub fn parse_size(text: &str) -> Result<UVec2, &'static str> {
    const HINT: &str = "write it as WIDTHxHEIGHT, such as 1920x1080";
    let side = |text: &str| text.trim().parse().ok().filter(|&side| side > 0).ok_or(HINT);
    let (width, height) = text.split_once(['x', 'X', '×']).ok_or(HINT)?;
    Ok(uvec2(side(width)?, side(height)?))
}
