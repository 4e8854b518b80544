//! Writes a start, and the edits made on it, as a scene.

use std::io::Write;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};

use super::SceneFile;
use super::entries::Entry;
use super::settings::Settings;
use crate::base::error::Usage;
use crate::documents::snapshot;
use crate::formats::{SCENE_MEGABYTES, cannot_write, write_atomically};
use crate::gpu::LazyGpu;
use crate::run::{Origin, Run, Setup};
use crate::sims::{Event, Params, Stage};

/// A scene that could be written, but not read again.
#[derive(Debug, thiserror::Error)]
#[error(
    "its strokes and images come to more than the {SCENE_MEGABYTES} MB that a scene may hold; save a snapshot instead"
)]
pub struct TooLarge;

/// Saves a scene that replays `drawn` on top of `start`.
pub async fn write(path: &Path, start: &Setup, drawn: Vec<Event>, gpu: &LazyGpu) -> Result<()> {
    SavedStart::prepare(path, start, gpu).await?.write(start, &drawn)?;
    Ok(())
}

/// The start of a scene file. The scene can be written again and again as its edits grow.
///
/// A start that no text can describe, or that needs other files, goes in a snapshot beside the scene, once.
pub struct SavedStart {
    path: PathBuf,
    setup: Setup,
    /// The parameters of the snapshot beside the scene, if there is one.
    snapshot_params: Option<Params>,
    /// That snapshot, until it has been written.
    unwritten_snapshot: Option<Setup>,
}

impl SavedStart {
    /// Where the snapshot beside the scene at `path` is.
    pub fn snapshot_path(path: &Path) -> PathBuf {
        path.with_extension(format!("start.{}", snapshot::EXTENSION))
    }

    /// Writes nothing yet.
    pub async fn prepare(path: &Path, start: &Setup, gpu: &LazyGpu) -> Result<Self> {
        if let Some(param) = start.params.program() {
            bail!(Usage(format!(
                "a scene may not start a program, as `{}` does; save a snapshot or a trace instead",
                param.name
            )));
        }
        let needs_files = start.kind.params.iter().any(|param| start.params.file_text(param).is_some());
        let is_all_text = start.state().is_none() && start.drawing.image.is_none() && !needs_files;
        let mut setup = start.clone();
        if !is_all_text && start.resume().is_none() {
            let checkpoint = Run::start(start.resolved()?.into(), gpu.clone()).await?.checkpoint()?;
            setup = checkpoint.into_snapshot().await?;
        }
        // The scene itself holds the shapes, the events, and the parameters that differ.
        let snapshot = setup.resume().map(|resume| Setup {
            params: resume.params.clone(),
            events: Default::default(),
            drawing: Default::default(),
            ..setup.clone()
        });
        Ok(Self {
            path: path.into(),
            setup: Setup { origin: Origin::Fresh, ..setup },
            snapshot_params: snapshot.as_ref().map(|snapshot| snapshot.params.clone()),
            unwritten_snapshot: snapshot,
        })
    }

    /// Writes the scene with the presentation and view of `shown`, and gives the size of its text.
    pub fn write(&mut self, shown: &Setup, drawn: &[Event]) -> Result<usize> {
        self.setup.presentation = shown.presentation.clone();
        self.setup.params.copy_from(&shown.params, Stage::View);
        let text = self.text(drawn).with_context(|| cannot_write(&self.path))?;
        if let Some(snapshot) = &self.unwritten_snapshot {
            snapshot::write(&Self::snapshot_path(&self.path), snapshot)?;
            self.unwritten_snapshot = None;
        }
        write_atomically(&self.path, |out| Ok(out.write_all(text.as_bytes())?))?;
        Ok(text.len())
    }

    fn text(&self, drawn: &[Event]) -> Result<String> {
        let mut file = SceneFile::new(&self.setup);
        // Reading puts events in order of step, and keeps these after the start's own.
        file.event.extend(drawn.iter().map(|event| Entry::new(Some(event.step), &event.edit)));
        if let Some(snapshot_params) = &self.snapshot_params {
            file.input = Self::snapshot_path(&self.path).file_name().map(|name| name.display().to_string());
            file.params = self.differing(snapshot_params, Stage::Live);
            file.view = self.differing(snapshot_params, Stage::View);
        }
        let text = toml::to_string(&file)?;
        ensure!(text.len() as u64 <= SCENE_MEGABYTES << 20, TooLarge);
        Ok(text)
    }

    fn differing(&self, other: &Params, stage: Stage) -> Settings {
        let own = &self.setup.params;
        let params = own.all().into_iter().filter(|param| param.stage == stage);
        let differing = params.filter(|param| own.get(param) != other.get(param));
        differing.map(|param| (param.name.to_owned(), own.get(param))).collect()
    }
}
