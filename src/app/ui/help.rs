//! The F1 help.

use egui::{Frame, Grid, Id, Modal, RichText, Ui, vec2};

use super::theme::{ACCENT, MUTED};
use crate::app::deck::Deck;
use crate::app::keys::{BINDINGS, with_command};
use crate::sims::KINDS;

const MOUSE: [(&str, &str); 6] = [
    ("Left drag", "Use the tool"),
    ("Right drag", "Erase"),
    ("Shift+drag", "Paint a straight line"),
    ("Wheel, pinch", "Zoom at the pointer"),
    ("Middle drag", "Pan"),
    ("Two fingers", "Pan, on a trackpad"),
];

pub fn show(deck: &mut Deck, context: &egui::Context) {
    if deck.chrome.shows_help {
        let frame = Frame::popup(&context.global_style()).inner_margin(18);
        let modal = Modal::new(Id::unique("help")).frame(frame).show(context, contents);
        if modal.should_close() {
            deck.chrome.shows_help = false;
        }
    }
}

/// Each key or mouse gesture, with what it does.
fn controls() -> Vec<(String, String)> {
    let mut rows = vec![(format!("1 to {}", KINDS.len()), "Choose a simulation".to_owned())];
    for (gesture, help) in MOUSE {
        rows.push((gesture.into(), help.into()));
    }
    rows.push((with_command("drag"), "Pan".into()));
    for binding in BINDINGS.iter() {
        rows.push((binding.name(), binding.help.into()));
    }
    for kind in KINDS {
        for shortcut in kind.shortcuts {
            rows.push((shortcut.key.into(), format!("{}: {}", kind.title, shortcut.help.to_lowercase())));
        }
    }
    rows
}

fn control_cells(ui: &mut Ui, (key, help): &(String, String)) {
    ui.label(RichText::new(key).monospace().color(ACCENT));
    ui.label(help);
}

fn contents(ui: &mut Ui) {
    ui.label(RichText::new("simdeck").size(22.0));
    ui.label(RichText::new("Each simulation keeps its state while another is showing.").color(MUTED));
    ui.add_space(6.0);
    let rows = controls();
    let (left, right) = rows.split_at(rows.len() / 2 + 1);
    Grid::new("keys").spacing(vec2(16.0, 2.0)).min_row_height(18.0).show(ui, |ui| {
        for (index, row) in left.iter().enumerate() {
            control_cells(ui, row);
            if let Some(row) = right.get(index) {
                control_cells(ui, row);
            }
            ui.end_row();
        }
    });
    ui.add_space(6.0);
    ui.label(RichText::new("Rest the pointer on a parameter to read about it. × resets one.").color(MUTED));
    if ui.button("Close").clicked() {
        ui.close();
    }
}
