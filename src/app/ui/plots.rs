//! The plots under the picture: any stats over time, and a histogram where there is one.

use egui::{Button, ComboBox, RichText, Ui};
use egui_plot::{AxisHints, Bar, BarChart, GridInput, GridMark, HLine, Line, LineStyle, Plot, VLine};

use super::theme::{ACCENT, MUTED, TEXT, color32};
use super::widgets::{brief, in_words};
use crate::app::deck::Deck;
use crate::app::documents::Purpose;
use crate::app::request::Request;
use crate::app::tab::Tab;
use crate::sims::{Histogram, Stat};

const GRID: egui::Color32 = egui::Color32::from_gray(80);

pub fn show(deck: &mut Deck, ui: &mut Ui) {
    let stats = deck.tab.stats().1.to_vec();
    let Some(histogram) = deck.tab.run().sim().histogram() else { return over_time(deck, ui, &stats) };
    ui.columns_const(|[left, right]| {
        over_time(deck, left, &stats);
        bars(right, &histogram);
    });
}

fn colour(stat: &Stat, index: usize) -> egui::Color32 {
    let is_visible = |colour: &crate::render::Colour| colour.rgb().max_element() > 0.2;
    color32(
        stat.colour.filter(is_visible).unwrap_or_else(|| colorous::SET2[index % colorous::SET2.len()].into()),
    )
}

fn over_time(deck: &mut Deck, ui: &mut Ui, stats: &[Stat]) {
    let tab = &mut deck.tab;
    ui.horizontal(|ui| {
        ui.style_mut().wrap_mode = Some(egui::TextWrapMode::Truncate);
        chooser(ui, tab, stats);
        if ui.add(Button::new("CSV…")).on_hover_text("Export all the stats over time").clicked() {
            deck.requests.push(Request::Ask(Purpose::Plot));
        }
        for (index, stat) in
            stats.iter().enumerate().filter(|(_, stat)| tab.settings.plotted.contains(&stat.name))
        {
            ui.label(RichText::new(in_words(&stat.name)).small().color(colour(stat, index)));
            stat.expected.inspect(|(law, _)| drop(ui.label(RichText::new(format!("dashed: {law}")).small())));
        }
    });
    let series = tab.history.series();
    let first = *tab.history.span().start() as f64;
    let shown = fixed("stats", ui).include_x(first).include_x(first + 10.0).include_y(1.0).show(ui, |plot| {
        for (index, stat) in
            stats.iter().enumerate().filter(|(_, stat)| tab.settings.plotted.contains(&stat.name))
        {
            let points = series.points(&stat.name).into_iter().map(|(step, value)| [step as f64, value]);
            plot.line(
                Line::new(&stat.name, points.collect::<Vec<_>>()).color(colour(stat, index)).width(1.5),
            );
            stat.expected.inspect(|(law, value)| {
                plot.hline(HLine::new(*law, *value).color(TEXT).style(LineStyle::dashed_loose()))
            });
        }
        if tab.history.present().step < *tab.history.span().end() {
            plot.vline(VLine::new("now", tab.history.present().step as f64).color(MUTED));
        }
    });
    shown.response.widget_info(|| egui::WidgetInfo::labeled(egui::Role::Image, true, "Stats by step"));
}

fn chooser(ui: &mut Ui, tab: &mut Tab, stats: &[Stat]) {
    let menu = ComboBox::from_id_salt("plotted")
        .selected_text("Stats by step")
        .close_behavior(egui::PopupCloseBehavior::CloseOnClickOutside);
    let menu = menu.show_ui(ui, |ui| {
        for stat in stats {
            let mut is_plotted = tab.settings.plotted.contains(&stat.name);
            if ui.checkbox(&mut is_plotted, in_words(&stat.name)).changed() {
                tab.settings.plotted.retain(|name| *name != stat.name);
                tab.settings.plotted.extend(is_plotted.then(|| stat.name.clone()));
            }
        }
    });
    menu.response.widget_info(|| egui::WidgetInfo::labeled(egui::Role::ComboBox, true, "Plotted stats"));
}

fn bars(ui: &mut Ui, histogram: &Histogram) {
    ui.horizontal(|ui| ui.label(histogram.title));
    let bar = |(bin, &count): (usize, &u64)| {
        Bar::new((bin as f64 + 0.5) * histogram.bin_width, count as f64).width(histogram.bin_width)
    };
    let chart =
        BarChart::new(histogram.title, histogram.counts.iter().enumerate().map(bar).collect()).color(ACCENT);
    let shown = fixed("histogram", ui).show(ui, |plot| plot.bar_chart(chart));
    shown.response.widget_info(|| egui::WidgetInfo::labeled(egui::Role::Image, true, histogram.title));
}

/// One that always fits its data.
fn fixed<'a>(name: &str, ui: &Ui) -> Plot<'a> {
    let columns = f64::from(ui.available_width() / 70.0).clamp(2.0, 10.0);
    let plot =
        Plot::new(name).allow_zoom(false).allow_drag(false).allow_scroll(false).allow_boxed_zoom(false);
    plot.allow_axis_zoom_drag(false)
        .include_y(0.0)
        .show_background(false)
        .grid_color(GRID)
        .x_grid_spacer(move |axis| round_marks(&axis, columns))
        .y_grid_spacer(|axis| round_marks(&axis, 4.0))
        .custom_x_axes(vec![
            AxisHints::new_x().formatter(|mark, _| brief(mark.value)).label_spacing(20.0..=21.0),
        ])
        .custom_y_axes(vec![
            AxisHints::new_y().formatter(|mark, _| brief(mark.value)).label_spacing(10.0..=11.0),
        ])
}

/// At most about `most` marks, a round number apart.
fn round_marks(axis: &GridInput, most: f64) -> Vec<GridMark> {
    let (low, high) = axis.bounds;
    let least_step = ((high - low) / most).max(f64::MIN_POSITIVE);
    let decade = 10f64.powf(least_step.log10().floor());
    let step_size = [1.0, 2.0, 5.0]
        .map(|factor| factor * decade)
        .into_iter()
        .find(|step| *step >= least_step)
        .unwrap_or(10.0 * decade);
    // Rounded, so that three steps of 0.2 are labelled 0.6.
    let marks = (0..=most as u32).map(|index| {
        (((low / step_size).ceil() + f64::from(index)) * step_size / decade).round() / decade.recip()
    });
    marks.filter(|value| *value <= high).map(|value| GridMark { value, step_size }).collect()
}
