//! The palette of tools, and the settings of the one in hand.

use egui::{Atom, Button, IdSalt, Slider, Ui, vec2};

use super::widgets::{heading, in_words, paint_swatch, row_label};
use crate::app::deck::Deck;
use crate::app::request::Request;
use crate::app::tab::Tab;
use crate::app::tool_state::{Gesture, ToolState};
use crate::render::Colour;
use crate::sims::{Action, Clip, Grip, Tool, Value};

pub fn show(deck: &mut Deck, ui: &mut Ui) {
    let tab = &mut deck.tab;
    let tools = tab.run().sim().tools();
    let Some(tool) = tools.get(tab.tools.index) else { return };
    heading(ui, "Tool");
    if tool.grip != Grip::Brush {
        ui.label(&tool.help);
        return;
    }
    if let Some(index) = palette(ui, &tools, tab.tools.index) {
        tab.tools.index = index;
        if matches!(tab.tools.gesture, Gesture::Pick | Gesture::Copy | Gesture::Paste) {
            tab.tools.gesture = Gesture::Brush;
        }
        let show_its_work = |(name, value): (&str, &str)| {
            Some(Request::Set(tab.run().params().find(name).ok()?, Value::Text(value.into())))
        };
        deck.requests.extend(tools[index].view.and_then(show_its_work));
    }
    deck.requests.extend(gestures(ui, tab));
    let largest = tab.largest_brush();
    slider_row(
        ui,
        "Brush radius",
        Slider::new(&mut tab.tools.radius, 0.5..=largest).logarithmic(true).max_decimals(1),
    );
    if tool.aimed_speed.is_some() {
        slider_row(
            ui,
            "Direction",
            Slider::new(&mut tab.tools.aim_degrees, 0.0..=360.0).step_by(15.0).max_decimals(0).suffix("°"),
        );
    }
    if tool.takes_colour {
        colour_row(ui, &mut tab.tools);
    }
    for shortcut in
        tab.run().kind().shortcuts.iter().filter(|shortcut| matches!(shortcut.action, Action::Sprinkle))
    {
        if ui.add(Button::new(shortcut.help).shortcut_text(shortcut.key)).clicked() {
            deck.requests.push(Request::Shortcut(&shortcut.action));
        }
    }
}

fn gestures(ui: &mut Ui, tab: &mut Tab) -> Option<Request> {
    let all = [
        (Gesture::Brush, "Brush", "Paint along the pointer's path."),
        (Gesture::Line, "Line", "Drag out a straight line."),
        (Gesture::Rectangle, "Box", "Drag out a filled rectangle."),
        (Gesture::Fill, "Fill", "Flood the region under the pointer."),
        (Gesture::Pick, "Pick", "Take the material under the pointer."),
        (Gesture::Copy, "Copy", "Drag round what to copy (Ctrl+C)."),
        (Gesture::Paste, "Paste", "Click to place the copy (Ctrl+V)."),
    ];
    let (is_sandbox, mut request) = (tab.can_use(Gesture::Fill), None);
    ui.horizontal_wrapped(|ui| {
        (ui.spacing_mut().item_spacing, ui.spacing_mut().button_padding.x) = (vec2(3.0, 3.0), 4.5);
        let small = |name| egui::RichText::new(name).size(12.5);
        for (gesture, name, help) in &all[..if is_sandbox { all.len() } else { 3 }] {
            let button = Button::new(small(*name)).selected(*gesture == tab.tools.gesture);
            if ui.add_enabled(tab.can_use(*gesture), button).on_hover_text(*help).clicked() {
                request = Some(Request::Choose(*gesture));
            }
        }
        if is_sandbox {
            ui.end_row();
        }
        if tab.tools.gesture == Gesture::Paste {
            for (name, turn) in [
                ("Turn (T)", Clip::rotated as fn(&Clip) -> Clip),
                ("Mirror (M)", Clip::mirrored),
                ("Upside down", Clip::upside_down),
            ] {
                request =
                    ui.button(small(name)).clicked().then_some(Request::TurnClip(turn)).or(request.take());
            }
            return;
        }
        ui.checkbox(&mut tab.tools.is_square, small("Square brush"));
        if is_sandbox {
            ui.add_space(8.0);
            ui.checkbox(&mut tab.tools.replaces, small("Replace"))
                .on_hover_text("Paint only over the material that a stroke starts on.");
        }
    });
    request
}

/// Returns the tool that was clicked.
fn palette(ui: &mut Ui, tools: &[Tool], in_hand: usize) -> Option<usize> {
    let columns = 4;
    let mut clicked = None;
    ui.scope(|ui| {
        ui.spacing_mut().item_spacing = vec2(3.0, 3.0);
        ui.spacing_mut().button_padding = vec2(3.0, 2.0);
        let size = vec2((ui.available_width() + 3.0) / columns as f32 - 3.0, 20.0);
        for (row, tools) in tools.chunks(columns).enumerate() {
            ui.horizontal(|ui| {
                for (index, tool) in (row * columns..).zip(tools) {
                    let swatch = IdSalt::new(index);
                    let name = egui::RichText::new(in_words(&tool.name)).size(if tool.name.len() > 8 {
                        10.0
                    } else {
                        12.0
                    });
                    let button = Button::new((Atom::custom(swatch, vec2(9.0, 9.0)), name, Atom::grow()))
                        .gap(2.0)
                        .truncate();
                    let button = button.selected(index == in_hand).min_size(size);
                    let shown = ui.allocate_ui(size, |ui| button.atom_ui(ui)).inner;
                    shown.rect(swatch).inspect(|rect| paint_swatch(ui, *rect, tool.colour));
                    if shown
                        .response
                        .on_hover_text(format!("{}: {}", in_words(&tool.name), tool.help))
                        .clicked()
                    {
                        clicked = Some(index);
                    }
                }
            });
        }
    });
    clicked
}

fn slider_row(ui: &mut Ui, name: &str, slider: Slider) {
    ui.horizontal(|ui| {
        let label = row_label(ui, name);
        ui.spacing_mut().slider_width = ui.available_width() - 54.0;
        ui.add(slider).labelled_by(label.id);
    });
}

fn colour_row(ui: &mut Ui, hand: &mut ToolState) {
    ui.horizontal(|ui| {
        let label = row_label(ui, "Colour");
        let mut is_rainbow = hand.colour.is_none();
        let [mut rgb @ .., _] = hand.colour.unwrap_or(Colour::hex(0x19d3ff)).0;
        is_rainbow &= !ui.color_edit_button_srgb(&mut rgb).labelled_by(label.id).changed();
        ui.checkbox(&mut is_rainbow, "Rainbow");
        hand.colour = (!is_rainbow).then_some(Colour([rgb[0], rgb[1], rgb[2], 255]));
    });
}
