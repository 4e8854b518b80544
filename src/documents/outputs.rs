//! The files that a run writes: at its end, and at regular steps along the way.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail};
use glam::{UVec2, uvec2};

use super::snapshot;
use crate::error::Usage;
use crate::files::pictures::write_png;
use crate::files::video::{Video, is_video};
use crate::files::{PendingFile, cannot_write, has_extension};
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
    pictures: Option<Offscreen>,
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
        let (mut outputs, size) = (Self::default(), size.unwrap_or(run.picture_size()));
        for path in paths {
            let is_drawn = has_extension(path, "png") || is_video(path);
            if !is_drawn && !has_extension(path, snapshot::EXTENSION) && run.kind().format(path).is_none() {
                let data: String =
                    run.kind().all_formats().map(|format| format!(", .{}", format.extension)).collect();
                bail!(Usage(format!(
                    "cannot write {}: {} writes .png, .gif, .mp4, .simdeck{data}",
                    path.display(),
                    run.kind().name
                )));
            }
            if is_drawn && outputs.pictures.is_none() {
                outputs.pictures = Some(Offscreen::new(gpu.get()?, size)?);
            }
            match path.to_str().filter(|name| name.contains(STEP_FIELD)) {
                Some(_) if is_video(path) => {
                    bail!(Usage(format!("a video is one file, so its name cannot hold {STEP_FIELD}")))
                }
                Some(pattern) => outputs.numbered.push(pattern.to_owned()),
                None if is_video(path) => outputs.videos.push(Video::create(path, size)?),
                None => outputs.at_end.push(PendingFile::create(path).map(|_| path.clone())?),
            }
        }
        if let Some(path) = stats {
            outputs.stats = Some(StatsTable::new(path, &run.stat_names()?)?);
        }
        Ok(outputs)
    }

    pub fn are_periodic(&self) -> bool {
        self.stats.is_some() || !self.numbered.is_empty() || !self.videos.is_empty()
    }

    pub fn sample(&mut self, run: &mut Run) -> Result<()> {
        for pattern in &self.numbered {
            write(
                run,
                Path::new(&pattern.replace(STEP_FIELD, &run.step().to_string())),
                self.pictures.as_mut(),
            )?;
        }
        if let Some(target) = self.pictures.as_mut().filter(|_| !self.videos.is_empty()) {
            let picture = run.photograph(target)?;
            self.videos.iter_mut().try_for_each(|video| video.add_frame(&picture))?;
        }
        let Some(table) = &mut self.stats else { return Ok(()) };
        table.add_row(run.step(), &run.stat_values()?)
    }

    pub fn finish(mut self, run: &mut Run) -> Result<()> {
        self.at_end.iter().try_for_each(|path| write(run, path, self.pictures.as_mut()))?;
        self.stats.map_or(Ok(()), StatsTable::finish)?;
        self.videos.into_iter().try_for_each(Video::finish)
    }
}

fn write(run: &mut Run, path: &Path, pictures: Option<&mut Offscreen>) -> Result<()> {
    match pictures.filter(|_| has_extension(path, "png")) {
        Some(target) => write_png(path, &run.photograph(target)?),
        None => Ok(run.export(path)?),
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
        self.rows
            .into_inner()
            .map_err(csv::IntoInnerError::into_error)
            .with_context(|| cannot_write(&self.path))?
            .finish()
    }
}

/// Reads a picture's size, as in `1920x1080`.
pub fn parse_size(text: &str) -> Result<UVec2, &'static str> {
    let side = |text: &str| text.trim().parse().ok().filter(|&side| side > 0);
    let size =
        text.split_once(['x', 'X', '×']).and_then(|(width, height)| Some(uvec2(side(width)?, side(height)?)));
    size.ok_or("write it as WIDTHxHEIGHT, such as 1920x1080")
}
