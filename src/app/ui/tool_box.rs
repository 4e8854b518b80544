//! The palette of tools, and the settings of the selected one.

use egui::{Atom, Button, IdSalt, Response, RichText, Slider, Ui, Vec2, vec2};

use super::param_row::Row;
use super::theme::MUTED;
use super::widgets::{heading, in_words, paint_swatch, row_label};
use crate::app::deck::Deck;
use crate::app::keys::for_this_system;
use crate::app::request::Request;
use crate::app::tab::Tab;
use crate::app::tool_state::{Gesture, PaintOver, ToolState};
use crate::render::Colour;
use crate::sims::{Action, Clip, Grip, Tool, Value};

/// Each with its button's name and tooltip.
const PAINT_GESTURES: [(Gesture, &str, &str); 4] = [
    (Gesture::Brush, "Brush", "Paint along the pointer's path. With Shift, a straight line."),
    (Gesture::Line, "Line", "Drag out a straight line."),
    (Gesture::Rectangle, "Box", "Drag out a filled rectangle."),
    (Gesture::Ellipse, "Ellipse", "Drag out a filled ellipse."),
];
const SANDBOX_GESTURES: [(Gesture, &str, &str); 5] = [
    (Gesture::Fill, "Fill", "Flood the region under the pointer."),
    (Gesture::Pick, "Pick", "Take the material under the pointer."),
    (Gesture::Copy, "Copy", "Drag round what to copy (Ctrl+C)."),
    (Gesture::Cut, "Cut", "Drag round what to copy and remove (Ctrl+X)."),
    (Gesture::Paste, "Paste", "Click to place the copy (Ctrl+V)."),
];
const PAINT_OVER: [(PaintOver, &str, &str); 3] = [
    (PaintOver::Air, "Air", "Paint only into empty cells."),
    (PaintOver::First, "Same", "Paint only over the material that a stroke starts on."),
    (PaintOver::Anything, "Anything", "Paint over whatever is there."),
];
const PALETTE_COLUMNS: usize = 4;
const BUTTON_GAP: f32 = 3.0;
/// What the colour picker shows while the brush paints a rainbow.
const DEFAULT_COLOUR: Colour = Colour::hex(0x19d3ff);

pub fn show(deck: &mut Deck, ui: &mut Ui) {
    let tab = &mut deck.tabs.current;
    let tools = tab.run().sim().tools();
    let Some(tool) = tools.get(tab.tools.index) else { return };
    heading(ui, "Tool");
    if tools.len() == 1 && tool.grip != Grip::Brush {
        ui.label(&tool.help);
        return;
    }
    if let Some(index) = palette(ui, &tools, tab.tools.index) {
        tab.tools.index = index;
        if tab.tools.gesture.ignores_material() {
            tab.tools.gesture = Gesture::Brush;
        }
        // Some tools' work can only be seen in one view.
        if let Some((name, value)) = tools[index].view
            && let Ok(param) = tab.run().params().find(name)
        {
            deck.requests.push(Request::Set(param, Value::Text(value.into())));
        }
    }
    if tool.grip == Grip::Brush {
        deck.requests.extend(gestures(ui, tab));
    } else {
        let help = tool.why_idle.map_or(tool.help.clone(), |reason| format!("This {reason}."));
        ui.label(small_text(&help).color(MUTED));
    }
    if matches!(tool.grip, Grip::Brush | Grip::Hand) {
        let largest = tab.largest_brush();
        let radius = Slider::new(&mut tab.tools.radius, 0.5..=largest).logarithmic(true).max_decimals(1);
        slider_row(ui, "Brush radius", radius);
    }
    settings(ui, tab, tool);
    if tool.takes_colour {
        colour_row(ui, &mut tab.tools);
    }
    for shortcut in tab.run().kind().shortcuts {
        if !matches!(shortcut.action, Action::Sprinkle) || tool.grip != Grip::Brush {
            continue;
        }
        if ui.add(Button::new(shortcut.help).shortcut_text(shortcut.key)).clicked() {
            deck.requests.push(Request::Shortcut(&shortcut.action));
        }
    }
}

fn settings(ui: &mut Ui, tab: &mut Tab, tool: &Tool) {
    let mut values = tab.tools.settings_of(tool);
    for param in tool.settings {
        let row = Row { param, values: &values, original: param.default(), sim: tab.run().sim() };
        if let Some(value) = ui.push_id((&tool.name, param.name), |ui| row.show(ui)).inner
            && values.set(param.name, &value).is_ok()
        {
            tab.tools.settings.insert(tool.name.clone(), values.clone());
        }
    }
}

fn small_text(text: &str) -> RichText {
    RichText::new(text).size(12.5)
}

