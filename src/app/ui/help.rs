//! The F1 help.

use egui::{Frame, Grid, Id, Modal, RichText, Ui, vec2};

use super::theme::{ACCENT, MUTED};
use crate::app::deck::Deck;
use crate::app::keys::BINDINGS;
use crate::sims::KINDS;

const MOUSE: [(&str, &str); 4] = [
    ("Left drag", "Use the tool"),
    ("Right drag", "Erase"),
    ("Wheel", "Zoom at the pointer"),
    ("Middle drag", "Pan"),
];

pub fn show(deck: &mut Deck, context: &egui::Context) {
    if deck.shows_help {
        let frame = Frame::popup(&context.global_style()).inner_margin(18);
        deck.shows_help = !Modal::new(Id::unique("help")).frame(frame).show(context, contents).should_close();
    }
}

fn contents(ui: &mut Ui) {
    let mut rows = vec![(format!("1 to {}", KINDS.len()), "Choose a simulation".to_owned())];
    rows.extend(MOUSE.map(|(gesture, help)| (gesture.into(), help.into())));
    rows.extend(BINDINGS.iter().map(|binding| (binding.name(), binding.help.into())));
    for kind in KINDS {
        rows.extend(kind.shortcuts.iter().map(|shortcut| {
            (shortcut.key.into(), format!("{}: {}", kind.title, shortcut.help.to_lowercase()))
        }));
    }
    ui.label(RichText::new("simdeck").size(22.0));
    ui.label(RichText::new("Each simulation keeps its state while another is showing.").color(MUTED));
    ui.add_space(6.0);
    let (left, right) = rows.split_at(rows.len() / 2 + 1);
    Grid::new("keys").spacing(vec2(16.0, 2.0)).min_row_height(18.0).show(ui, |ui| {
        for (index, row) in left.iter().enumerate() {
            for (key, help) in [row].into_iter().chain(right.get(index)) {
                ui.label(RichText::new(key).monospace().color(ACCENT));
                ui.label(help);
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
