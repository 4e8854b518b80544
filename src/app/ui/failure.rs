//! What a tab shows when its simulation cannot start, or cannot step.

use egui::{Align2, Rect, RichText};

use super::notices::card;
use super::theme::{ERROR, MUTED};
use crate::app::deck::Deck;

pub fn show(deck: &Deck, context: &egui::Context, viewport: Rect) {
    let tab = &deck.tabs.current;
    let (heading, reason, remedy) = match (&deck.tabs.failure, &tab.stall) {
        (Some(failure), _) => {
            (format!("{} cannot start", failure.setup.kind.title), &failure.reason, "Its tab")
        }
        (None, Some(reason)) => (format!("{} cannot take a step", tab.run().kind().title), reason, "Play"),
        (None, None) => return,
    };
    card(context, "failure", Align2::CENTER_CENTER, viewport.center(), |ui| {
        ui.label(RichText::new(heading).size(18.0).color(ERROR));
        ui.label(reason);
        ui.label(
            RichText::new(format!("{remedy} tries again. The other simulations are not affected."))
                .color(MUTED),
        );
    });
}
