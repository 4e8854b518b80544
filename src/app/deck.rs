//! The five tabs, and what can be asked of them by key or by button.

use std::path::PathBuf;

use anyhow::Result;
use glam::{DVec2, UVec2};

use super::clock::RateMeter;
use super::tab::Tab;
use super::{keys, ui};
use crate::render::{Camera, Canvas};
use crate::sims::{Action, Edit, KINDS, Param, Stage, Value};
use crate::{LazyGpu, Setup, files, random};

/// What the window opens on.
pub struct Opening {
    pub setup: Setup,
    /// Pause after this many steps.
    pub steps: Option<u64>,
    pub paused: bool,
}

/// Something that the user asked for.
pub(super) enum Request {
    Show(usize),
    OpenScene(&'static str),
    OpenFile(PathBuf),
    TogglePause,
    Step,
    Restart,
    Reseed(Option<u64>),
    Set(&'static Param, Value),
    Edit(Edit),
    Shortcut(&'static Action),
    Fit,
    TogglePanels,
    ToggleHelp,
    ToggleFullScreen,
    Screenshot,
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
    pub(super) notice: Option<Notice>,
    pub(super) shows_panels: bool,
    pub(super) shows_help: bool,
    /// Which parameters show, where there are too many for one list.
    pub(super) page: Stage,
    /// Where in the world the pointer is, if it is over the picture.
    pub(super) pointer: Option<DVec2>,
    pub(super) is_full_screen: bool,
    pub(super) frames_per_second: RateMeter,
    /// When the previous frame began, on egui's clock, if the simulation was running in it.
    previous_frame: Option<f64>,
    /// Whether the latest step overran its frame.
    is_heavy: bool,
    /// This frame's picture, and the pixel of the window at its top left.
    pub(super) picture: Option<(Canvas, UVec2)>,
}

impl Deck {
    pub fn new(opening: Opening, gpu: LazyGpu, context: &egui::Context) -> Result<Self> {
        ui::theme::install(context);
        let mut tab = Tab::new(opening.setup, &gpu)?;
        tab.paused = opening.paused;
        tab.pause_at = opening.steps.map(|steps| tab.run.step().saturating_add(steps)).or(tab.pause_at);
        Ok(Self {
            gpu,
            tab,
            shelved: KINDS.iter().map(|_| None).collect(),
            requests: Vec::new(),
            notice: None,
            shows_panels: true,
            shows_help: false,
            page: Stage::Live,
            pointer: None,
            is_full_screen: false,
            frames_per_second: RateMeter::default(),
            previous_frame: None,
            is_heavy: false,
            picture: None,
        })
    }

    /// The tab that is showing.
    pub fn tab(&self) -> &Tab {
        &self.tab
    }

    pub fn title(&self) -> String {
        format!("{} - simdeck", self.tab.run.kind().title)
    }

    /// One frame: keys and panels, then what they asked for, then the steps that are due, then the picture.
    pub fn frame(&mut self, ui: &mut egui::Ui) {
        keys::read(self, ui.ctx());
        ui.input(|input| {
            self.requests
                .extend(input.raw.dropped_files.iter().map(|file| Request::OpenFile(file.path().into())))
        });
        let viewport = ui::panels(self, ui);
        for request in std::mem::take(&mut self.requests) {
            let outcome = self.grant(request);
            self.report(outcome);
            ui.ctx().request_repaint();
        }
        self.tick(ui.ctx());
        let outcome = ui::picture(self, ui, &viewport);
        self.report(outcome);
    }

    fn tick(&mut self, context: &egui::Context) {
        let (now, is_in_use) = context.input(|input| (input.time, !input.events.is_empty()));
        let was_running = self.tab.is_running();
        let elapsed = self.previous_frame.map_or(0.0, |then| now - then);
        // A step that outlasts a frame waits for a lull in the input, or the controls would lag with it.
        if !(self.is_heavy && is_in_use) {
            let outcome = self.tab.tick(elapsed);
            self.is_heavy = self.report(outcome).unwrap_or_default();
        } else {
            self.tab.steps_per_second.add(0, elapsed);
        }
        self.previous_frame = self.tab.is_running().then_some(now);
        if was_running {
            self.frames_per_second.add(1, elapsed);
            context.request_repaint();
        }
    }

    /// Turns a failure into a notice.
    pub(super) fn report<T>(&mut self, outcome: Result<T>) -> Option<T> {
        outcome.map_err(|error| self.notify(format!("{error:#}"), true)).ok()
    }

    fn notify(&mut self, text: String, is_error: bool) {
        self.notice = Some(Notice { text, is_error, shown_at: None });
    }

    fn grant(&mut self, request: Request) -> Result<()> {
        let tab = &mut self.tab;
        match request {
            Request::Show(index) => self.show(index)?,
            Request::OpenScene(name) => self.tab = Tab::new(Setup::target(name)?, &self.gpu)?,
            Request::OpenFile(path) => tab.apply(&Edit::Picture(files::pictures::read(&path)?))?,
            Request::TogglePause => tab.paused = !tab.paused,
            Request::Step => tab.single_step()?,
            Request::Restart => tab.restart_from(tab.setup.clone(), &self.gpu)?,
            Request::Reseed(seed) => {
                tab.restart_from(
                    tab.setup.clone().with_seed(seed.unwrap_or_else(random::fresh_seed)),
                    &self.gpu,
                )?;
            }
            Request::Set(param, value) => tab.set(param, &value, &self.gpu)?,
            Request::Edit(edit) => tab.apply(&edit)?,
            Request::Shortcut(Action::Toggle(param)) => {
                tab.set(param, &Value::Switch(!tab.setup.params.switch(param)), &self.gpu)?
            }
            Request::Shortcut(Action::Sprinkle) => tab.apply(&Edit::Sprinkle {
                tool: tab.hand.tool(&tab.run).map(|tool| tool.name).unwrap_or_default(),
            })?,
            Request::Fit => tab.camera = Camera::default(),
            Request::TogglePanels => self.shows_panels = !self.shows_panels,
            Request::ToggleHelp => self.shows_help = !self.shows_help,
            Request::ToggleFullScreen => self.is_full_screen = !self.is_full_screen,
            Request::Screenshot => self.screenshot()?,
        }
        Ok(())
    }

    pub(super) fn index(&self) -> usize {
        KINDS.iter().position(|kind| kind.name == self.tab.run.kind().name).unwrap_or_default()
    }

    fn show(&mut self, index: usize) -> Result<()> {
        let leaving = self.index();
        if index != leaving {
            let tab = match self.shelved[index].take() {
                Some(tab) => tab,
                None => Tab::new(Setup::target(KINDS[index].name)?, &self.gpu)?,
            };
            self.shelved[leaving] = Some(std::mem::replace(&mut self.tab, tab));
            self.previous_frame = None;
        }
        Ok(())
    }

    fn screenshot(&mut self) -> Result<()> {
        let run = &mut self.tab.run;
        let stem = format!("simdeck-{}-{}", run.kind().name, run.step());
        let mut path = PathBuf::from(format!("{stem}.png"));
        for copy in 2.. {
            if !path.exists() {
                break;
            }
            path = format!("{stem}-{copy}.png").into();
        }
        files::pictures::write_png(&path, &run.picture(&self.gpu, run.picture_size())?)?;
        self.notify(format!("Saved {}", std::path::absolute(&path)?.display()), false);
        Ok(())
    }
}
