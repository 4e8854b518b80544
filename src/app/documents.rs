//! What the window opens and saves, and the native dialogs that ask where.

use std::future::Future;
use std::path::{Path, PathBuf};
use std::sync::mpsc::{Receiver, channel};

use anyhow::{Result, bail};
use glam::UVec2;

use super::deck::Deck;
use super::tab::Recording;
use crate::Setup;
use crate::files::outputs::Outputs;
use crate::files::{has_extension, pictures, scene, snapshot, video};
use crate::sims::{Edit, KINDS, Kind};

/// What a file is chosen for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Purpose {
    Open,
    Snapshot,
    Scene,
    Data,
    Plot,
    Picture,
    Video,
}

impl Purpose {
    /// The first is the default.
    fn extensions(self, kind: &Kind) -> Vec<&'static str> {
        let data = kind.formats.iter().map(|format| format.extension);
        match self {
            Self::Open => [snapshot::EXTENSION, scene::EXTENSION, "trace", "gz", "txt"]
                .into_iter()
                .chain(pictures::EXTENSIONS)
                .chain(data)
                .collect(),
            Self::Snapshot => vec![snapshot::EXTENSION],
            Self::Scene => vec![scene::EXTENSION],
            Self::Data => data.collect(),
            Self::Plot => vec!["csv"],
            Self::Picture => vec!["png"],
            Self::Video => video::EXTENSIONS.into(),
        }
    }
}

/// A dialog that is open. It answers from a thread of its own, so the simulation goes on.
pub(super) struct Dialog {
    pub purpose: Purpose,
    /// The tab that asked, which need not be the one showing when the answer comes.
    pub tab: usize,
    pub answer: Receiver<Option<PathBuf>>,
}

fn answer_of(
    choice: impl Future<Output = Option<rfd::FileHandle>> + Send + 'static,
    context: egui::Context,
) -> Receiver<Option<PathBuf>> {
    let (sender, answer) = channel();
    std::thread::spawn(move || {
        let _ = sender.send(pollster::block_on(choice).map(|file| file.path().into()));
        context.request_repaint();
    });
    answer
}

impl Deck {
    pub(super) fn ask(&mut self, purpose: Purpose, context: &egui::Context) {
        let run = self.tab.run();
        let extensions = purpose.extensions(run.kind());
        let dialog = rfd::AsyncFileDialog::new().add_filter(extensions.join(", "), &extensions);
        let answer = match purpose {
            _ if self.dialog.is_some() => return,
            Purpose::Open => answer_of(dialog.pick_file(), context.clone()),
            _ => answer_of(
                dialog
                    .set_file_name(format!("{}-{}.{}", run.kind().name, run.step(), extensions[0]))
                    .save_file(),
                context.clone(),
            ),
        };
        self.dialog = Some(Dialog { purpose, tab: self.index(), answer });
    }

    /// Does what choosing `path` in a dialog does. A failure becomes a notice.
    pub fn use_file(&mut self, purpose: Purpose, path: &Path) {
        let outcome =
            if purpose == Purpose::Open { self.open_file(path) } else { self.save_file(purpose, path) };
        self.report(outcome);
    }

    fn open_file(&mut self, path: &Path) -> Result<()> {
        let kind = self.tab.run().kind();
        if pictures::is_picture(path) {
            return self.tab.apply(Edit::Picture(pictures::read(path)?), false);
        }
        let setup = match kind.params.iter().find(|param| param.name == "map") {
            Some(map) if has_extension(path, "txt") => {
                Setup::target(kind.name)?.with(map.name, path.display())?
            }
            // The settings stay, since a table of particles does not say how large its container is.
            _ if Setup::is_data_file(path) => {
                Setup { params: self.tab.run().params().clone(), ..Setup::new(kind) }.with_input(path)?
            }
            _ => Setup::open(path)?,
        };
        self.open(&setup)
    }