fn gestures(ui: &mut Ui, tab: &mut Tab) -> Option<Request> {
    let is_sandbox = tab.can_use(Gesture::Fill);
    let mut gestures = PAINT_GESTURES.to_vec();
    if is_sandbox {
        gestures.extend(SANDBOX_GESTURES);
    }
    let mut request = None;
    ui.horizontal_wrapped(|ui| {
        ui.spacing_mut().item_spacing = Vec2::splat(BUTTON_GAP);
        ui.spacing_mut().button_padding.x = 4.5;
        for (gesture, name, help) in gestures {
            let button = Button::new(small_text(name)).selected(gesture == tab.tools.gesture);
            if ui.add_enabled(tab.can_use(gesture), button).on_hover_text(for_this_system(help)).clicked() {
                request = Some(Request::Choose(gesture));
            }
        }
        if tab.tools.gesture != Gesture::Paste {
            ui.checkbox(&mut tab.tools.is_square, small_text("Square brush"));
        }
    });
    if is_sandbox {
        ui.horizontal(|ui| {
            ui.spacing_mut().item_spacing = Vec2::splat(BUTTON_GAP);
            ui.spacing_mut().button_padding.x = 4.5;
            if tab.tools.gesture != Gesture::Paste {
                paint_over_buttons(ui, &mut tab.tools.paints_over);
            } else if let Some(transform) = clip_buttons(ui) {
                request = Some(transform);
            }
        });
    }
    request
}

fn paint_over_buttons(ui: &mut Ui, paints_over: &mut PaintOver) {
    row_label(ui, "Paint over");
    for (choice, name, help) in PAINT_OVER {
        if ui
            .add(Button::new(small_text(name)).selected(choice == *paints_over))
            .on_hover_text(help)
            .clicked()
        {
            *paints_over = choice;
        }
    }
}

fn clip_buttons(ui: &mut Ui) -> Option<Request> {
    let mut request = None;
    if ui.button(small_text("Turn (T)")).clicked() {
        request = Some(Request::TurnClip(Clip::rotated));
    }
    if ui.button(small_text("Mirror (M)")).clicked() {
        request = Some(Request::TurnClip(Clip::mirrored));
    }
    if ui.button(small_text("Upside down")).clicked() {
        request = Some(Request::TurnClip(Clip::upside_down));
    }
    request
}

/// Returns the tool that was clicked.
fn palette(ui: &mut Ui, tools: &[Tool], selected: usize) -> Option<usize> {
    let mut clicked = None;
    ui.scope(|ui| {
        ui.spacing_mut().item_spacing = Vec2::splat(BUTTON_GAP);
        ui.spacing_mut().button_padding = vec2(3.0, 2.0);
        let width = (ui.available_width() + BUTTON_GAP) / PALETTE_COLUMNS as f32 - BUTTON_GAP;
        for (row, tools) in tools.chunks(PALETTE_COLUMNS).enumerate() {
            ui.horizontal(|ui| {
                for (column, tool) in tools.iter().enumerate() {
                    let index = row * PALETTE_COLUMNS + column;
                    if tool_button(ui, tool, index, selected, vec2(width, 20.0)).clicked() {
                        clicked = Some(index);
                    }
                }
            });
        }
    });
    clicked
}

/// A swatch of the tool's colour, and its name.
fn tool_button(ui: &mut Ui, tool: &Tool, index: usize, selected: usize, size: Vec2) -> Response {
    let name = in_words(&tool.name);
    let text_size = if tool.name.len() > 8 { 10.0 } else { 12.0 };
    let swatch = IdSalt::new(index);
    let contents = (Atom::custom(swatch, vec2(9.0, 9.0)), RichText::new(&name).size(text_size), Atom::grow());
    let button = Button::new(contents).gap(2.0).truncate().selected(index == selected).min_size(size);
    let add = |ui: &mut Ui| ui.add_enabled_ui(tool.why_idle.is_none(), |ui| button.atom_ui(ui)).inner;
    let shown = ui.allocate_ui(size, add).inner;
    if let Some(rect) = shown.rect(swatch) {
        paint_swatch(ui, rect, tool.colour);
    }
    let response = shown.response.on_hover_text(format!("{name}: {}", tool.help));
    response.on_disabled_hover_text(format!("{name} {}", tool.why_idle.unwrap_or_default()))
}

fn slider_row(ui: &mut Ui, name: &str, slider: Slider) {
    ui.horizontal(|ui| {
        let label = row_label(ui, name);
        ui.spacing_mut().slider_width = ui.available_width() - 54.0;
        ui.add(slider).labelled_by(label.id);
    });
}

fn colour_row(ui: &mut Ui, tools: &mut ToolState) {
    ui.horizontal(|ui| {
        let label = row_label(ui, "Colour");
        let mut is_rainbow = tools.colour.is_none();
        let [mut rgb @ .., _] = tools.colour.unwrap_or(DEFAULT_COLOUR).0;
        if ui.color_edit_button_srgb(&mut rgb).labelled_by(label.id).changed() {
            is_rainbow = false;
        }
        ui.checkbox(&mut is_rainbow, "Rainbow");
        let [red, green, blue] = rgb;
        tools.colour = if is_rainbow { None } else { Some(Colour([red, green, blue, 255])) };
    });
}
