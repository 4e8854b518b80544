//! The panel beside the viewport: the scene, tools, parameters and stats.

use anyhow::anyhow;
use egui::{Align, ComboBox, Frame, Layout, Margin, RichText, ScrollArea, Ui};

use super::param_row::typed;
use super::param_rows;
use super::theme::MUTED;
use super::tool_box;
use super::widgets::{heading, in_words, readable, row_label, swatch};
use crate::app::deck::Deck;
use crate::app::request::Request;
use crate::sims::{Stat, StatLayout, Value};

const STALE_OPACITY: f32 = 0.25;
const MOST_STATS_IN_ONE_COLUMN: usize = 7;
/// Any more of the stats of named parts scroll.
const MOST_ROWS_OF_PARTS: usize = 4;
const SCROLL_BAR_ROOM: f32 = 10.0;
const STAT_COLUMNS: usize = 2;
const STATS_PER_COLUMN: usize = 4;
/// A row of stats, with the gap under it.
const STAT_ROW_HEIGHT: f32 = 18.0;
const NEW_SEED_BUTTON_WIDTH: f32 = 58.0;

pub fn show(deck: &mut Deck, ui: &mut Ui) {
    let margin = Frame::NONE.inner_margin(Margin { left: 12, right: 14, top: 8, bottom: 10 });
    egui::Panel::bottom("stats").frame(margin).show(ui, |ui| stats(deck, ui));
    ScrollArea::vertical().id_salt(deck.tabs.index()).auto_shrink(false).show(ui, |ui| {
        margin.show(ui, |ui| {
            scene(deck, ui);
            param_rows::headlines(deck, ui);
            seed(deck, ui);
            tool_box::show(deck, ui);
            param_rows::show(deck, ui);
            notes(deck, ui);
        })
    });
}

fn scene(deck: &mut Deck, ui: &mut Ui) {
    let setup = deck.tabs.current.history.start();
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
        let current = deck.tabs.current.history.start().seed.unwrap_or_default().to_string();
        if let Some(text) = typed(ui, &label, current, ui.available_width() - NEW_SEED_BUTTON_WIDTH) {
            let parsed = text
                .trim()
                .parse()
                .map_err(|_| anyhow!("the seed must be a whole number from 0, not `{text}`"));
            if let Some(seed) = deck.chrome.report(parsed) {
                deck.requests.push(Request::Reseed(Some(seed)));
            }
        }
        if ui.button("New").on_hover_text("Restart with a new seed").clicked() {
            deck.requests.push(Request::Reseed(None));
        }
    });
}

fn notes(deck: &Deck, ui: &mut Ui) {
    let notes = deck.tabs.current.run().sim().notes();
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
    let (step, stats) = deck.tabs.current.stats();
    ui.response().on_hover_text(format!("Measured at step {}", readable(&Value::Whole(step as i64))));
    // No stats are taken during a replay, so these are of another moment than the picture.
    if deck.tabs.current.is_visibly_behind(ui.input(|input| input.time)) {
        ui.multiply_opacity(STALE_OPACITY);
    }
    ui.spacing_mut().interact_size.y = 16.0;
    ui.spacing_mut().item_spacing.y = 2.0;
    if deck.tabs.current.run().kind().stat_layout == StatLayout::LargestCounts {
        largest_stats(ui, stats.to_vec());
        return;
    }
    let listed: Vec<_> = stats.iter().filter(|stat| stat.symbol.is_none()).collect();
    if listed.len() <= MOST_STATS_IN_ONE_COLUMN {
        for stat in listed {
            stat_row(ui, stat);
        }
        return;
    }
    let (of_parts, of_the_whole): (Vec<_>, Vec<_>) =
        listed.into_iter().partition(|stat| stat.name.contains('.'));
    let rows = of_the_whole.len().div_ceil(STAT_COLUMNS);
    let height = (rows + of_parts.len().min(MOST_ROWS_OF_PARTS)) as f32 * STAT_ROW_HEIGHT;
    ui.set_height(height);
    in_columns(ui, &of_the_whole, rows);
    ScrollArea::vertical()
        .id_salt("stats of parts")
        .auto_shrink([false, true])
        .min_scrolled_height(0.0)
        .show(ui, |ui| {
            ui.set_max_width(ui.available_width() - SCROLL_BAR_ROOM);
            for stat in of_parts {
                stat_row(ui, stat);
            }
        });
}

/// The largest counts, in a panel whose height stays the same as they come and go.
fn largest_stats(ui: &mut Ui, mut stats: Vec<Stat>) {
    stats.sort_by_key(|stat| std::cmp::Reverse(stat.value.number().unwrap_or_default() as u64));
    stats.retain(|stat| stat.value.number() != Some(0.0));
    ui.set_min_height(STATS_PER_COLUMN as f32 * STAT_ROW_HEIGHT);
    in_columns(ui, &Vec::from_iter(&stats), STATS_PER_COLUMN);
}

/// In small type, and down each column in turn.
fn in_columns(ui: &mut Ui, stats: &[&Stat], rows: usize) {
    ui.style_mut().override_text_style = Some(egui::TextStyle::Small);
    ui.spacing_mut().item_spacing.x = 12.0;
    ui.columns(STAT_COLUMNS, |columns| {
        for (column, stats) in columns.iter_mut().zip(stats.chunks(rows.max(1))) {
            for stat in stats {
                stat_row(column, stat);
            }
        }
    });
}

fn stat_row(ui: &mut Ui, stat: &Stat) {
    ui.horizontal(|ui| {
        ui.spacing_mut().item_spacing.x = 6.0;
        if let Some(colour) = stat.colour {
            swatch(ui, colour);
        }
        ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
            ui.label(readable(&stat.value));
            let name = egui::Label::new(RichText::new(in_words(&stat.name)).color(MUTED)).truncate();
            ui.with_layout(Layout::left_to_right(Align::Center), |ui| ui.add(name));
        });
    });
}
