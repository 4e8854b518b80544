//! The bars above and below the picture: tabs and menus, the caption, the timeline and the run controls.

use egui::{Align, Button, Layout, RichText, Slider, Ui, vec2};

use super::menu;
use super::theme::{ACCENT, ERROR, MUTED, TEXT};
use super::widgets::readable;
use crate::app::deck::Deck;
use crate::app::request::Request;
use crate::documents::scene::STEPS_PER_SECOND;
use crate::run::history::Activity;
use crate::sims::{KINDS, Value};

/// Narrower than this, the top bar packs its buttons closer.
const ROOMY: f32 = 900.0;

pub fn tabs(deck: &mut Deck, ui: &mut Ui) {
    ui.horizontal(|ui| {
        let is_roomy = ui.available_width() > ROOMY;
        ui.spacing_mut().button_padding = vec2(if is_roomy { 11.0 } else { 5.0 }, 5.0);
        ui.spacing_mut().item_spacing.x = if is_roomy { 6.0 } else { 1.0 };
        let key = |name: &str| RichText::new(name).monospace().color(ACCENT);
        for (index, kind) in KINDS.iter().enumerate() {
            let tab = Button::selectable(
                index == deck.index(),
                (key(&(index + 1).to_string()), RichText::new(kind.title).size(15.0)),
            );
            if ui.add(tab).on_hover_text(format!("Key {}", index + 1)).clicked() {
                deck.requests.push(Request::Show(index));
            }
        }
        ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
            let history = &deck.tab.history;
            let buttons = [
                (
                    Button::selectable(deck.shows_help, (key("F1"), "Help")),
                    true,
                    "All the keys",
                    Request::ToggleHelp,
                ),
                (
                    Button::selectable(deck.tab.shows_plots, "Plots"),
                    true,
                    "Plot the stats over time (G)",
                    Request::TogglePlots,
                ),
                (Button::selectable(false, "Redo"), history.can_redo(), "Ctrl+Y", Request::Redo),
                (
                    Button::selectable(false, "Undo"),
                    history.can_undo(),
                    "Go back to just before the latest edit, restart or load (Ctrl+Z)",
                    Request::Undo,
                ),
            ];
            for (button, is_enabled, help, request) in buttons {
                if ui.add_enabled(is_enabled, button).on_hover_text(help).clicked() {
                    deck.requests.push(request);
                }
            }
            menu::show(deck, ui);
        });
    });
}

/// The scene's description: what it shows, and then what to try.
pub fn caption(deck: &Deck, ui: &mut Ui) {
    ui.spacing_mut().item_spacing.y = 1.0;
    ui.vertical_centered(|ui| {
        for (index, line) in deck.tab.history.start().presentation.description.lines().take(4).enumerate() {
            ui.label(RichText::new(line.chars().take(240).collect::<String>()).color(if index == 0 {
                TEXT
            } else {
                MUTED
            }));
        }
    });
}

pub fn transport(deck: &mut Deck, ui: &mut Ui) {
    timeline(deck, ui);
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
        let stop = (
            Button::new(RichText::new("Stop recording").color(ERROR)),
            "Finish the video",
            Request::StopRecording,
        );
        for (button, help, request) in buttons.into_iter().chain(tab.recording.is_some().then_some(stop)) {
            if ui.add(button.min_size(vec2(62.0, 24.0))).on_hover_text(help).clicked() {
                deck.requests.push(request);
            }
        }
        ui.add_space(8.0);
        let label = ui.label("Speed");
        ui.spacing_mut().slider_width = (ui.available_width() - 430.0).clamp(60.0, 160.0);
        let speed =
            Slider::new(&mut tab.settings.steps_per_second, 1.0..=*STEPS_PER_SECOND.end()).logarithmic(true);
        let speed = speed.clamping(egui::SliderClamping::Edits).max_decimals(0).suffix("/s");
        ui.add(speed)
            .labelled_by(label.id)
            .on_hover_text("The steps to take each second, if the machine can");

        ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
            let whole = |number: f64| readable(&Value::Whole(number.round() as i64));
            let pace = match tab.is_running() {
                _ if matches!(tab.history.activity(), Some(Activity::Replaying(_))) => "replaying".into(),
                true => format!(
                    "{} steps/s  ·  {} frames/s",
                    whole(tab.measured_pace.rate()),
                    whole(deck.frames_per_second.rate())
                ),
                false => if tab.paused { "paused" } else { "finished" }.into(),
            };
            let status = format!("step {}  ·  {pace}", whole(tab.run().step() as f64));
            ui.add(egui::Label::new(RichText::new(status).color(MUTED)).truncate());
        });
    });
}

fn timeline(deck: &mut Deck, ui: &mut Ui) {
    ui.horizontal(|ui| {
        let label = ui.label(RichText::new("Timeline").small().color(MUTED));
        ui.spacing_mut().slider_width = ui.available_width();
        ui.spacing_mut().interact_size.y = 16.0;
        let mut step = deck.tab.history.present().step;
        let (first, last) = deck.tab.history.span().into_inner();
        let slider = Slider::new(&mut step, first..=last.max(first + 1))
            .show_value(false)
            .trailing_fill(true)
            .smart_aim(false);
        let slider = ui.add(slider).labelled_by(label.id).on_hover_text(
            "Drag to go back in time. A change made there replaces what came after, until you undo it.",
        );
        if slider.changed() {
            deck.requests.push(Request::Rewind(step));
        }
    });
}
