//! The F1 help, and notices.

use egui::{Align2, Area, Frame, Grid, Id, Modal, RichText, Ui, vec2};

use super::theme::{ACCENT, ERROR, MUTED, TEXT};
use crate::app::deck::Deck;
use crate::app::keys::BINDINGS;
use crate::sims::KINDS;

const NOTICE_SECONDS: f64 = 6.0;
const MOUSE: &[(&str, &str)] = &[
    ("Left drag", "Use the tool"),
    ("Right drag", "Erase"),
    ("Wheel", "Zoom at the pointer"),
    ("Middle drag", "Pan"),
];

pub fn show(deck: &mut Deck, context: &egui::Context) {
    notice(deck, context);
    if deck.shows_help {
        let frame = Frame::popup(&context.global_style()).inner_margin(18);
        deck.shows_help = !Modal::new(Id::unique("help")).frame(frame).show(context, contents).should_close();
    }
}

fn contents(ui: &mut Ui) {
    ui.label(RichText::new("simdeck").size(22.0));
    ui.label(RichText::new("Each simulation keeps its state while another is showing.").color(MUTED));
    ui.add_space(6.0);
    Grid::new("keys").spacing(vec2(22.0, 2.0)).min_row_height(18.0).show(ui, |ui| {
        let mut row = |key: &str, help: &str| {
            ui.label(RichText::new(key).monospace().color(ACCENT));
            ui.label(help);
            ui.end_row();
        };
        row(
            &format!("1 to {}", KINDS.len()),
            &KINDS.iter().map(|kind| kind.title).collect::<Vec<_>>().join(", "),
        );
        BINDINGS.iter().for_each(|binding| row(binding.key.symbol_or_name(), binding.help));
        for kind in KINDS {
            kind.shortcuts.iter().for_each(|shortcut| {
                row(shortcut.key, &format!("{}: {}", kind.title, shortcut.help.to_lowercase()))
            });
        }
        MOUSE.iter().for_each(|(gesture, help)| row(gesture, help));
    });
    ui.add_space(6.0);
    ui.label(RichText::new("Rest the pointer on a parameter to read about it. × resets one.").color(MUTED));
    if ui.button("Close").clicked() {
        ui.close();
    }
}

fn notice(deck: &mut Deck, context: &egui::Context) {
    let Some(notice) = &mut deck.notice else { return };
    let now = context.input(|input| input.time);
    let seconds_left = *notice.shown_at.get_or_insert(now) + NOTICE_SECONDS - now;
    let area = Area::new(Id::unique("notice"))
        .anchor(Align2::LEFT_BOTTOM, vec2(16.0, -54.0))
        .order(egui::Order::Foreground);
    let shown = area.show(context, |ui| {
        Frame::popup(ui.style()).inner_margin(10).show(ui, |ui| {
            ui.set_max_width(440.0);
            ui.label(RichText::new(&notice.text).color(if notice.is_error { ERROR } else { TEXT }));
        })
    });
    if shown.response.clicked() || seconds_left <= 0.0 && !shown.response.contains_pointer() {
        deck.notice = None;
    }
    context.request_repaint_after_secs(seconds_left.max(0.1) as f32);
}
