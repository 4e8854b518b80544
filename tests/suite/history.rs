//! Undo, redo, rewind and recovery.

use std::time::Duration;

use glam::dvec2;
use proptest::prelude::*;
use simdeck::geometry::Shape;
use simdeck::sims::{Edit, Paint, State, Value};
use simdeck::{History, LazyGpu};

use crate::support::*;

fn dab(tool: &str, x: f64) -> Edit {
    Edit::Paint(Paint::new(
        tool,
        Shape::Stroke { from: dvec2(x, 60.0), to: dvec2(x + 9.0, 64.0), radius: 4.0 },
    ))
}

fn present(history: &mut History) -> (u64, State) {
    history.arrive().unwrap();
    (history.run().step(), history.run().sim().state().unwrap())
}

fn advance(history: &mut History, steps: u64) {
    history.advance(steps, Duration::MAX).unwrap();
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
        history.undo(&GPU).unwrap();
        assert!(present(&mut history) == *moment);
    }
    assert!(!history.can_undo());
    for moment in &moments[1..] {
        history.redo(&GPU).unwrap();
        assert!(present(&mut history) == *moment);
    }
}

#[test]
fn a_change_after_a_rewind_equals_a_run_that_made_it_then() {
    for (target, name, value) in
        [("gas", "wind", 0.01), ("precipitate", "chance", 5.0), ("box", "ground_x", 0.5)]
    {
        let mut history = History::new(&setup(target, ""), &GPU).unwrap();
        advance(&mut history, 300);
        history.rewind(120, &GPU).unwrap();
        history.edit(Edit::Set { name: name.into(), value: Value::Real(value) }, false).unwrap();
        assert_eq!(history.span(), 0..=120);
        advance(&mut history, 50);
        let mut direct = after(120, &setup(target, ""));
        set(&mut direct, name, value);
        direct.advance(50).unwrap();
        assert!(present(&mut history) == (170, direct.sim().state().unwrap()), "{target}");
        assert_eq!(history.series().rows.last().unwrap().1[0], direct.stats().unwrap()[0].value);
        history.undo(&GPU).unwrap();
        assert_eq!(
            (present(&mut history).0, history.span()),
            (120, 0..=300),
            "undo brings the old future back"
        );
    }
}

#[test]
fn checkpoints_and_plots_stay_within_their_budgets() {
    let mut history = History::new(&setup("gas", "width=400 height=400"), &GPU).unwrap();
    for _ in 0..30 {
        history.begin(&setup("gas", "width=400 height=400"), &GPU).unwrap();
    }
    assert!((16 << 20..=32 << 20).contains(&history.bytes()));
    let mut history = History::new(&setup("box", "count=10"), &GPU).unwrap();
    advance(&mut history, 100_000);
    assert!((1000..=2000).contains(&history.series().rows.len()));
}

#[test]
fn a_lost_device_is_an_error_and_the_run_goes_on_with_another() {
    let doomed = LazyGpu::default();
    let mut history = History::new(&setup("powder", ""), &doomed).unwrap();
    advance(&mut history, 40);
    history.edit(dab("oil", 100.0), false).unwrap();
    advance(&mut history, 40);
    let before = present(&mut history);
    doomed.get().unwrap().device.destroy();
    let failure = history.advance(5, Duration::MAX).unwrap_err();
    assert!(failure.to_string().contains("graphics device"), "{failure:#}");
    assert!(history.run().stats().is_err() && history.edit(dab("oil", 9.0), false).is_err());
    history.recover(&GPU).unwrap();
    assert!(present(&mut history) == before);
}

proptest! {
    #![proptest_config(seeded(40))]

    #[test]
    fn whatever_is_done_the_present_equals_a_plain_run_of_its_edits(actions in prop::collection::vec((0..7u8, 0..40u64), 30)) {
        let mut history = History::new(&setup("precipitate", "count=300"), &GPU).unwrap();
        for (action, amount) in actions {
            match action {
                0 | 1 => history.arrive().map(|()| advance(&mut history, amount)),
                2 => history.edit(dab("dissolve", amount as f64), amount % 3 == 0),
                3 => history.undo(&GPU),
                4 => history.redo(&GPU),
                5 => history.rewind(2 * amount, &GPU),
                _ => history.begin(&setup("precipitate", "count=300").with_seed(amount), &GPU),
            }.unwrap();
            if amount % 2 == 0 {
                let (step, state) = present(&mut history);
                let mut plain = history.start().clone();
                plain.events = history.past_events().cloned().collect();
                prop_assert!(after(step, &plain).sim().state().unwrap() == state);
            }
        }
    }
}
