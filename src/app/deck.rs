//! One frame of the window's life. Nothing in it waits for the GPU or for a file.

use std::path::PathBuf;

use anyhow::Result;

use super::chrome::Chrome;
use super::documents::Documents;
use super::input::InputQueue;
use super::request::Request;
use super::tab::{Tab, Tick};
use super::tabs::{Failure, Tabs};
use super::ui;
use crate::base::pending::block_on;
use crate::sims::KINDS;
use crate::{LazyGpu, Setup};

/// How often an idle window looks in on a file that is being written.
const WRITING_POLL_SECONDS: f32 = 0.1;

/// What the window opens on.
pub struct Opening {
    pub setup: Setup,
    /// Pause after this many steps.
    pub steps: Option<u64>,
    pub paused: bool,
    /// Where drawn work that was not saved is kept from one launch to the next.
    pub unsaved_folder: Option<PathBuf>,
}

pub struct Deck {
    pub(super) gpu: LazyGpu,
    pub(super) tabs: Tabs,
    pub(super) documents: Documents,
    pub(super) chrome: Chrome,
    pub(super) input: InputQueue,
    /// What the panels have asked for in this frame.
    pub(super) requests: Vec<Request>,
}

impl Deck {
    /// Blocks until the first tab is ready.
    pub fn new(opening: Opening, gpu: LazyGpu, context: &egui::Context) -> Result<Self> {
        ui::theme::install(context);
        let documents = Documents::new(opening.unsaved_folder);
        documents.reserve_source_of(&opening.setup);
        let create = |setup| block_on(Tab::create(setup, gpu.clone(), documents.kept_folder.clone()));
        let (mut tab, failure) = match create(opening.setup.clone()) {
            Ok(tab) => (tab, None),
            Err(error) => {
                let failure = Failure::of(opening.setup, error)?;
                let needs_no_device = KINDS.iter().find(|kind| kind.shaders.is_empty()).unwrap_or(&KINDS[0]);
                (create(Setup::target(needs_no_device.name)?)?, Some(failure))
            }
        };
        tab.paused = opening.paused;
        if let Some(steps) = opening.steps {
            tab.settings.pause_at = Some(tab.run().step().saturating_add(steps));
        }
        let mut tabs = Tabs::new(tab);
        tabs.failure = failure;
        Ok(Self {
            gpu,
            tabs,
            documents,
            chrome: Chrome::new(),
            input: InputQueue::default(),
            requests: Vec::new(),
        })
    }

    /// The tab that is showing.
    pub fn tab(&self) -> &Tab {
        &self.tabs.current
    }

    pub fn title(&self) -> String {
        format!("{} - simdeck", KINDS[self.tabs.shown_index()].title)
    }

    /// Whether something that was asked for is still to come, so that another frame is needed.
    pub fn is_busy(&self) -> bool {
        let is_opening = self.tabs.arriving.is_some() || !self.documents.reads.is_empty();
        is_opening || !self.input.is_empty() || self.tabs.iter().any(Tab::is_busy)
    }

    /// Whether a file has yet to be written.
    pub fn is_writing(&self) -> bool {
        self.tabs.iter().any(Tab::is_writing)
    }

    /// One frame: the panels, then what they and the input asked for, then the steps that are due, then the picture.
    pub fn frame(&mut self, ui: &mut egui::Ui) {
        let context = &ui.ctx().clone();
        let was_active = self.is_busy() || self.tab().is_running() && self.tabs.failure.is_none();
        let key_presses = self.input.presses(context);
        let viewport = ui::panels(self, ui);
        let touches = viewport.as_ref().map(|viewport| ui::interact(self, ui, viewport)).unwrap_or_default();
        self.input.extend(key_presses, touches, self.tabs.index());
        for request in std::mem::take(&mut self.requests) {
            self.handle(request, context);
        }
        self.collect_files(context);
        let outcome = self.tabs.collect();
        self.chrome.report(outcome);
        self.handle_inputs(context);

        let tick =
            context.input(|input| Tick { now: input.time, is_user_active: self.input.is_user_active(input) });
        self.work(tick);
        if let Some(viewport) = viewport.filter(|_| self.tabs.failure.is_none()) {
            self.step_and_draw(tick, ui, &viewport);
        }
        // The panels come first in a frame, so they need one more to show how things ended.
        if was_active || self.is_busy() {
            context.request_repaint();
        } else if self.is_writing() {
            context.request_repaint_after_secs(WRITING_POLL_SECONDS);
        }
    }

    fn step_and_draw(&mut self, tick: Tick, ui: &egui::Ui, viewport: &egui::Response) {
        let tab = &mut self.tabs.current;
        // Before the steps, since a heavy run is only ever whole between two of them.
        tab.refresh_readouts(self.chrome.pointer.filter(|_| self.chrome.shows_panels), tick.now);
        if let Some(elapsed) = tab.run_on(tick) {
            self.chrome.frames_per_second.add(1, elapsed);
        }
        let outcome = ui::picture(self, ui, viewport);
        self.chrome.report(outcome);
    }

    /// For a window that is hidden and gets no frames: goes on with saves, and takes no step that time brings.
    pub fn work_unseen(&mut self, context: &egui::Context) {
        self.work(Tick { now: context.input(|input| input.time), is_user_active: false });
    }

    pub(super) fn handle(&mut self, request: Request, context: &egui::Context) {
        let outcome = self.handle_request(request, context);
        self.chrome.report(outcome);
        context.request_repaint();
    }

    /// Lets every tab carry on with what it has unfinished.
    fn work(&mut self, tick: Tick) {
        let mut notices = Vec::new();
        for tab in self.tabs.iter_mut() {
            tab.work(tick, &self.gpu);
            notices.append(&mut tab.notices);
        }
        // Of several at once, an error is the one to show.
        if let Some(notice) = notices.into_iter().max_by_key(|notice| notice.is_error) {
            self.chrome.notice = Some(notice);
        }
    }

    /// Shows a tab at once if it exists, and otherwise starts it on its default scene.
    pub(super) fn show(&mut self, index: usize) -> Result<()> {
        if !self.tabs.show(index) {
            self.start_tab(Setup::target(KINDS[index].name)?);
        }
        Ok(())
    }

    pub(super) fn start_tab(&mut self, setup: Setup) {
        self.tabs.start(setup, &self.gpu, self.documents.kept_folder.clone());
    }

    /// Carries on with a new device, in place of one that failed. Each tab replays from its latest checkpoint.
    pub fn recover(&mut self, gpu: LazyGpu, context: &egui::Context) {
        ui::theme::install(context);
        for tab in self.tabs.iter_mut() {
            tab.recover(&gpu);
        }
        self.gpu = gpu;
        if let Some(setup) = self.tabs.take_unstarted() {
            self.start_tab(setup);
        }
    }
}
