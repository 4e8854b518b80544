//! The bars above and below the viewport: tabs and menus, the caption, the timeline and the run controls.

use egui::{Align, Button, Layout, RichText, Slider, Ui, vec2};

use super::menu;
use super::theme::{ACCENT, ERROR, MUTED, TEXT};
use super::widgets::readable;
use crate::app::deck::Deck;
use crate::app::keys::{for_this_system, with_command};
use crate::app::request::Request;
use crate::documents::scene::STEPS_PER_SECOND;
use crate::run::history::Activity;
use crate::sims::{KINDS, Value};

const MAX_CAPTION_LINES: usize = 4;
const MAX_CAPTION_LINE_CHARS: usize = 240;
/// The width that the speed slider leaves for its number and the status text.
const STATUS_WIDTH: f32 = 430.0;
/// Narrower than this, the top bar packs its buttons closer.
const ROOMY_WIDTH: f32 = 900.0;

pub fn tabs(deck: &mut Deck, ui: &mut Ui) {
    ui.horizontal(|ui| {
        let is_roomy = ui.available_width() > ROOMY_WIDTH;
        ui.spacing_mut().button_padding = vec2(if is_roomy { 11.0 } else { 5.0 }, 5.0);
        ui.spacing_mut().item_spacing.x = if is_roomy { 6.0 } else { 1.0 };
        simulation_tabs(deck, ui);
        if deck.tabs.failure.is_some() {
            return;
        }
        ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
            top_buttons(deck, ui);
            menu::show(deck, ui);
        });
    });
}

fn key_label(name: &str) -> RichText {
    RichText::new(name).monospace().color(ACCENT)
}

fn simulation_tabs(deck: &mut Deck, ui: &mut Ui) {
    for (index, kind) in KINDS.iter().enumerate() {
        let key = (index + 1).to_string();
        let title = RichText::new(kind.title).size(15.0);
        let tab = Button::selectable(index == deck.tabs.shown_index(), (key_label(&key), title));
        if ui.add(tab).on_hover_text(format!("Key {key}")).clicked() {
            deck.requests.push(Request::Show(index));
        }
    }
}

/// From right to left.
fn top_buttons(deck: &mut Deck, ui: &mut Ui) {
    let help = ui.add(Button::selectable(deck.chrome.shows_help, (key_label("F1"), "Help")));
    if help.on_hover_text("All the keys").clicked() {
        deck.requests.push(Request::ToggleHelp);
    }
    let plots = ui.add(Button::selectable(deck.tabs.current.shows_plots, "Plots"));
    if plots.on_hover_text("Plot the stats over time (G)").clicked() {
        deck.requests.push(Request::TogglePlots);
    }
    let redo = ui.add_enabled(deck.tabs.current.history.can_redo(), Button::selectable(false, "Redo"));
    if redo.on_hover_text(with_command("Y")).clicked() {
        deck.requests.push(Request::Redo);
    }
    let undo = ui.add_enabled(deck.tabs.current.history.can_undo(), Button::selectable(false, "Undo"));
    let help = format!("Go back to just before the latest edit, restart or load ({})", with_command("Z"));
    if undo.on_hover_text(help).clicked() {
        deck.requests.push(Request::Undo);
    }
}

/// The scene's description: what it shows, and then what to try.
pub fn caption(deck: &Deck, ui: &mut Ui) {
    ui.spacing_mut().item_spacing.y = 1.0;
    ui.vertical_centered(|ui| {
        let description = &deck.tabs.current.history.start().presentation.description;
        for (index, line) in description.lines().take(MAX_CAPTION_LINES).enumerate() {
            let text: String = line.chars().take(MAX_CAPTION_LINE_CHARS).collect();
            let colour = if index == 0 { TEXT } else { MUTED };
            ui.label(RichText::new(for_this_system(&text)).color(colour));
        }
    });
}

pub fn transport(deck: &mut Deck, ui: &mut Ui) {
    timeline(deck, ui);
    ui.horizontal(|ui| {
        run_buttons(deck, ui);
        ui.add_space(8.0);
        speed_slider(deck, ui);
        ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
            ui.add(egui::Label::new(RichText::new(status(deck)).color(MUTED)).truncate());
        });
    });
}

fn run_buttons(deck: &mut Deck, ui: &mut Ui) {
    let mut add = |button: Button, help: &str, request: Request| {
        if ui.add(button.min_size(vec2(62.0, 24.0))).on_hover_text(help).clicked() {
            deck.requests.push(request);
        }
    };
    let is_paused = deck.tabs.current.paused;
    let pause = Button::new(if is_paused { "Play" } else { "Pause" }).selected(is_paused);
    add(pause, "Pause or go on (P)", Request::TogglePause);
    add(Button::new("Step"), "Take a single step (.)", Request::Step);
    add(Button::new("Restart"), "Start again with the same seed and these parameters (R)", Request::Restart);
    if deck.tabs.current.recording.is_some() {
        let stop = Button::new(RichText::new("Stop recording").color(ERROR));
        add(stop, "Finish the video", Request::StopRecording);
    }
}

fn speed_slider(deck: &mut Deck, ui: &mut Ui) {
    let label = ui.label("Speed");
    ui.spacing_mut().slider_width = (ui.available_width() - STATUS_WIDTH).clamp(60.0, 160.0);
    let slider = Slider::new(&mut deck.tabs.current.settings.steps_per_second, 1.0..=*STEPS_PER_SECOND.end())
        .logarithmic(true)
        .clamping(egui::SliderClamping::Edits)
        .max_decimals(0)
        .suffix("/s");
    ui.add(slider).labelled_by(label.id).on_hover_text("The steps to take each second, if the machine can");
}

fn status(deck: &Deck) -> String {
    let tab = &deck.tabs.current;
    let whole = |number: f64| readable(&Value::Whole(number.round() as i64));
    let pace = if matches!(tab.history.activity(), Some(Activity::Replaying(_))) {
        "replaying".into()
    } else if tab.is_running() {
        let steps = whole(tab.measured_pace.rate());
        let frames = whole(deck.chrome.frames_per_second.rate());
        format!("{steps} steps/s  ·  {frames} frames/s")
    } else if tab.paused {
        "paused".into()
    } else {
        "finished".into()
    };
    format!("step {}  ·  {pace}", whole(tab.run().step() as f64))
}

fn timeline(deck: &mut Deck, ui: &mut Ui) {
    ui.horizontal(|ui| {
        let label = ui.label(RichText::new("Timeline").small().color(MUTED));
        ui.spacing_mut().slider_width = ui.available_width();
        ui.spacing_mut().interact_size.y = 16.0;
        let mut step = deck.tabs.current.history.present().step;
        let (first, last) = deck.tabs.current.history.span().into_inner();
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
