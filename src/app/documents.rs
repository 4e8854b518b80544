//! What the window opens and saves.

use std::collections::VecDeque;
use std::num::NonZeroU64;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context, Result, bail};
use glam::UVec2;

use super::closing::Closing;
use super::deck::Deck;
use super::dialog::{Dialogs, Purpose};
use super::notice::Notice;
use super::offers::Offers;
use super::photographer::Photographer;
use super::recording::Recording;
use super::save::Save;
use super::tabs::index_of;
use super::watch::Watch;
use crate::Setup;
use crate::base::job::Job;
use crate::documents::kept::{KeptFolder, KeptWork};
use crate::documents::scene;
use crate::documents::stats_table::StatsTable;
use crate::formats::{has_extension, is_same_file, pictures, resample, selig};
use crate::run::history::Moment;
use crate::sims::{Edit, Kind, Param, Params};

pub(super) struct Documents {
    pub dialogs: Dialogs,
    /// Files that are being read, in the order in which they are to be opened.
    pub reads: VecDeque<Load<Opened>>,
    pub kept_folder: Option<Arc<KeptFolder>>,
    pub offers: Offers,
    pub closing: Closing,
    /// For saved pictures and videos. With no width, the world's natural one.
    pub picture_width: Option<u32>,
    pub steps_per_frame: NonZeroU64,
}

impl Documents {
    pub fn new(kept_folder: Option<PathBuf>) -> Self {
        let kept_folder = kept_folder.map(KeptFolder::new).map(Arc::new);
        Self {
            dialogs: Dialogs::default(),
            reads: VecDeque::new(),
            offers: kept_folder.as_deref().map(Offers::new).unwrap_or_default(),
            kept_folder,
            closing: Closing::NotAsked,
            picture_width: None,
            steps_per_frame: NonZeroU64::MIN,
        }
    }

    /// If `setup` is kept work, keeps other windows from deleting it.
    pub fn reserve_source_of(&self, setup: &Setup) {
        if let Some((folder, file)) = self.kept_folder.as_ref().zip(setup.source.file.as_ref()) {
            folder.reserve(file);
        }
    }

    pub fn discard_offers(&mut self) -> Result<()> {
        self.kept_folder.as_ref().map_or(Ok(()), |folder| self.offers.discard_shown(folder))
    }
}

/// A scene or a file on its way in.
pub(super) struct Load<T> {
    pub name: String,
    pub job: Job<T>,
}

/// What a file turned out to hold.
pub(super) enum Opened {
    /// An image or an outline, for the tab that was showing when it was opened.
    Edit(usize, Edit),
    Scene(Box<Setup>),
    /// The open scene again, after its file changed.
    Reloaded(Box<Setup>),
}

/// Reads `path` for a tab of `kind`, which has these `params` now.
fn read(path: &Path, kind: &'static Kind, params: Params) -> Result<Opened> {
    if pictures::is_picture(path) {
        let mut image = pictures::read(path)?;
        // The history and a saved scene then hold no more than the grid shows.
        if let Some(grid) = params.grid_size() {
            image = Arc::new(resample::shrunk(&image, grid).into_owned());
        }
        return Ok(Opened::Edit(index_of(kind), Edit::Picture(image)));
    }
    if selig::is_outline(path) && kind.takes_outlines {
        return Ok(Opened::Edit(index_of(kind), Edit::Outline(selig::read(path)?.into())));
    }
    let is_for = |param: &&Param| param.extension.is_some_and(|extension| has_extension(path, extension));
    let setup = match kind.params.iter().find(is_for) {
        Some(param) => Setup::target(kind.name)?.with(param.name, path.display())?,
        _ => match Setup::open(path) {
            // The settings stay, since a table of particles need not say how large its container is.
            Err(_) if Setup::is_data_file(path) => Setup { params, ..Setup::new(kind) }.with_input(path)?,
            opened => opened?,
        },
    };
    Ok(Opened::Scene(Box::new(setup)))
}

pub(super) fn file_name(path: &Path) -> String {
    path.file_name().unwrap_or_default().display().to_string()
}

impl Deck {
    /// Files that were dropped, chosen in a dialog, changed on disk, or have been read.
    pub(super) fn collect_files(&mut self, context: &egui::Context) {
        for file in context.input(|input| input.raw.dropped_files.clone()) {
            self.use_file(Purpose::Open, file.path());
        }
        self.collect_dialog_answer();
        self.collect_read_file();
        let scene_file = self.tabs.current.history.start().scene_file();
        // Our own change to the open scene is no reason to load it again.
        let scene_file =
            scene_file.filter(|_| self.tabs.current.saves.iter().all(|save| save.holds.is_none()));
        let watch = &mut self.tabs.current.watch;
        if scene_file != watch.as_ref().map(|watch| watch.path.as_path()) {
            *watch = scene_file.map(|path| Watch::new(path, context));
        }
        if watch.as_ref().is_some_and(Watch::take_change) {
            self.reload();
        }
    }

    /// Starts on what choosing `path` in a dialog does. A failure becomes a notice.
    pub fn use_file(&mut self, purpose: Purpose, path: &Path) {
        if purpose == Purpose::Open {
            let kind = self.tabs.current.run().kind();
            let params = self.tabs.current.history.params().into_owned();
            self.start_reading(path, move |path| read(path, kind, params));
        } else if purpose == Purpose::KeptWork {
            self.close_into(path);
        } else {
            let outcome = self.save_file(purpose, path);
            self.chrome.report(outcome);
        }
    }

