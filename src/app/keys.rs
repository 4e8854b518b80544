//! The keyboard. Digits go by physical key, so AZERTY needs no Shift; letters go by what they type.

use egui::{Event, Id, Key};

use super::deck::Deck;
use super::documents::Purpose;
use super::hand::Gesture;
use super::request::Request;
use crate::sims::{Action, Clip, KINDS};

const DIGITS: [Key; 9] =
    [Key::Num1, Key::Num2, Key::Num3, Key::Num4, Key::Num5, Key::Num6, Key::Num7, Key::Num8, Key::Num9];
const REPEATING: [Key; 5] = [Key::Period, Key::OpenBracket, Key::CloseBracket, Key::Z, Key::Y];
/// Our own repeat for a held key, since the system's may be slow or off.
const FIRST_REPEAT_SECONDS: f64 = 0.25;
const REPEAT_SECONDS: f64 = 0.07;

pub struct Binding {
    key: Key,
    needs_command: bool,
    pub help: &'static str,
    request: fn() -> Request,
}

impl Binding {
    pub fn name(&self) -> String {
        let command = if cfg!(target_os = "macos") { "Cmd+" } else { "Ctrl+" };
        format!("{}{}", if self.needs_command { command } else { "" }, self.key.symbol_or_name())
    }
}

const fn plain(key: Key, help: &'static str, request: fn() -> Request) -> Binding {
    Binding { key, needs_command: false, help, request }
}

const fn command(key: Key, help: &'static str, request: fn() -> Request) -> Binding {
    Binding { key, needs_command: true, help, request }
}

pub const BINDINGS: &[Binding] = &[
    plain(Key::P, "Pause or go on", || Request::TogglePause),
    plain(Key::Period, "Take a single step", || Request::Step),
    plain(Key::R, "Restart", || Request::Restart),
    plain(Key::F, "Fit the picture", || Request::Fit),
    plain(Key::G, "Show or hide the plots", || Request::TogglePlots),
    plain(Key::H, "Hide or show the panels", || Request::TogglePanels),
    plain(Key::F1, "Show this help", || Request::ToggleHelp),
    plain(Key::F11, "Full screen", || Request::ToggleFullScreen),
    plain(Key::F12, "Save a picture", || Request::Screenshot),
    command(Key::O, "Open a file", || Request::Ask(Purpose::Open)),
    command(Key::S, "Save a snapshot", || Request::Ask(Purpose::Snapshot)),
    command(Key::Z, "Undo", || Request::Undo),
    command(Key::Y, "Redo", || Request::Redo),
    plain(Key::OpenBracket, "Smaller brush", || Request::ScaleBrush(0.8)),
    plain(Key::CloseBracket, "Larger brush", || Request::ScaleBrush(1.25)),
    command(Key::C, "Powder: copy a rectangle", || Request::Choose(Gesture::Copy)),
    command(Key::V, "Powder: paste", || Request::Choose(Gesture::Paste)),
    plain(Key::T, "Powder: turn the copy", || Request::TurnClip(Clip::rotated)),
    plain(Key::M, "Powder: mirror the copy", || Request::TurnClip(Clip::mirrored)),
];

pub fn read(deck: &mut Deck, context: &egui::Context) {
    if context.text_edit_focused() {
        return;
    }
    let shortcuts = deck.tab.run().kind().shortcuts;
    let (events, now) = context.input(|input| (input.events.clone(), input.time));
    let next_repeat = Id::unique("next key repeat");
    for (key, physical_key, with_command) in events.iter().filter_map(press) {
        let digit = DIGITS[..KINDS.len()].iter().position(|digit| *digit == physical_key && !with_command);
        if let Some(index) = digit {
            deck.requests.push(Request::Show(index));
        } else if let Some(binding) =
            BINDINGS.iter().find(|binding| (binding.key, binding.needs_command) == (key, with_command))
        {
            deck.requests.push((binding.request)());
        } else if let Some(shortcut) =
            shortcuts.iter().find(|shortcut| shortcut.key == key.name() && !with_command)
        {
            deck.requests.push(Request::Shortcut(&shortcut.action));
            context.data_mut(|data| data.insert_temp(next_repeat, now + FIRST_REPEAT_SECONDS));
        } else if key == Key::Escape {
            deck.shows_help = false;
            deck.tab.hand.drag = None;
            deck.requests.push(Request::Choose(Gesture::Brush));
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

/// The logical key, the physical key, and whether Ctrl or Cmd was held.
fn press(event: &Event) -> Option<(Key, Key, bool)> {
    match *event {
        Event::Copy => Some((Key::C, Key::C, true)),
        // The press of Ctrl+V is swallowed when the system's clipboard holds no text, but not its release.
        Event::Paste(_) => Some((Key::V, Key::V, true)),
        Event::Key { key: Key::V, modifiers, .. } if modifiers.command => Some((Key::V, Key::V, true)),
        Event::Key { key, physical_key, pressed: true, repeat, modifiers }
            if !modifiers.alt && (!repeat || REPEATING.contains(&key)) =>
        {
            let key = if key == Key::Z && modifiers.shift { Key::Y } else { key };
            Some((key, physical_key.unwrap_or(key), modifiers.command))
        }
        _ => None,
    }
}
