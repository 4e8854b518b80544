//! The bar of tabs above the picture, and the bar of run controls below it.

use egui::{Align, Button, Layout, RichText, Slider, Ui, vec2};

use super::theme::{ACCENT, MUTED, TEXT};
use super::widgets::readable;
use crate::app::deck::{Deck, Request};
use crate::files::scene::STEPS_PER_SECOND;
use crate::sims::{KINDS, Value};

pub fn tabs(deck: &mut Deck, ui: &mut Ui) {
    ui.horizontal(|ui| {
        ui.spacing_mut().button_padding = vec2(11.0, 5.0);
        for (index, kind) in KINDS.iter().enumerate() {
            let key = RichText::new((index + 1).to_string()).monospace().color(ACCENT);
            let tab = Button::selectable(index == deck.index(), (key, RichText::new(kind.title).size(15.0)));
            if ui.add(tab).on_hover_text(format!("Key {}", index + 1)).clicked() {
                deck.requests.push(Request::Show(index));
            }
        }
        ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
            if ui
                .add(Button::selectable(
                    deck.shows_help,
                    (RichText::new("F1").monospace().color(ACCENT), "Help"),
                ))
                .clicked()
            {
                deck.requests.push(Request::ToggleHelp);
            }
        });
    });
}

/// The scene's description: what it shows, and then what to try.
pub fn caption(deck: &Deck, ui: &mut Ui) {
    ui.spacing_mut().item_spacing.y = 1.0;
    ui.vertical_centered(|ui| {
        for (index, line) in deck.tab.setup.description.lines().take(4).enumerate() {
            ui.label(RichText::new(line).color(if index == 0 { TEXT } else { MUTED }));
        }
    });
}

pub fn transport(deck: &mut Deck, ui: &mut Ui) {
    ui.horizontal(|ui| {
        let tab = &mut deck.tab;
        let pause = Button::new(if tab.paused { "Play" } else { "Pause" }).selected(tab.paused);
        let buttons = [
            (pause, "Pause or go on (P)", Request::TogglePause),
            (Button::new("Step"), "Take a single step (.)", Request::Step),
            (
                Button::new("Restart"),
                "Start again with the same seed and these parameters (R)",
                Request::Restart,
            ),
        ];
        for (button, help, request) in buttons {
            if ui.add_sized(vec2(62.0, 24.0), button).on_hover_text(help).clicked() {
                deck.requests.push(request);
            }
        }
        ui.add_space(8.0);
        let label = ui.label("Speed");
        ui.spacing_mut().slider_width = (ui.available_width() - 430.0).clamp(60.0, 160.0);
        let speed =
            Slider::new(&mut tab.setup.steps_per_second, 1.0..=*STEPS_PER_SECOND.end()).logarithmic(true);
        let speed = speed.clamping(egui::SliderClamping::Edits).max_decimals(0).suffix("/s");
        ui.add(speed)
            .labelled_by(label.id)
            .on_hover_text("The steps to take each second, if the machine can");

        ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
            let whole = |number: f64| readable(&Value::Whole(number.round() as i64));
            let pace = match tab.is_running() {
                true => format!(
                    "{} steps/s  ·  {} frames/s",
                    whole(tab.steps_per_second.rate()),
                    whole(deck.frames_per_second.rate())
                ),
                false => if tab.paused { "paused" } else { "finished" }.into(),
            };
            let status = format!("step {}  ·  {pace}", whole(tab.run.step() as f64));
            ui.add(egui::Label::new(RichText::new(status).color(MUTED)).truncate());
        });
    });
}
