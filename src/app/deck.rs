//! The five tabs, and one frame of their life. Nothing in a frame waits for the GPU or for a file.

use std::collections::VecDeque;
use std::num::NonZeroU64;
use std::path::PathBuf;
use std::sync::Arc;

use anyhow::{Result, anyhow};
use glam::{DVec2, UVec2};

use super::clock::RateMeter;
use super::closing::Closing;
use super::documents::{Dialog, Opened, Purpose};
use super::keys::KeyPress;
use super::notice::Notice;
use super::offers::Offers;
use super::request::Request;
use super::tab::{Tab, Tick};
use super::tool_state::Touch;
use super::watch::Watch;
use super::{keys, ui};
use crate::base::job::Job;
use crate::base::pending::block_on;
use crate::documents::kept::KeptFolder;
use crate::render::Canvas;
use crate::sims::{KINDS, Kind, Stage};
use crate::{LazyGpu, Setup};

/// After a press, a menu takes a few frames to open. Heavy steps wait this long for them.
const ANSWER_SECONDS: f64 = 0.15;

/// What the window opens on.
pub struct Opening {
    pub setup: Setup,
    /// Pause after this many steps.
    pub steps: Option<u64>,
    pub paused: bool,
    /// Where drawn work that was not saved is kept from one launch to the next.
    pub unsaved_folder: Option<PathBuf>,
}

/// A scene or a file on its way in.
pub(super) struct Load<T> {
    pub name: String,
    pub job: Job<T>,
}

/// Keys and touches are handled in the order in which they came, however slow the frame.
enum Input {
    Key(KeyPress),
    /// With the tab in whose picture it was.
    Touch(usize, Touch),
}

pub struct Deck {
    pub(super) gpu: LazyGpu,
    pub(super) tab: Tab,
    /// The other tabs by key, once they have been shown.
    shelved: Vec<Option<Tab>>,
    /// A tab that shows as soon as it is ready. Input waits for it, since that is meant for the new tab.
    pub(super) new_tab: Option<Load<Tab>>,
    inputs: VecDeque<Input>,
    /// What the panels have asked for in this frame.
    pub(super) requests: Vec<Request>,
    /// Whether the button or key that made the latest edit is still down, so that one undo takes the next too.
    pub(super) is_mid_action: bool,

    pub(super) dialog: Option<Dialog>,
    /// Files that are being read, in the order in which they are to be opened.
    pub(super) reads: VecDeque<Load<Opened>>,
    pub(super) kept_folder: Option<Arc<KeptFolder>>,
    pub(super) offers: Offers,
    pub(super) closing: Closing,
    /// For saved pictures and videos. With no width, the world's natural one.
    pub(super) picture_width: Option<u32>,
    pub(super) steps_per_frame: NonZeroU64,

    pub(super) notice: Option<Notice>,
    pub(super) shows_panels: bool,
    pub(super) shows_help: bool,
    pub(super) is_full_screen: bool,
    /// Which parameters show, where there are too many for one list.
    pub(super) page: Stage,
    /// Where in the world the pointer is, if it is over the picture.
    pub(super) pointer: Option<DVec2>,
    /// The latest picture, and the pixel of the window at its top left.
    pub(super) picture: Option<(Canvas, UVec2)>,

    pub(super) frames_per_second: RateMeter,
    /// On egui's clock: when the previous frame began, if the simulation was running in it, and the latest press.
    previous_frame: Option<f64>,
    latest_press: f64,
}

pub(super) fn index_of(kind: &Kind) -> usize {
    KINDS.iter().position(|other| other.name == kind.name).unwrap_or_default()
}

impl Deck {
    /// Blocks until the first tab is ready.
    pub fn new(opening: Opening, gpu: LazyGpu, context: &egui::Context) -> Result<Self> {
        ui::theme::install(context);
        let kept_folder = opening.unsaved_folder.map(KeptFolder::new).map(Arc::new);
        let mut tab = block_on(Tab::create(opening.setup, gpu.clone(), kept_folder.clone()))?;
        tab.paused = opening.paused;
        if let Some(steps) = opening.steps {
            tab.settings.pause_at = Some(tab.run().step().saturating_add(steps));
        }
        Ok(Self {
            gpu,
            tab,
            shelved: KINDS.iter().map(|_| None).collect(),
            new_tab: None,
            inputs: VecDeque::new(),
            requests: Vec::new(),
            is_mid_action: false,
            dialog: None,
            reads: VecDeque::new(),
            offers: kept_folder.as_deref().map(Offers::new).unwrap_or_default(),
            kept_folder,
            closing: Closing::NotAsked,
            picture_width: None,
            steps_per_frame: NonZeroU64::MIN,
            notice: None,
            shows_panels: true,
            shows_help: false,
            is_full_screen: false,
            page: Stage::Live,
            pointer: None,
            picture: None,
            frames_per_second: RateMeter::default(),
            previous_frame: None,
            latest_press: f64::NEG_INFINITY,
        })
    }

