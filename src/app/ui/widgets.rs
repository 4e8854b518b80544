//! Small pieces that several panels use.

use egui::{Align, Layout, Response, RichText, Sense, Ui, vec2};

use super::theme::{self, ACCENT};
use crate::render::Colour;
use crate::sims::Value;

const LABEL_WIDTH: f32 = 92.0;

pub fn heading(ui: &mut Ui, text: &str) {
    ui.add_space(8.0);
    ui.label(RichText::new(text.to_uppercase()).small().color(ACCENT).extra_letter_spacing(1.0));
}

pub fn swatch(ui: &mut Ui, colour: Colour) {
    let (rect, _) = ui.allocate_exact_size(vec2(11.0, 11.0), Sense::hover());
    paint_swatch(ui, rect, colour);
}

pub fn paint_swatch(ui: &Ui, rect: egui::Rect, colour: Colour) {
    let rim = egui::Stroke::new(1.0, egui::Color32::from_white_alpha(40));
    ui.painter().rect(rect, 2.0, theme::color32(colour), rim, egui::StrokeKind::Inside);
}

/// A label that takes the same width in every row, so that the controls line up.
pub fn row_label(ui: &mut Ui, text: impl Into<egui::WidgetText>) -> Response {
    let size = vec2(LABEL_WIDTH, ui.spacing().interact_size.y);
    let label = |ui: &mut Ui| {
        ui.set_min_size(size);
        ui.add(egui::Label::new(text).truncate().show_tooltip_when_elided(false))
    };
    ui.allocate_ui_with_layout(size, Layout::left_to_right(Align::Center), label).inner
}

/// Names a widget that has no label beside it, for screen readers and tests.
pub fn name_widget(response: &Response, role: egui::Role, name: &str) {
    response.widget_info(|| egui::WidgetInfo::labeled(role, true, name));
}

/// `max_speed` as `Max speed`.
pub fn in_words(name: &str) -> String {
    let spaced = name.replace(['_', '.'], " ");
    let mut letters = spaced.chars();
    let Some(first) = letters.next() else { return String::new() };
    first.to_uppercase().chain(letters).collect()
}

/// About five significant digits, with thousands set apart.
pub fn readable(value: &Value) -> String {
    match *value {
        Value::Whole(number) => grouped(number),
        Value::Real(number) if (1e3..1e12).contains(&number.abs()) || number == 0.0 => {
            grouped(number.round() as i64)
        }
        Value::Real(number) if (1e-3..1e3).contains(&number.abs()) => {
            let magnitude = number.abs().log10().floor();
            let decimals = (4.0 - magnitude).min(5.0) as usize;
            format!("{number:.decimals$}")
        }
        Value::Real(number) => format!("{number:.3e}"),
        _ => value.to_string(),
    }
}

fn grouped(number: i64) -> String {
    let sign = if number < 0 { "-" } else { "" };
    format!("{sign}{}", indicatif::HumanCount(number.unsigned_abs()))
}

/// A short form for a narrow field or an axis: a decimal if one fits and is close enough, or else scientific.
pub fn brief(number: f64) -> String {
    const MAX_DECIMAL_CHARS: usize = 7;
    const MAX_RELATIVE_ERROR: f64 = 0.02;
    let is_close = |shown: f64| (shown - number).abs() <= MAX_RELATIVE_ERROR * number.abs();
    for form in [format!("{number}"), format!("{number:.4}"), format!("{number:.1}")] {
        if form.len() <= MAX_DECIMAL_CHARS && form.parse().is_ok_and(is_close) {
            return form;
        }
    }
    format!("{number:.1e}")
}
