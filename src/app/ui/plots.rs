//! The plots under the viewport: any stats over time, and a histogram or curves where there are any.

use egui::{Button, ComboBox, RichText, Ui};
use egui_plot::{AxisHints, Bar, BarChart, GridInput, GridMark, HLine, Line, LineStyle, Plot, VLine};

use super::param_row::Row;
use super::theme::{ACCENT, MUTED, TEXT, color32};
use super::widgets::{brief, in_words, name_widget};
use crate::app::deck::Deck;
use crate::app::dialog::Purpose;
use crate::app::request::Request;
use crate::app::tab::Tab;
use crate::sims::{Curves, Histogram, Stat, Value};

const GRID_LINE_COLOUR: egui::Color32 = egui::Color32::from_gray(80);

/// A stat's own colour is too dark to plot unless one of its channels is above this.
const MIN_BRIGHTNESS: f32 = 0.2;
const POINTS_PER_X_MARK: f32 = 70.0;
const STAT_MENU_HEIGHT: f32 = 480.0;
const QUANTITY_MENU_WIDTH: f32 = 96.0;

pub fn show(deck: &mut Deck, ui: &mut Ui) {
    let stats = deck.tabs.current.stats().1.to_vec();
    let sim = deck.tabs.current.run().sim();
    match (sim.histogram(), sim.curves()) {
        (Some(histogram), _) => ui.columns_const(|[left, right]| {
            over_time(deck, left, &stats);
            histogram_plot(right, &histogram);
        }),
        (None, Some(curves)) => ui.columns_const(|[left, right]| {
            over_time(deck, left, &stats);
            along_lines(deck, right, curves);
        }),
        (None, None) => over_time(deck, ui, &stats),
    }
}

fn along_lines(deck: &mut Deck, ui: &mut Ui, curves: Curves) {
    ui.horizontal(|ui| {
        ui.style_mut().wrap_mode = Some(egui::TextWrapMode::Truncate);
        let tab = &deck.tabs.current;
        let param = curves.quantity;
        let row =
            Row { param, values: &tab.history.params(), original: param.default(), sim: tab.run().sim() };
        let label = ui.label("Along the line");
        let chosen = row.menu(ui, &label, QUANTITY_MENU_WIDTH);
        deck.requests.extend(chosen.map(|value| Request::Set(param, value)));
        let export = ui.add(Button::new("CSV…")).on_hover_text("Export what every probe reads now");
        name_widget(&export, egui::Role::Button, "Export the probes");
        if export.clicked() {
            deck.requests.push(Request::Ask(Purpose::Curves));
        }
        for (name, colour, _) in &curves.lines {
            ui.label(RichText::new(name).small().color(color32(*colour)));
        }
    });
    let shown = auto_fit_plot("curves", ui).include_x(0.0).show(ui, |plot| {
        for (name, colour, points) in curves.lines {
            plot.line(Line::new(name, points).color(color32(colour)).width(1.5));
        }
    });
    name_widget(&shown.response, egui::Role::Image, "Values along the lines");
}

/// The stats that the user has chosen, each with its line's colour.
fn plotted<'a>(tab: &Tab, stats: &'a [Stat]) -> Vec<(&'a Stat, egui::Color32)> {
    let mut plotted = Vec::new();
    for (index, stat) in stats.iter().enumerate() {
        if tab.settings.plotted.contains(&stat.name) {
            let colour = match stat.colour {
                Some(colour) if colour.rgb().max_element() > MIN_BRIGHTNESS => colour,
                _ => colorous::SET2[index % colorous::SET2.len()].into(),
            };
            plotted.push((stat, color32(colour)));
        }
    }
    plotted
}

fn over_time(deck: &mut Deck, ui: &mut Ui, stats: &[Stat]) {
    ui.horizontal(|ui| {
        ui.style_mut().wrap_mode = Some(egui::TextWrapMode::Truncate);
        stat_menu(ui, &mut deck.tabs.current, stats);
        if ui.add(Button::new("CSV…")).on_hover_text("Export all the stats over time").clicked() {
            deck.requests.push(Request::Ask(Purpose::Plot));
        }
        legend(ui, &deck.tabs.current, stats);
    });
    line_plot(ui, &deck.tabs.current, stats);
}

fn legend(ui: &mut Ui, tab: &Tab, stats: &[Stat]) {
    for (stat, colour) in plotted(tab, stats) {
        ui.label(RichText::new(in_words(&stat.name)).small().color(colour));
        if let Some((law, _)) = stat.expected {
            ui.label(RichText::new(format!("dashed: {law}")).small());
        }
    }
}

