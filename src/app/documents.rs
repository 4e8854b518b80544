//! What the window opens and saves, and the native dialogs that ask where.

use std::future::Future;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::mpsc::{Receiver, channel};

use anyhow::{Result, bail};
use glam::UVec2;
use image::RgbaImage;
use image::imageops::{self, FilterType};

use super::deck::{Deck, Load, index_of};
use super::notice::Notice;
use super::photographer::Photographer;
use super::recording::Recording;
use super::request::Request;
use super::save::Save;
use crate::Setup;
use crate::base::job::Job;
use crate::documents::kept::KeptWork;
use crate::documents::outputs::StatsTable;
use crate::documents::{scene, snapshot};
use crate::files::{has_extension, image_size, is_same_file, pictures, video};
use crate::sims::{Edit, KINDS, Kind, Param, Params};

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
    /// A folder for the work of a window that is closing.
    KeptWork,
}

impl Purpose {
    /// The first is the default.
    fn extensions(self, kind: &Kind) -> Vec<&'static str> {
        let data = kind.all_formats().map(|format| format.extension);
        match self {
            Self::Open => {
                let recordings =
                    KINDS.iter().flat_map(|kind| &kind.recording).flat_map(|format| format.extensions);
                let mut extensions = vec![snapshot::EXTENSION, scene::EXTENSION];
                extensions.extend(recordings.copied().chain(pictures::EXTENSIONS).chain(data));
                extensions.extend(kind.params.iter().filter_map(|param| param.extension));
                extensions
            }
            Self::KeptWork => Vec::new(),
            Self::Snapshot => vec![snapshot::EXTENSION],
            Self::Scene => vec![scene::EXTENSION],
            Self::Data => data.collect(),
            Self::Plot => vec!["csv"],
            Self::Picture => vec!["png"],
            Self::Video => video::EXTENSIONS.into(),
        }
    }
}

/// What a file turned out to hold.
pub(super) enum Opened {
    /// For the tab that was showing when it was opened.
    Image(usize, Arc<RgbaImage>),
    Scene(Box<Setup>),
    /// The open scene again, after its file changed.
    Reloaded(Box<Setup>),
}

/// Reads `path` for a tab of `kind`, which has these `params` now.
fn read(path: &Path, kind: &'static Kind, params: Params) -> Result<Opened> {
    if pictures::is_picture(path) {
        let image = shrunk(pictures::read(path)?, params.grid_size());
        return Ok(Opened::Image(index_of(kind), image));
    }
    let is_for = |param: &&Param| param.extension.is_some_and(|extension| has_extension(path, extension));
    let setup = match kind.params.iter().find(is_for) {
        Some(param) => Setup::target(kind.name)?.with(param.name, path.display())?,
        // The settings stay, since a table of particles does not say how large its container is.
        _ if Setup::is_data_file(path) => Setup { params, ..Setup::new(kind) }.with_input(path)?,
        _ => Setup::open(path)?,
    };
    Ok(Opened::Scene(Box::new(setup)))
}

/// `image` with only the pixels that the grid shows, so that the history and a saved scene hold no more.
fn shrunk(image: Arc<RgbaImage>, grid: Option<UVec2>) -> Arc<RgbaImage> {
    let size = UVec2::from(image.dimensions());
    match grid.map(|grid| image_size::fitted(size, grid)) {
        Some(fitted) if fitted.x < size.x => {
            Arc::new(imageops::resize(&*image, fitted.x, fitted.y, FilterType::Nearest))
        }
        _ => image,
    }
}

