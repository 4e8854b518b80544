//! The five tabs, and one frame of their life.

use std::num::NonZeroU64;
use std::path::PathBuf;

use anyhow::Result;
use glam::{DVec2, UVec2};

use super::clock::RateMeter;
use super::documents::{Dialog, Purpose};
use super::request::Request;
use super::tab::Tab;
use super::unsaved::Unsaved;
use super::watch::Watch;
use super::{keys, ui};
use crate::render::Canvas;
use crate::sims::{KINDS, Stage};
use crate::{LazyGpu, Setup};

/// What the window opens on.
pub struct Opening {
    pub setup: Setup,
    /// Pause after this many steps.
    pub steps: Option<u64>,
    pub paused: bool,
    /// Where drawn work that was not saved is kept from one launch to the next.
    pub unsaved_folder: Option<PathBuf>,
}

/// A message shown over the picture for a while.
pub(super) struct Notice {
    pub text: String,
    pub is_error: bool,
    /// On egui's clock; set when it is first shown.
    pub shown_at: Option<f64>,
}

pub struct Deck {
    pub(super) gpu: LazyGpu,
    pub(super) tab: Tab,
    /// The other tabs by key, once they have been shown.
    shelved: Vec<Option<Tab>>,
    pub(super) requests: Vec<Request>,
    /// Whether the button or key that made the latest edit is still down, so that one undo takes the next too.
    pub(super) is_mid_action: bool,
    pub(super) dialog: Option<Dialog>,
    pub(super) unsaved: Unsaved,
    pub(super) notice: Option<Notice>,
    /// For saved pictures and videos. With no width, the world's natural one.
    pub(super) picture_width: Option<u32>,
    pub(super) steps_per_frame: NonZeroU64,

    pub(super) shows_panels: bool,
    pub(super) shows_help: bool,
    pub(super) is_full_screen: bool,
    /// Which parameters show, where there are too many for one list.
    pub(super) page: Stage,
    /// Where in the world the pointer is, if it is over the picture.
    pub(super) pointer: Option<DVec2>,
    /// This frame's picture, and the pixel of the window at its top left.
    pub(super) picture: Option<(Canvas, UVec2)>,

    pub(super) frames_per_second: RateMeter,
    /// When the previous frame began, on egui's clock, if the simulation was running in it.
    previous_frame: Option<f64>,
    /// Whether the latest step overran its frame.
    is_heavy: bool,
}

impl Deck {
    pub fn new(opening: Opening, gpu: LazyGpu, context: &egui::Context) -> Result<Self> {
        ui::theme::install(context);
        let mut tab = Tab::new(&opening.setup, &gpu)?;
        tab.paused = opening.paused;
        tab.pause_at = opening.steps.map(|steps| tab.run().step().saturating_add(steps)).or(tab.pause_at);
        Ok(Self {
            gpu,
            tab,
            shelved: KINDS.iter().map(|_| None).collect(),
            requests: Vec::new(),
            is_mid_action: false,
            dialog: None,
            unsaved: Unsaved::new(opening.unsaved_folder),
            notice: None,
            picture_width: None,
            steps_per_frame: NonZeroU64::MIN,
            shows_panels: true,
            shows_help: false,
            is_full_screen: false,
            page: Stage::Live,
            pointer: None,
            picture: None,
            frames_per_second: RateMeter::default(),
            previous_frame: None,
            is_heavy: false,
        })
    }

    /// The tab that is showing.
    pub fn tab(&self) -> &Tab {
        &self.tab
    }

    pub fn title(&self) -> String {
        format!("{} - simdeck", self.tab.run().kind().title)
    }

    /// One frame: keys and panels, then what they asked for, then the steps that are due, then the picture.
    pub fn frame(&mut self, ui: &mut egui::Ui) {
        let context = &ui.ctx().clone();
        keys::read(self, context);
        self.collect_files(context);
        let viewport = ui::panels(self, ui);
        for request in std::mem::take(&mut self.requests) {
            let outcome = self.grant(request, context);
            self.report(outcome);
            context.request_repaint();
        }
        self.is_mid_action &= context.input(|input| input.pointer.any_down() || !input.keys_down.is_empty());
        self.tick(context);
        let outcome = ui::picture(self, ui, &viewport);
        self.report(outcome);
    }

