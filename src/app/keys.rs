//! The keyboard. A key goes by what is printed on it.
//!
//! That is what it types, with two exceptions. A French keyboard prints its digits for Shift, and they work without.
//! A Russian one prints Latin letters beside its own, where a US keyboard has them.

use egui::{Event, Id, Key};

use super::dialog::Purpose;
use super::request::Request;
use super::tool_state::Gesture;
use crate::sims::{Action, Clip, KINDS, Kind};

const DIGITS: [Key; 9] =
    [Key::Num1, Key::Num2, Key::Num3, Key::Num4, Key::Num5, Key::Num6, Key::Num7, Key::Num8, Key::Num9];
const PUNCTUATION: [Key; 3] = [Key::Period, Key::OpenBracket, Key::CloseBracket];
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
        let key = self.key.symbol_or_name();
        if self.needs_command { with_command(key) } else { key.into() }
    }
}

/// `text`, with any shortcut in it as this system's users know it.
pub fn for_this_system(text: &str) -> String {
    if cfg!(target_os = "macos") { text.replace("Ctrl+", "Cmd+") } else { text.into() }
}

pub fn with_command(key: &str) -> String {
    for_this_system(&format!("Ctrl+{key}"))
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
    plain(Key::Escape, "Cancel a drag, replay or load", || Request::Escape),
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
    command(Key::X, "Powder: cut a rectangle", || Request::Choose(Gesture::Cut)),
    command(Key::V, "Powder: paste", || Request::Choose(Gesture::Paste)),
    plain(Key::T, "Powder: turn the copy", || Request::TurnClip(Clip::rotated)),
    plain(Key::M, "Powder: mirror the copy", || Request::TurnClip(Clip::mirrored)),
];

/// A key that went down.
#[derive(Clone, Copy)]
pub struct KeyPress {
    pub key: Key,
    /// Whether Ctrl or Cmd was held.
    with_command: bool,
}

/// What a press asks for while a simulation of `kind` is showing.
pub fn request_of(press: KeyPress, kind: &'static Kind, context: &egui::Context) -> Option<Request> {
    let KeyPress { key, with_command } = press;
    if let Some(index) = DIGITS[..KINDS.len()].iter().position(|digit| *digit == key && !with_command) {
        return Some(Request::Show(index));
    }
    if let Some(binding) =
        BINDINGS.iter().find(|binding| binding.key == key && binding.needs_command == with_command)
    {
        return Some((binding.request)());
    }
    let shortcut = kind.shortcuts.iter().find(|shortcut| shortcut.key == key.name() && !with_command)?;
    repeat_after(FIRST_REPEAT_SECONDS, context);
    Some(Request::Shortcut(&shortcut.action))
}

/// The request of a shortcut that is held down, when it is time to repeat it.
pub fn repeated_request(kind: &'static Kind, context: &egui::Context) -> Option<Request> {
    let is_down = |name| Key::from_name(name).is_some_and(|key| context.input(|input| input.key_down(key)));
    let mut repeating = kind.shortcuts.iter().filter(|shortcut| matches!(shortcut.action, Action::Sprinkle));
    let shortcut = repeating.find(|shortcut| is_down(shortcut.key) && !context.text_edit_focused())?;
    context.request_repaint();
    let due: f64 = context.data(|data| data.get_temp(next_repeat()))?;
    if context.input(|input| input.time) < due {
        return None;
    }
    repeat_after(REPEAT_SECONDS, context);
    Some(Request::Shortcut(&shortcut.action))
}

fn repeat_after(seconds: f64, context: &egui::Context) {
    let due = context.input(|input| input.time) + seconds;
    context.data_mut(|data| data.insert_temp(next_repeat(), due));
}

fn next_repeat() -> Id {
    Id::unique("next key repeat")
}

/// `next` is the event after it, which is the text that the key typed, if it typed any.
pub fn press(event: &Event, next: Option<&Event>, is_repeat: bool) -> Option<KeyPress> {
    let command = |key| Some(KeyPress { key, with_command: true });
    match *event {
        Event::Copy => command(Key::C),
        Event::Cut => command(Key::X),
        // The press of Ctrl+V is swallowed when the system's clipboard holds no text, but not its release.
        Event::Paste(_) => command(Key::V),
        Event::Key { key: Key::V, modifiers, .. } if modifiers.command => command(Key::V),
        Event::Key { key, physical_key, pressed: true, modifiers, .. } => {
            let place = physical_key.unwrap_or(key);
            let key = match next {
                Some(Event::Text(text)) => printed_on(text, place)?,
                _ if DIGITS.contains(&place) && !PUNCTUATION.contains(&key) => place,
                _ => key,
            };
            // Option on a Mac, and Ctrl+Alt on Windows, type brackets. With any other key they are not ours.
            let is_ours = !modifiers.alt || PUNCTUATION.contains(&key);
            let key = if key == Key::Z && modifiers.shift { Key::Y } else { key };
            let press = KeyPress { key, with_command: modifiers.command && !modifiers.alt };
            (is_ours && (!is_repeat || REPEATING.contains(&key))).then_some(press)
        }
        _ => None,
    }
}

/// The key that typed `text`, at the `place` that a US keyboard names it by.
///
/// egui gives the place for any text that it has no key for, which would make a German ü a `[`, and its @ a Q.
fn printed_on(text: &str, place: Key) -> Option<Key> {
    const LAST_LATIN_LETTER: char = '\u{24f}';
    const UNDER_FRENCH_DIGITS: &str = "&\"'(";
    let letter = text.chars().next()?;
    let is_under_a_digit =
        DIGITS.contains(&place) && (letter.is_alphabetic() || UNDER_FRENCH_DIGITS.contains(letter));
    let is_beside_latin = letter.is_alphabetic() && letter > LAST_LATIN_LETTER;
    if is_under_a_digit || is_beside_latin { Some(place) } else { Key::from_name(text) }
}
