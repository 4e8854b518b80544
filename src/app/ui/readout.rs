//! The strip under the picture: the chief stats, the legend, and what is under the pointer.

use egui::{Align, Layout, Mesh, Rect, RichText, Sense, Ui, vec2};

use super::theme::{MUTED, color32};
use super::widgets::brief;
use crate::app::deck::Deck;
use crate::sims::{Legend, Stat};

const HEADLINE_WIDTH: f32 = 110.0;
/// Narrower than this, the probe takes the legend's place.
const ROOM_FOR_BOTH: f32 = 760.0;

pub fn show(deck: &Deck, ui: &mut Ui) {
    headlines(ui, deck.tabs.current.stats().1);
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

/// The stats that have a symbol, each in a space of its own, so that none jumps as another changes.
fn headlines(ui: &mut Ui, stats: &[Stat]) {
    let headlines: Vec<_> =
        stats.iter().filter_map(|stat| Some((stat, stat.symbol?, stat.value.number()?))).collect();
    if headlines.is_empty() {
        return;
    }
    let width =
        (ui.available_width() / headlines.len() as f32 - ui.spacing().item_spacing.x).min(HEADLINE_WIDTH);
    ui.horizontal(|ui| {
        for (stat, symbol, value) in headlines {
            let shown = ui.horizontal(|ui| {
                ui.set_width(width);
                ui.label(RichText::new(symbol).color(MUTED));
                ui.label(RichText::new(three_figures(value)).size(16.0));
            });
            shown.response.on_hover_text(format!("The stat `{}`", stat.name));
        }
    });
}

/// A readout is 0 when there is nothing for it to measure.
fn three_figures(value: f64) -> String {
    match value.abs() {
        0.0 => "–".into(),
        ..1.0 => format!("{value:.3}"),
        ..10.0 => format!("{value:.2}"),
        ..1e6 => format!("{value:.0}"),
        _ => format!("{value:.2e}"),
    }
}

fn colour_bar(ui: &mut Ui, legend: &Legend) {
    ui.label(RichText::new(legend.title).small().color(MUTED));
    let [low, high] = legend.range.map(|end| RichText::new(end_of_scale(end, legend.range)).small());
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

/// With just enough figures to tell the two ends apart well, so that a scale which is being fitted does not flicker.
fn end_of_scale(end: f64, [low, high]: [f64; 2]) -> String {
    let decimals = 2.0 - (high - low).log10().floor();
    if decimals > 8.0 || high > 1e6 {
        return brief(end);
    }
    let text = format!("{end:.*}", decimals as usize);
    text.parse::<f64>().map_or(text, |rounded| (rounded + 0.0).to_string())
}
