//! The keyboard. Digits go by physical key, so AZERTY needs no Shift; letters go by what they type.

use egui::{Event, Id, Key};

use super::deck::{Deck, Request};
use crate::sims::{Action, KINDS};

const DIGITS: [Key; 9] =
    [Key::Num1, Key::Num2, Key::Num3, Key::Num4, Key::Num5, Key::Num6, Key::Num7, Key::Num8, Key::Num9];
/// Our own repeat for a held key, since the system's may be slow or off.
const FIRST_REPEAT_SECONDS: f64 = 0.25;
const REPEAT_SECONDS: f64 = 0.07;

pub struct Binding {
    pub key: Key,
    pub help: &'static str,
    request: fn() -> Request,
}

pub const BINDINGS: &[Binding] = &[
    Binding { key: Key::P, help: "Pause or go on", request: || Request::TogglePause },
    Binding { key: Key::Period, help: "Take a single step", request: || Request::Step },
    Binding { key: Key::R, help: "Restart", request: || Request::Restart },
    Binding { key: Key::F, help: "Fit the picture to the window", request: || Request::Fit },
    Binding { key: Key::H, help: "Hide or show the panels", request: || Request::TogglePanels },
    Binding { key: Key::F1, help: "Show this help", request: || Request::ToggleHelp },
    Binding { key: Key::F11, help: "Full screen", request: || Request::ToggleFullScreen },
    Binding { key: Key::F12, help: "Save a picture in the current folder", request: || Request::Screenshot },
];

pub fn read(deck: &mut Deck, context: &egui::Context) {
    if context.text_edit_focused() {
        return;
    }
    let shortcuts = deck.tab.run.kind().shortcuts;
    let (events, now) = context.input(|input| (input.events.clone(), input.time));
    let next_repeat = Id::unique("next key repeat");
    for event in events {
        let Event::Key { key, physical_key, pressed: true, repeat, modifiers } = event else { continue };
        if modifiers.command || modifiers.alt || repeat && key != Key::Period {
            continue;
        }
        let digit = DIGITS[..KINDS.len()].iter().position(|digit| *digit == physical_key.unwrap_or(key));
        if let Some(index) = digit {
            deck.requests.push(Request::Show(index));
        } else if let Some(binding) = BINDINGS.iter().find(|binding| binding.key == key) {
            deck.requests.push((binding.request)());
        } else if let Some(shortcut) = shortcuts.iter().find(|shortcut| shortcut.key == key.name()) {
            deck.requests.push(Request::Shortcut(&shortcut.action));
            context.data_mut(|data| data.insert_temp(next_repeat, now + FIRST_REPEAT_SECONDS));
        } else if key == Key::Escape {
            deck.shows_help = false;
        }
    }
    for shortcut in shortcuts.iter().filter(|shortcut| matches!(shortcut.action, Action::Sprinkle)) {
        if Key::from_name(shortcut.key).is_some_and(|key| context.input(|input| input.key_down(key))) {
            if context.data(|data| data.get_temp::<f64>(next_repeat)).is_some_and(|due| now >= due) {
                deck.requests.push(Request::Shortcut(&shortcut.action));
                context.data_mut(|data| data.insert_temp(next_repeat, now + REPEAT_SECONDS));
            }
            context.request_repaint();
        }
    }
}
