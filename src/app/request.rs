//! What can be asked of the deck, by key or button, and what each request does.

use std::path::PathBuf;
use std::sync::Arc;

use anyhow::Result;

use super::deck::Deck;
use super::dialog::Purpose;
use super::tool_state::{Gesture, Touch};
use crate::Setup;
use crate::base::random;
use crate::documents::kept::KeptWork;
use crate::render::Camera;
use crate::sims::{Action, Clip, Edit, Grip, Param, Stage, Value};

pub(super) enum Request {
    Show(usize),
    OpenScene(&'static str),
    Ask(Purpose),
    File(Purpose, PathBuf),
    OpenKept(KeptWork),
    DiscardOffers,
    StopRecording,
    Screenshot,
    CancelOpening,
    CancelReplay,
    CancelSave(PathBuf),
    Escape,

    TogglePause,
    Step,
    Restart,
    Reseed(Option<u64>),
    Undo,
    Redo,
    Rewind(u64),

    Set(&'static Param, Value),
    Shortcut(&'static Action),
    Choose(Gesture),
    ScaleBrush(f64),
    TurnClip(fn(&Clip) -> Clip),

    Fit,
    TogglePanels,
    TogglePlots,
    ToggleHelp,
    ToggleFullScreen,
}

impl Request {
    /// Whether it makes sense while a tab that could not start is showing.
    pub fn needs_no_tab(&self) -> bool {
        matches!(self, Self::Show(_) | Self::ToggleHelp | Self::ToggleFullScreen)
    }

    /// Whether the steps that follow it do not follow on from those before.
    fn breaks_the_run(&self) -> bool {
        match self {
            Self::Restart | Self::Reseed(_) | Self::Undo | Self::Redo | Self::Rewind(_) => true,
            Self::Set(param, _) => param.stage == Stage::Start,
            _ => false,
        }
    }
}

impl Deck {
    pub(super) fn handle_request(&mut self, request: Request, context: &egui::Context) -> Result<()> {
        use Request::*;
        let tab = &mut self.tabs.current;
        // A video is of steps in order, so it ends where they stop being so.
        if request.breaks_the_run() {
            tab.stop_recording();
        }
        match request {
            Show(index) => self.show(index)?,
            OpenScene(name) => self.open(Setup::target(name)?)?,
            Ask(purpose) => self.ask(purpose, context),
            File(purpose, path) => self.use_file(purpose, &path),
            OpenKept(work) => self.open_kept(&work)?,
            DiscardOffers => self.documents.discard_offers()?,
            StopRecording => tab.stop_recording(),
            Screenshot => self.screenshot()?,
            CancelOpening => self.cancel_opening(),
            CancelReplay => tab.cancel_replay(),
            CancelSave(path) => self.cancel_save(&path),
            Escape => {
                tab.tools.push(Touch::Abandon);
                tab.tools.gesture = Gesture::Brush;
                tab.cancel_replay();
                self.cancel_opening();
                self.chrome.shows_help = false;
            }

            TogglePause => tab.paused = !tab.paused,
            Step => tab.single_step(),
            Restart => tab.restart(|_| Ok(()))?,
            Reseed(seed) => tab.restart(|setup| {
                setup.seed = Some(seed.unwrap_or_else(random::fresh_seed));
                Ok(())
            })?,
            Undo => tab.history.undo()?,
            Redo => tab.history.redo(),
            Rewind(step) => {
                tab.paused = true;
                tab.history.rewind(step);
            }

            Set(param, value) => {
                let continues = self.input.continues_action();
                tab.set(param, value, continues)?;
            }
            Shortcut(Action::Toggle(param)) => {
                let is_on = tab.history.params().switch(param);
                tab.set(param, Value::Switch(!is_on), false)?;
            }
            Shortcut(Action::Sprinkle) => {
                if let Some(tool) = tab.tools.tool(tab.run()).filter(|tool| tool.grip == Grip::Brush) {
                    tab.history.edit(Edit::Sprinkle { tool: tool.name }, self.input.continues_action())?;
                }
            }
            Choose(gesture) if tab.can_use(gesture) => tab.tools.gesture = gesture,
            Choose(_) => {}
            ScaleBrush(factor) => {
                tab.tools.radius = (tab.tools.radius * factor).clamp(0.5, tab.largest_brush())
            }
            TurnClip(turn) => tab.tools.clip = tab.tools.clip.as_deref().map(turn).map(Arc::new),

            Fit => tab.settings.camera = Camera::default(),
            TogglePanels => self.chrome.shows_panels = !self.chrome.shows_panels,
            TogglePlots => tab.shows_plots = !tab.shows_plots,
            ToggleHelp => self.chrome.shows_help = !self.chrome.shows_help,
            ToggleFullScreen => self.chrome.is_full_screen = !self.chrome.is_full_screen,
        }
        Ok(())
    }
}
