//! Keyboards of several countries, and trackpads.

use egui::{Event, Key, Modifiers, MouseWheelUnit, pos2, vec2};

use crate::panels::Panels;
use crate::support::*;

impl Panels {
    /// As egui reports a key: `key` is what it typed if egui knows that, and otherwise its place.
    fn type_key(&mut self, text: &str, place: Key, modifiers: Modifiers) {
        let key = Key::from_name(text).unwrap_or(place);
        let event =
            |key, pressed| Event::Key { key, physical_key: Some(place), pressed, repeat: false, modifiers };
        self.0.input_mut().events.push(event(key, true));
        if !modifiers.ctrl {
            self.0.input_mut().events.push(Event::Text(text.into()));
        }
        // With the modifier let go first.
        self.0.input_mut().events.push(event(place, false));
        self.settle();
    }

    fn brush_size(&self) -> f64 {
        use egui_kittest::kittest::{NodeT, Queryable};
        self.0
            .get_by_role_and_label(egui::accesskit::Role::Slider, "Brush radius")
            .accesskit_node()
            .numeric_value()
            .unwrap()
    }

    fn cell_under_pointer(&mut self) -> String {
        use egui_kittest::kittest::{NodeT, Queryable};
        self.0.run_steps(60);
        self.0.hover_at(pos2(300.0, 600.0));
        self.settle();
        self.0.get_by_label_contains("): air").accesskit_node().value().unwrap()
    }
}

#[test]
fn brackets_work_wherever_a_layout_puts_them_and_nowhere_else() {
    let mut panels = Panels::paused("powder", "");
    let ctrl_alt = Modifiers::ALT | Modifiers::CTRL | Modifiers::COMMAND;
    for (layout, text, place, modifiers, factor) in [
        ("French AltGr", "[", Key::Num5, Modifiers::NONE, 0.8),
        ("French AltGr", "]", Key::Minus, Modifiers::NONE, 1.25),
        ("German Option", "[", Key::Num5, Modifiers::ALT, 0.8),
        ("German Ctrl+Alt", "]", Key::Num9, ctrl_alt, 1.25),
        ("Russian", "х", Key::OpenBracket, Modifiers::NONE, 0.8),
        ("German", "ü", Key::OpenBracket, Modifiers::NONE, 1.0),
        ("French", "$", Key::CloseBracket, Modifiers::NONE, 1.0),
        ("French AltGr", "#", Key::Num3, Modifiers::NONE, 1.0),
        ("German AltGr", "@", Key::Q, Modifiers::NONE, 1.0),
    ] {
        let before = panels.brush_size();
        panels.type_key(text, place, modifiers);
        assert_eq!(
            (panels.run().kind().name, panels.param("drain")),
            ("powder", "false".into()),
            "{layout} {text}"
        );
        assert_near(panels.brush_size() / before, factor, 0.05);
    }
}

#[test]
fn letters_and_digits_go_by_what_is_printed_on_the_key() {
    let mut panels = Panels::paused("powder/tiny", "");
    for (text, place, is_open) in
        [("q", Key::A, true), ("a", Key::Q, true), ("й", Key::Q, false), ("Q", Key::Q, true)]
    {
        panels.type_key(text, place, Modifiers::NONE);
        assert_eq!(panels.param("drain"), is_open.to_string(), "{text}");
    }
    for (text, place, name) in
        [("'", Key::Num4, "box"), ("é", Key::Num2, "powder"), ("3", Key::Num3, "precipitate")]
    {
        panels.type_key(text, place, Modifiers::NONE);
        assert_eq!(panels.run().kind().name, name);
    }
}

#[test]
fn two_fingers_pan_a_pinch_zooms_and_a_drag_with_the_command_key_pans_without_drawing() {
    let mut panels = Panels::paused("powder/tiny", "");
    assert_eq!(panels.cell_under_pointer(), "(5, 8): air");
    panels.0.event(Event::MouseWheel {
        unit: MouseWheelUnit::Point,
        delta: vec2(111.0, -111.0),
        phase: egui::TouchPhase::Move,
        source: egui::MouseWheelSource::Trackpad,
        modifiers: Modifiers::NONE,
    });
    assert_eq!(panels.cell_under_pointer(), "(3, 6): air");
    panels.0.event(Event::Zoom(2.0));
    assert_eq!(panels.cell_under_pointer(), "(3, 6): air");

    let button = |x, pressed| Event::PointerButton {
        pos: pos2(x, 600.0),
        button: egui::PointerButton::Primary,
        pressed,
        modifiers: Modifiers::COMMAND,
    };
    for event in [button(300.0, true), Event::PointerMoved(pos2(79.0, 600.0)), button(79.0, false)] {
        panels.0.event_modifiers(event, Modifiers::COMMAND);
    }
    assert_eq!(panels.cell_under_pointer(), "(5, 6): air");
    assert_eq!(stat(panels.run(), "sand"), 0.0);
}