pub(super) fn file_name(path: &Path) -> String {
    path.file_name().unwrap_or_default().display().to_string()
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
            Purpose::KeptWork => answer_of(rfd::AsyncFileDialog::new().pick_folder(), context.clone()),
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

    pub(super) fn collect_dialog_answer(&mut self) {
        let Some(answer) = self.dialog.as_ref().and_then(|dialog| dialog.answer.try_recv().ok()) else {
            return;
        };
        match answer.zip(self.dialog.take()) {
            Some((path, Dialog { purpose, tab, .. })) => {
                self.requests.extend([Request::Show(tab), Request::File(purpose, path)]);
            }
            None if cfg!(target_os = "linux") => {
                let advice = "No file was chosen. If no dialog opened, install xdg-desktop-portal or zenity.";
                self.notice = Some(Notice::plain(advice));
            }
            None => {}
        }
    }

    /// Starts on what choosing `path` in a dialog does. A failure becomes a notice.
    pub fn use_file(&mut self, purpose: Purpose, path: &Path) {
        if purpose == Purpose::Open {
            let kind = self.tab.run().kind();
            let params = self.tab.history.params().into_owned();
            self.start_reading(path, move |path| read(path, kind, params));
        } else if purpose == Purpose::KeptWork {
            self.close_into(path);
        } else {
            let outcome = self.save_file(purpose, path);
            self.report(outcome);
        }
    }

    /// Opens kept work as it was left: its snapshot if it has one, and otherwise its strokes, up to the last.
    pub(super) fn open_kept(&mut self, work: &KeptWork) {
        let path = Some(work.snapshot()).filter(|path| path.exists()).unwrap_or(work.scene());
        self.offers.withdraw(work);
        self.start_reading(&path, |path| {
            let mut setup = Setup::open(path)?;
            setup.presentation.skips_to_pause = setup.scene_file().is_some();
            Ok(Opened::Scene(Box::new(setup)))
        });
    }

    fn start_reading(&mut self, path: &Path, read: impl FnOnce(&Path) -> Result<Opened> + Send + 'static) {
        let name = file_name(path);
        let path = path.to_owned();
        self.reads.push_back(Load { name, job: Job::spawn(async move { read(&path) }) });
    }

    /// Reads the open scene's file again, with the same command line and, unless the file gives one, the same seed.
    pub(super) fn reload(&mut self) {
        let start = self.tab.history.start();
        let Some(path) = start.scene_file().map(Path::to_owned) else { return };
        let kind = start.kind;
        let seed = start.seed;
        let overrides = start.source.overrides.clone();
        self.start_reading(&path, move |path| {
            let mut setup = Setup::open(path)?;
            if setup.kind.name == kind.name {
                setup = setup.with_overrides(&overrides)?;
                setup.seed = setup.seed.or(seed);
            }
            Ok(Opened::Reloaded(Box::new(setup)))
        });
    }

    pub(super) fn collect_read_file(&mut self) {
        if self.new_tab.is_some() {
            return;
        }
        if let Some(opened) = self.reads.front_mut().and_then(|read| read.job.try_take()) {
            self.reads.pop_front();
            let outcome = opened.and_then(|opened| self.use_opened(opened));
            self.report(outcome);
        }
    }

    fn use_opened(&mut self, opened: Opened) -> Result<()> {
        match opened {
            Opened::Image(tab, image) => {
                self.show(tab)?;
                self.tab.history.edit(Edit::Picture(image), false)
            }
            Opened::Scene(setup) => self.open(*setup),
            Opened::Reloaded(setup) => {
                let notice = Notice::plain(format!(
                    "Reloaded {}. Undo goes back to before that.",
                    setup.presentation.name
                ));
                self.open(*setup)?;
                self.notice = Some(notice);
                Ok(())
            }
        }
    }

    /// Shows `setup` in its simulation's tab.
    pub(super) fn open(&mut self, setup: Setup) -> Result<()> {
        self.notice.take_if(|notice| notice.is_error);
        let index = index_of(setup.kind);
        if !self.has_tab(index) {
            self.start_tab(setup);
            return Ok(());
        }
        self.show(index)?;
        self.tab.stop_recording();
        self.tab.open(&setup)
    }

    pub(super) fn cancel_opening(&mut self) {
        self.reads.clear();
        self.new_tab = None;
    }

    fn is_being_saved(&self, path: &Path) -> bool {
        self.tabs().flat_map(|tab| &tab.saves).any(|save| is_same_file(&save.path, path))
    }

    fn save_file(&mut self, purpose: Purpose, path: &Path) -> Result<()> {
        let extensions = purpose.extensions(self.tab.run().kind());
        let is_named_right = extensions.iter().any(|extension| has_extension(path, extension));
        let path = if is_named_right { path.into() } else { path.with_added_extension(extensions[0]) };
        if !is_named_right && path.exists() {
            bail!("{} already exists; choose it by its full name to replace it", path.display());
        }
        // Otherwise the earlier save could be the one to finish last.
        if self.is_being_saved(&path) {
            bail!("{} is still being saved; wait for that, or cancel it", path.display());
        }
        let size = self.picture_size();
        let tab = &mut self.tab;
        let save = match purpose {
            Purpose::Open | Purpose::KeptWork => bail!("there is nothing to save"),
            Purpose::Snapshot | Purpose::Data => Save::of_state(&path),
            Purpose::Picture => Save::of_picture(&path, Photographer::new(&self.gpu, size)),
            Purpose::Scene => {
                let mut start = tab.start_as_shown();
                start.presentation.pause_at = tab.pause_to_save().or(start.presentation.pause_at);
                let last_edit = tab.history.end().edit;
                let events = tab.history.events_up_to(last_edit);
                let gpu = self.gpu.clone();
                tab.watch = None;
                let write = |path: PathBuf| async move { scene::write(&path, &start, events, &gpu).await };
                Save::writing(path.clone(), Job::spawn(write(path)), Some(last_edit))
            }
            Purpose::Plot => {
                let series = tab.history.series();
                let names = series.names();
                let rows = series.table(&names);
                Save::writing(
                    path.clone(),
                    Job::spawn(async move { StatsTable::write(&path, &names, &rows) }),
                    None,
                )
            }
            Purpose::Video => {
                tab.stop_recording();
                tab.recording = Some(Recording::start(&path, size, self.steps_per_frame, &self.gpu)?);
                return Ok(());
            }
        };
        tab.saves.push(save);
        Ok(())
    }

    pub(super) fn cancel_save(&mut self, path: &Path) {
        for save in self.tabs_mut().flat_map(|tab| &mut tab.saves).filter(|save| save.path == path) {
            save.cancel();
        }
    }

    /// The world's own proportions, at the width that the menu asks for.
    pub(super) fn picture_size(&self) -> UVec2 {
        let natural = self.tab.run().picture_size();
        let scale = self.picture_width.map_or(1.0, |width| f64::from(width) / f64::from(natural.x));
        (natural.as_dvec2() * scale).round().as_uvec2().max(UVec2::ONE)
    }

    pub(super) fn screenshot(&mut self) -> Result<()> {
        let stem = format!("simdeck-{}-{}", self.tab.run().kind().name, self.tab.run().step());
        let mut names = (1..u32::MAX).map(|copy| {
            PathBuf::from(if copy == 1 { format!("{stem}.png") } else { format!("{stem}-{copy}.png") })
        });
        let path = names.find(|path| !path.exists() && !self.is_being_saved(path)).unwrap_or_default();
        self.save_file(Purpose::Picture, &path)
    }
}
