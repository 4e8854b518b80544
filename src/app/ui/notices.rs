//! Messages over the picture: what went wrong or was saved.

use egui::{Align2, Area, Frame, Id, Pos2, Rect, Response, RichText, Ui, vec2};

use super::theme::{ERROR, TEXT};
use crate::app::deck::Deck;

const NOTICE_SECONDS: f64 = 6.0;

pub fn show(deck: &mut Deck, context: &egui::Context, viewport: Rect) {
    let Some(notice) = &mut deck.chrome.notice else { return };
    let now = context.input(|input| input.time);
    let seconds_left = *notice.shown_at.get_or_insert(now) + NOTICE_SECONDS - now;
    let text = RichText::new(&notice.text).color(if notice.is_error { ERROR } else { TEXT });
    let shown =
        card(context, "notice", Align2::LEFT_BOTTOM, viewport.left_bottom() + vec2(14.0, -8.0), |ui| {
            ui.label(text);
        });
    if shown.clicked() || seconds_left <= 0.0 && !shown.contains_pointer() {
        deck.chrome.notice = None;
    }
    context.request_repaint_after_secs(seconds_left.max(0.1) as f32);
}

pub fn card(
    context: &egui::Context,
    name: &str,
    pivot: Align2,
    at: Pos2,
    contents: impl FnOnce(&mut Ui),
) -> Response {
    let area = Area::new(Id::unique(name)).pivot(pivot).fixed_pos(at).order(egui::Order::Foreground);
    let shown = area.show(context, |ui| {
        Frame::popup(ui.style()).inner_margin(10).show(ui, |ui| {
            ui.set_max_width(420.0);
            contents(ui);
        })
    });
    shown.response
}
