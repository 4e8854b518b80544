//! Editing, undo and files, through the panels.

use egui::accesskit::Role;
use egui::{Event, Key, Modifiers, pos2};
use egui_kittest::kittest::{NodeT, Queryable};
use simdeck::internals::app::Purpose;
use simdeck::sims::Edit;
use simdeck::{Overrides, Setup};

use crate::panels::Panels;
use crate::support::*;

/// The cells of `powder/tiny` are 55 points apart.
fn cell_on_screen([x, y]: [f32; 2]) -> egui::Pos2 {
    pos2(484.0 + 55.3 * (x - 8.0), 702.0 - 55.3 * (y - 6.0))
}

impl Panels {
    pub fn drag_cells(&mut self, from: [f32; 2], to: [f32; 2]) {
        self.drag(cell_on_screen(from), cell_on_screen(to));
    }
}

#[test]
fn every_gesture_works_while_paused_and_is_one_undo() {
    let mut panels = Panels::paused("powder/tiny", "");
    let sand_after = |panels: &mut Panels, gesture, from, to| {
        panels.click(gesture);
        panels.drag_cells(from, to);
        stat(panels.run(), "sand")
    };
    assert_eq!(sand_after(&mut panels, "Box", [1.0, 1.0], [3.0, 2.0]), 6.0);
    assert_eq!(sand_after(&mut panels, "Line", [0.0, 10.0], [16.0, 10.0]), 23.0);
    assert_eq!(sand_after(&mut panels, "Fill", [5.0, 12.0], [5.0, 12.0]), 57.0);
    assert_eq!(sand_after(&mut panels, "Copy", [1.0, 1.0], [3.0, 2.0]), 57.0);
    panels.press(Key::T);
    assert_eq!(sand_after(&mut panels, "Paste", [10.0, 5.0], [10.0, 5.0]), 63.0);
    assert!(panels.run().sim().probe(glam::dvec2(10.5, 6.5)).unwrap().unwrap().ends_with("sand"));
    panels.click("Water");
    sand_after(&mut panels, "Pick", [1.0, 1.0], [1.0, 1.0]);
    panels.0.get_by_label("Square brush").click();
    panels.press(Key::CloseBracket);
    (0..4).for_each(|_| panels.press(Key::CloseBracket));
    assert_eq!(sand_after(&mut panels, "Brush", [13.0, 2.0], [14.0, 2.0]), 75.0);
    for expected in [63.0, 57.0, 23.0, 6.0, 0.0] {
        panels.command(Key::Z);
        assert_eq!(stat(panels.run(), "sand"), expected);
    }
    panels.command(Key::Y);
    assert_eq!(stat(panels.run(), "sand"), 6.0);
}

#[test]
fn painting_fills_only_air_unless_asked_and_cut_moves_a_piece() {
    let mut panels = Panels::paused("powder/tiny", "");
    let counts_after = |panels: &mut Panels, buttons: &[&str], from, to| {
        for button in buttons {
            panels.click(button);
        }
        panels.drag_cells(from, to);
        ["glass", "water", "oil"].map(|material| stat(panels.run(), material))
    };
    assert_eq!(counts_after(&mut panels, &["Glass", "Box"], [2.0, 2.0], [4.0, 3.0]), [6.0, 0.0, 0.0]);
    assert_eq!(counts_after(&mut panels, &["Water"], [1.0, 2.0], [5.0, 3.0]), [6.0, 4.0, 0.0]);
    assert_eq!(counts_after(&mut panels, &["Oil", "Same"], [1.0, 2.0], [6.0, 2.0]), [6.0, 2.0, 2.0]);
    assert_eq!(counts_after(&mut panels, &["Anything"], [1.0, 3.0], [2.0, 3.0]), [5.0, 1.0, 4.0]);
    assert_eq!(counts_after(&mut panels, &["Cut"], [1.0, 2.0], [3.0, 3.0]), [2.0, 1.0, 1.0]);
    assert_eq!(counts_after(&mut panels, &[], [12.0, 2.0], [12.0, 2.0]), [5.0, 1.0, 4.0]);
    // The centres within an ellipse of 7 by 5 cells make rows of 5, 7, 7, 7 and 5.
    assert_eq!(counts_after(&mut panels, &["Water", "Ellipse"], [2.0, 6.0], [8.0, 10.0])[1], 1.0 + 31.0);
}

#[test]
fn with_shift_the_brush_goes_straight_whatever_path_the_pointer_takes() {
    let mut panels = Panels::paused("powder/tiny", "");
    let button = |pos, pressed| Event::PointerButton {
        pos,
        button: egui::PointerButton::Primary,
        pressed,
        modifiers: Modifiers::SHIFT,
    };
    let [from, via, to] = [[2.0, 3.0], [6.0, 11.0], [10.0, 3.0]].map(cell_on_screen);
    let path = [Event::PointerMoved(via), Event::PointerMoved(to), button(to, false)];
    for event in [Event::PointerMoved(from), button(from, true)].into_iter().chain(path) {
        panels.0.event(event);
        panels.settle();
    }
    assert_eq!(stat(panels.run(), "sand"), 9.0);
}

