//! The strip under the picture: the legend, and what is under the pointer.

use egui::{Align, Layout, Mesh, Rect, RichText, Sense, Ui, vec2};

use super::theme::{MUTED, color32};
use super::widgets::brief;
use crate::app::deck::Deck;
use crate::sims::Legend;

/// Narrower than this, the probe takes the legend's place.
const ROOM_FOR_BOTH: f32 = 760.0;

pub fn show(deck: &Deck, ui: &mut Ui) {
    let probe = deck.tabs.current.readouts.probe();
    ui.horizontal(|ui| {
        if let Some(legend) = deck
            .tabs
            .current
            .run()
            .sim()
            .legend()
            .filter(|_| probe.is_none() || ui.available_width() > ROOM_FOR_BOTH)
        {
            colour_bar(ui, &legend);
        }
        ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
            ui.add(egui::Label::new(RichText::new(probe.unwrap_or_default()).small()).truncate());
        });
    });
}

fn colour_bar(ui: &mut Ui, legend: &Legend) {
    ui.label(RichText::new(legend.title).small().color(MUTED));
    let [low, high] = legend.range.map(|end| RichText::new(brief(end)).small());
    ui.label(low);
    let (bar, _) = ui.allocate_exact_size(vec2(160.0, 10.0), Sense::hover());
    let (mut mesh, width) = (Mesh::default(), bar.width() / legend.colours.len() as f32);
    for (index, &colour) in legend.colours.iter().enumerate() {
        mesh.add_colored_rect(
            Rect::from_min_size(bar.min + vec2(index as f32 * width, 0.0), vec2(width, bar.height())),
            color32(colour),
        );
    }
    ui.painter().add(mesh);
    ui.label(high);
}
