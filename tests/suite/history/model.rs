//! The history against a model that has no tree, cache or checkpoint: a list of edits, replayed from the start.

use std::collections::{BTreeMap, BTreeSet};
use std::rc::Rc;
use std::time::Duration;

use glam::dvec2;
use proptest::prelude::*;
use simdeck::geometry::Shape;
use simdeck::internals::run::History;
use simdeck::internals::run::history::EditId;
use simdeck::sims::{Edit, Paint};
use simdeck::{Run, Setup};

use super::{present, setting};
use crate::support::*;

/// A simulation, small, with a tool, a live parameter with two values, and a stat to plot.
struct Subject {
    target: &'static str,
    settings: &'static str,
    tool: &'static str,
    param: (&'static str, [&'static str; 2]),
    stat: &'static str,
}

const SUBJECTS: [Subject; 3] = [
    Subject {
        target: "precipitate",
        settings: "count=300",
        tool: "dissolve",
        param: ("chance", ["5", "50"]),
        stat: "dissolved",
    },
    Subject {
        target: "powder",
        settings: "width=40 height=30",
        tool: "sand",
        param: ("drain", ["true", "false"]),
        stat: "sand",
    },
    Subject {
        target: "gas",
        settings: "width=40 height=30",
        tool: "inject",
        param: ("wind", ["0", "0.01"]),
        stat: "mass",
    },
];

#[derive(Clone)]
struct Entry {
    step: u64,
    edit: Edit,
    /// Tells every edit apart, and every action.
    number: usize,
    action: usize,
    /// All that the user saw just before the action.
    before_action: Rc<Timeline>,
}

#[derive(Clone)]
struct Timeline {
    start: Setup,
    start_action: usize,
    before_start: Option<Rc<Timeline>>,
    entries: Vec<Entry>,
    last_step: u64,
    /// The present: a step, and how many of the entries have been made.
    step: u64,
    made: usize,
}

impl Timeline {
    fn new(start: Setup, start_action: usize, before_start: Option<Rc<Timeline>>) -> Self {
        let step = start.first_step();
        Self { start, start_action, before_start, entries: Vec::new(), last_step: step, step, made: 0 }
    }

    fn go_to(&mut self, step: u64) {
        self.step = step;
        self.made = self.entries.iter().filter(|entry| entry.step <= step).count();
        self.last_step = self.last_step.max(step);
    }

    /// A plain run to `step` with the first so many entries, and a stat on arriving at each step.
    fn replay(&self, made: usize, step: u64, stat_name: &str) -> (Run, Vec<(u64, f64)>) {
        let mut run = start(&self.start);
        let mut points = Vec::new();
        loop {
            points.push((run.step(), stat(&run, stat_name)));
            let now = run.step();
            for entry in self.entries[..made].iter().filter(|entry| entry.step == now) {
                run.apply(&entry.edit).unwrap();
            }
            if now == step {
                return (run, points);
            }
            run.advance(1).unwrap();
        }
    }
}

struct Model {
    timeline: Timeline,
    redos: Vec<(usize, Timeline)>,
    undone_actions: BTreeSet<usize>,
    /// Every dab ever made, with its action.
    dabs: BTreeMap<usize, usize>,
    /// The numbers of the edits that each file holds.
    files: BTreeMap<u64, BTreeSet<usize>>,
}

impl Model {
    fn edit(&mut self, edit: Edit, number: usize, continues: bool) {
        let timeline = &mut self.timeline;
        let is_at_the_end = timeline.made == timeline.entries.len() && timeline.step == timeline.last_step;
        let (action, before_action) = match timeline.entries.last() {
            Some(last) if continues && is_at_the_end => (last.action, last.before_action.clone()),
            _ => (number, Rc::new(timeline.clone())),
        };
        if matches!(edit, Edit::Paint(_)) {
            self.dabs.insert(number, action);
        }
        timeline.entries.truncate(timeline.made);
        timeline.entries.push(Entry { step: timeline.step, edit, number, action, before_action });
        timeline.made += 1;
        timeline.last_step = timeline.step;
        self.redos.clear();
    }

    fn begin(&mut self, start: Setup, number: usize) {
        self.timeline = Timeline::new(start, number, Some(Rc::new(self.timeline.clone())));
        self.redos.clear();
    }

    fn undo(&mut self) {
        let (action, before) = match self.timeline.entries[..self.timeline.made].last() {
            Some(entry) => (entry.action, Some(entry.before_action.clone())),
            None => (self.timeline.start_action, self.timeline.before_start.clone()),
        };
        if let Some(before) = before {
            self.undone_actions.insert(action);
            self.redos.push((action, std::mem::replace(&mut self.timeline, Timeline::clone(&before))));
        }
    }

    fn redo(&mut self) {
        if let Some((action, timeline)) = self.redos.pop() {
            self.undone_actions.remove(&action);
            self.timeline = timeline;
        }
    }

    fn is_unsaved(&self, number: usize) -> bool {
        self.dabs.get(&number).is_some_and(|action| !self.undone_actions.contains(action))
            && !self.files.values().any(|held| held.contains(&number))
    }
}