    /// Files that were dropped, chosen in a dialog, or changed on disk.
    fn collect_files(&mut self, context: &egui::Context) {
        let open = |path: &std::path::Path| Request::File(Purpose::Open, path.into());
        context.input(|input| {
            self.requests.extend(input.raw.dropped_files.iter().map(|file| open(file.path())))
        });
        if let Some(answer) = self.dialog.as_ref().and_then(|dialog| dialog.answer.try_recv().ok()) {
            match answer.zip(self.dialog.take()) {
                Some((path, Dialog { purpose, tab, .. })) => {
                    self.requests.extend([Request::Show(tab), Request::File(purpose, path)])
                }
                None if cfg!(target_os = "linux") => self.notify(
                    "No file was chosen. If no dialog opened, install xdg-desktop-portal or zenity.".into(),
                    false,
                ),
                None => {}
            }
        }
        let (scene_file, watch) = (self.tab.history.start().scene_file.as_deref(), &mut self.tab.watch);
        if scene_file != watch.as_ref().map(|watch| watch.path.as_path()) {
            *watch = scene_file.map(|path| Watch::new(path, context));
        }
        self.requests.extend(watch.as_ref().filter(|watch| watch.take_change()).map(|_| Request::Reload));
    }

    fn tick(&mut self, context: &egui::Context) {
        let (now, is_in_use) = context.input(|input| (input.time, !input.events.is_empty()));
        let was_busy = self.tab.is_running() || self.tab.history.is_replaying();
        let elapsed = self.previous_frame.map_or(0.0, |then| now - then);
        // A step that outlasts a frame waits for a lull in the input, or the controls would lag with it.
        if self.is_heavy && is_in_use {
            self.tab.measured_pace.add(0, elapsed);
        } else {
            let outcome = self.tab.tick(elapsed);
            // A step that fails would fail again, unless it is the device's fault and that is about to be replaced.
            self.tab.paused |= outcome.is_err() && self.gpu.get().is_ok_and(|gpu| gpu.check().is_ok());
            self.is_heavy = self.report(outcome).unwrap_or_default();
        }
        self.previous_frame = self.tab.is_running().then_some(now);
        if was_busy {
            self.frames_per_second.add(1, elapsed);
            context.request_repaint();
        }
    }

    /// Turns a failure into a notice.
    pub(super) fn report<T>(&mut self, outcome: Result<T>) -> Option<T> {
        outcome.map_err(|error| self.notify(format!("{error:#}"), true)).ok()
    }

    pub(super) fn notify(&mut self, text: String, is_error: bool) {
        self.notice = Some(Notice { text, is_error, shown_at: None });
    }

    pub(super) fn index(&self) -> usize {
        KINDS.iter().position(|kind| kind.name == self.tab.run().kind().name).unwrap_or_default()
    }

    pub(super) fn show(&mut self, index: usize) -> Result<()> {
        let leaving = self.index();
        if index != leaving {
            let tab = match self.shelved[index].take() {
                Some(tab) => tab,
                None => Tab::new(&Setup::target(KINDS[index].name)?, &self.gpu)?,
            };
            self.tab.hand.drag = None;
            self.shelved[leaving] = Some(std::mem::replace(&mut self.tab, tab));
            (self.previous_frame, self.is_mid_action, self.is_heavy) = (None, false, false);
        }
        Ok(())
    }

    /// Carries on with a new device, after the old one was lost. Each tab replays from its latest checkpoint.
    pub fn recover(&mut self, gpu: LazyGpu, context: &egui::Context) -> Result<()> {
        ui::theme::install(context);
        (self.gpu, self.picture, self.previous_frame) = (gpu, None, None);
        for tab in self.shelved.iter_mut().flatten().chain([&mut self.tab]) {
            tab.watch = None;
            tab.history.recover(&self.gpu)?;
            tab.finish_recording()?;
        }
        self.notify("The graphics device was lost. The simulation goes on from where it was.".into(), true);
        Ok(())
    }

    /// Ends any recordings, and keeps drawn work that was not saved. One failure does not stop the rest.
    pub fn close(&mut self) -> Result<()> {
        let close = |tab: &mut Tab| {
            let recorded = tab.finish_recording().map(drop);
            self.unsaved.keep(tab, &self.gpu).and(recorded)
        };
        self.shelved.iter_mut().flatten().chain([&mut self.tab]).map(close).fold(Ok(()), Result::and)
    }
}
