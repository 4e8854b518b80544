//! Which drawn work no file holds. It follows from the ids that files hold, so there is no flag to forget.

use std::collections::BTreeSet;

use super::History;
use super::tree::{EditId, Moment};
use crate::sims::Edit;

impl History {
    /// The ends of timelines that between them hold all the drawn work which is not in a file, the newest first.
    ///
    /// `saved` has the latest edit of each file. A file holds that edit and all that led to it.
    /// They must be among those given to [`Self::set_on_disk`].
    pub fn unsaved(&self, saved: &[EditId]) -> Vec<Moment> {
        let mut covered = BTreeSet::new();
        for edit in saved.iter().filter(|edit| self.tree.contains(**edit)) {
            let not_yet_covered: Vec<_> = self.uncovered_ancestry(*edit, &covered).collect();
            covered.extend(not_yet_covered);
        }
        let mut ends = Vec::new();
        let is_undone = |id: EditId| self.cursor.undone.contains(&self.tree[id].action);
        let others = self.tree.nodes().rev().map(|(edit, node)| Moment { edit, step: node.furthest });
        for end in [self.end()].into_iter().chain(others).filter(|end| !is_undone(end.edit)) {
            let path: Vec<_> = self.uncovered_ancestry(end.edit, &covered).collect();
            if path.iter().any(|id| self.is_drawing(*id) && !is_undone(*id)) {
                ends.push(end);
            }
            covered.extend(path);
        }
        ends
    }

    /// Tells the budget which work is safe on disk, and so may be let go of: see [`Self::unsaved`].
    pub fn set_on_disk(&mut self, saved: Vec<EditId>) {
        self.on_disk = saved;
        self.enforce_budget();
    }

    fn uncovered_ancestry(&self, id: EditId, covered: &BTreeSet<EditId>) -> impl Iterator<Item = EditId> {
        self.tree.ancestry(id).take_while(|id| !covered.contains(id))
    }

    /// A change of parameter is quickly made again, and so is an order in a game.
    fn is_drawing(&self, id: EditId) -> bool {
        let has_a_grid = self.start_of(id).params.grid_size().is_some();
        has_a_grid && self.tree[id].edit().is_some_and(|edit| !matches!(edit, Edit::Set { .. }))
    }
}