#[test]
fn the_hand_needs_physics_whose_switch_can_be_undone() {
    let mut panels = Panels::paused("powder/tiny", "");
    let can_use_hand = |panels: &Panels| !panels.0.get_by_label("Hand").accesskit_node().is_disabled();
    assert!(!can_use_hand(&panels));
    panels.press(Key::Space);
    panels.0.get_by_role_and_label(Role::CheckBox, "Physics").click();
    panels.settle();
    assert!(can_use_hand(&panels));
    panels.command(Key::Z);
    assert!(!can_use_hand(&panels));
    assert_eq!(stat(panels.run(), "sand"), 5.0);
}

#[test]
fn a_restart_and_a_load_can_be_undone_and_a_bad_file_changes_nothing() {
    let (folder, mut panels) = (Folder::new(), Panels::paused("powder/tiny", ""));
    panels.press(Key::Space);
    panels.use_file(Purpose::Snapshot, folder.path("five"));
    panels.press(Key::Space);
    panels.press(Key::R);
    panels.use_file(Purpose::Open, folder.path("five.simdeck"));
    panels.use_file(Purpose::Open, folder.write("bad.toml", "sim = 'box'\nparams.count = -1"));
    panels.0.get_by_label_contains("`count` must be");
    for expected in [5.0, 0.0, 10.0] {
        assert_eq!(stat(panels.run(), "sand"), expected);
        panels.command(Key::Z);
    }
}

#[test]
fn an_open_scene_reloads_when_its_file_changes() {
    let folder = Folder::new();
    let path = folder.write("a.toml", "sim = 'box'\nparams.count = 5");
    let overrides = Overrides { settings: vec![("speed".into(), "3".into())], ..Overrides::default() };
    let mut panels =
        Panels::open(Setup::open(&path).unwrap().with_overrides(&overrides).unwrap(), None, true);
    let seed = panels.run().seed();
    folder.write("a.toml", "sim = 'box'\nparams.count = 77");
    panels.run_until(|panels| panels.param("count") == "77");
    assert_eq!((panels.run().seed(), panels.param("speed")), (seed, "3".into()));
}

#[test]
fn the_window_records_every_step_scrubs_back_and_exports_its_plot() {
    let (folder, mut panels) =
        (Folder::new(), Panels::open(setup("precipitate/seeding", ""), Some(12), true));
    panels.use_file(Purpose::Video, folder.path("a.gif"));
    panels.press(Key::P);
    panels.run_until(|panels| !panels.deck().tab().is_running());
    panels.settle();
    panels.click("Stop recording");
    assert_eq!(crate::videos::probe(&folder.path("a.gif")), "960,480,13");
    panels.use_file(Purpose::Plot, folder.path("a.csv"));
    assert!(folder.read("a.csv").ends_with("\n12,4000,0,0,0\n"));
    panels.rewind_to_share(0.5);
    assert_eq!(panels.run().step(), 6);
}

#[test]
fn the_boxs_ground_follows_a_drag() {
    let mut panels = Panels::paused("box", "");
    panels.drag(pos2(800.0, 900.0), pos2(900.0, 720.0));
    assert_near(panels.param("ground_x").parse().unwrap(), -0.5, 0.1);
}

#[test]
fn clicking_a_number_and_leaving_it_changes_nothing() {
    let mut panels = Panels::paused("box", "");
    panels.0.get_by_role_and_label(Role::SpinButton, "Dt").click();
    panels.0.run_steps(2);
    panels.press(Key::Enter);
    assert_eq!(panels.param("dt"), (1.0f64 / 60.0).to_string());
}

#[test]
fn what_was_saved_while_paused_opens_paused_as_it_was() {
    let folder = Folder::new();
    let mut panels = Panels::paused("powder/tiny", "");
    panels.press(Key::Period);
    panels.drag_cells([3.0, 9.0], [9.0, 9.0]);
    let drawn = panels.run().state().unwrap();
    panels.use_file(Purpose::Snapshot, folder.path("a.simdeck"));
    panels.use_file(Purpose::Scene, folder.path("a.toml"));
    for name in ["a.simdeck", "a.toml"] {
        panels.use_file(Purpose::Open, folder.path(name));
        for panels in [&mut panels, &mut Panels::open(Setup::open(&folder.path(name)).unwrap(), None, false)]
        {
            panels.run_until(|panels| !panels.deck().tab().is_running());
            assert!(panels.run().state().unwrap() == drawn, "{name}");
        }
    }
}

