//! The tree of edits: plain data, which knows nothing of how a state is reached.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use crate::run::{Checkpoint, Setup};
use crate::sims::{Edit, Event, Params};

/// Names a node for the life of its history. A node's id is greater than that of any node that it refers to.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct EditId(u64);

/// One state of the world: the one after `edit` and all that led to it, run on to `step`.
///
/// Along one path through the tree, moments are in the order of time.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Moment {
    pub edit: EditId,
    pub step: u64,
}

/// Where the user is: the moment that shows, and the end of the timeline that it lies on.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Position {
    pub present: Moment,
    pub end: Moment,
}

impl Position {
    pub fn at(moment: Moment) -> Self {
        Self { present: moment, end: moment }
    }
}

pub enum Change {
    /// A scene, a restart or a loaded file. A replay never goes back past one.
    Start(Box<Start>),
    Edit(Edit),
}

pub struct Start {
    pub setup: Arc<Setup>,
    /// The view parameters that the user has set since, which are no part of the history.
    pub view: Option<Params>,
    /// For a match that has been left and cannot be played again: its record, at its first step.
    pub recording: Option<Checkpoint>,
}

pub struct Node {
    pub change: Change,
    /// The step after which it is made.
    pub step: u64,
    /// Where the user was when it was made, which is where undo returns. An edit's parent is that present.
    pub before: Option<Position>,
    /// The first node of the stroke or drag that it is part of. Undo takes back a whole action.
    pub action: EditId,
    /// The nearest start at or above it.
    pub start: EditId,
    /// The last step that the user has run to with this as the latest edit.
    pub furthest: u64,
}

impl Node {
    pub fn edit(&self) -> Option<&Edit> {
        match &self.change {
            Change::Edit(edit) => Some(edit),
            Change::Start(_) => None,
        }
    }

    fn parent(&self) -> Option<EditId> {
        self.edit().and(self.before).map(|before| before.present.edit)
    }

    fn referred_to(&self) -> impl Iterator<Item = EditId> + use<> {
        self.before.into_iter().flat_map(|before| [before.present.edit, before.end.edit])
    }
}

#[derive(Default)]
pub struct EditTree {
    nodes: BTreeMap<EditId, Node>,
    next_id: u64,
}

impl std::ops::Index<EditId> for EditTree {
    type Output = Node;

    fn index(&self, id: EditId) -> &Node {
        &self.nodes[&id]
    }
}

impl EditTree {
    pub fn nodes(&self) -> impl DoubleEndedIterator<Item = (EditId, &Node)> {
        self.nodes.iter().map(|(id, node)| (*id, node))
    }

    pub fn contains(&self, id: EditId) -> bool {
        self.nodes.contains_key(&id)
    }

    pub fn add_start(&mut self, setup: Arc<Setup>, before: Option<Position>) -> Moment {
        let id = EditId(self.next_id);
        let step = setup.first_step();
        let change = Change::Start(Box::new(Start { setup, view: None, recording: None }));
        self.add(Node { change, step, before, action: id, start: id, furthest: step })
    }

    /// Adds a child of the present. It joins its parent's action if it `continues` an edit at the timeline's end.
    pub fn add_edit(&mut self, edit: Edit, before: Position, continues: bool) -> Moment {
        let parent = &self[before.present.edit];
        let joins = continues && parent.edit().is_some() && before.present == before.end;
        let action = if joins { parent.action } else { EditId(self.next_id) };
        let step = before.present.step;
        let start = parent.start;
        self.add(Node {
            change: Change::Edit(edit),
            step,
            before: Some(before),
            action,
            start,
            furthest: step,
        })
    }

    fn add(&mut self, node: Node) -> Moment {
        let moment = Moment { edit: EditId(self.next_id), step: node.step };
        self.next_id += 1;
        self.nodes.insert(moment.edit, node);
        moment
    }

    pub fn note_reached(&mut self, moment: Moment) {
        if let Some(node) = self.nodes.get_mut(&moment.edit) {
            node.furthest = node.furthest.max(moment.step);
        }
    }

    /// The start that `id` descends from.
    pub fn start_of(&self, id: EditId) -> &Start {
        match &self[self[id].start].change {
            Change::Start(start) => start,
            Change::Edit(_) => unreachable!("`Node::start` names a start"),
        }
    }

    pub fn start_of_mut(&mut self, id: EditId) -> &mut Start {
        let start = self[id].start;
        match self.nodes.get_mut(&start).map(|node| &mut node.change) {
            Some(Change::Start(start)) => start,
            _ => unreachable!("`Node::start` names a start"),
        }
    }

    /// `id`, its parent and so on, up to and including its start.
    pub fn ancestry(&self, id: EditId) -> impl Iterator<Item = EditId> {
        std::iter::successors(Some(id), |id| self[*id].parent())
    }

    /// The nodes from the start to `id`.
    pub fn path_to(&self, id: EditId) -> Vec<EditId> {
        let mut path: Vec<_> = self.ancestry(id).collect();
        path.reverse();
        path
    }

    pub fn events(&self, path: &[EditId]) -> Vec<Event> {
        let event = |id: &EditId| Some(Event { step: self[*id].step, edit: self[*id].edit()?.clone() });
        path.iter().filter_map(event).collect()
    }

    /// Removes `root`, and every node that was made from it.
    pub fn remove_with_descendants(&mut self, root: EditId) {
        let mut removed = BTreeSet::from([root]);
        for (id, node) in self.nodes.range(root..) {
            if node.referred_to().any(|other| removed.contains(&other)) {
                removed.insert(*id);
            }
        }
        self.nodes.retain(|id, _| !removed.contains(id));
    }

    /// Removes a start and all its edits. Undo then ends at any start that came after it.
    pub fn remove_start(&mut self, start: EditId) {
        self.nodes.retain(|_, node| node.start != start);
        let kept: BTreeSet<EditId> = self.nodes.keys().copied().collect();
        for node in self.nodes.values_mut() {
            node.before.take_if(|before| !kept.contains(&before.present.edit));
        }
    }

    /// Removes each node that is not wanted, and that no node which stays refers to.
    pub fn prune(&mut self, is_wanted: impl Fn(EditId, &Node) -> bool) {
        let mut kept = BTreeSet::new();
        for (id, node) in self.nodes.iter().rev() {
            if kept.contains(id) || is_wanted(*id, node) {
                kept.insert(*id);
                kept.extend(node.referred_to());
            }
        }
        self.nodes.retain(|id, _| kept.contains(id));
    }
}
