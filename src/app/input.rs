//! Keys and touches, handled in the order in which they came, however slow the frame.

use std::collections::VecDeque;

use egui::Event;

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
                    if let Some(request) = keys::request_of(press, self.tabs.current.run().kind(), context) {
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
        if let Some(request) = keys::repeated_request(self.tabs.current.run().kind(), context) {
            self.handle(request, context);
        }
        if context.input(|input| !input.pointer.any_down() && input.keys_down.is_empty()) {
            self.input.is_mid_action = false;
        }
    }
}
