//! Editing, undo and files, through the panels.

use egui::accesskit::Role;
use egui::{Key, pos2};
use egui_kittest::kittest::Queryable;
use simdeck::app::{Opening, Purpose};
use simdeck::{Overrides, Setup};

use crate::panels::Panels;
use crate::support::*;

impl Panels {
    /// Drags between two cells of `powder/tiny`, which are 55 points apart.
    pub fn drag_cells(&mut self, from: [f32; 2], to: [f32; 2]) {
        let [from, to] = [from, to].map(|[x, y]| pos2(484.0 + 55.3 * (x - 8.0), 702.0 - 55.3 * (y - 6.0)));
        self.drag(from, to);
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
fn a_restart_and_a_load_can_be_undone_and_a_bad_file_changes_nothing() {
    let (folder, mut panels) = (Folder::new(), Panels::paused("powder/tiny", ""));
    panels.press(Key::Space);
    panels.use_file(Purpose::Snapshot, folder.path("five"));
    panels.press(Key::Space);
    panels.press(Key::R);
    panels.use_file(Purpose::Open, folder.path("five.simdeck"));
    panels.press(Key::P);
    panels.use_file(Purpose::Open, folder.write("bad.toml", "sim = 'box'\nparams.count = -1"));
    panels.0.get_by_label_contains("`count` must be");
    for expected in [5.0, 0.0, 10.0] {
        assert_eq!(stat(panels.run(), "sand"), expected);
        panels.command(Key::Z);
    }
}

#[test]
fn drawn_work_is_kept_at_closing_and_offered_at_the_next_launch() {
    let folder = Folder::new();
    let launch = || {
        Panels::launch(Opening {
            setup: setup("powder/tiny", ""),
            steps: None,
            paused: true,
            unsaved_folder: Some(folder.path("")),
        })
    };
    let close = |mut panels: Panels| panels.deck().close().unwrap();
    close(launch());
    assert_eq!(folder.names(), [""; 0]);
    let mut panels = launch();
    panels.press(Key::Space);
    close(panels);
    close(launch());
    let mut panels = launch();
    panels.click("Open powder");
    assert_eq!(stat(panels.run(), "sand"), 5.0);
    close(panels);
    assert_eq!(folder.names().len(), 1, "until it is saved or discarded");
    launch().click("Discard");
    assert_eq!(folder.names(), [""; 0]);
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
fn drawing_that_was_rewound_past_or_restarted_is_still_saved_and_kept() {
    let (folder, unsaved) = (Folder::new(), Folder::new());
    let opening = Opening {
        setup: setup("powder/tiny", ""),
        steps: None,
        paused: true,
        unsaved_folder: Some(unsaved.path("")),
    };
    let mut panels = Panels::launch(opening);
    let draw_and_rewind = |panels: &mut Panels| {
        [Key::Period, Key::Space, Key::Period].into_iter().for_each(|key| panels.press(key));
        panels.rewind_to_share(0.0);
    };
    draw_and_rewind(&mut panels);
    panels.use_file(Purpose::Scene, folder.path("a.toml"));
    assert_eq!(folder.json("run a.toml --steps 2")["stats"]["sand"], 5);
    panels.press(Key::R);
    draw_and_rewind(&mut panels);
    panels.press(Key::R);
    draw_and_rewind(&mut panels);
    panels.deck().close().unwrap();
    let kept: Vec<_> = unsaved
        .names()
        .iter()
        .map(|name| unsaved.json(&format!("run {name} --steps 0"))["stats"]["sand"].clone())
        .collect();
    assert_eq!(kept, [5, 5]);
}

#[test]
fn clicking_a_number_and_leaving_it_changes_nothing() {
    let mut panels = Panels::paused("box", "");
    panels.0.get_by_role_and_label(Role::SpinButton, "Dt").click();
    panels.0.run_steps(2);
    panels.press(Key::Enter);
    assert_eq!(panels.param("dt"), (1.0f64 / 60.0).to_string());
}