    /// Shows `setup` in its simulation's tab.
    pub(super) fn open(&mut self, setup: &Setup) -> Result<()> {
        let before = self.index();
        self.show(KINDS.iter().position(|kind| kind.name == setup.kind.name).unwrap_or(before))?;
        self.stop_recording()?;
        self.notice.take_if(|notice| notice.is_error);
        self.tab.open(setup, &self.gpu).or_else(|error| self.show(before).and(Err(error)))
    }

    /// Reads the open scene's file again, with the same command line and, unless the file gives one, the same seed.
    pub(super) fn reload(&mut self) -> Result<()> {
        let Some(path) = self.tab.history.start().scene_file.clone() else { return Ok(()) };
        let mut setup = Setup::open(&path)?;
        if setup.kind.name == self.tab.run().kind().name {
            setup = setup.with_overrides(&self.tab.original.overrides)?;
            setup.seed = setup.seed.or(Some(self.tab.run().seed()));
        }
        self.open(&setup)?;
        self.notify(format!("Reloaded {}. Undo goes back to before that.", setup.name), false);
        Ok(())
    }

    fn save_file(&mut self, purpose: Purpose, path: &Path) -> Result<()> {
        let extensions = purpose.extensions(self.tab.run().kind());
        let is_named_right = extensions.iter().any(|extension| has_extension(path, extension));
        let path = &if is_named_right { path.into() } else { path.with_added_extension(extensions[0]) };
        if !is_named_right && path.exists() {
            bail!("{} already exists; choose it by its full name to replace it", path.display());
        }
        self.tab.history.arrive()?;
        let (size, tab) = (self.picture_size(), &mut self.tab);
        match purpose {
            Purpose::Open | Purpose::Snapshot | Purpose::Data => tab.run().export(path)?,
            Purpose::Scene => {
                scene::write(path, &tab.start_as_shown()?, tab.history.events(), &self.gpu)?;
                // Our own change to the open scene is no reason to load it again.
                tab.watch = None;
            }
            Purpose::Plot => tab.history.series().write_csv(path)?,
            Purpose::Picture => pictures::write_png(path, &tab.history.run_mut().picture(&self.gpu, size)?)?,
            Purpose::Video => {
                let outputs =
                    Outputs::new(tab.run(), &self.gpu, std::slice::from_ref(path), None, Some(size))?;
                tab.recording = Some(Recording {
                    outputs,
                    path: path.into(),
                    every: self.steps_per_frame,
                    next_frame: 0,
                });
                return tab.record();
            }
        }
        if matches!(purpose, Purpose::Snapshot | Purpose::Scene) {
            self.tab.history.mark_saved(purpose == Purpose::Scene);
            self.unsaved.release(&self.tab)?;
        }
        self.say_saved(path)
    }

    /// The world's own proportions, at the width that the menu asks for.
    pub(super) fn picture_size(&self) -> UVec2 {
        let natural = self.tab.run().picture_size();
        let scale = self.picture_width.map_or(1.0, |width| f64::from(width) / f64::from(natural.x));
        (natural.as_dvec2() * scale).round().as_uvec2().max(UVec2::ONE)
    }

    pub(super) fn stop_recording(&mut self) -> Result<()> {
        self.tab.finish_recording()?.map_or(Ok(()), |path| self.say_saved(&path))
    }

    pub(super) fn screenshot(&mut self) -> Result<()> {
        let stem = format!("simdeck-{}-{}", self.tab.run().kind().name, self.tab.run().step());
        let mut names = (1..u32::MAX).map(|copy| {
            PathBuf::from(if copy == 1 { format!("{stem}.png") } else { format!("{stem}-{copy}.png") })
        });
        self.save_file(Purpose::Picture, &names.find(|path| !path.exists()).unwrap_or_default())
    }

    fn say_saved(&mut self, path: &Path) -> Result<()> {
        self.notify(format!("Saved {}", std::path::absolute(path)?.display()), false);
        Ok(())
    }
}
