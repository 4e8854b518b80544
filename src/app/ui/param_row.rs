//! The row of one parameter, built from its declaration.

use egui::{
    Align, Button, ComboBox, DragValue, Label, Layout, Response, RichText, Slider, SliderClamping, TextEdit,
    Ui, vec2,
};

use super::theme::{ACCENT, MUTED, TEXT};
use super::widgets::{brief, in_words, name_widget, row_label};
use crate::sims::{Domain, PROGRAM_PREFIX, Param, Params, Simulation, Stage, Value};

const NUMBER_WIDTH: f32 = 58.0;
const RESET_WIDTH: f32 = 16.0;
const MENU_HEIGHT: f32 = 320.0;
const IDLE_OPACITY: f32 = 0.75;

pub struct Row<'a> {
    pub param: &'a Param,
    /// The run's parameters, or a tool's settings.
    pub values: &'a Params,
    /// What resetting it returns to.
    pub original: Value,
    /// Says whether it would have any effect.
    pub sim: &'a dyn Simulation,
}

fn tooltip(param: &Param) -> String {
    let unit = if param.unit.is_empty() { String::new() } else { format!(", in {}", param.unit) };
    let restarts = if param.stage == Stage::Start { " A change restarts the run." } else { "" };
    format!("{}{restarts}\n\n{}: {}{unit}", param.help, param.name, param.allowed())
}

/// What is left of a row, less the room for its reset button.
fn control_width(ui: &Ui) -> f32 {
    ui.available_width() - RESET_WIDTH - ui.spacing().item_spacing.x
}

impl Row<'_> {
    /// Returns the value that it now shows, if the user has changed it.
    pub fn show(&self, ui: &mut Ui) -> Option<Value> {
        let value = self.values.get(self.param);
        let mut changed = ui.horizontal(|ui| self.first_line(ui, &value)).inner;
        if matches!(self.param.domain, Domain::Program(_))
            && let Some(command) = ui.horizontal(|ui| program_row(ui, self.param, &value)).inner
        {
            changed = Some(command);
        }
        changed.filter(|new_value| *new_value != value)
    }

    fn first_line(&self, ui: &mut Ui, value: &Value) -> Option<Value> {
        let param = self.param;
        let is_changed = *value != self.original;
        let help = tooltip(param);
        let why_idle = self.sim.why_idle(param, self.values);
        let colour = match (why_idle, is_changed) {
            (Some(_), _) => MUTED.gamma_multiply(IDLE_OPACITY),
            (None, true) => ACCENT,
            (None, false) => TEXT,
        };
        let own_name = param.name.rsplit('.').next().unwrap_or_default();
        let label = row_label(ui, RichText::new(in_words(own_name)).color(colour)).on_hover_text(&help);

        let mut edited = None;
        match why_idle {
            Some(reason) => {
                ui.add(Label::new(RichText::new(reason).small().italics().color(colour)).truncate())
                    .on_hover_text(&help);
            }
            None => edited = self.control(ui, value, &label, &help),
        }
        if is_changed {
            let reset = ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
                reset_button(ui, param, &self.original)
            });
            if reset.inner {
                return Some(self.original.clone());
            }
        }
        edited
    }

    fn control(&self, ui: &mut Ui, value: &Value, label: &Response, help: &str) -> Option<Value> {
        let width = control_width(ui);
        match self.param.domain {
            Domain::Real { .. } | Domain::Whole { .. } => number(ui, self.param, value, label, width, help),
            Domain::Switch { .. } => {
                let mut on = *value == Value::Switch(true);
                let checkbox = ui.checkbox(&mut on, "").labelled_by(label.id).on_hover_text(help);
                checkbox.changed().then_some(Value::Switch(on))
            }
            Domain::Choice(_) | Domain::Program(_) => self.menu(ui, label, width),
            Domain::File => typed(ui, label, value.to_string(), width).map(Value::Text),
        }
    }

    /// Of the parameter's choices, if it has any.
    pub fn menu(&self, ui: &mut Ui, label: &Response, width: f32) -> Option<Value> {
        let (Domain::Choice(choices) | Domain::Program(choices)) = self.param.domain else { return None };
        let current = self.values.text(self.param);
        let mut chosen = None;
        let menu = ComboBox::from_id_salt("choices")
            .selected_text(&current)
            .width(width)
            .height(MENU_HEIGHT)
            .truncate();
        let menu = menu.show_ui(ui, |ui| {
            for choice in choices {
                let why_idle = self.sim.why_choice_is_idle(self.param, choice);
                let text = why_idle.map_or(choice.to_string(), |reason| format!("{choice}: {reason}"));
                if ui.add_enabled(why_idle.is_none(), Button::selectable(current == *choice, text)).clicked()
                {
                    chosen = Some(Value::Text((*choice).into()));
                }
            }
        });
        menu.response.labelled_by(label.id).on_hover_text(tooltip(self.param));
        chosen
    }
}

