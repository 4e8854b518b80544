//! The panel beside the picture: the scene, tools, parameters and stats.

use egui::{Align, ComboBox, Frame, Layout, Margin, RichText, ScrollArea, Ui};

use super::param_rows::{self, typed};
use super::theme::MUTED;
use super::tool_box;
use super::widgets::{heading, in_words, readable, row_label, swatch};
use crate::app::deck::Deck;
use crate::app::request::Request;
use crate::sims::{Stat, Value};

const MOST_STAT_ROWS: usize = 6;

pub fn show(deck: &mut Deck, ui: &mut Ui) {
    let margin = Frame::NONE.inner_margin(Margin { left: 12, right: 14, top: 8, bottom: 10 });
    egui::Panel::bottom("stats").frame(margin).show(ui, |ui| stats(deck, ui));
    ScrollArea::vertical().id_salt(deck.index()).auto_shrink(false).show(ui, |ui| {
        margin.show(ui, |ui| {
            scene(deck, ui);
            seed(deck, ui);
            tool_box::show(deck, ui);
            param_rows::show(deck, ui);
            notes(deck, ui);
        })
    });
}

fn scene(deck: &mut Deck, ui: &mut Ui) {
    let setup = deck.tab.history.start();
    if setup.kind.scenes.len() > 1 {
        ui.horizontal(|ui| {
            let label = row_label(ui, "Scene");
            let menu = ComboBox::from_id_salt("scene")
                .selected_text(&setup.presentation.name)
                .width(ui.available_width())
                .truncate();
            let menu = menu.height(480.0).show_ui(ui, |ui| {
                for (name, _) in setup.kind.scenes {
                    if ui.selectable_label(*name == setup.presentation.name, *name).clicked() {
                        deck.requests.push(Request::OpenScene(name));
                    }
                }
            });
            menu.response.labelled_by(label.id);
        });
    }
}

fn seed(deck: &mut Deck, ui: &mut Ui) {
    ui.horizontal(|ui| {
        let label =
            row_label(ui, "Seed").on_hover_text("The same seed and parameters always give the same run.");
        if let Some(text) = typed(
            ui,
            &label,
            deck.tab.history.start().seed.unwrap_or_default().to_string(),
            ui.available_width() - 58.0,
        ) {
            let seed = text
                .trim()
                .parse()
                .map_err(|_| anyhow::anyhow!("the seed must be a whole number from 0, not `{text}`"));
            let seed = deck.report(seed);
            deck.requests.extend(seed.map(|seed| Request::Reseed(Some(seed))));
        }
        if ui.button("New").on_hover_text("Restart with a new seed").clicked() {
            deck.requests.push(Request::Reseed(None));
        }
    });
}

fn notes(deck: &Deck, ui: &mut Ui) {
    let notes = deck.tab.run().sim().notes();
    if !notes.is_empty() {
        heading(ui, "Now");
    }
    ui.spacing_mut().interact_size.y = 16.0;
    for (colour, text) in notes {
        ui.horizontal(|ui| {
            swatch(ui, colour);
            ui.add(egui::Label::new(text).wrap());
        });
    }
}

fn stats(deck: &Deck, ui: &mut Ui) {
    let (step, stats) = deck.tab.stats();
    let mut stats = stats.to_vec();
    ui.response().on_hover_text(format!("Measured at step {}", readable(&Value::Whole(step as i64))));
    ui.spacing_mut().interact_size.y = 16.0;
    ui.spacing_mut().item_spacing.y = 2.0;
    if stats.len() <= MOST_STAT_ROWS {
        return stats.iter().for_each(|stat| stat_row(ui, stat));
    }
    // The most plentiful materials, in a panel whose height stays the same as they come and go.
    stats.sort_by_key(|stat| std::cmp::Reverse(stat.value.number().unwrap_or_default() as u64));
    stats.retain(|stat| stat.value.number() != Some(0.0));
    ui.set_min_height(4.0 * 18.0);
    ui.style_mut().override_text_style = Some(egui::TextStyle::Small);
    ui.spacing_mut().item_spacing.x = 16.0;
    ui.columns(2, |columns| {
        stats.iter().take(8).zip(0..).for_each(|(stat, index)| stat_row(&mut columns[index / 4], stat))
    });
}

fn stat_row(ui: &mut Ui, stat: &Stat) {
    ui.horizontal(|ui| {
        ui.spacing_mut().item_spacing.x = 6.0;
        stat.colour.inspect(|colour| swatch(ui, *colour));
        ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
            ui.label(readable(&stat.value));
            let name = egui::Label::new(RichText::new(in_words(&stat.name)).color(MUTED)).truncate();
            ui.with_layout(Layout::left_to_right(Align::Center), |ui| ui.add(name));
        });
    });
}