    /// The tab that is showing.
    pub fn tab(&self) -> &Tab {
        &self.tab
    }

    pub(super) fn tabs(&self) -> impl Iterator<Item = &Tab> {
        self.shelved.iter().flatten().chain([&self.tab])
    }

    pub(super) fn tabs_mut(&mut self) -> impl Iterator<Item = &mut Tab> {
        self.shelved.iter_mut().flatten().chain([&mut self.tab])
    }

    pub(super) fn index(&self) -> usize {
        index_of(self.tab.run().kind())
    }

    pub fn title(&self) -> String {
        format!("{} - simdeck", self.tab.run().kind().title)
    }

    /// Whether something that was asked for is still to come, so that another frame is needed.
    pub fn is_busy(&self) -> bool {
        self.new_tab.is_some()
            || !self.inputs.is_empty()
            || !self.reads.is_empty()
            || self.tabs().any(Tab::is_busy)
    }

    /// One frame: the panels, then what they and the input asked for, then the steps that are due, then the picture.
    pub fn frame(&mut self, ui: &mut egui::Ui) {
        let context = &ui.ctx().clone();
        let was_active = self.is_busy() || self.tab.is_running();
        let key_presses = keys::presses(context);
        let viewport = ui::panels(self, ui);
        let touches = ui::interact(self, ui, &viewport);
        self.queue_inputs(key_presses, touches);
        self.collect_files(context);
        self.collect_new_tab();
        for request in std::mem::take(&mut self.requests) {
            self.handle(request, context);
        }
        self.handle_inputs(context);

        let tick = self.tick(context);
        self.work(tick);
        self.tab.run_on(tick);
        self.tab.refresh_readouts(self.pointer.filter(|_| self.shows_panels), tick.now);
        self.previous_frame = self.tab.is_running().then_some(tick.now);
        let outcome = ui::picture(self, ui, &viewport);
        self.report(outcome);
        // The panels come first in a frame, so they need one more to show how things ended.
        if was_active || self.is_busy() {
            self.frames_per_second.add(1, tick.elapsed);
            context.request_repaint();
        } else if self.is_writing() {
            context.request_repaint_after_secs(0.1);
        }
    }

    fn queue_inputs(&mut self, key_presses: Vec<(usize, KeyPress)>, touches: Vec<(usize, Touch)>) {
        let tab = self.index();
        let keys = key_presses.into_iter().map(|(order, press)| (order, Input::Key(press)));
        let touches = touches.into_iter().map(|(order, touch)| (order, Input::Touch(tab, touch)));
        let mut inputs: Vec<_> = keys.chain(touches).collect();
        inputs.sort_by_key(|(order, _)| *order);
        self.inputs.extend(inputs.into_iter().map(|(_, input)| input));
    }

    fn handle_inputs(&mut self, context: &egui::Context) {
        while self.new_tab.is_none()
            && let Some(input) = self.inputs.pop_front()
        {
            match input {
                Input::Key(press) => {
                    if let Some(request) = keys::request_of(press, self.tab.run().kind(), context) {
                        self.handle(request, context);
                    }
                }
                Input::Touch(tab, touch) if tab == self.index() => {
                    let outcome = self.tab.touch(touch, context.input(|input| input.time));
                    self.report(outcome);
                    context.request_repaint();
                }
                Input::Touch(..) => {}
            }
        }
        if let Some(request) = keys::repeated_request(self.tab.run().kind(), context) {
            self.handle(request, context);
        }
        if context.input(|input| !input.pointer.any_down() && input.keys_down.is_empty()) {
            self.is_mid_action = false;
        }
    }

    fn handle(&mut self, request: Request, context: &egui::Context) {
        let outcome = self.handle_request(request, context);
        self.report(outcome);
        context.request_repaint();
    }

