//! Undo, redo, rewind and recovery, as a tree of edits. `docs/architecture.md` has a drawing.
//!
//! What the user does only moves a cursor in the tree, and so takes no time. [`History::work`] then brings the
//! one live [`Run`] to the cursor, a frame's worth at a time, by restoring a checkpoint and replaying.
//!
//! # Invariants
//!
//! 1. A [`Moment`] names one state for good: its start, the edits on the path to it, and the steps between.
//! 2. A node never changes its edit, step or parent. Drawing in the past makes a branch, and destroys nothing.
//! 3. The present lies on the timeline, which is the path from a start to the cursor's `end`.
//! 4. Checkpoints and samples are caches, keyed by moment. Dropping a checkpoint only costs time.
//! 5. Every sample that a plot needs, up to a moment that the run has reached, has been asked for.
//! 6. Drawn work is unsaved if it is not undone, and no file holds it or a descendant of it.
//! 7. The budget never removes unsaved work, nor anything from the start that is showing.

mod budget;
mod checkpoints;
mod player;
mod replay;
mod samples;
mod seek;
mod tree;
mod unsaved;

use std::borrow::Cow;
use std::collections::{BTreeMap, BTreeSet};
use std::ops::RangeInclusive;
use std::sync::Arc;

use anyhow::{Result, ensure};

pub use player::Activity;
pub use samples::Series;
pub use tree::{EditId, Moment};

use super::{Run, Setup};
use crate::base::pending::block_on;
use crate::gpu::LazyGpu;
use crate::sims::{Edit, Event, Params, Stage};
use checkpoints::Checkpoints;
use player::Player;
use samples::Samples;
use tree::{EditTree, Position};

pub struct History {
    gpu: LazyGpu,
    tree: EditTree,
    cursor: Cursor,
    /// The path from the start to the cursor's end, worked out from the tree whenever the cursor jumps.
    timeline: Vec<EditId>,
    /// Nodes that the run has yet to accept, each with the cursor to go back to if it does not.
    untried: BTreeMap<EditId, Cursor>,
    player: Player,
    checkpoints: Checkpoints,
    samples: Samples,
    /// The latest edit of each file that holds some.
    on_disk: Vec<EditId>,
    revision: u64,
}

/// All that undo, redo and rewind change.
#[derive(Clone)]
struct Cursor {
    position: Position,
    /// The latest undo last.
    redos: Vec<Redo>,
    /// The actions that have been undone and not redone, whether or not they still can be.
    undone: BTreeSet<EditId>,
}

#[derive(Clone, Copy)]
struct Redo {
    action: EditId,
    position: Position,
}

impl History {
    /// Blocks until the run has started.
    pub fn new(setup: &Setup, gpu: &LazyGpu) -> Result<Self> {
        block_on(Self::create(setup.clone(), gpu.clone()))
    }

    pub(crate) async fn create(setup: Setup, gpu: LazyGpu) -> Result<Self> {
        let setup = Arc::new(setup.resolved()?);
        let run = Run::start(setup.clone(), gpu.clone()).await?;
        let mut tree = EditTree::default();
        let start = tree.add_start(setup, None);
        let cursor = Cursor { position: Position::at(start), redos: Vec::new(), undone: BTreeSet::new() };
        let mut history = Self {
            gpu,
            tree,
            timeline: vec![start.edit],
            untried: BTreeMap::new(),
            player: Player::new(run, start.edit, cursor.clone()),
            cursor,
            checkpoints: Checkpoints::default(),
            samples: Samples::default(),
            on_disk: Vec::new(),
            revision: 0,
        };
        history.survey_recording();
        Ok(history)
    }

    /// The live run. It is at the present only when [`Self::is_caught_up`].
    pub fn run(&self) -> &Run {
        &self.player.run
    }

    /// For drawing. A change made through this is not in the history.
    pub(crate) fn run_mut(&mut self) -> &mut Run {
        &mut self.player.run
    }

    /// The moment that is showing, or that a replay is heading for.
    pub fn present(&self) -> Moment {
        self.cursor.position.present
    }

    /// The last moment of the timeline.
    pub fn end(&self) -> Moment {
        self.cursor.position.end
    }

