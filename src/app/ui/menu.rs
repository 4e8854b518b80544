//! The File menu.

use egui::containers::menu::{MenuButton, MenuConfig};
use egui::{Button, DragValue, PopupCloseBehavior, Ui};

use crate::app::deck::Deck;
use crate::app::dialog::Purpose;
use crate::app::keys::with_command;
use crate::app::request::Request;

struct Entry {
    purpose: Purpose,
    name: &'static str,
    /// With Ctrl or Cmd.
    key: Option<&'static str>,
    help: &'static str,
}

const ENTRIES: [Entry; 7] = [
    Entry {
        purpose: Purpose::Open,
        name: "Open…",
        key: Some("O"),
        help: "A scene, snapshot, trace, image or data file. You can also drop one on the window.",
    },
    Entry {
        purpose: Purpose::Snapshot,
        name: "Save snapshot…",
        key: Some("S"),
        help: "The whole state as it is now, to go on from later.",
    },
    Entry {
        purpose: Purpose::Scene,
        name: "Save scene…",
        key: None,
        help: "The start, and all that you drew and changed, as text. It replays the same for everyone.",
    },
    Entry {
        purpose: Purpose::Data,
        name: "Export data…",
        key: None,
        help: "The state as an array, a table or a trace.",
    },
    Entry {
        purpose: Purpose::Plot, name: "Export stats…", key: None, help: "The stats over time, as CSV."
    },
    Entry {
        purpose: Purpose::Picture, name: "Save picture…", key: None, help: "A PNG of the whole world."
    },
    Entry {
        purpose: Purpose::Video,
        name: "Record video…",
        key: None,
        help: "A GIF, or an MP4 if ffmpeg is installed.",
    },
];

pub fn show(deck: &mut Deck, ui: &mut Ui) {
    let config = MenuConfig::new().close_behavior(PopupCloseBehavior::CloseOnClickOutside);
    MenuButton::from_button(Button::new("File").frame_when_inactive(false)).config(config).ui(ui, |ui| {
        ui.set_width(250.0);
        entries(deck, ui);
        ui.separator();
        // A menu's style strips the frames that show a number can be changed.
        ui.set_style(ui.ctx().global_style());
        ui.horizontal(|ui| picture_size_row(deck, ui));
        ui.horizontal(|ui| frame_interval_row(deck, ui));
    });
}

fn entries(deck: &mut Deck, ui: &mut Ui) {
    for Entry { purpose, name, key, help } in ENTRIES {
        let is_enabled = purpose != Purpose::Video || deck.tabs.current.recording.is_none();
        let button = Button::new(name).shortcut_text(key.map(with_command).unwrap_or_default());
        if ui.add_enabled(is_enabled, button).on_hover_text(help).clicked() {
            deck.requests.push(Request::Ask(purpose));
            ui.close();
        }
    }
}

fn picture_size_row(deck: &mut Deck, ui: &mut Ui) {
    let size = deck.picture_size();
    let mut width = size.x;
    let label = ui.label("Pictures are");
    let field = DragValue::new(&mut width).range(16..=16384).clamp_existing_to_range(false).speed(8);
    if ui.add(field).labelled_by(label.id).changed() {
        deck.documents.picture_width = Some(width);
    }
    ui.label(format!("× {} pixels", size.y));
}

fn frame_interval_row(deck: &mut Deck, ui: &mut Ui) {
    let label = ui.label("A video frame every");
    let field = DragValue::new(&mut deck.documents.steps_per_frame).range(1..=100_000).speed(0.1);
    ui.add(field).labelled_by(label.id);
    ui.label("steps");
}