/// Each dab's x is its number, so that it can be told again.
fn numbered_dab(tool: &str, number: usize) -> Edit {
    let at = dvec2(number as f64, 20.0);
    Edit::Paint(Paint::new(tool, Shape::Stroke { from: at, to: at, radius: 4.0 }))
}

fn number_of(edit: &Edit) -> Option<usize> {
    match edit {
        Edit::Paint(paint) => Some(paint.shape.bounds().centre().x as usize),
        _ => None,
    }
}

fn check_unsaved(history: &History, model: &Model, saved: &[EditId]) -> Result<(), TestCaseError> {
    let mut kept = BTreeSet::new();
    for end in history.unsaved(saved) {
        let events = history.events_up_to(end.edit);
        let numbers = events.iter().filter_map(|event| number_of(&event.edit));
        let unsaved: Vec<_> = numbers.filter(|number| model.is_unsaved(*number)).collect();
        prop_assert!(unsaved.iter().any(|number| !kept.contains(number)), "a timeline is kept for nothing");
        kept.extend(unsaved);
    }
    prop_assert_eq!(kept, model.dabs.keys().copied().filter(|number| model.is_unsaved(*number)).collect());
    Ok(())
}

fn check_world_and_plot(history: &mut History, timeline: &Timeline, stat: &str) -> Result<(), TestCaseError> {
    let (expected, _) = timeline.replay(timeline.made, timeline.step, stat);
    prop_assert!(present(history) == (timeline.step, expected.sim().state().unwrap()));
    // The run may never have been to the end, if it was sent elsewhere first.
    let (_, mut points) = timeline.replay(timeline.entries.len(), timeline.last_step, stat);
    let plotted = history.series().points(stat);
    points.retain(|(step, _)| *step <= timeline.step || plotted.last().is_some_and(|(last, _)| step <= last));
    prop_assert_eq!(plotted, points);
    Ok(())
}

proptest! {
    #![proptest_config(seeded(60))]

    #[test]
    fn the_world_the_plot_and_what_is_unsaved_follow_the_model(
        subject in 0..SUBJECTS.len(),
        actions in prop::collection::vec((0..12u8, 0..12u64, 0..6u8), 36),
    ) {
        let subject = &SUBJECTS[subject];
        let mut first = setup(subject.target, subject.settings);
        first.presentation.steps_per_second = 30.0;
        let mut history = History::new(&first, &GPU).unwrap();
        let mut model = Model {
            timeline: Timeline::new(first.clone(), 0, None),
            redos: Vec::new(),
            undone_actions: BTreeSet::new(),
            dabs: BTreeMap::new(),
            files: BTreeMap::new(),
        };
        let mut saved = BTreeMap::new();
        let mut snapshots = BTreeMap::new();
        for (number, (action, amount, patience)) in (1..).zip(actions) {
            let timeline = &mut model.timeline;
            let file = amount % 2;
            match action {
                0 | 1 => {
                    history.skip(amount);
                    timeline.go_to(timeline.step + amount);
                }
                2..=4 => {
                    let (name, values) = subject.param;
                    let edit = if action == 4 { setting(name, values[file as usize]) } else { numbered_dab(subject.tool, number) };
                    history.edit(edit.clone(), amount % 3 == 0).unwrap();
                    model.edit(edit, number, amount % 3 == 0);
                }
                5 | 6 => {
                    history.undo().unwrap();
                    model.undo();
                }
                7 => {
                    history.redo();
                    model.redo();
                }
                8 => {
                    history.rewind(2 * amount);
                    timeline.go_to((2 * amount).clamp(timeline.start.first_step(), timeline.last_step));
                }
                9 => {
                    history.finish_replay().unwrap();
                    snapshots.insert(file, history.run().snapshot().unwrap());
                    saved.insert(file, history.present().edit);
                    history.set_on_disk(saved.values().copied().collect());
                    model.files.insert(file, timeline.entries[..timeline.made].iter().map(|entry| entry.number).collect());
                }
                _ => {
                    let opened = snapshots.get(&file).filter(|_| action == 10).cloned();
                    let start = opened.unwrap_or_else(|| first.clone().with_seed(amount));
                    history.begin(&start).unwrap();
                    model.begin(start, number);
                }
            }
            let timeline = &model.timeline;
            prop_assert_eq!(history.span(), timeline.start.first_step()..=timeline.last_step);
            prop_assert_eq!(history.present().step, timeline.step);
            prop_assert_eq!(history.can_redo(), !model.redos.is_empty());
            check_unsaved(&history, &model, &saved.values().copied().collect::<Vec<_>>())?;
            // The next action may find the run anywhere on its way.
            match patience {
                0 => check_world_and_plot(&mut history, timeline, subject.stat)?,
                1 => history.finish_replay().unwrap(),
                2 | 3 => history.work(Duration::from_micros(300)).unwrap(),
                _ => {}
            }
        }
        check_world_and_plot(&mut history, &model.timeline, subject.stat)?;
    }
}
