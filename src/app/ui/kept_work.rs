//! The offer of work left from last time, and the question when this window's work cannot be kept.

use std::time::Duration;

use egui::{Align2, Frame, Grid, Id, Modal, Rect, RichText, Ui, vec2};

use super::notices::card;
use super::theme::{ERROR, MUTED};
use super::widgets::readable;
use crate::app::closing::Closing;
use crate::app::deck::Deck;
use crate::app::dialog::Purpose;
use crate::app::offers::{Offer, Offers};
use crate::app::request::Request;
use crate::sims::Value;

pub fn offer(deck: &mut Deck, context: &egui::Context, viewport: Rect) {
    if deck.documents.offers.shown().is_empty() {
        return;
    }
    if deck.documents.offers.are_arriving() {
        context.request_repaint();
    }
    card(context, "offer", Align2::LEFT_TOP, viewport.left_top() + vec2(14.0, 8.0), |ui| {
        ui.label("What you drew last time was kept.");
        Grid::new("offers").show(ui, |ui| {
            for offer in deck.documents.offers.shown() {
                deck.requests.extend(offer_row(ui, offer));
                ui.end_row();
            }
        });
        if deck.documents.offers.hidden_count() > 0 {
            ui.label(
                RichText::new(format!("and {} older", deck.documents.offers.hidden_count())).color(MUTED),
            );
        }
        ui.horizontal(|ui| {
            if deck.documents.offers.is_confirming { confirmation(deck, ui) } else { choices(deck, ui) }
        });
    });
}

fn offer_row(ui: &mut Ui, offer: &Offer) -> Option<Request> {
    let mut request = None;
    if ui.button(format!("Open {}", offer.work.label())).clicked() {
        request = Some(Request::OpenKept(offer.work.clone()));
    }
    ui.label(RichText::new(offer.work.age().map(in_the_past).unwrap_or_default()).color(MUTED));
    let drawn_until = |step: &u64| format!("drawn up to step {}", readable(&Value::Whole(*step as i64)));
    ui.label(RichText::new(offer.last_step.get().map(drawn_until).unwrap_or_default()).color(MUTED));
    if offer.has_strokes {
        let replay = ui.button("Replay").on_hover_text("Watch it being drawn again, from the start");
        if replay.clicked() {
            request = Some(Request::File(Purpose::Open, offer.work.scene()));
        }
    }
    request
}

fn in_the_past(age: Duration) -> String {
    match age.as_secs() / 60 {
        0..2 => "just now".into(),
        minutes @ 2..120 => format!("{minutes} minutes ago"),
        minutes @ 120..2880 => format!("{} hours ago", minutes / 60),
        minutes => format!("{} days ago", minutes / 1440),
    }
}

fn choices(deck: &mut Deck, ui: &mut Ui) {
    if ui.button("Later").on_hover_text("Offer it again at the next launch").clicked() {
        deck.documents.offers = Offers::default();
    }
    if ui.button("Discard…").clicked() {
        deck.documents.offers.is_confirming = true;
    }
}

fn confirmation(deck: &mut Deck, ui: &mut Ui) {
    let question = match deck.documents.offers.shown().len() {
        1 => "Delete this for good?".into(),
        count => format!("Delete these {count} for good?"),
    };
    ui.label(RichText::new(question).color(ERROR));
    if ui.button("Keep").clicked() {
        deck.documents.offers.is_confirming = false;
    }
    if ui.button("Delete").clicked() {
        deck.requests.push(Request::DiscardOffers);
    }
}

pub fn failure_to_keep(deck: &mut Deck, context: &egui::Context) {
    let Closing::Failed(reason) = &deck.documents.closing else { return };
    let reason = reason.clone();
    let frame = Frame::popup(&context.global_style()).inner_margin(18);
    let modal = Modal::new(Id::unique("closing")).frame(frame).show(context, |ui| {
        ui.set_max_width(440.0);
        ui.label(RichText::new("Your work is not saved").size(18.0));
        ui.label(RichText::new(reason).color(ERROR));
        ui.add_space(6.0);
        ui.horizontal(|ui| {
            if ui.button("Save elsewhere…").on_hover_text("Choose another folder, and close").clicked() {
                deck.requests.push(Request::Ask(Purpose::KeptWork));
            }
            if ui.button("Go back").clicked() {
                ui.close();
            }
            if ui.button("Close and lose it").clicked() {
                deck.documents.closing = Closing::Done;
            }
        });
    });
    if modal.should_close() {
        deck.documents.closing = Closing::NotAsked;
    }
}