    /// Files that were dropped, chosen in a dialog, changed on disk, or have been read.
    fn collect_files(&mut self, context: &egui::Context) {
        for file in context.input(|input| input.raw.dropped_files.clone()) {
            self.requests.push(Request::File(Purpose::Open, file.path().into()));
        }
        self.collect_dialog_answer();
        self.collect_read_file();
        let scene_file = self.tab.history.start().scene_file();
        // Our own change to the open scene is no reason to load it again.
        let scene_file = scene_file.filter(|_| self.tab.saves.iter().all(|save| save.holds.is_none()));
        let watch = &mut self.tab.watch;
        if scene_file != watch.as_ref().map(|watch| watch.path.as_path()) {
            *watch = scene_file.map(|path| Watch::new(path, context));
        }
        if watch.as_ref().is_some_and(Watch::take_change) {
            self.requests.push(Request::Reload);
        }
    }

    fn tick(&mut self, context: &egui::Context) -> Tick {
        let is_press =
            |event: &egui::Event| !matches!(event, egui::Event::PointerMoved(_) | egui::Event::MouseMoved(_));
        let now = context.input(|input| input.time);
        if context.input(|input| input.events.iter().any(|event| is_press(event) || input.pointer.any_down()))
        {
            self.latest_press = now;
        }
        let elapsed = self.previous_frame.map_or(0.0, |then| now - then);
        Tick { now, elapsed, is_user_active: now - self.latest_press < ANSWER_SECONDS }
    }

    /// For a window that is hidden and gets no frames: goes on with saves, and takes no step that time brings.
    pub fn work_unseen(&mut self, context: &egui::Context) {
        self.work(Tick { now: context.input(|input| input.time), elapsed: 0.0, is_user_active: false });
    }

    /// Whether a file has yet to be written.
    pub fn is_writing(&self) -> bool {
        self.tabs().any(|tab| {
            !tab.saves.is_empty() || tab.autosave.is_busy(&tab.history) || tab.autosave.is_retrying()
        })
    }

    /// Lets every tab carry on with what it has unfinished.
    fn work(&mut self, tick: Tick) {
        let gpu = self.gpu.clone();
        let mut notices = Vec::new();
        for tab in self.tabs_mut() {
            tab.work(tick, &gpu);
            notices.append(&mut tab.notices);
        }
        // Of several at once, an error is the one to show.
        if let Some(notice) = notices.into_iter().max_by_key(|notice| notice.is_error) {
            self.notice = Some(notice);
        }
    }

    /// Turns a failure into a notice.
    pub(super) fn report<T>(&mut self, outcome: Result<T>) -> Option<T> {
        outcome.map_err(|error| self.notice = Some(Notice::error(&error))).ok()
    }

    pub(super) fn has_tab(&self, index: usize) -> bool {
        index == self.index() || self.shelved[index].is_some()
    }

    /// Shows a tab at once if it exists, and otherwise starts it on its default scene.
    pub(super) fn show(&mut self, index: usize) -> Result<()> {
        self.new_tab = None;
        if let Some(tab) = self.shelved[index].take() {
            self.switch_to(tab);
        } else if index != self.index() {
            self.start_tab(Setup::target(KINDS[index].name)?);
        }
        Ok(())
    }

    pub(super) fn start_tab(&mut self, setup: Setup) {
        let name = setup.presentation.name.clone();
        self.new_tab = Some(Load {
            name,
            job: Job::spawn(Tab::create(setup, self.gpu.clone(), self.kept_folder.clone())),
        });
    }

    fn collect_new_tab(&mut self) {
        let Some(outcome) = self.new_tab.as_mut().and_then(|load| load.job.try_take()) else { return };
        self.new_tab = None;
        if let Some(tab) = self.report(outcome) {
            self.switch_to(tab);
        }
    }

    fn switch_to(&mut self, tab: Tab) {
        let leaving = self.index();
        self.tab.tools.push(Touch::Abandon);
        self.shelved[leaving] = Some(std::mem::replace(&mut self.tab, tab));
        self.previous_frame = None;
        self.is_mid_action = false;
        self.picture = None;
    }

    /// Carries on with a new device, after the old one was lost. Each tab replays from its latest checkpoint.
    pub fn recover(&mut self, gpu: LazyGpu, context: &egui::Context) {
        ui::theme::install(context);
        for tab in self.tabs_mut() {
            tab.recover(&gpu);
        }
        self.gpu = gpu;
        self.new_tab = None;
        self.picture = None;
        self.previous_frame = None;
        self.latest_press = f64::NEG_INFINITY;
        self.notice = Some(Notice::error(&anyhow!(
            "The graphics device was lost. The simulation goes on from where it was."
        )));
    }
}
