//! Keys and touches, handled in the order in which they came, however slow the frame.

use std::collections::{HashSet, VecDeque};

use egui::{Event, Key};

use super::deck::Deck;
use super::keys::{self, KeyPress};
use super::tool_state::Touch;

/// After a press, a menu takes a few frames to open. Heavy steps make way for so long.
const ANSWER_SECONDS: f64 = 0.15;

enum Input {
    Key(KeyPress),
    /// With the tab in whose picture it was.
    Touch(usize, Touch),
}

#[derive(Default)]
pub(super) struct InputQueue {
    waiting: VecDeque<Input>,
    /// Whether the button or key that made the latest edit is still down, so that one undo takes the next too.
    is_mid_action: bool,
    /// On egui's clock.
    latest_press: Option<f64>,
    /// By place. egui goes by what a key types, which changes if Shift or AltGr is let go first.
    keys_down: HashSet<Key>,
}

/// Takes out the events that must wait for the next frame: all after a press whose release has come too.
///
/// egui's sliders take no notice of a press that is over within one frame.
pub(super) fn hold_back_release(events: &mut Vec<Event>) -> Vec<Event> {
    let is_button =
        |event: &Event, is_down| matches!(event, Event::PointerButton { pressed, .. } if *pressed == is_down);
    match events.iter().position(|event| is_button(event, true)) {
        Some(press) if events[press..].iter().any(|event| is_button(event, false)) => {
            events.split_off(press + 1)
        }
        _ => Vec::new(),
    }
}

impl InputQueue {
    pub fn is_empty(&self) -> bool {
        self.waiting.is_empty()
    }

    /// Adds a frame's presses and touches, each of which comes with its place among the frame's events.
    pub fn extend(&mut self, presses: Vec<(usize, KeyPress)>, touches: Vec<(usize, Touch)>, tab: usize) {
        let keys = presses.into_iter().map(|(order, press)| (order, Input::Key(press)));
        let touches = touches.into_iter().map(|(order, touch)| (order, Input::Touch(tab, touch)));
        let mut inputs: Vec<_> = keys.chain(touches).collect();
        inputs.sort_by_key(|(order, _)| *order);
        self.waiting.extend(inputs.into_iter().map(|(_, input)| input));
    }

    /// This frame's presses, each with its place among the frame's events.
    pub fn presses(&mut self, context: &egui::Context) -> Vec<(usize, KeyPress)> {
        let mut presses = Vec::new();
        let events = context.input(|input| input.events.clone());
        for (index, event) in events.iter().enumerate() {
            let is_repeat = self.note_key(event);
            presses.extend(keys::press(event, events.get(index + 1), is_repeat).map(|press| (index, press)));
        }
        if context.text_edit_focused() {
            presses.clear();
        }
        // Then Escape closes the menu, and does no more.
        if egui::Popup::is_any_open(context) {
            presses.retain(|(_, press)| press.key != Key::Escape);
        }
        presses
    }

    /// Says whether the event is of a key that was down already.
    fn note_key(&mut self, event: &Event) -> bool {
        match *event {
            Event::Key { key, physical_key, pressed: true, .. } => {
                return !self.keys_down.insert(physical_key.unwrap_or(key));
            }
            Event::Key { key, physical_key, pressed: false, .. } => {
                self.keys_down.remove(&physical_key.unwrap_or(key));
            }
            Event::WindowFocused(false) => self.keys_down.clear(),
            _ => {}
        }
        false
    }

    /// For an edit by a slider or a key: whether it continues the one before.
    pub fn continues_action(&mut self) -> bool {
        std::mem::replace(&mut self.is_mid_action, true)
    }

    /// Whether the user has just pressed something, or is dragging, and so is waiting to see the answer.
    pub fn is_user_active(&mut self, input: &egui::InputState) -> bool {
        let is_motion = |event: &Event| matches!(event, Event::PointerMoved(_) | Event::MouseMoved(_));
        if input.events.iter().any(|event| !is_motion(event) || input.pointer.any_down()) {
            self.latest_press = Some(input.time);
        }
        self.latest_press.is_some_and(|then| (0.0..ANSWER_SECONDS).contains(&(input.time - then)))
    }
}

impl Deck {
    /// Input waits while a tab is on its way, since it is meant for that tab.
    pub(super) fn handle_inputs(&mut self, context: &egui::Context) {
        while self.tabs.arriving.is_none()
            && let Some(input) = self.input.waiting.pop_front()
        {
            match input {
                Input::Key(press) => {
                    let request = keys::request_of(press, self.tabs.current.run().kind(), context);
                    if let Some(request) =
                        request.filter(|request| self.tabs.failure.is_none() || request.needs_no_tab())
                    {
                        self.handle(request, context);
                    }
                }
                Input::Touch(tab, touch) if tab == self.tabs.index() => {
                    let outcome = self.tabs.current.touch(touch, context.input(|input| input.time));
                    self.chrome.report(outcome);
                    context.request_repaint();
                }
                Input::Touch(..) => {}
            }
        }
        if self.tabs.failure.is_none()
            && let Some(request) = keys::repeated_request(self.tabs.current.run().kind(), context)
        {
            self.handle(request, context);
        }
        if self.input.keys_down.is_empty() && !context.input(|input| input.pointer.any_down()) {
            self.input.is_mid_action = false;
        }
    }
}