    /// Opens kept work as it was left: its snapshot if it has one, and otherwise its strokes, up to the last.
    pub(super) fn open_kept(&mut self, work: &KeptWork) -> Result<()> {
        self.documents.offers.withdraw(work);
        let path = [work.snapshot(), work.scene()].into_iter().find(|path| path.exists());
        let path = path.context("another window has saved or discarded that work")?;
        self.start_reading(&path, |path| {
            let mut setup = Setup::open(path)?;
            setup.presentation.skips_to_pause = setup.scene_file().is_some();
            setup.presentation.name = "kept work".into();
            Ok(Opened::Scene(Box::new(setup)))
        });
        Ok(())
    }

    fn start_reading(&mut self, path: &Path, read: impl FnOnce(&Path) -> Result<Opened> + Send + 'static) {
        let name = file_name(path);
        let path = path.to_owned();
        self.documents.reads.push_back(Load { name, job: Job::spawn(async move { read(&path) }) });
    }

    /// Reads the open scene's file again, with the same command line and, unless the file gives one, the same seed.
    fn reload(&mut self) {
        let start = self.tabs.current.history.start();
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

    fn collect_read_file(&mut self) {
        if self.tabs.arriving.is_some() {
            return;
        }
        if let Some(opened) = self.documents.reads.front_mut().and_then(|read| read.job.try_take()) {
            self.documents.reads.pop_front();
            let outcome = opened.and_then(|opened| self.use_opened(opened));
            self.chrome.report(outcome);
        }
    }

    fn use_opened(&mut self, opened: Opened) -> Result<()> {
        match opened {
            Opened::Edit(tab, edit) => {
                self.show(tab)?;
                self.tabs.current.history.edit(edit, false)
            }
            Opened::Scene(setup) => self.open(*setup),
            Opened::Reloaded(setup) => {
                let notice = Notice::plain(format!(
                    "Reloaded {}. Undo goes back to before that.",
                    setup.presentation.name
                ));
                self.open(*setup)?;
                self.chrome.notice = Some(notice);
                Ok(())
            }
        }
    }

    /// Shows `setup` in its simulation's tab.
    pub(super) fn open(&mut self, setup: Setup) -> Result<()> {
        self.chrome.notice.take_if(|notice| notice.is_error);
        self.documents.reserve_source_of(&setup);
        if !self.tabs.show(index_of(setup.kind)) {
            self.start_tab(setup);
            return Ok(());
        }
        self.tabs.current.stop_recording();
        self.tabs.current.open(&setup)
    }

    pub(super) fn cancel_opening(&mut self) {
        self.documents.reads.clear();
        self.tabs.arriving = None;
    }

    fn is_being_saved(&self, path: &Path) -> bool {
        self.tabs.iter().flat_map(|tab| &tab.saves).any(|save| is_same_file(&save.path, path))
    }

    fn save_file(&mut self, purpose: Purpose, path: &Path) -> Result<()> {
        let extensions = purpose.extensions(self.tabs.current.run().kind());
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
        let tab = &mut self.tabs.current;
        let save = match purpose {
            Purpose::Open | Purpose::KeptWork => bail!("there is nothing to save"),
            Purpose::Snapshot | Purpose::Data | Purpose::Curves => Save::of_state(&path),
            Purpose::Picture => Save::of_picture(&path, Photographer::new(&self.gpu, size)),
            Purpose::Scene => {
                let mut start = tab.start_as_shown();
                start.presentation.pause_at = tab.pause_to_save().or(start.presentation.pause_at);
                let last_edit = tab.history.end().edit;
                let events = tab.history.events_up_to(last_edit);
                let gpu = self.gpu.clone();
                tab.watch = None;
                let write = |path: PathBuf| async move { scene::write(&path, &start, events, &gpu).await };
                // A scene holds its events however far ahead they lie.
                let holds = Moment { edit: last_edit, step: u64::MAX };
                Save::writing(path.clone(), Job::spawn(write(path)), Some(holds))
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
                tab.recording =
                    Some(Recording::start(&path, size, self.documents.steps_per_frame, &self.gpu)?);
                return Ok(());
            }
        };
        tab.saves.push(save);
        Ok(())
    }

    pub(super) fn cancel_save(&mut self, path: &Path) {
        for save in self.tabs.iter_mut().flat_map(|tab| &mut tab.saves).filter(|save| save.path == path) {
            save.cancel();
        }
    }

    /// The world's own proportions, at the width that the menu asks for.
    pub(super) fn picture_size(&self) -> UVec2 {
        let natural = self.tabs.current.run().picture_size();
        let scale = self.documents.picture_width.map_or(1.0, |width| f64::from(width) / f64::from(natural.x));
        (natural.as_dvec2() * scale).round().as_uvec2().max(UVec2::ONE)
    }

    pub(super) fn screenshot(&mut self) -> Result<()> {
        let stem =
            format!("simdeck-{}-{}", self.tabs.current.run().kind().name, self.tabs.current.run().step());
        let mut names = (1..u32::MAX).map(|copy| {
            PathBuf::from(if copy == 1 { format!("{stem}.png") } else { format!("{stem}-{copy}.png") })
        });
        let path = names.find(|path| !path.exists() && !self.is_being_saved(path)).unwrap_or_default();
        self.save_file(Purpose::Picture, &path)
    }
}
