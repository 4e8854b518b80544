//! Undo, redo, rewind and recovery.

mod model;

use std::time::Duration;

use glam::dvec2;
use simdeck::LazyGpu;
use simdeck::geometry::Shape;
use simdeck::internals::run::History;
use simdeck::internals::run::history::Activity;
use simdeck::sims::{Edit, Paint, State, Value};

use crate::support::*;

fn dab(tool: &str, x: f64) -> Edit {
    let shape = Shape::Stroke { from: dvec2(x, 60.0), to: dvec2(x + 9.0, 64.0), radius: 4.0 };
    Edit::Paint(Paint::new(tool, shape))
}

fn setting(name: &str, value: impl ToString) -> Edit {
    Edit::Set { name: name.into(), value: Value::Text(value.to_string()) }
}

fn present(history: &mut History) -> (u64, State) {
    history.finish_replay().unwrap();
    (history.run().step(), history.run().sim().state().unwrap())
}

fn advance(history: &mut History, steps: u64) {
    history.skip(steps);
    history.finish_replay().unwrap();
}

#[test]
fn sixty_edits_undo_and_redo_exactly() {
    let mut history = History::new(&setup("powder/volcano", ""), &GPU).unwrap();
    let mut moments = Vec::new();
    for edit in 0..60 {
        moments.push(present(&mut history));
        history.edit(dab(["sand", "oil", "lava", "erase"][edit % 4], 4.0 * edit as f64), false).unwrap();
        advance(&mut history, edit as u64 % 5);
        history.edit(dab("water", 3.0 * edit as f64), true).unwrap();
        advance(&mut history, 3);
    }
    moments.push(present(&mut history));
    for moment in moments.iter().rev().skip(1) {
        history.undo().unwrap();
        assert!(present(&mut history) == *moment);
    }
    assert!(!history.can_undo());
    for moment in &moments[1..] {
        history.redo();
        assert!(present(&mut history) == *moment);
    }
}

#[test]
fn undo_takes_back_the_gass_dye_fixtures_and_size() {
    let mut history = History::new(&setup("gas", "sound_speed=0.2"), &GPU).unwrap();
    let Edit::Paint(paint) = dab("dye", 70.0) else { unreachable!() };
    let dye = Edit::Paint(Paint { colour: Some(simdeck::render::Colour::WHITE), ..paint });
    let edits = [dye, dab("obstacle", 90.0), setting("width", 97), dab("emitter", 20.0)];
    let mut direct = start(&setup("gas", "sound_speed=0.2"));
    for edit in edits {
        advance(&mut history, 9);
        direct.advance(9).unwrap();
        history.edit(edit.clone(), false).unwrap();
        advance(&mut history, 2);
        history.undo().unwrap();
        advance(&mut history, 3);
        direct.advance(3).unwrap();
        assert!(present(&mut history).1 == direct.sim().state().unwrap(), "{edit:?}");
        history.edit(edit.clone(), false).unwrap();
        direct.apply(&edit).unwrap();
    }
}

#[test]
fn a_change_after_a_rewind_equals_a_run_that_made_it_then() {
    for (target, name, value) in
        [("gas", "wind", 0.01), ("precipitate", "chance", 5.0), ("box", "ground_x", 0.5)]
    {
        let mut history = History::new(&setup(target, ""), &GPU).unwrap();
        advance(&mut history, 300);
        history.rewind(120);
        history.edit(setting(name, value), false).unwrap();
        assert_eq!(history.span(), 0..=120);
        advance(&mut history, 50);
        let mut direct = after(120, &setup(target, ""));
        set(&mut direct, name, value);
        direct.advance(50).unwrap();
        assert!(present(&mut history) == (170, direct.sim().state().unwrap()), "{target}");
        history.undo().unwrap();
        assert_eq!(present(&mut history).0, 120);
        assert_eq!(history.span(), 0..=300, "undo brings the old future back");
    }
}

#[test]
fn a_long_step_goes_in_parts_with_the_same_bits_and_can_be_left_half_done() {
    for rule in ["viscosity=0.3", "sound_speed=0.7"] {
        check_steps_in_parts(&setup("gas", &format!("width=401 height=331 tracers=true {rule}")));
    }
}

fn check_steps_in_parts(heavy: &simdeck::Setup) {
    let mut history = History::new(heavy, &GPU).unwrap();
    let mut direct = start(heavy);
    let work_a_little = |history: &mut History| history.work(Duration::from_micros(500)).unwrap();
    history.edit(dab("obstacle", 9.0), false).unwrap();
    direct.apply(&dab("obstacle", 9.0)).unwrap();
    history.skip(2);
    let mut frames_within_the_last_step = 0;
    while !history.is_caught_up() {
        frames_within_the_last_step += u32::from(history.run().step() == 2);
        work_a_little(&mut history);
    }
    assert!(frames_within_the_last_step > 1);
    direct.advance(2).unwrap();
    assert!(present(&mut history).1 == direct.sim().state().unwrap());

    history.edit(dab("inject", 50.0), false).unwrap();
    history.skip(1);
    while history.run().step() < 3 {
        work_a_little(&mut history);
    }
    history.undo().unwrap();
    advance(&mut history, 1);
    direct.advance(1).unwrap();
    assert!(present(&mut history).1 == direct.sim().state().unwrap());
}

