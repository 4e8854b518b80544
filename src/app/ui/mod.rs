//! The panels round the picture. They show the deck, and turn clicks into its requests.

mod bars;
mod failure;
mod help;
mod kept_work;
mod menu;
mod notices;
mod outline;
mod param_row;
mod param_rows;
mod plots;
mod progress;
mod readout;
mod side_panel;
pub mod theme;
mod tool_box;
mod viewport;
mod widgets;

use egui::{CentralPanel, Frame, Margin, Panel, Response, Sense, Ui};

use super::deck::Deck;
pub use viewport::{interact, picture};

const SIDE_PANEL_WIDTH: f32 = 312.0;

/// Lays out the window, and gives the space left for the picture, if there is one.
pub fn panels(deck: &mut Deck, ui: &mut Ui) -> Option<Response> {
    // Frames have no fill: the pass clears to their colour, which costs a software adapter far less.
    let margin = |x, y| Frame::NONE.inner_margin(Margin::symmetric(x, y));
    let has_picture = deck.tabs.failure.is_none();
    if deck.chrome.shows_panels || !has_picture {
        Panel::top("tabs").frame(margin(10, 7)).show(ui, |ui| bars::tabs(deck, ui));
    }
    if deck.chrome.shows_panels && has_picture {
        Panel::bottom("transport")
            .frame(Frame::NONE.inner_margin(Margin { left: 10, right: 10, top: 2, bottom: 7 }))
            .show(ui, |ui| bars::transport(deck, ui));
        let side = Panel::right("side").resizable(false).exact_size(SIDE_PANEL_WIDTH);
        side.frame(Frame::NONE).show(ui, |ui| side_panel::show(deck, ui));
        let caption = Panel::top("caption").show_separator_line(false);
        caption
            .frame(Frame::NONE.inner_margin(Margin { left: 14, right: 14, top: 8, bottom: 0 }))
            .show(ui, |ui| bars::caption(deck, ui));
        if deck.tabs.current.shows_plots {
            let plots = Panel::bottom("plots")
                .resizable(false)
                .exact_size((0.36 * ui.available_height()).clamp(150.0, 260.0));
            plots.frame(margin(14, 6)).show(ui, |ui| plots::show(deck, ui));
        }
        Panel::bottom("readout")
            .show_separator_line(false)
            .frame(margin(14, 0))
            .show(ui, |ui| readout::show(deck, ui));
    }
    let viewport = CentralPanel::no_frame()
        .show(ui, |ui| ui.allocate_response(ui.available_size(), Sense::drag()))
        .inner;
    failure::show(deck, ui.ctx(), viewport.rect);
    progress::show(deck, ui.ctx(), viewport.rect);
    kept_work::offer(deck, ui.ctx(), viewport.rect);
    kept_work::failure_to_keep(deck, ui.ctx());
    notices::show(deck, ui.ctx(), viewport.rect);
    help::show(deck, ui.ctx());
    has_picture.then_some(viewport)
}
