//! Drawn work that was not saved is kept, whatever is done and however the window ends.

use egui::Key;
use egui_kittest::kittest::Queryable;
use simdeck::internals::app::{Opening, Purpose};
use simdeck::internals::documents::kept::KeptFolder;
use simdeck::{LazyGpu, Setup};

use crate::panels::Panels;
use crate::support::*;

/// `powder/tiny`, paused, where Space draws five grains.
fn launch(folder: &Folder) -> Panels {
    launch_on(folder, GPU.clone())
}

fn launch_on(folder: &Folder, gpu: LazyGpu) -> Panels {
    let opening = Opening {
        setup: setup("powder/tiny", ""),
        steps: None,
        paused: true,
        unsaved_folder: Some(folder.path("")),
    };
    Panels::launch_on(opening, gpu)
}

fn press_all(panels: &mut Panels, keys: &[Key]) {
    for key in keys {
        panels.press(*key);
    }
}

fn close(mut panels: Panels) {
    panels.deck().close().unwrap();
}

fn wait_for_autosave(panels: &mut Panels) {
    panels.run_until(|panels| !panels.deck().is_writing());
}

/// The grains that the strokes of each piece of kept work leave, the oldest first.
fn kept_grains(folder: &Folder) -> Vec<f64> {
    let offers = KeptFolder::new(folder.path("")).offers();
    let grains = |scene: Setup| {
        stat(&after(scene.presentation.pause_at.unwrap() - scene.first_step(), &scene), "sand")
    };
    offers.iter().rev().map(|work| grains(Setup::open(&work.scene()).unwrap())).collect()
}

#[test]
fn work_is_offered_at_each_launch_until_it_is_saved() {
    let (folder, elsewhere) = (Folder::new(), Folder::new());
    close(launch(&folder));
    assert_eq!(folder.names(), [""; 0]);
    let mut panels = launch(&folder);
    press_all(&mut panels, &[Key::Space, Key::Period, Key::Period]);
    let left = panels.run().state().unwrap();
    close(panels);
    close(launch(&folder));

    let mut panels = launch(&folder);
    panels.click("Open powder");
    panels.0.run_steps(9);
    assert!(panels.run().state().unwrap() == left && panels.run().step() == 2);
    close(panels);
    assert_eq!(kept_grains(&folder), [5.0]);

    let mut panels = launch(&folder);
    panels.click("Open powder");
    panels.use_file(Purpose::Snapshot, elsewhere.path("mine.simdeck"));
    close(panels);
    assert_eq!(folder.names(), [""; 0]);
}

#[test]
fn after_a_crash_the_strokes_are_replayed_up_to_the_last() {
    let folder = Folder::new();
    let mut panels = launch(&folder);
    press_all(&mut panels, &[Key::Space, Key::Period, Key::Period, Key::Space]);
    let drawn = panels.run().state().unwrap();
    wait_for_autosave(&mut panels);
    drop(panels);
    let mut panels = launch(&folder);
    panels.click("Open powder");
    assert!(panels.run().state().unwrap() == drawn && !panels.deck().tab().is_running());
}

#[test]
fn work_that_is_added_to_kept_work_takes_its_place() {
    let folder = Folder::new();
    for grains in [5.0, 10.0, 15.0] {
        let mut panels = launch(&folder);
        if grains > 5.0 {
            panels.click("Open powder");
        }
        press_all(&mut panels, &[Key::Period, Key::Space]);
        close(panels);
        assert_eq!(kept_grains(&folder), [grains]);
    }
}

/// Leaves five grains, drawn at step 2, as a crash does.
fn crash_after_drawing(folder: &Folder) {
    let mut panels = launch(folder);
    press_all(&mut panels, &[Key::Period, Key::Period, Key::Space]);
    wait_for_autosave(&mut panels);
}

#[test]
fn kept_work_stays_when_what_is_saved_of_it_lacks_the_drawing() {
    let changes: [fn(&mut Panels); 3] = [
        |panels| panels.rewind_to_share(0.0),
        |panels| panels.press(Key::R),
        |panels| {
            panels.slide_to_the_end("Width");
            press_all(panels, &[Key::Period; 3]);
        },
    ];
    for change in changes {
        let (folder, elsewhere) = (Folder::new(), Folder::new());
        crash_after_drawing(&folder);
        let mut panels = launch(&folder);
        panels.click("Open powder");
        change(&mut panels);
        panels.use_file(Purpose::Snapshot, elsewhere.path("a.simdeck"));
        close(panels);
        assert_eq!(kept_grains(&folder), [5.0]);
    }
}

