//! The window's frames never block, and its slow work can be cancelled.

use egui::accesskit::Role;
use egui::{Key, pos2};
use egui_kittest::kittest::Queryable;
use simdeck::internals::app::{Opening, Purpose};
use simdeck::internals::base::pending::blocking_waits;

use crate::panels::Panels;
use crate::support::*;

fn run_for(panels: &mut Panels, steps: u64) {
    let end = panels.run().step() + steps;
    if !panels.deck().tab().is_running() {
        panels.0.key_press(Key::P);
    }
    panels.run_until(|panels| panels.run().step() >= end);
    panels.0.key_press(Key::P);
    panels.settle();
}

/// On a device of its own, so that every shader has yet to be compiled.
fn cold_panels(target: &str) -> Panels {
    let opening = Opening { setup: setup(target, ""), steps: None, paused: true, unsaved_folder: None };
    Panels::launch_on(opening, simdeck::LazyGpu::default())
}

#[test]
fn the_count_sees_each_kind_of_blocking_call() {
    let mut run = start(&setup("gas", ""));
    let mut before = blocking_waits();
    let mut has_waited = || std::mem::replace(&mut before, blocking_waits()) < blocking_waits();
    run.advance(1).unwrap();
    assert!(has_waited());
    run.sim().state().unwrap();
    assert!(has_waited());
    GPU.get().unwrap().wait().unwrap();
    assert!(has_waited());
    drop(run.sim().measure());
    assert!(!has_waited());
}

#[test]
fn drawing_hovering_plotting_undoing_rewinding_saving_and_opening_never_wait() {
    let folder = Folder::new();
    let mut panels = cold_panels("gas/shock-tube");
    let waits_at_launch = blocking_waits();
    let gas_tools = ["Inject", "Dye", "Attract", "Obstacle", "Emitter"];
    let powder_tools = ["Water", "Fill", "Pick", "Copy", "Paste"];
    for (key, tools) in [(Key::Num1, gas_tools), (Key::Num2, powder_tools)] {
        panels.0.key_press(key);
        panels.run_until(|panels| panels.0.query_by_role_and_label(Role::Button, tools[0]).is_some());
        run_for(&mut panels, 5);
        if panels.0.query_by_label("Stats by step").is_none() {
            panels.press(Key::G);
        }
        for tool in tools {
            panels.click(tool);
            panels.drag(pos2(300.0, 560.0), pos2(420.0, 570.0));
            run_for(&mut panels, 3);
        }
        panels.press(Key::Space);
        panels.0.hover_at(pos2(400.0, 560.0));
        panels.settle();
        panels.0.get_by_label_contains("): ");
        let end = panels.run().step();
        for key in [Key::Z, Key::Z, Key::Y, Key::Y] {
            panels.command(key);
        }
        panels.rewind_to_share(0.3);
        assert!((1..end).contains(&panels.run().step()));
        let name = panels.run().kind().name;
        for purpose in [
            Purpose::Snapshot,
            Purpose::Scene,
            Purpose::Data,
            Purpose::Plot,
            Purpose::Picture,
            Purpose::Video,
        ] {
            panels.use_file(purpose, folder.path(name));
        }
        panels.press(Key::Period);
        panels.press(Key::R);
        for extension in ["simdeck", "toml", "npy", "png"] {
            panels.use_file(Purpose::Open, folder.path(name).with_extension(extension));
        }
        panels.command(Key::Z);
    }
    panels.press(Key::Num1);
    panels.slide_to_the_end("Height");
    for key in [Key::Num3, Key::Num4, Key::Num5] {
        panels.press(key);
    }
    assert_eq!(blocking_waits(), waits_at_launch);
    assert_eq!(folder.names().len(), 2 * 6);
}

#[test]
fn the_stats_that_show_are_stamped_with_the_step_that_they_are_of() {
    let mut panels = Panels::open(setup("gas", ""), Some(40), false);
    let mut seen = std::collections::BTreeMap::new();
    while panels.deck().tab().is_running() || panels.deck().is_busy() {
        panels.0.step();
        let (step, stats) = panels.deck().tab().stats();
        seen.insert(step, stats.to_vec());
    }
    panels.settle();
    assert_eq!(panels.deck().tab().stats().0, 40);
    assert!(seen.len() > 1);
    for (step, stats) in seen {
        assert_eq!(stats, after(step, &setup("gas", "")).stats().unwrap());
    }
}

#[cfg(unix)]
#[test]
fn a_slow_open_shows_progress_and_can_be_cancelled() {
    let folder = Folder::new();
    // Reading a pipe that no one writes to takes for ever.
    succeeds(std::process::Command::new("mkfifo").arg(folder.path("slow.toml")));
    let mut panels = Panels::paused("box", "");
    panels.deck().use_file(Purpose::Open, &folder.path("slow.toml"));
    panels.0.key_press(Key::Period);
    panels.run_until(|panels| panels.0.query_by_label("Opening slow.toml").is_some());
    assert_eq!(panels.run().step(), 1, "the keys still work");
    panels.0.run_steps(3);
    panels.click("Cancel");
    folder.write("slow.toml", "sim = 'box'\nparams.count = 5");
    panels.settle();
    assert_eq!(panels.param("count"), "1000");
}

#[test]
fn a_cancelled_save_leaves_the_old_file_and_no_draft() {
    use simdeck::internals::base::job::Job;
    let folder = Folder::new();
    let path = folder.write("a.simdeck", "old");
    let snapshot = start(&setup("gas", "")).snapshot().unwrap();
    let (go, told_to_go) = std::sync::mpsc::channel();
    let (started, has_started) = std::sync::mpsc::channel();
    let job = Job::spawn(async move {
        started.send(())?;
        told_to_go.recv()?;
        simdeck::internals::documents::export(&path, &snapshot)
    });
    has_started.recv().unwrap();
    job.cancel();
    go.send(()).unwrap();
    assert!(format!("{:#}", job.into_pending().wait().unwrap_err()).contains("cancelled"));
    assert_eq!((folder.names(), folder.read("a.simdeck")), (vec!["a.simdeck".into()], "old".into()));
}
