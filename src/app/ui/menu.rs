//! The File menu.

use egui::containers::menu::{MenuButton, MenuConfig};
use egui::{Button, DragValue, PopupCloseBehavior, Ui};

use crate::app::deck::Deck;
use crate::app::documents::Purpose;
use crate::app::request::Request;

pub fn show(deck: &mut Deck, ui: &mut Ui) {
    let config = MenuConfig::new().close_behavior(PopupCloseBehavior::CloseOnClickOutside);
    MenuButton::from_button(Button::new("File").frame_when_inactive(false)).config(config).ui(ui, |ui| {
        ui.set_width(250.0);
        let entries = [
            (
                Purpose::Open,
                "Open…",
                "Ctrl+O",
                "A scene, snapshot, trace, image or data file. You can also drop one on the window.",
            ),
            (
                Purpose::Snapshot,
                "Save snapshot…",
                "Ctrl+S",
                "The whole state as it is now, to go on from later.",
            ),
            (
                Purpose::Scene,
                "Save scene…",
                "",
                "The start, and all that you drew and changed, as text. It replays the same for everyone.",
            ),
            (Purpose::Data, "Export data…", "", "The state as an array, a table or a trace."),
            (Purpose::Plot, "Export stats…", "", "The stats over time, as CSV."),
            (Purpose::Picture, "Save picture…", "", "A PNG of the whole world."),
            (Purpose::Video, "Record video…", "", "A GIF, or an MP4 if ffmpeg is installed."),
        ];
        for (purpose, name, keys, help) in entries {
            let is_possible = purpose != Purpose::Video || deck.tab.recording.is_none();
            if ui
                .add_enabled(is_possible, Button::new(name).shortcut_text(keys))
                .on_hover_text(help)
                .clicked()
            {
                deck.requests.push(Request::Ask(purpose));
                ui.close();
            }
        }
        ui.separator();
        // A menu strips the frames that show a number can be changed.
        ui.set_style(ui.ctx().global_style());
        let size = deck.picture_size();
        let mut width = size.x;
        ui.horizontal(|ui| {
            let label = ui.label("Pictures are");
            if ui
                .add(DragValue::new(&mut width).range(16..=16384).clamp_existing_to_range(false).speed(8))
                .labelled_by(label.id)
                .changed()
            {
                deck.picture_width = Some(width);
            }
            ui.label(format!("× {} pixels", size.y));
        });
        ui.horizontal(|ui| {
            let label = ui.label("A video frame every");
            ui.add(DragValue::new(&mut deck.steps_per_frame).range(1..=100_000).speed(0.1))
                .labelled_by(label.id);
            ui.label("steps");
        });
    });
}