#[test]
fn drawing_in_the_past_of_kept_work_makes_a_second_piece_that_opens_as_it_was_seen() {
    let folder = Folder::new();
    crash_after_drawing(&folder);
    let mut panels = launch(&folder);
    panels.run_until(|panels| panels.0.query_by_label("drawn up to step 2").is_some());
    panels.click("Open powder");
    panels.rewind_to_share(0.0);
    press_all(&mut panels, &[Key::Space, Key::Space, Key::Space]);
    let seen = stat(panels.run(), "sand");
    close(panels);
    assert!(seen > 5.0);
    assert_eq!(kept_grains(&folder), [5.0, seen]);
}

#[test]
fn work_that_one_window_has_opened_is_neither_offered_nor_deleted_by_another() {
    let folder = Folder::new();
    crash_after_drawing(&folder);
    let mut first = launch(&folder);
    let mut earlier = launch(&folder);
    first.click("Open powder");
    assert!(launch(&folder).0.query_by_label("Open powder").is_none());
    earlier.click("Discard…");
    earlier.click("Delete");
    close(first);
    assert_eq!(kept_grains(&folder), [5.0]);
}

#[test]
fn work_survives_a_change_in_the_past_that_is_undone() {
    let folder = Folder::new();
    let mut panels = launch(&folder);
    press_all(&mut panels, &[Key::Space, Key::Period, Key::Period, Key::Period]);
    panels.rewind_to_share(0.34);
    panels.press(Key::Q);
    panels.command(Key::Z);
    panels.press(Key::R);
    close(panels);
    assert_eq!(kept_grains(&folder), [5.0]);
}

#[test]
fn an_edit_that_is_redone_after_a_save_is_kept_and_one_that_stays_undone_is_not() {
    for (is_redone, kept) in [(true, vec![10.0]), (false, vec![])] {
        let (folder, elsewhere) = (Folder::new(), Folder::new());
        let mut panels = launch(&folder);
        press_all(&mut panels, &[Key::Space, Key::Space]);
        wait_for_autosave(&mut panels);
        panels.command(Key::Z);
        panels.use_file(Purpose::Snapshot, elsewhere.path("a.simdeck"));
        if is_redone {
            panels.command(Key::Y);
        }
        close(panels);
        assert_eq!(kept_grains(&folder), kept);
    }
}

#[test]
fn work_survives_any_number_of_restarts() {
    let folder = Folder::new();
    let mut panels = launch(&folder);
    panels.press(Key::Space);
    press_all(&mut panels, &[Key::R; 105]);
    close(panels);
    assert_eq!(kept_grains(&folder), [5.0]);
}

#[test]
fn work_that_was_rewound_past_is_in_a_saved_scene_and_otherwise_kept() {
    let (folder, elsewhere) = (Folder::new(), Folder::new());
    let mut panels = launch(&folder);
    let draw_and_rewind = |panels: &mut Panels| {
        press_all(panels, &[Key::Period, Key::Space, Key::Period]);
        panels.rewind_to_share(0.0);
    };
    draw_and_rewind(&mut panels);
    panels.use_file(Purpose::Scene, elsewhere.path("a.toml"));
    assert_eq!(elsewhere.json("run a.toml --steps 2")["stats"]["sand"], 5);
    for _ in 0..2 {
        panels.press(Key::R);
        draw_and_rewind(&mut panels);
    }
    close(panels);
    assert_eq!(kept_grains(&folder), [5.0, 5.0]);
}

#[test]
fn work_is_unsaved_again_when_its_file_is_saved_over() {
    let (folder, elsewhere) = (Folder::new(), Folder::new());
    let mut panels = launch(&folder);
    panels.press(Key::Space);
    panels.use_file(Purpose::Snapshot, elsewhere.path("a.simdeck"));
    panels.press(Key::R);
    panels.use_file(Purpose::Snapshot, elsewhere.path("a.simdeck"));
    close(panels);
    assert_eq!(kept_grains(&folder), [5.0]);
}

/// Release 0.1.0 kept one snapshot, named like this.
fn keep_as_released(folder: &Folder, number: u64) -> String {
    let name = format!("{}-powder.simdeck", 1_790_000_000_000_000 + number);
    folder.write(&name, include_bytes!("../stored/v1-powder.simdeck"));
    name
}

#[test]
fn released_work_is_offered_and_saving_over_it_leaves_the_file() {
    let folder = Folder::new();
    let name = keep_as_released(&folder, 0);
    let mut panels = launch(&folder);
    panels.click("Open powder");
    panels.press(Key::Period);
    panels.press(Key::Space);
    let drawn = panels.run().state().unwrap();
    panels.use_file(Purpose::Snapshot, folder.path(&name));
    close(panels);
    assert_eq!(folder.names(), [name.as_str()]);
    assert!(start(&Setup::open(&folder.path(&name)).unwrap()).state().unwrap() == drawn);
}

