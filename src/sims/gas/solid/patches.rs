//! Divides the obstacles into patches: each named body, and each connected piece of the rest.
//!
//! This is connected-component labelling by runs, so it costs by the outline and not by the area.

use std::collections::BTreeMap;

use glam::{DVec2, UVec2, dvec2};

use super::OBSTACLE;
use super::bodies::{Bodies, NO_BODY};
use crate::base::geometry::Rect;

/// Cells of one body, side by side in a row. `end` is excluded.
#[derive(Clone, Copy)]
pub struct Run {
    pub y: u32,
    pub start: u32,
    pub end: u32,
    pub body: u8,
}

pub struct Patch {
    /// [`NO_BODY`] if it has no name.
    pub body: u8,
    pub runs: Vec<Run>,
    pub bounds: Rect,
    /// The sums of the outward normals of its faces that touch other patches, and of those on the grid's edges.
    pub contact: DVec2,
    pub edge_contact: DVec2,
}

pub fn runs_in(y: u32, kinds: &[u8], owners: Option<&[u8]>) -> Vec<Run> {
    let mut runs: Vec<Run> = Vec::new();
    if !kinds.contains(&OBSTACLE) {
        return runs;
    }
    for (x, _) in (0..).zip(kinds).filter(|(_, kind)| **kind == OBSTACLE) {
        let body = owners.map_or(NO_BODY, |owners| owners[x as usize]);
        match runs.last_mut() {
            Some(run) if run.end == x && run.body == body => run.end += 1,
            _ => runs.push(Run { y, start: x, end: x + 1, body }),
        }
    }
    runs
}

/// Two runs that meet, by their indices, and the sum of the first one's outward normals where they do.
/// That is zero if they meet only at a corner.
struct Contact {
    runs: [usize; 2],
    normal: DVec2,
}

fn contacts(rows: &[Vec<Run>]) -> Vec<Contact> {
    let mut contacts = Vec::new();
    let mut first = 0;
    for (y, row) in rows.iter().enumerate() {
        let above = rows.get(y + 1).map_or(&[][..], Vec::as_slice);
        for (index, run) in row.iter().enumerate() {
            let own = first + index;
            if row.get(index + 1).is_some_and(|next| next.start == run.end) {
                contacts.push(Contact { runs: [own, own + 1], normal: DVec2::X });
            }
            let skipped = above.partition_point(|other| other.end < run.start);
            for (offset, other) in
                above[skipped..].iter().take_while(|other| other.start <= run.end).enumerate()
            {
                let shared = run.end.min(other.end) - run.start.max(other.start);
                let runs = [own, first + row.len() + skipped + offset];
                contacts.push(Contact { runs, normal: dvec2(0.0, shared.into()) });
            }
        }
        first += row.len();
    }
    contacts
}

/// Union-find, with path halving.
fn root(parents: &mut [usize], mut index: usize) -> usize {
    while parents[index] != index {
        parents[index] = parents[parents[index]];
        index = parents[index];
    }
    index
}

/// The named bodies come first, in order.
pub fn find(rows: &[Vec<Run>], size: UVec2, bodies: &Bodies) -> Vec<Patch> {
    let runs: Vec<Run> = rows.concat();
    let named_body = |index: usize| {
        Some(runs[index].body).filter(|id| bodies.get(*id).is_some_and(|body| body.name.is_some()))
    };
    let contacts = contacts(rows);
    let mut parents: Vec<usize> = (0..runs.len()).collect();
    for contact in contacts.iter().filter(|contact| contact.runs.map(named_body) == [None, None]) {
        let [one, other] = contact.runs.map(|index| root(&mut parents, index));
        parents[one.max(other)] = one.min(other);
    }
    let mut label = |index| {
        named_body(index).map_or_else(|| usize::from(u8::MAX) + 1 + root(&mut parents, index), usize::from)
    };

    let mut patches = BTreeMap::new();
    for (index, run) in runs.iter().enumerate() {
        let rect = Rect {
            min: dvec2(run.start.into(), run.y.into()),
            max: dvec2(run.end.into(), f64::from(run.y + 1)),
        };
        let patch = patches.entry(label(index)).or_insert_with(|| Patch {
            body: named_body(index).unwrap_or(NO_BODY),
            runs: Vec::new(),
            bounds: rect,
            contact: DVec2::ZERO,
            edge_contact: DVec2::ZERO,
        });
        patch.runs.push(*run);
        patch.bounds = patch.bounds.union(rect);
        let [at_left, at_right, at_bottom, at_top] =
            [run.start == 0, run.end == size.x, run.y == 0, run.y + 1 == size.y].map(f64::from);
        patch.edge_contact += dvec2(at_right - at_left, (at_top - at_bottom) * rect.size().x);
    }
    for contact in contacts {
        for (index, sign) in contact.runs.into_iter().zip([1.0, -1.0]) {
            patches.entry(label(index)).and_modify(|patch| patch.contact += sign * contact.normal);
        }
    }
    patches.into_values().collect()
}
