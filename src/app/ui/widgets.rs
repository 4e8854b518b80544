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

/// `max_speed` as `Max speed`.
pub fn in_words(name: &str) -> String {
    let mut letters = name.chars().map(|letter| if letter == '_' { ' ' } else { letter });
    letters.next().into_iter().flat_map(char::to_uppercase).chain(letters).collect()
}

/// About five significant digits, with thousands set apart.
pub fn readable(value: &Value) -> String {
    match *value {
        Value::Whole(number) => grouped(number),
        Value::Real(number) if (1e3..1e12).contains(&number.abs()) || number == 0.0 => {
            grouped(number.round() as i64)
        }
        Value::Real(number) if (1e-3..1e3).contains(&number.abs()) => {
            format!("{number:.*}", (4.0 - number.abs().log10().floor()).min(5.0) as usize)
        }
        Value::Real(number) => format!("{number:.3e}"),
        _ => value.to_string(),
    }
}

fn grouped(number: i64) -> String {
    format!("{}{}", if number < 0 { "-" } else { "" }, indicatif::HumanCount(number.unsigned_abs()))
}

/// The shortest form that is still about right, in at most eight characters.
pub fn brief(number: f64) -> String {
    let forms = [format!("{number}"), format!("{number:.4}"), format!("{number:.1}")];
    let is_faithful =
        |form: &String| form.parse().is_ok_and(|shown: f64| (shown - number).abs() <= 0.02 * number.abs());
    forms
        .into_iter()
        .find(|form| form.len() <= 7 && is_faithful(form))
        .unwrap_or_else(|| format!("{number:.1e}"))
}