#[test]
fn undoing_a_load_brings_back_the_pace_the_reset_values_and_the_tool() {
    let folder = Folder::new();
    let pace = |panels: &Panels| {
        panels.0.get_by_role_and_label(Role::Slider, "Speed").accesskit_node().numeric_value()
    };
    let mut panels = Panels::paused("gas", "");
    panels.use_file(
        Purpose::Open,
        std::path::Path::new(env!("CARGO_MANIFEST_DIR")).join("assets/scenes/gas/wind-tunnel.toml"),
    );
    assert_eq!(pace(&panels), Some(240.0));
    panels.command(Key::Z);
    assert_eq!(pace(&panels), Some(30.0));
    assert!(panels.0.query_all_by_label_contains("Reset ").next().is_none());

    folder.write("m.toml", "[goo]\nid = 200\nkind = 'liquid'\ncolour = '#00ff00'\n[gum]\nid = 201\nkind = 'solid'\ncolour = '#00ffff'");
    let mut panels = Panels::paused("powder/tiny", "");
    panels.click("Oil");
    panels.use_file(
        Purpose::Open,
        folder.write("s.toml", "sim = 'powder'\npause_at = 0\nparams.materials = 'm.toml'"),
    );
    panels.click("Erase");
    panels.command(Key::Z);
    panels.press(Key::Space);
    assert_eq!(stat(panels.run(), "oil"), 5.0);
}

#[test]
fn a_box_from_a_file_restarts_under_a_ground_that_has_been_tilted() {
    let folder = Folder::new();
    let input = folder.write("p.csv", "x,y,vx,vy\n0.9,0.01,0,1\n-0.9,0.01,0,1");
    let mut panels = Panels::open(setup("box", "").with_input(&input).unwrap(), None, true);
    panels.slide_to_the_end("Ground x");
    let tilted = panels.run().state().unwrap();
    panels.press(Key::Period);
    for _ in 0..2 {
        panels.press(Key::R);
        assert_eq!((panels.run().step(), panels.param("ground_x")), (0, "2".into()));
        assert!(panels.run().state().unwrap() == tilted);
    }
}

#[test]
fn a_stroke_lands_in_the_tab_that_it_was_drawn_in_however_slow_the_frame() {
    let mut panels = Panels::paused("powder/tiny", "");
    panels.0.key_press(Key::Num1);
    panels.run_until(|panels| panels.run().kind().name == "gas");
    panels.press(Key::P);
    let mass = stat(panels.run(), "mass");
    let pos = pos2(484.0, 700.0);
    let click = |pressed| Event::PointerButton {
        pos,
        button: egui::PointerButton::Primary,
        pressed,
        modifiers: Modifiers::NONE,
    };
    let two = Event::Key {
        key: Key::Num2,
        physical_key: None,
        pressed: true,
        repeat: false,
        modifiers: Modifiers::NONE,
    };
    panels.0.input_mut().events.extend([Event::PointerMoved(pos), click(true), click(false), two]);
    panels.settle();
    assert_eq!((panels.run().kind().name, stat(panels.run(), "sand")), ("powder", 0.0));
    panels.press(Key::Num1);
    assert!(stat(panels.run(), "mass") > mass + 100.0);
}

#[test]
fn a_large_photo_takes_no_more_room_in_a_scene_than_the_grid_shows() {
    let folder = Folder::new();
    let noise = |x: u32, y: u32| {
        image::Rgb([0, 8, 16].map(|shift| (simdeck::random::hash(x.into(), y.into()) >> shift) as u8))
    };
    image::RgbImage::from_fn(1500, 1000, noise).save(folder.path("photo.png")).unwrap();
    let mut panels = Panels::paused("gas", "");
    for _ in 0..2 {
        panels.use_file(Purpose::Open, folder.path("photo.png"));
    }
    let mut direct = start(&setup("gas", ""));
    direct.apply(&Edit::Picture(image::open(folder.path("photo.png")).unwrap().into_rgba8().into())).unwrap();
    assert!(panels.run().state().unwrap() == direct.state().unwrap());
    panels.use_file(Purpose::Scene, folder.path("a.toml"));
    assert!(folder.read("a.toml").len() < 2 * 200 * 200 * 6);
    assert!(start(&Setup::open(&folder.path("a.toml")).unwrap()).state().unwrap() == direct.state().unwrap());
}

#[test]
fn an_order_in_a_match_with_an_outside_bot_stands_with_a_notice() {
    let blue = format!("exec:'{}' bot idle", env!("CARGO_BIN_EXE_simdeck"));
    let mut panels = Panels::open(setup("pushers/play", "").with("blue", blue).unwrap(), None, true);
    panels.drag(pos2(300.0, 900.0), pos2(400.0, 800.0));
    panels.press(Key::Period);
    panels.command(Key::Z);
    panels.0.get_by_label_contains("an order cannot be undone");
    assert_eq!(panels.run().step(), 1);
    panels.rewind_to_share(0.0);
    assert_eq!(panels.run().step(), 0);
    panels.press(Key::R);
    panels.command(Key::Z);
    panels.press(Key::Period);
    assert_eq!(
        (panels.run().step(), panels.run().is_over()),
        (1, true),
        "the match that was left is a recording"
    );
}