#[test]
fn discard_asks_first_and_deletes_only_what_shows() {
    let folder = Folder::new();
    let names: Vec<_> = (0..7).map(|number| keep_as_released(&folder, number)).collect();
    let mut panels = launch(&folder);
    panels.click("Discard…");
    panels.click("Keep");
    assert_eq!(folder.names(), names);
    panels.click("Discard…");
    panels.0.get_by_label("Delete these 5 for good?");
    panels.click("Delete");
    assert_eq!(folder.names(), names[..2]);
}

#[test]
fn two_windows_leave_each_others_work_alone() {
    let folder = Folder::new();
    let mut first = launch(&folder);
    first.press(Key::Space);
    wait_for_autosave(&mut first);
    let mut second = launch(&folder);
    assert!(second.0.query_by_label("Open powder").is_none());
    press_all(&mut second, &[Key::Space, Key::Space]);
    close(second);
    assert_eq!(kept_grains(&folder), [10.0]);
    close(first);
    assert_eq!(kept_grains(&folder), [5.0, 10.0]);
}

#[test]
fn a_window_that_cannot_keep_its_work_stays_open_and_offers_another_folder() {
    let (folder, elsewhere) = (Folder::new(), Folder::new());
    let blocked = folder.write("unsaved", "a file, where the folder should be");
    let opening =
        Opening { setup: setup("powder/tiny", ""), steps: None, paused: true, unsaved_folder: Some(blocked) };
    let mut panels = Panels::launch(opening);
    panels.press(Key::Space);
    panels.run_until(|panels| panels.0.query_by_label_contains("could not be kept").is_some());
    panels.deck().ask_to_close();
    panels.settle();
    assert!(!panels.deck().is_closed());
    panels.0.get_by_label("Save elsewhere…");
    panels.deck().use_file(Purpose::KeptWork, &elsewhere.path(""));
    assert!(panels.deck().is_closed());
    assert_eq!(kept_grains(&elsewhere), [5.0]);
}

#[test]
fn all_work_is_kept_when_the_device_is_gone_for_good() {
    let (folder, doomed) = (Folder::new(), LazyGpu::default());
    let mut panels = launch_on(&folder, doomed.clone());
    press_all(&mut panels, &[Key::Space, Key::R, Key::Space, Key::Space]);
    doomed.get().unwrap().device.destroy();
    close(panels);
    assert_eq!(kept_grains(&folder), [5.0, 10.0]);
}

#[test]
fn a_panic_in_the_driver_is_a_fault_that_the_window_recovers_from() {
    let (folder, doomed) = (Folder::new(), LazyGpu::default());
    let mut panels = launch_on(&folder, doomed.clone());
    press_all(&mut panels, &[Key::Space, Key::Period]);
    let drawn = panels.run().state().unwrap();
    // This is how wgpu reports a loss that it meets while polling.
    let gpu = doomed.get().unwrap();
    assert!(gpu.catching_loss(|| panic!("Error in Device::poll: {}", "Parent device is lost")).is_err());
    assert_eq!(panels.run().stats().unwrap_err().kind(), simdeck::ErrorKind::Device);
    let context = panels.0.ctx.clone();
    panels.deck().recover(GPU.clone(), &context);
    panels.settle();
    assert!(panels.run().state().unwrap() == drawn);
}

#[test]
fn a_drawing_too_long_to_rewrite_goes_on_from_a_snapshot() {
    use simdeck::internals::documents::autosave::Autosave;
    use simdeck::sims::Edit;
    let folder = Folder::new();
    let kept = std::sync::Arc::new(KeptFolder::new(folder.path("")));
    let mut history = simdeck::internals::run::History::new(&setup("powder/tiny", ""), &GPU).unwrap();
    let mut autosave = Autosave::new(Some(kept.clone()));
    let noise =
        |x: u32, y: u32| image::Rgba((simdeck::random::hash(x.into(), y.into()) as u32).to_le_bytes());
    let sprinkle = Edit::Sprinkle { tool: "sand".into() };
    for edit in
        [Edit::Picture(image::RgbaImage::from_fn(1400, 1400, noise).into()), sprinkle.clone(), sprinkle]
    {
        history.edit(edit, false).unwrap();
        history.skip(1);
        history.finish_replay().unwrap();
        autosave.flush(&mut history, &GPU).unwrap();
    }
    kept.release();
    let [work] = &kept.offers()[..] else { panic!("{:?}", folder.names()) };
    assert!(work.scene().metadata().unwrap().len() < 1000);
    assert!(
        after(1, &Setup::open(&work.scene()).unwrap()).state().unwrap() == history.run().state().unwrap()
    );
}
