//! Edits of bodies: making them, moving and turning them, and taking them away.

use std::collections::BTreeSet;
use std::sync::Arc;

use anyhow::Result;
use glam::{DVec2, UVec2, dvec2};

use super::stamp::{Gap, Stamp};
use crate::base::aerofoil;
use crate::base::error::Usage;
use crate::base::geometry::{Area, Rect, Shape};
use crate::base::pending::Pending;
use crate::gpu::Gpu;
use crate::sims::device::sized_work;
use crate::sims::gas::field::Field;
use crate::sims::gas::solid::bodies::{Bodies, Body, NO_BODY, Part, Pose, Surface};
use crate::sims::gas::solid::{Fixture, Fixtures, NONE};
use crate::sims::{Edit, Paint, Params};

/// Finding whether a wing covers a cell costs about as much as painting this many.
const COST_OF_A_CELL: usize = 8;
/// Where a loaded section goes if there is no wing for it to replace, and its chord, as shares of the grid.
const WING_PLACE: DVec2 = dvec2(0.3, 0.5);
const WING_CHORD: DVec2 = dvec2(0.25, 0.6);

pub fn named_body(name: &str, part: Part, bounds: Rect, params: &Params) -> Body {
    Body {
        name: Some(name.into()),
        bounds,
        parts: vec![part],
        surface: Surface::default(),
        pose: Pose::of(name, params),
    }
}

/// The body of an obstacle with no name. It needs one only if its surface moves or is heated.
pub fn surface_for(bodies: &mut Bodies, paint: &Paint) -> Result<u8> {
    let surface = Surface::of(paint);
    if surface == Surface::default() {
        return Ok(NO_BODY);
    }
    let bounds = paint.shape.bounds();
    let serves = |body: &Body| {
        body.name.is_none()
            && body.surface == surface
            && (surface.spin == 0.0 || body.centre() == bounds.centre())
    };
    let known = bodies.iter().find(|(_, body)| serves(body)).map(|(id, _)| id);
    known.map_or_else(
        || bodies.add(Body { name: None, bounds, parts: Vec::new(), surface, pose: Pose::default() }),
        Ok,
    )
}

/// Takes `shape` out of each named body whose cells it covers.
pub fn cut_out(bodies: &mut Bodies, fixtures: &Fixtures, area: Area, shape: &Shape) {
    let owned = area.cells().filter(|cell| fixtures.at(*cell).body != NO_BODY && shape.covers(*cell));
    for id in owned.map(|cell| fixtures.at(cell).body).collect::<BTreeSet<_>>() {
        if let Some(body) = bodies.get_mut(id).filter(|body| body.name.is_some()) {
            body.cut(shape);
        }
    }
}

/// A change of bodies, for which the cells are yet to be worked out.
pub struct Rearrangement {
    pub bodies: Bodies,
    /// Where any cell may change.
    pub bounds: Rect,
    /// A body that takes every cell that it covers. The others only take those that are free.
    pub on_top: Option<u8>,
    /// Whether all obstacles that are no bodies go.
    pub clears: bool,
    pub gap: Gap,
}

impl Rearrangement {
    pub fn new(bodies: Bodies, bounds: Rect) -> Self {
        Self { bodies, bounds, on_top: None, clears: false, gap: Gap::Filled }
    }

    /// Puts `body` in place of every obstacle.
    pub fn replacing_all(size: UVec2, body: Option<Body>) -> Result<Self> {
        let mut bodies = Bodies::default();
        let on_top = body.map(|body| bodies.add(body)).transpose()?;
        Ok(Self { on_top, clears: true, ..Self::new(bodies, Rect::of_grid(size)) })
    }

    fn area(&self, size: UVec2) -> Area {
        // A body that is wholly off the grid must still be recorded.
        self.bounds.grown(1.0).cells(size).unwrap_or(Area::whole(UVec2::ONE))
    }

    pub fn into_stamp(self, gpu: &Gpu, fixtures: &Fixtures) -> Result<Stamp> {
        let named = self.bodies.iter().filter(|(_, body)| body.name.is_some());
        let coverage: Vec<_> = named.map(|(id, body)| (id, body.coverage())).collect();
        let is_covered_by = |body: u8, cell| coverage.iter().any(|(id, covers)| *id == body && covers(cell));
        let is_loose = |old: Fixture| {
            old.kind == NONE
                || old.is_solid() && self.clears
                || fixtures.bodies.get(old.body).is_some_and(|body| body.name.is_some())
        };
        let choose = |cell: UVec2, old: Fixture| match self.on_top {
            Some(body) if is_covered_by(body, cell) => Fixture::of_body(body),
            _ if !is_loose(old) || is_covered_by(old.body, cell) => old,
            _ => {
                let claimant = coverage.iter().find(|(id, covers)| Some(*id) != self.on_top && covers(cell));
                claimant.map_or_else(Fixture::default, |(id, _)| Fixture::of_body(*id))
            }
        };
        let mut change = fixtures.plan(self.area(fixtures.size), self.bodies.clone(), choose);
        change.drops_lost_bodies = false;
        Stamp::of_fixtures(gpu, fixtures, change, self.gap)
    }

