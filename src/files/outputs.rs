//! The files that a run writes: at its end, and at regular steps along the way.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail};
use glam::{UVec2, uvec2};

use super::pictures::write_png;
use super::{PendingFile, has_extension};
use crate::error::Usage;
use crate::render::Offscreen;
use crate::{LazyGpu, Run};

/// In a file's name, this makes one file for each sample.
const STEP_FIELD: &str = "{step}";

pub struct Outputs {
    at_end: Vec<PathBuf>,
    numbered: Vec<String>,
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
        let (mut at_end, mut numbered) = (Vec::new(), Vec::new());
        for path in paths {
            if !has_extension(path, "png") && run.kind().format(path).is_none() {
                let data: String =
                    run.kind().formats.iter().map(|format| format!(", .{}", format.extension)).collect();
                bail!(Usage(format!(
                    "cannot write {}: {} writes .png{data}",
                    path.display(),
                    run.kind().name
                )));
            }
            if stats == Some(path) {
                bail!(Usage(format!("{} is named for both --output and --stats", path.display())));
            }
            match path.to_str().filter(|name| name.contains(STEP_FIELD)) {
                Some(pattern) => numbered.push(pattern.to_owned()),
                None => at_end.push(PendingFile::create(path).map(|_| path.clone())?),
            }
        }
        let has_pictures = paths.iter().any(|path| has_extension(path, "png"));
        let pictures = has_pictures
            .then(|| Offscreen::new(gpu.get()?, size.unwrap_or(run.picture_size())))
            .transpose()?;
        Ok(Self {
            at_end,
            numbered,
            stats: stats.map(|path| StatsTable::new(run, path)).transpose()?,
            pictures,
        })
    }

    pub fn are_periodic(&self) -> bool {
        self.stats.is_some() || !self.numbered.is_empty()
    }

    pub fn sample(&mut self, run: &mut Run) -> Result<()> {
        for pattern in &self.numbered {
            let path = pattern.replace(STEP_FIELD, &run.step().to_string());
            write(run, Path::new(&path), self.pictures.as_mut())?;
        }
        self.stats.as_mut().map_or(Ok(()), |table| table.add_row(run))
    }

    pub fn finish(mut self, run: &mut Run) -> Result<()> {
        for path in &self.at_end {
            write(run, path, self.pictures.as_mut())?;
        }
        self.stats.map_or(Ok(()), StatsTable::finish)
    }
}

fn write(run: &mut Run, path: &Path, pictures: Option<&mut Offscreen>) -> Result<()> {
    match pictures.filter(|_| has_extension(path, "png")) {
        Some(target) => {
            run.render(target)?;
            write_png(path, &target.image()?)
        }
        None => run.export(path),
    }
}

struct StatsTable {
    path: PathBuf,
    rows: csv::Writer<PendingFile>,
}

impl StatsTable {
    fn new(run: &Run, path: &Path) -> Result<Self> {
        let mut rows = csv::Writer::from_writer(PendingFile::create(path)?);
        rows.write_field("step")?;
        rows.write_record(run.stats()?.into_iter().map(|stat| stat.name))?;
        Ok(Self { path: path.into(), rows })
    }

    fn add_row(&mut self, run: &Run) -> Result<()> {
        let values: Vec<_> = run.stats()?.into_iter().map(|stat| stat.value).collect();
        self.rows
            .serialize((run.step(), values))
            .with_context(|| format!("cannot write {}", self.path.display()))
    }

    fn finish(self) -> Result<()> {
        let file = self.rows.into_inner().map_err(csv::IntoInnerError::into_error);
        file.with_context(|| format!("cannot write {}", self.path.display()))?.finish()
    }
}

/// Reads a picture's size, as in `1920x1080`.
pub fn parse_size(text: &str) -> Result<UVec2, &'static str> {
    let side = |text: &str| text.trim().parse().ok().filter(|&side| side > 0);
    let size =
        text.split_once(['x', 'X', '×']).and_then(|(width, height)| Some(uvec2(side(width)?, side(height)?)));
    size.ok_or("write it as WIDTHxHEIGHT, such as 1920x1080")
}
