//! The gas's controls and tools in the window, driven by label with no display.

use egui::accesskit::Role;
use egui::{Key, Pos2, pos2, vec2};
use egui_kittest::kittest::Queryable;
use simdeck::internals::app::Purpose;
use simdeck::sims::{Domain, Kind, Stage, Value};

use super::{cells, hot_cells};
use crate::panels::Panels;
use crate::support::*;

/// Somewhere in the picture, whether or not the plots are showing.
const MIDDLE: Pos2 = pos2(480.0, 600.0);
const UNIFORM: &str = "width=60 height=60 sound_speed=0.3";

fn has_stat(panels: &Panels, name: &str) -> bool {
    panels.run().stat(name).is_ok()
}

#[test]
fn a_control_that_cannot_act_says_why_until_it_can() {
    let mut panels = Panels::paused("gas", "");
    assert!(panels.0.query_by_role_and_label(Role::Slider, "Gamma").is_none());
    assert_eq!(panels.0.query_all_by_label("needs a sound speed").count(), 6);
    panels.slide_to_the_end("Sound speed");
    panels.0.get_all_by_label("needs gamma above 1").next().unwrap();
    panels.slide_to_the_end("Gamma");
    panels.slide_to_the_end("Conduction");
    assert_eq!(panels.param("conduction"), "0.2");
}

#[test]
fn every_live_control_that_is_not_greyed_changes_the_gas() {
    for (scene, settings) in [("gas", "width=48 height=40"), ("gas/wing", "width=60 height=30 gamma=1.4")] {
        let mut run = after(10, &setup(scene, settings));
        let snapshot = run.snapshot().unwrap();
        run.advance(5).unwrap();
        let untouched = hot_cells(&run);
        let kind = Kind::named("gas").unwrap();
        let of_wing =
            kind.part_params.iter().map(|param| param.of_part("wing")).filter(|_| scene == "gas/wing");
        for param in kind.params.iter().chain(of_wing).filter(|param| param.stage == Stage::Live) {
            let value = match (param.domain, param.name) {
                // One takes a file to act, and one another gives the edges that there are.
                (_, "image_as" | "edges_y") => continue,
                (Domain::Choice(choices), _) => Value::Text(choices[choices.len().min(3) - 1].into()),
                (Domain::Switch { .. }, _) => Value::Switch(true),
                _ => Value::Real(param.slider_range().unwrap().max.min(100.0) * 0.75),
            };
            let mut changed = start(&snapshot);
            let is_greyed = changed.sim().why_idle(param, changed.params()).is_some();
            set(&mut changed, param.name, value);
            changed.advance(5).unwrap();
            assert_eq!(hot_cells(&changed) == untouched, is_greyed, "{} in {scene}", param.name);
        }
    }
}

#[test]
fn the_hardest_stir_stays_under_its_top_speed() {
    let mut panels = Panels::paused("gas", &format!("{UNIFORM} fill_chance=1 max_speed=0"));
    panels.click("Stir");
    panels.drag(MIDDLE - vec2(300.0, 0.0), MIDDLE + vec2(300.0, 0.0));
    let fastest = cells(panels.run()).iter().map(|cell| cell[1].hypot(cell[2])).fold(0.0, f32::max);
    assert_near(fastest.into(), 0.6 * 0.3, 1e-6);
}

#[test]
fn an_emitter_in_dense_gas_blows_and_does_not_suck() {
    let mut panels = Panels::paused("gas", &format!("{UNIFORM} fill_chance=1 max_speed=0"));
    panels.click("Emitter");
    panels.slide_to_the_end("Jet speed");
    panels.drag(MIDDLE, MIDDLE + vec2(60.0, 0.0));
    let mass = stat(panels.run(), "mass");
    panels.click("Step");
    assert!(stat(panels.run(), "mass") >= mass * (1.0 - 1e-6));
    assert!(stat(panels.run(), "momentum_y") > 100.0);
}

#[test]
fn a_body_is_placed_dragged_turned_and_undone_and_a_restart_drops_it() {
    let mut panels = Panels::paused("gas", UNIFORM);
    panels.click("Body");
    panels.drag(MIDDLE, MIDDLE);
    assert!(has_stat(&panels, "wing.force_x"));

    panels.drag(MIDDLE, MIDDLE + vec2(0.0, -157.0));
    assert_eq!((panels.param("wing.shift_x"), panels.param("wing.shift_y")), ("0".into(), "10".into()));
    panels.command(Key::Z);
    assert_eq!(panels.param("wing.shift_y"), "0");

    panels.click("Turn");
    panels.drag(MIDDLE + vec2(200.0, 0.0), MIDDLE + vec2(200.0, 200.0));
    assert_near(panels.param("wing.angle").parse().unwrap(), 45.0, 4.0);
    panels.slide_to_the_end("Angle");

    let folder = Folder::new();
    panels.use_file(Purpose::Scene, folder.path("a.toml"));
    let saved = start(&simdeck::Setup::open(&folder.path("a.toml")).unwrap());
    assert!(saved.state().unwrap() == panels.run().state().unwrap());

    panels.press(Key::R);
    assert!(!has_stat(&panels, "wing.force_x"));
}

#[test]
fn a_restart_keeps_the_angle_of_the_scenes_own_wing_and_a_dropped_section_takes_it() {
    let mut panels = Panels::paused("gas/wing", "width=80 height=40");
    panels.slide_to_the_end("Angle");
    panels.press(Key::R);
    assert_eq!(panels.param("wing.angle"), "45");
    let mass = stat(panels.run(), "mass");
    let folder = Folder::new();
    panels.use_file(Purpose::Open, folder.write("fat.dat", "1 0\n.5 .3\n0 0\n.5 -.3\n1 0"));
    assert!(stat(panels.run(), "mass") < mass - 80.0);
    panels.use_file(Purpose::Scene, folder.path("a.toml"));
    let saved = start(&simdeck::Setup::open(&folder.path("a.toml")).unwrap());
    assert!(saved.state().unwrap() == panels.run().state().unwrap());
}

#[test]
fn a_click_places_a_probe_that_is_plotted_and_a_drag_a_line_that_is_exported() {
    let mut panels = Panels::paused("gas", UNIFORM);
    panels.click("Probe");
    panels.drag(MIDDLE, MIDDLE);
    assert!(has_stat(&panels, "probe.pressure"));
    panels.0.get_by_role_and_label(Role::Image, "Stats by step");

    panels.drag(MIDDLE + vec2(-200.0, 100.0), MIDDLE + vec2(200.0, 103.0));
    panels.run_until(|panels| {
        panels.0.query_by_role_and_label(Role::Image, "Values along the lines").is_some()
    });
    let folder = Folder::new();
    panels.use_file(Purpose::Curves, folder.path("a.csv"));
    let table = folder.read("a.csv");
    let heights: Vec<_> =
        table.lines().filter(|row| row.starts_with("probe2,")).map(|row| row.split(',').nth(3)).collect();
    assert!(heights.len() > 20 && heights.iter().all(|height| *height == heights[0]), "{table}");
}
