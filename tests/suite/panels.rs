//! The panels and keys, driven by label with no display.

use std::path::PathBuf;
use std::time::{Duration, Instant};

use egui::accesskit::Role;
use egui::{Event, Key, Modifiers, vec2};
use egui_kittest::Harness;
use egui_kittest::kittest::Queryable;
use simdeck::internals::app::{Deck, Opening, Purpose};
use simdeck::{LazyGpu, Run, Setup};

use crate::support::*;

pub struct Panels(pub Harness<'static, Option<Deck>>);

impl Panels {
    pub fn open(setup: Setup, steps: Option<u64>, paused: bool) -> Self {
        Self::launch(Opening { setup, steps, paused, unsaved_folder: None })
    }

    pub fn launch(opening: Opening) -> Self {
        Self::launch_on(opening, GPU.clone())
    }

    pub fn launch_on(opening: Opening, gpu: LazyGpu) -> Self {
        let mut opening = Some(opening);
        let frame = move |ui: &mut egui::Ui, deck: &mut Option<Deck>| {
            let gpu = gpu.clone();
            deck.get_or_insert_with(|| Deck::new(opening.take().unwrap(), gpu, ui.ctx()).unwrap()).frame(ui);
        };
        Self(
            Harness::builder()
                .with_size(vec2(1280.0, 1400.0))
                .with_step_dt(1.0 / 60.0)
                .build_ui_state(frame, None),
        )
    }

    pub fn paused(target: &str, settings: &str) -> Self {
        Self::open(setup(target, settings), None, true)
    }

    pub fn deck(&mut self) -> &mut Deck {
        self.0.state_mut().as_mut().unwrap()
    }

    /// Runs frames until `holds`. They take next to no time, so how many that is depends on the machine.
    pub fn run_until(&mut self, holds: impl Fn(&mut Self) -> bool) {
        let began = Instant::now();
        while !holds(self) {
            assert!(began.elapsed() < Duration::from_secs(120), "the window hangs");
            self.0.step();
            std::thread::sleep(Duration::from_millis(1));
        }
    }

    /// Runs frames until all that was asked for is done, and shows.
    pub fn settle(&mut self) {
        self.0.run_steps(2);
        self.run_until(|panels| !panels.deck().is_busy());
        // A card takes one frame to find its size, and shows in the next.
        self.0.run_steps(2);
    }

    pub fn command(&mut self, key: Key) {
        self.0.key_press_modifiers(Modifiers::COMMAND, key);
        self.settle();
    }

    pub fn use_file(&mut self, purpose: Purpose, path: PathBuf) {
        self.deck().use_file(purpose, &path);
        self.settle();
    }

    pub fn rewind_to_share(&mut self, share: f32) {
        let timeline = self.0.get_by_role_and_label(Role::Slider, "Timeline").rect();
        self.drag(timeline.right_center(), timeline.left_center().lerp(timeline.right_center(), share));
    }

    pub fn run(&self) -> &Run {
        self.0.state().as_ref().unwrap().tab().run()
    }

    pub fn param(&self, name: &str) -> String {
        self.run().params().text(self.run().params().find(name).unwrap())
    }

    pub fn press(&mut self, key: Key) {
        self.0.key_press(key);
        self.settle();
    }

    pub fn click(&mut self, label: &str) {
        self.0.get_by_role_and_label(Role::Button, label).click();
        self.settle();
    }

    pub fn drag(&mut self, from: egui::Pos2, to: egui::Pos2) {
        self.0.hover_at(from);
        self.0.drag_at(from);
        self.0.hover_at(to);
        self.0.drop_at(to);
        self.settle();
    }

    pub fn slide_to_the_end(&mut self, label: &str) {
        let rail = self.0.get_by_role_and_label(Role::Slider, label).rect();
        self.drag(rail.center(), rail.right_center());
    }
}

#[test]
fn moving_a_gas_slider_changes_the_next_step_and_reset_undoes_it() {
    let mut panels = Panels::paused("gas", "");
    let [mass, momentum] = ["mass", "momentum_x"].map(|name| stat(panels.run(), name));
    panels.slide_to_the_end("Wind");
    assert_eq!(panels.param("wind"), "0.02");
    panels.click("Step");
    assert_near(stat(panels.run(), "momentum_x") - momentum, 0.02 * mass, 1.0);
    panels.click("Reset wind");
    panels.click("Step");
    assert_near(stat(panels.run(), "momentum_x") - momentum, 0.02 * mass, 1.0);
    assert_eq!(panels.run().step(), 2);
}

#[test]
fn a_starting_parameter_restarts_and_one_that_cannot_start_changes_nothing() {
    let mut panels = Panels::paused("precipitate", "");
    panels.press(Key::Period);
    // A click, since a drag would pass through counts that do fit.
    let end = panels.0.get_by_role_and_label(Role::Slider, "Count").rect().right_center() - egui::Vec2::X;
    panels.drag(end, end);
    panels.0.get_by_label_contains("do not fit");
    assert_eq!((panels.run().step(), panels.param("count")), (1, "1500".into()));
    panels.slide_to_the_end("Width");
    assert_eq!((panels.run().step(), panels.param("width")), (0, "2048".into()));
}

#[test]
fn showing_the_panels_changes_no_parameter() {
    for kind in simdeck::sims::KINDS {
        let settings = if kind.name == "gas" { "gravity=0.123456789 width=3000 height=2" } else { "" };
        let mut panels = Panels::paused(kind.name, settings);
        panels.0.run_steps(3);
        let expected = setup(kind.name, settings).params;
        assert!(
            kind.params.iter().all(|param| panels.run().params().get(param) == expected.get(param)),
            "{}",
            kind.name
        );
    }
}

#[test]
fn the_window_stops_at_steps_with_the_same_bits_as_run() {
    for kind in simdeck::sims::KINDS {
        let mut panels = Panels::open(setup(kind.name, ""), Some(7), false);
        panels.run_until(|panels| !panels.deck().tab().is_running());
        panels.0.run_steps(9);
        assert_eq!(panels.run().step(), 7);
        assert!(
            panels.run().sim().state().unwrap() == after(7, &setup(kind.name, "")).sim().state().unwrap()
        );
    }
}

#[test]
fn digits_go_by_physical_key_and_each_tab_keeps_its_state() {
    let mut panels = Panels::paused("box", "");
    panels.press(Key::Period);
    let azerty_3 = Event::Key {
        key: Key::Quote,
        physical_key: Some(Key::Num3),
        pressed: true,
        repeat: false,
        modifiers: Modifiers::NONE,
    };
    panels.0.event(azerty_3);
    panels.settle();
    assert_eq!(panels.run().kind().name, "precipitate");
    panels.press(Key::Num4);
    assert_eq!((panels.run().kind().name, panels.run().step()), ("box", 1));
    panels.press(Key::R);
    assert_eq!((panels.run().step(), panels.run().seed()), (0, 1));
}

#[test]
fn keys_do_not_fire_in_a_text_field() {
    let mut panels = Panels::paused("box", "");
    panels.0.get_by_role_and_label(Role::TextInput, "Seed").click();
    panels.0.run_steps(2);
    panels.press(Key::Num2);
    panels.0.event(Event::Text("2".into()));
    panels.press(Key::Enter);
    assert_eq!((panels.run().kind().name, panels.run().seed()), ("box", 12));
}

#[test]
fn space_spawns_and_repeats_and_q_opens_the_drain() {
    let mut panels = Panels::paused("powder/tiny", "");
    panels.press(Key::Space);
    assert_eq!(stat(panels.run(), "sand"), 5.0);
    panels.0.key_down(Key::Space);
    panels.0.run_steps(40);
    panels.settle();
    assert_eq!(stat(panels.run(), "sand"), 17.0);
    panels.press(Key::Q);
    assert_eq!(panels.param("drain"), "true");
}

#[test]
fn a_drag_paints_without_gaps_while_paused() {
    let mut panels = Panels::paused("powder/tiny", "");
    panels.click("Water");
    panels.drag(egui::pos2(20.0, 700.0), egui::pos2(950.0, 700.0));
    assert_eq!(stat(panels.run(), "water"), 17.0);
}
