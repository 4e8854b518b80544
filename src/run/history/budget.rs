//! The one memory budget, which covers starts, edits, samples and checkpoints.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use super::tree::{Change, EditId, Moment, Node};
use super::{Cursor, History};
use crate::sims::Edit;

/// The budget is this much, or room for a few states of a large world, but never more than the ceiling.
const FLOOR_BYTES: usize = 64 << 20;
const STATES_KEPT: usize = 6;
pub const CEILING_BYTES: usize = 1 << 30;

/// Large blocks by their address, since several nodes may share one.
type Blocks = BTreeMap<usize, usize>;

fn note_blocks_of(edit: &Edit, blocks: &mut Blocks) {
    match edit {
        Edit::Picture(image) | Edit::Version1Picture(image) => {
            blocks.insert(Arc::as_ptr(image).addr(), image.len())
        }
        Edit::Paste { clip, .. } => {
            blocks.insert(Arc::as_ptr(clip).addr(), clip.materials.len() + clip.pours.len())
        }
        _ => None,
    };
}

impl History {
    /// The memory that the history holds, on the device and off it, beside the live run.
    pub fn bytes(&self) -> usize {
        self.essential_bytes().0 + self.checkpoints.sizes().sum::<usize>()
    }

    /// The size of all that cannot be worked out again, and of its largest part.
    fn essential_bytes(&self) -> (usize, usize) {
        let mut blocks = Blocks::new();
        let mut small_parts = self.samples.bytes();
        for (id, node) in self.tree.nodes() {
            small_parts += 2 * size_of::<Node>();
            match &node.change {
                Change::Edit(edit) => note_blocks_of(edit, &mut blocks),
                Change::Start(start) => {
                    let setup = self.start_of(id);
                    blocks.extend(setup.state().map(|state| (Arc::as_ptr(state).addr(), state.bytes())));
                    blocks.insert(Arc::as_ptr(&setup.events).addr(), size_of_val(&*setup.events));
                    for edit in setup.events.iter().map(|event| &event.edit).chain(&setup.drawing.image) {
                        note_blocks_of(edit, &mut blocks);
                    }
                    small_parts += start.recording.as_ref().map_or(0, |recording| recording.bytes());
                }
            }
        }
        (small_parts + blocks.values().sum::<usize>(), blocks.into_values().max().unwrap_or_default())
    }

    /// Drops what nothing can return to, then the oldest starts, and then checkpoints, until the rest fits.
    pub(super) fn enforce_budget(&mut self) {
        self.drop_undone_work();
        let (mut essential, largest_part) = self.essential_bytes();
        let largest = self.checkpoints.sizes().fold(largest_part, usize::max);
        let budget = (STATES_KEPT * largest).clamp(FLOOR_BYTES, CEILING_BYTES);
        // The other half is for checkpoints, without which every undo would replay from the start.
        while essential > budget / 2
            && let Some(start) = self.oldest_dispensable_start()
        {
            self.tree.remove_start(start);
            self.forget_removed_nodes();
            essential = self.essential_bytes().0;
        }
        while essential + self.checkpoints.sizes().sum::<usize>() > budget
            && self.checkpoints.drop_the_least_useful()
        {}
    }

    fn cursors(&self) -> impl Iterator<Item = &Cursor> {
        [&self.cursor, &self.player.fallback].into_iter().chain(self.untried.values())
    }

    /// Removes the actions that have been undone and can no longer be redone.
    fn drop_undone_work(&mut self) {
        if self.cursor.undone.len() == self.cursor.redos.len() {
            return;
        }
        let mut in_use = BTreeSet::from([self.player.applied]);
        in_use.extend(&self.on_disk);
        for cursor in self.cursors() {
            in_use.insert(cursor.position.end.edit);
            in_use.extend(cursor.redos.iter().map(|redo| redo.position.end.edit));
        }
        let undone = &self.cursor.undone;
        self.tree.prune(|id, node| in_use.contains(&id) || !undone.contains(&node.action));
        self.forget_removed_nodes();
    }

    fn oldest_dispensable_start(&self) -> Option<EditId> {
        let unsaved = self.unsaved(&self.on_disk).into_iter().map(|end| end.edit);
        let showing = self.cursors().map(|cursor| cursor.position.present.edit);
        let needed: BTreeSet<_> =
            unsaved.chain(showing).chain([self.player.applied]).map(|id| self.tree[id].start).collect();
        self.tree.nodes().map(|(_, node)| node.start).find(|start| !needed.contains(start))
    }

    /// Drops all that refers to a node which is no longer in the tree.
    pub(super) fn forget_removed_nodes(&mut self) {
        let tree = &self.tree;
        let exists = |moment: Moment| tree.contains(moment.edit);
        self.checkpoints.retain(exists);
        self.samples.retain(exists);
        self.untried.retain(|id, cursor| tree.contains(*id) && exists(cursor.position.end));
        for cursor in
            [&mut self.cursor, &mut self.player.fallback].into_iter().chain(self.untried.values_mut())
        {
            cursor.redos.retain(|redo| exists(redo.position.end));
            cursor.undone.retain(|action| tree.contains(*action));
        }
    }
}