fn line_plot(ui: &mut Ui, tab: &Tab, stats: &[Stat]) {
    let series = tab.history.series();
    let (first, last) = tab.history.span().into_inner();
    let present = tab.history.present().step;
    let mut axes = auto_fit_plot("stats", ui).include_x(first as f64).include_x(first as f64 + 10.0);
    // A plot of nothing but zeros still needs an axis.
    let is_measured = |stat: &Stat| matches!(stat.value, Value::Real(number) if number != 0.0);
    if !plotted(tab, stats).iter().any(|(stat, _)| is_measured(stat)) {
        axes = axes.include_y(1.0);
    }
    // What one part reads, such as a probe's pressure, may vary by only a hair of its size.
    if plotted(tab, stats).iter().all(|(stat, _)| !stat.name.contains('.')) {
        axes = axes.include_y(0.0);
    }
    let shown = axes.show(ui, |plot| {
        for (stat, colour) in plotted(tab, stats) {
            let mut points: Vec<_> =
                series.points(&stat.name).into_iter().map(|(step, value)| [step as f64, value]).collect();
            // Samples come before the edits of their step, so a stroke made while paused is in none yet.
            if tab.stats().0 == last && present == last && tab.history.is_caught_up() {
                points.extend(stat.value.number().map(|value| [last as f64, value]));
            }
            plot.line(Line::new(&stat.name, points).color(colour).width(1.5));
            if let Some((law, value)) = stat.expected {
                plot.hline(HLine::new(law, value).color(TEXT).style(LineStyle::dashed_loose()));
            }
        }
        if present < last {
            plot.vline(VLine::new("now", present as f64).color(MUTED));
        }
    });
    name_widget(&shown.response, egui::Role::Image, "Stats by step");
}

fn stat_menu(ui: &mut Ui, tab: &mut Tab, stats: &[Stat]) {
    let menu = ComboBox::from_id_salt("plotted")
        .selected_text("Stats by step")
        .height(STAT_MENU_HEIGHT)
        .close_behavior(egui::PopupCloseBehavior::CloseOnClickOutside);
    let menu = menu.show_ui(ui, |ui| {
        for stat in stats {
            let mut is_plotted = tab.settings.plotted.contains(&stat.name);
            if ui.checkbox(&mut is_plotted, in_words(&stat.name)).changed() {
                tab.settings.plotted.retain(|name| *name != stat.name);
                if is_plotted {
                    tab.settings.plotted.push(stat.name.clone());
                }
            }
        }
    });
    name_widget(&menu.response, egui::Role::ComboBox, "Plotted stats");
}

fn histogram_plot(ui: &mut Ui, histogram: &Histogram) {
    ui.horizontal(|ui| ui.label(histogram.title));
    let bar = |(bin, &count): (usize, &u64)| {
        Bar::new((bin as f64 + 0.5) * histogram.bin_width, count as f64).width(histogram.bin_width)
    };
    let chart =
        BarChart::new(histogram.title, histogram.counts.iter().enumerate().map(bar).collect()).color(ACCENT);
    let shown = auto_fit_plot("histogram", ui).include_y(0.0).show(ui, |plot| plot.bar_chart(chart));
    name_widget(&shown.response, egui::Role::Image, histogram.title);
}

/// A plot that always fits its data, and cannot be panned or zoomed.
fn auto_fit_plot<'a>(name: &str, ui: &Ui) -> Plot<'a> {
    let columns = f64::from(ui.available_width() / POINTS_PER_X_MARK).clamp(2.0, 10.0);
    Plot::new(name)
        .allow_zoom(false)
        .allow_drag(false)
        .allow_scroll(false)
        .allow_boxed_zoom(false)
        .allow_axis_zoom_drag(false)
        .show_background(false)
        .grid_color(GRID_LINE_COLOUR)
        .x_grid_spacer(move |axis| round_marks(&axis, columns))
        .y_grid_spacer(|axis| round_marks(&axis, 4.0))
        .custom_x_axes(vec![
            AxisHints::new_x().formatter(|mark, _| brief(mark.value)).label_spacing(20.0..=21.0),
        ])
        .custom_y_axes(vec![
            AxisHints::new_y().formatter(|mark, _| mark_label(mark)).label_spacing(10.0..=11.0),
        ])
}

/// Marks that lie close together, far from 0, need all their digits.
fn mark_label(mark: GridMark) -> String {
    let decimals = -mark.step_size.log10().floor();
    let is_crowded = mark.value.abs() > 20.0 * mark.step_size && (1.0..=9.0).contains(&decimals);
    if is_crowded { format!("{:.*}", decimals as usize, mark.value) } else { brief(mark.value) }
}

/// Tick marks at "nice numbers": 1, 2 or 5 times a power of ten apart, with at most `max_intervals` between them.
fn round_marks(axis: &GridInput, max_intervals: f64) -> Vec<GridMark> {
    let (low, high) = axis.bounds;
    let min_step = ((high - low) / max_intervals).max(f64::MIN_POSITIVE);
    let decade = 10f64.powf(min_step.log10().floor());
    let nice_steps = [1.0, 2.0, 5.0].map(|factor| factor * decade);
    let step_size = nice_steps.into_iter().find(|step| *step >= min_step).unwrap_or(10.0 * decade);
    let first_multiple = (low / step_size).ceil();
    let mut marks = Vec::new();
    for index in 0..=max_intervals as u32 {
        let unrounded = (first_multiple + f64::from(index)) * step_size;
        // Rounded, so that three steps of 0.2 are labelled 0.6.
        let value = (unrounded / decade).round() / decade.recip();
        if value <= high {
            marks.push(GridMark { value, step_size });
        }
    }
    marks
}