    fn start(self, field: &Field, fixtures: Arc<Fixtures>) -> Pending<Stamp> {
        let gpu = field.gpu.clone();
        let cost = COST_OF_A_CELL * self.area(field.size).cell_count();
        sized_work(cost, async move { self.into_stamp(&gpu, &fixtures) })
    }
}

/// Makes a named obstacle, or adds a shape to the one that has the name.
pub fn add_part(field: &mut Field, paint: &Paint, params: &Params) -> Result<Pending<Stamp>> {
    let fixtures = field.allow_fixtures()?.clone();
    let mut bodies = fixtures.bodies.clone();
    let name = paint.name.as_deref().unwrap_or_default();
    let mut body = named_body(name, Part::Add(paint.shape.clone()), paint.shape.bounds(), params);
    body.surface = Surface::of(paint);
    let mut bounds = body.posed_bounds();
    let id = match bodies.named(name) {
        Some(id) => id,
        None => bodies.add(Body { parts: Vec::new(), ..body.clone() })?,
    };
    if let Some(whole) = bodies.get_mut(id) {
        bounds = bounds.union(whole.posed_bounds());
        whole.parts.extend(body.parts);
        whole.bounds = whole.bounds.union(body.bounds);
        whole.surface = whole.surface.updated(body.surface);
        bounds = bounds.union(whole.posed_bounds());
    }
    Ok(Rearrangement { on_top: Some(id), ..Rearrangement::new(bodies, bounds) }.start(field, fixtures))
}

/// Takes the place of the body named `wing`, or with none, of every obstacle.
pub fn load_outline(field: &mut Field, outline: &[DVec2], params: &Params) -> Result<Pending<Stamp>> {
    let fixtures = field.allow_fixtures()?.clone();
    let wing = |centre, chord| {
        let shape = Shape::Polygon(aerofoil::placed(outline, centre, chord));
        let bounds = shape.bounds();
        named_body(Edit::OUTLINE_NAME, Part::Add(shape), bounds, params)
    };
    let mut bodies = fixtures.bodies.clone();
    let id = bodies.named(Edit::OUTLINE_NAME);
    let rearrangement = match id.and_then(|id| bodies.get_mut(id)) {
        Some(old) => {
            let old_bounds = old.posed_bounds();
            *old = Body {
                name: old.name.clone(),
                surface: old.surface,
                ..wing(old.bounds.centre(), old.length())
            };
            let bounds = old_bounds.union(old.posed_bounds());
            Rearrangement { on_top: id, ..Rearrangement::new(bodies, bounds) }
        }
        None => {
            let size = field.size.as_dvec2();
            Rearrangement::replacing_all(
                field.size,
                Some(wing(WING_PLACE * size, (WING_CHORD * size).min_element())),
            )?
        }
    };
    Ok(rearrangement.start(field, fixtures))
}

pub fn remove(field: &Field, name: &str) -> Result<Pending<Stamp>> {
    let fixtures = field.fixtures.as_ref();
    let found = fixtures.and_then(|fixtures| Some((fixtures, fixtures.bodies.named(name)?)));
    let Some((fixtures, id)) = found else {
        return Err(Usage::unknown(
            "name",
            name,
            fixtures.into_iter().flat_map(|fixtures| fixtures.bodies.names()),
        )
        .into());
    };
    let mut bodies = fixtures.bodies.clone();
    let bounds = bodies.get(id).map_or(Rect::of_grid(field.size), Body::posed_bounds);
    bodies.retain(|other| other != id);
    Ok(Rearrangement::new(bodies, bounds).start(field, fixtures.clone()))
}

/// Moves and turns the bodies to where the parameters have them. None if they are all there.
pub fn follow_params(field: &Field, params: &Params) -> Option<Pending<Stamp>> {
    let fixtures = field.fixtures.as_ref()?;
    let wanted_pose =
        |body: &Body| Some(Pose::of(body.name.as_ref()?, params)).filter(|pose| *pose != body.pose);
    let moves: Vec<_> =
        fixtures.bodies.iter().filter_map(|(id, body)| Some((id, wanted_pose(body)?))).collect();
    if moves.is_empty() {
        return None;
    }
    let mut bodies = fixtures.bodies.clone();
    let mut bounds = Rect::around([]);
    for (id, pose) in moves {
        let body = bodies.get_mut(id)?;
        bounds = bounds.union(body.posed_bounds());
        body.pose = pose;
        bounds = bounds.union(body.posed_bounds());
    }
    Some(Rearrangement::new(bodies, bounds).start(field, fixtures.clone()))
}