#[test]
fn an_edit_or_a_start_that_is_refused_leaves_all_as_it_was() {
    let mut history = History::new(&setup("precipitate", ""), &GPU).unwrap();
    history.edit(dab("seed", 9.0), false).unwrap();
    advance(&mut history, 20);
    let with_the_edit = present(&mut history);
    history.undo().unwrap();
    advance(&mut history, 5);
    let without = present(&mut history);

    history.edit(dab("chisel", 9.0), false).unwrap();
    assert!(history.finish_replay().unwrap_err().to_string().contains("unknown tool `chisel`"));
    history.begin(&setup("precipitate", "count=999999")).unwrap();
    assert!(history.finish_replay().unwrap_err().to_string().contains("do not fit"));

    assert!(present(&mut history) == without && !history.can_undo());
    history.redo();
    assert!(present(&mut history) == with_the_edit);
}

#[test]
fn a_cancelled_replay_stops_where_it_is_and_a_cancelled_start_is_forgotten() {
    let mut history = History::new(&setup("gas", ""), &GPU).unwrap();
    history.skip(1_000_000_000);
    while history.run().step() < 5 {
        history.work(Duration::from_millis(5)).unwrap();
    }
    assert!(matches!(history.activity(), Some(Activity::Replaying(_))));
    history.cancel();
    let (step, state) = present(&mut history);
    assert!(state == after(step, &setup("gas", "")).sim().state().unwrap());

    history.begin(&setup("gas/blast", "")).unwrap();
    history.work(Duration::ZERO).unwrap();
    history.cancel();
    assert!(present(&mut history) == (step, state));
    assert!(history.start().presentation.name == "gas" && !history.can_undo());
}

#[test]
fn one_budget_bounds_starts_and_checkpoints_and_spares_unsaved_work() {
    const BUDGET: usize = 64 << 20;
    let world = || after(0, &setup("gas", "width=600 height=600")).snapshot().unwrap();
    let mut history = History::new(&world(), &GPU).unwrap();
    history.edit(dab("inject", 9.0), false).unwrap();
    let drawn = present(&mut history);
    for _ in 0..30 {
        history.begin(&world()).unwrap();
        advance(&mut history, 2);
        assert!(history.bytes() <= BUDGET);
    }
    assert!(history.bytes() > BUDGET / 3);
    let [unsaved] = history.unsaved(&[])[..] else { panic!("one timeline has unsaved work") };
    history.visit(unsaved);
    assert!(present(&mut history) == drawn);
}

#[test]
fn a_plot_keeps_its_rows_few_and_even_with_no_gap_after_undo_and_redo() {
    let steps = |history: &History| -> Vec<u64> {
        history.series().points("dissolved").into_iter().map(|(step, _)| step).collect()
    };
    let mut history = History::new(&setup("precipitate", "count=10"), &GPU).unwrap();
    advance(&mut history, 200);
    history.edit(dab("seed", 9.0), false).unwrap();
    advance(&mut history, 99_800);
    assert!(steps(&history).into_iter().eq((0..=100_000).step_by(64)));
    history.undo().unwrap();
    assert!(steps(&history).into_iter().eq(0..=200));
    history.redo();
    history.finish_replay().unwrap();
    assert!(steps(&history).into_iter().eq((0..=100_000).step_by(64)));
}

#[test]
fn a_lost_device_is_an_error_and_the_run_goes_on_with_another() {
    let doomed = LazyGpu::default();
    let mut history = History::new(&setup("powder", ""), &doomed).unwrap();
    advance(&mut history, 40);
    history.edit(dab("oil", 100.0), false).unwrap();
    advance(&mut history, 40);
    doomed.get().unwrap().device.destroy();
    history.edit(dab("oil", 9.0), false).unwrap();
    history.skip(5);
    let failure = history.finish_replay().unwrap_err();
    assert!(format!("{failure:#}").contains("graphics device"), "{failure:#}");
    assert!(history.run().stats().is_err());
    history.recover(&GPU);

    let mut direct = after(40, &setup("powder", ""));
    for (x, steps) in [(100.0, 40), (9.0, 5)] {
        direct.apply(&dab("oil", x)).unwrap();
        direct.advance(steps).unwrap();
    }
    assert!(present(&mut history) == (85, direct.sim().state().unwrap()));
}