/// The row under a bot's menu, for a command to run in its place.
fn program_row(ui: &mut Ui, param: &Param, value: &Value) -> Option<Value> {
    let label = row_label(ui, RichText::new(format!("or {} program", param.name)).small().weak());
    let label =
        label.on_hover_text("A command that plays by the contest's protocol, such as: python3 bot.py");
    let current = value.to_string().strip_prefix(PROGRAM_PREFIX).unwrap_or_default().into();
    let command = typed(ui, &label, current, control_width(ui))?;
    if command.trim().is_empty() {
        return Some(param.default());
    }
    Some(Value::Text(format!("{PROGRAM_PREFIX}{command}")))
}

fn reset_button(ui: &mut Ui, param: &Param, original: &Value) -> bool {
    let cross = RichText::new("×").size(18.0).color(ACCENT);
    let button = ui.add(Button::new(cross).frame(false).min_size(vec2(RESET_WIDTH, 0.0)));
    name_widget(&button, egui::Role::Button, &format!("Reset {}", param.name));
    button.on_hover_text(format!("Reset to {original}")).clicked()
}

fn number(
    ui: &mut Ui,
    param: &Param,
    value: &Value,
    label: &Response,
    width: f32,
    help: &str,
) -> Option<Value> {
    let range = param.slider_range()?;
    let is_whole = matches!(param.domain, Domain::Whole { .. });
    // A costly parameter's value waits in egui's memory for the end of the drag.
    let held_id = ui.scope_id().with("held");
    let held: Option<f64> = ui.data(|data| data.get_temp(held_id)).flatten();
    let before = held.or(value.number())?;
    let mut number = before;

    ui.spacing_mut().slider_width = width - NUMBER_WIDTH - ui.spacing().item_spacing.x;
    ui.spacing_mut().button_padding.x = 2.0;
    let slider =
        Slider::new(&mut number, range.min..=range.max).logarithmic(range.logarithmic).show_value(false);
    let slider = ui.add(slider.clamping(SliderClamping::Edits)).labelled_by(label.id).on_hover_text(help);
    let field = number_field(&mut number, before, param)?;
    let field = ui.add_sized(vec2(NUMBER_WIDTH, ui.spacing().interact_size.y), field).labelled_by(label.id);

    let is_held = param.is_costly && (slider.is_pointer_button_down_on() || field.dragged());
    ui.data_mut(|data| data.insert_temp(held_id, is_held.then_some(number)));
    if is_held {
        return None;
    }
    Some(if is_whole { Value::Whole(number.round() as i64) } else { Value::Real(number) })
}

/// The field beside a slider, which can be typed in or dragged. `before` is the number as the frame began.
fn number_field<'a>(number: &'a mut f64, before: f64, param: &Param) -> Option<DragValue<'a>> {
    let range = param.slider_range()?;
    let [min, max] = param.limits()?;
    let is_whole = matches!(param.domain, Domain::Whole { .. });
    let change_per_point =
        if range.logarithmic { before.max(range.min) / 50.0 } else { (range.max - range.min) / 200.0 };
    let parse = move |text: &str| {
        // The field shows a rounded number, which must not replace the real one just for being clicked.
        if text == brief(before) {
            return Some(before);
        }
        // A comma separates thousands in a whole number, and is the decimal point in any other.
        let in_place_of_comma = if is_whole { "" } else { "." };
        text.trim().replace(',', in_place_of_comma).parse().ok()
    };
    let field = DragValue::new(number)
        .range(min..=max)
        .speed(change_per_point)
        .update_while_editing(false)
        .custom_formatter(move |number, _| brief(if is_whole { number.round() } else { number }))
        .custom_parser(parse);
    Some(field)
}

/// A text field that gives its text when editing ends with a change.
pub fn typed(ui: &mut Ui, label: &Response, current: String, width: f32) -> Option<String> {
    let draft = label.id.with("draft");
    let mut text = ui.data(|data| data.get_temp(draft)).flatten().unwrap_or_else(|| current.clone());
    let field = TextEdit::singleline(&mut text).hint_text("none").align(egui::Align2::LEFT_CENTER);
    let field = ui.add_sized(vec2(width, ui.spacing().interact_size.y), field).labelled_by(label.id);
    let is_editing = field.has_focus();
    ui.data_mut(|data| data.insert_temp(draft, is_editing.then(|| text.clone())));
    let is_cancelled = ui.input(|input| input.key_pressed(egui::Key::Escape));
    (field.lost_focus() && !is_cancelled && text != current).then_some(text)
}
