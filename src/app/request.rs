//! What can be asked of the deck, by key, button or pointer, and what each request does.

use std::path::PathBuf;
use std::sync::Arc;

use anyhow::Result;

use super::deck::Deck;
use super::documents::Purpose;
use super::hand::{Gesture, Touch};
use crate::render::Camera;
use crate::sims::{Action, Clip, Edit, Param, Value};
use crate::{Setup, random};

pub(super) enum Request {
    Show(usize),
    OpenScene(&'static str),
    Ask(Purpose),
    File(Purpose, PathBuf),
    Reload,
    DiscardUnsaved,
    StopRecording,
    Screenshot,

    TogglePause,
    Step,
    Restart,
    Reseed(Option<u64>),
    Undo,
    Redo,
    Rewind(u64),

    Set(&'static Param, Value),
    Touch(Touch),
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

impl Deck {
    pub(super) fn grant(&mut self, request: Request, context: &egui::Context) -> Result<()> {
        use Request::*;
        // A video is of steps in order, so it ends where they stop being so.
        let restarts = matches!(request, Restart | Reseed(_))
            || matches!(request, Set(param, _) if param.stage == crate::sims::Stage::Start);
        if restarts || matches!(request, Undo | Redo | Rewind(_)) {
            self.stop_recording()?;
        }
        let (tab, gpu) = (&mut self.tab, &self.gpu);
        match request {
            Show(index) => self.show(index)?,
            OpenScene(name) => self.open(&Setup::target(name)?)?,
            Ask(purpose) => self.ask(purpose, context),
            File(purpose, path) => self.use_file(purpose, &path),
            Reload => self.reload()?,
            DiscardUnsaved => self.unsaved.discard()?,
            StopRecording => self.stop_recording()?,
            Screenshot => self.screenshot()?,

            TogglePause => tab.paused = !tab.paused,
            Step => tab.single_step()?,
            Restart => tab.restart(gpu, |_| Ok(()))?,
            Reseed(seed) => tab.restart(gpu, |setup| {
                setup.seed = Some(seed.unwrap_or_else(random::fresh_seed));
                Ok(())
            })?,
            Undo => tab.history.undo(gpu)?,
            Redo => tab.history.redo(gpu)?,
            Rewind(step) => {
                tab.paused = true;
                tab.history.rewind(step, gpu)?;
            }

            Set(param, value) => {
                tab.set(param, value, std::mem::replace(&mut self.is_mid_action, true), gpu)?
            }
            Touch(touch) => {
                self.is_mid_action &= !matches!(touch, super::hand::Touch::Press { .. });
                for edit in tab.hand.touch(touch, tab.history.run(), context.input(|input| input.time))? {
                    tab.apply(edit, std::mem::replace(&mut self.is_mid_action, true))?;
                }
            }
            Shortcut(Action::Toggle(param)) => {
                tab.set(param, Value::Switch(!tab.run().params().switch(param)), false, gpu)?
            }
            Shortcut(Action::Sprinkle) => {
                let tool = tab.hand.tool(tab.run()).map(|tool| tool.name).unwrap_or_default();
                tab.apply(Edit::Sprinkle { tool }, std::mem::replace(&mut self.is_mid_action, true))?;
            }
            Choose(gesture) if tab.can_use(gesture) => tab.hand.gesture = gesture,
            Choose(_) => {}
            ScaleBrush(factor) => {
                tab.hand.radius = (tab.hand.radius * factor).clamp(0.5, tab.largest_brush())
            }
            TurnClip(turn) => tab.hand.clip = tab.hand.clip.as_deref().map(turn).map(Arc::new),

            Fit => tab.camera = Camera::default(),
            TogglePanels => self.shows_panels = !self.shows_panels,
            TogglePlots => tab.shows_plots = !tab.shows_plots,
            ToggleHelp => self.shows_help = !self.shows_help,
            ToggleFullScreen => self.is_full_screen = !self.is_full_screen,
        }
        Ok(())
    }
}
