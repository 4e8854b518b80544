//! The files that a run writes: at its end, and at regular steps along the way.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail};
use glam::{UVec2, uvec2};

use super::snapshot;
use crate::base::error::Usage;
use crate::formats::pictures::write_png;
use crate::formats::video::{Video, is_video};
use crate::formats::{PendingFile, cannot_write, has_extension};
use crate::render::Offscreen;
use crate::sims::Value;
use crate::{LazyGpu, Run};

/// In a file's name, this makes one file for each sample.
pub(crate) const STEP_FIELD: &str = "{step}";

#[derive(Default)]
pub struct Outputs {
    at_end: Vec<PathBuf>,
    numbered: Vec<String>,
    videos: Vec<Video>,
    stats: Option<StatsTable>,
    /// What images and video frames are rendered to, if there are any.
    offscreen: Option<Offscreen>,
}

impl Outputs {
    /// Checks all that can be checked before the run, so that a slip in a name does not waste it.
    pub fn new(
        run: &Run,
        gpu: &LazyGpu,
        paths: &[PathBuf],
        stats: Option<&Path>,
        size: Option<UVec2>,
    ) -> Result<Self> {
        let size = size.unwrap_or(run.picture_size());
        let mut outputs = Self::default();
        for path in paths {
            let is_rendered = has_extension(path, "png") || is_video(path);
            if !is_rendered {
                check_data_format(run, path)?;
            } else if outputs.offscreen.is_none() {
                outputs.offscreen = Some(Offscreen::new(gpu.get()?, size)?);
            }
            outputs.add(path, size)?;
        }
        if let Some(path) = stats {
            outputs.stats = Some(StatsTable::new(path, &run.stat_names()?)?);
        }
        Ok(outputs)
    }

    fn add(&mut self, path: &Path, size: UVec2) -> Result<()> {
        let pattern = path.to_str().filter(|name| name.contains(STEP_FIELD));
        if is_video(path) {
            if pattern.is_some() {
                bail!(Usage(format!("a video is one file, so its name cannot hold {STEP_FIELD}")));
            }
            self.videos.push(Video::create(path, size)?);
        } else if let Some(pattern) = pattern {
            self.numbered.push(pattern.to_owned());
        } else {
            // Fails now, and not after the run, if the file cannot be written.
            PendingFile::create(path)?;
            self.at_end.push(path.into());
        }
        Ok(())
    }

    pub fn are_periodic(&self) -> bool {
        self.stats.is_some() || !self.numbered.is_empty() || !self.videos.is_empty()
    }

    pub fn sample(&mut self, run: &mut Run) -> Result<()> {
        for pattern in &self.numbered {
            let name = pattern.replace(STEP_FIELD, &run.step().to_string());
            write(run, Path::new(&name), self.offscreen.as_mut())?;
        }
        if let Some(target) = &mut self.offscreen
            && !self.videos.is_empty()
        {
            let frame = run.photograph(target)?;
            for video in &mut self.videos {
                video.add_frame(&frame)?;
            }
        }
        if let Some(table) = &mut self.stats {
            table.add_row(run.step(), &run.stat_values()?)?;
        }
        Ok(())
    }

    pub fn finish(mut self, run: &mut Run) -> Result<()> {
        for path in &self.at_end {
            write(run, path, self.offscreen.as_mut())?;
        }
        if let Some(table) = self.stats {
            table.finish()?;
        }
        for video in self.videos {
            video.finish()?;
        }
        Ok(())
    }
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

fn write(run: &mut Run, path: &Path, offscreen: Option<&mut Offscreen>) -> Result<()> {
    match offscreen {
        Some(target) if has_extension(path, "png") => write_png(path, &run.photograph(target)?),
        _ => Ok(run.export(path)?),
    }
}

/// A CSV file of `step` and the stats.
pub struct StatsTable {
    path: PathBuf,
    rows: csv::Writer<PendingFile>,
}

impl StatsTable {
    pub fn new(path: &Path, names: &[String]) -> Result<Self> {
        let mut rows = csv::Writer::from_writer(PendingFile::create(path)?);
        rows.write_field("step")?;
        rows.write_record(names)?;
        Ok(Self { path: path.into(), rows })
    }

    /// Writes a whole table at once.
    pub fn write(path: &Path, names: &[String], rows: &[(u64, Vec<Value>)]) -> Result<()> {
        let mut table = Self::new(path, names)?;
        for (step, values) in rows {
            table.add_row(*step, values)?;
        }
        table.finish()
    }

    pub fn add_row(&mut self, step: u64, values: &[Value]) -> Result<()> {
        self.rows.serialize((step, values)).with_context(|| cannot_write(&self.path))
    }

    pub fn finish(self) -> Result<()> {
        let flushed = self.rows.into_inner().map_err(csv::IntoInnerError::into_error);
        let file = flushed.with_context(|| cannot_write(&self.path))?;
        file.finish()
    }
}

/// Reads a picture's size, as in `1920x1080`.
pub fn parse_size(text: &str) -> Result<UVec2, &'static str> {
    const HINT: &str = "write it as WIDTHxHEIGHT, such as 1920x1080";
    let side = |text: &str| text.trim().parse().ok().filter(|&side| side > 0).ok_or(HINT);
    let (width, height) = text.split_once(['x', 'X', '×']).ok_or(HINT)?;
    Ok(uvec2(side(width)?, side(height)?))
}