    /// The node with which the timeline starts.
    pub fn start_id(&self) -> EditId {
        self.timeline[0]
    }

    /// How the timeline starts.
    pub fn start(&self) -> &Setup {
        self.start_of(self.start_id())
    }

    pub fn start_of(&self, edit: EditId) -> &Setup {
        &self.tree.start_of(edit).setup
    }

    /// The start of `edit`'s timeline, with the view that the user has given it.
    pub fn start_as_viewed(&self, edit: EditId) -> Setup {
        let start = self.tree.start_of(edit);
        let mut setup = Setup::clone(&start.setup);
        if let Some(view) = &start.view {
            setup.params.copy_from(view, Stage::View);
        }
        setup
    }

    /// Whether `earlier` is `later`, or is on the path from its start to it.
    pub fn leads_up_to(&self, earlier: EditId, later: EditId) -> bool {
        self.tree.ancestry(later).find(|id| *id <= earlier) == Some(earlier)
    }

    pub fn have_same_start(&self, one: EditId, other: EditId) -> bool {
        self.tree[one].start == self.tree[other].start
    }

    /// False once the history has let go of a node.
    pub fn contains(&self, edit: EditId) -> bool {
        self.tree.contains(edit)
    }

    /// The steps that can be rewound to.
    pub fn span(&self) -> RangeInclusive<u64> {
        self.start().first_step()..=self.end().step
    }

    /// The user's edits from the start up to and including `edit`.
    pub fn events_up_to(&self, edit: EditId) -> Vec<Event> {
        self.tree.events(&self.tree.path_to(edit))
    }

    /// Those of [`Self::events_up_to`] that came after `first`.
    pub fn events_between(&self, first: EditId, last: EditId) -> Vec<Event> {
        let path = self.tree.path_to(last);
        self.tree.events(&path[path.partition_point(|id| *id <= first)..])
    }

    /// Changes whenever [`Self::unsaved`] may have.
    pub fn revision(&self) -> u64 {
        self.revision
    }

    /// The parameters at the present, even while the run is on its way there.
    pub fn params(&self) -> Cow<'_, Params> {
        if self.is_caught_up() {
            return Cow::Borrowed(self.run().params());
        }
        let present = self.present();
        let start = self.tree.start_of(present.edit);
        let scripted = start.setup.events.iter().map(|event| (event.step, &event.edit));
        let path = self.timeline.iter().take_while(|id| **id <= present.edit);
        let made = path.filter_map(|id| Some((self.tree[*id].step, self.tree[*id].edit()?)));
        let mut settings: Vec<_> = scripted
            .chain(made)
            .filter(|(step, edit)| *step <= present.step && matches!(edit, Edit::Set { .. }))
            .collect();
        settings.sort_by_key(|(step, _)| *step);
        let mut params = start.setup.params.clone();
        // The latest setting of each is the one that counts.
        let mut is_set = BTreeSet::new();
        for (_, edit) in settings.into_iter().rev() {
            if let Edit::Set { name, value } = edit
                && is_set.insert(name)
            {
                // A value that the run is going to refuse leaves the parameter as it is.
                let _ = params.set(name, value);
            }
        }
        if let Some(view) = &start.view {
            params.copy_from(view, Stage::View);
        }
        Cow::Owned(params)
    }

    /// Starts afresh from `setup`, in a way that can be undone.
    ///
    /// If it turns out that it cannot start, [`Self::work`] says why, and all is as it was.
    pub fn begin(&mut self, setup: &Setup) -> Result<()> {
        let start = self.tree.add_start(Arc::new(setup.resolved()?), Some(self.cursor.position));
        self.timeline = vec![start.edit];
        self.enter(start);
        Ok(())
    }

    /// Makes an edit at the present. One undo takes back an edit together with those that `continue` it.
    ///
    /// If the run refuses it, [`Self::work`] says why, and all is as it was.
    pub fn edit(&mut self, edit: Edit, continues: bool) -> Result<()> {
        if let Edit::Set { name, value } = &edit
            && self.start().params.find(name)?.stage == Stage::View
        {
            let mut view = self.params().into_owned();
            view.set(name, value)?;
            self.tree.start_of_mut(self.start_id()).view = Some(view);
            self.player.note_view_changed();
            return Ok(());
        }
        let Position { present, end } = self.cursor.position;
        ensure!(
            present == end || !self.is_recording(),
            "this turn has been played; go to the end of the timeline to give orders"
        );
        let moment = self.tree.add_edit(edit, self.cursor.position, continues);
        self.timeline.truncate(self.timeline.partition_point(|id| *id <= present.edit));
        self.timeline.push(moment.edit);
        self.enter(moment);
        Ok(())
    }

    /// Moves to a node that has just been added.
    fn enter(&mut self, moment: Moment) {
        self.untried.insert(moment.edit, self.cursor.clone());
        self.revision += 1;
        self.cursor.redos.clear();
        self.cursor.position = Position::at(moment);
        self.player.note_goal_changed();
    }

    /// Whether the timeline is a match that can only be watched again, and not played again.
    fn is_recording(&self) -> bool {
        self.tree.start_of(self.start_id()).recording.is_some()
            || self.is_showing_this_start() && self.run().recorded_until().is_some()
    }

    pub fn can_undo(&self) -> bool {
        self.tree[self.tree[self.present().edit].action].before.is_some()
    }

    pub fn can_redo(&self) -> bool {
        !self.cursor.redos.is_empty()
    }

    /// Goes back to where the user was just before the latest action, restart or load.
    pub fn undo(&mut self) -> Result<()> {
        let action = self.tree[self.present().edit].action;
        let Some(before) = self.tree[action].before else { return Ok(()) };
        ensure!(
            action == self.start_id() || !self.is_recording(),
            "an order cannot be undone in a match with an outside bot, which cannot play its turns again"
        );
        self.cursor.redos.push(Redo { action, position: self.cursor.position });
        self.cursor.undone.insert(action);
        self.jump_to(before);
        Ok(())
    }

    pub fn redo(&mut self) {
        if let Some(Redo { action, position }) = self.cursor.redos.pop() {
            self.cursor.undone.remove(&action);
            self.jump_to(position);
        }
    }

    /// Goes to a step of [`Self::span`], after the edits made at that step.
    pub fn rewind(&mut self, step: u64) {
        let (first, last) = self.span().into_inner();
        self.move_along_timeline(self.moment_at(step.clamp(first, last)));
    }

    /// Goes on by `steps`. Edits that were rewound past are made again as their steps come.
    pub fn skip(&mut self, steps: u64) {
        let last_step = if self.is_showing_this_start() { self.run().last_step() } else { u64::MAX };
        self.move_along_timeline(self.moment_at(self.present().step.saturating_add(steps).min(last_step)));
    }

    /// Goes to the end of any branch, such as one that [`Self::unsaved`] gave.
    pub fn visit(&mut self, end: Moment) {
        self.jump_to(Position::at(end));
    }

    /// The moment at `step` of the timeline, or of its continuation.
    fn moment_at(&self, step: u64) -> Moment {
        let made = self.timeline.partition_point(|id| self.tree[*id].step <= step);
        Moment { edit: self.timeline[made.saturating_sub(1)], step }
    }

    fn move_along_timeline(&mut self, present: Moment) {
        self.cursor.position = Position { present, end: self.end().max(present) };
        self.tree.note_reached(present);
        self.player.note_goal_changed();
    }

    fn jump_to(&mut self, position: Position) {
        self.revision += 1;
        self.cursor.position = position;
        self.timeline = self.tree.path_to(position.end.edit);
        self.player.note_goal_changed();
    }

    fn return_to(&mut self, cursor: Cursor) {
        self.cursor = cursor;
        self.jump_to(self.cursor.position);
    }

    /// The stats along the timeline.
    pub fn series(&self) -> Series<'_> {
        // A sample is taken on arriving at a step, before the edits made there.
        let arrival = |step: u64| match step.checked_sub(1) {
            Some(earlier) => Moment { step, ..self.moment_at(earlier) },
            None => Moment { edit: self.start_id(), step },
        };
        self.samples.series(samples::steps_to_plot(self.start(), self.end().step).map(arrival))
    }
}
