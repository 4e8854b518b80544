//! Obstacles that are more than their cells: one with a name keeps its outline, so that it can be moved and
//! turned, and one whose surface moves or is heated keeps that.

use anyhow::{Context, Result, ensure};
use glam::{DVec2, UVec2};
use serde::{Deserialize, Serialize};

use super::TABLE_LENGTH;
use crate::base::geometry::{Area, Rect, Shape, cell_centre};
use crate::sims::gas::params::{ANGLE, SHIFT_X, SHIFT_Y, SPIN};
use crate::sims::parts::check_name;
use crate::sims::{Paint, Params, is_same_name};

/// The body of a plain obstacle.
pub const NO_BODY: u8 = 0;
/// Far beyond where any shape can be stretched to.
const MAX_NUMBER: f64 = 1e15;

#[derive(Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
pub struct Surface {
    pub velocity: DVec2,
    /// Radians a step, anticlockwise.
    pub spin: f64,
    /// None if it insulates.
    pub temperature: Option<f64>,
}

impl Surface {
    pub fn of(paint: &Paint) -> Self {
        Self { velocity: paint.velocity, spin: paint.spin, temperature: paint.temperature }
    }

    /// With whatever `newer` states in place of its own.
    pub fn updated(self, newer: Self) -> Self {
        Self {
            velocity: if newer.velocity == DVec2::ZERO { self.velocity } else { newer.velocity },
            spin: if newer.spin == 0.0 { self.spin } else { newer.spin },
            temperature: newer.temperature.or(self.temperature),
        }
    }
}

/// How far a body has been turned and moved from where it was drawn.
#[derive(Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
pub struct Pose {
    /// Degrees clockwise.
    pub angle: f64,
    pub shift: DVec2,
}

impl Pose {
    pub fn of(name: &str, params: &Params) -> Self {
        let shift = DVec2::new(params.real(SHIFT_X.of_part(name)), params.real(SHIFT_Y.of_part(name)));
        Self { angle: params.real(ANGLE.of_part(name)), shift }
    }
}

/// The dark pixels of an image.
#[derive(Clone, Serialize, Deserialize)]
pub struct Silhouette {
    place: Rect,
    pixels: UVec2,
    /// The indices, row by row, at which the pixels turn dark, light, dark and so on.
    changes: Vec<u32>,
}

impl Silhouette {
    /// With the bounds of its dark cells. None if it has none.
    pub fn of_grid(size: UVec2, is_dark: impl Fn(UVec2) -> bool) -> Option<(Self, Rect)> {
        let mut changes = Vec::new();
        let mut bounds = None;
        for (cell, index) in Area::whole(size).cells().zip(0..) {
            let is_dark = is_dark(cell);
            if is_dark != (changes.len() % 2 == 1) {
                changes.push(index);
            }
            if is_dark {
                let square = Rect { min: cell.as_dvec2(), max: cell.as_dvec2() + 1.0 };
                bounds = Some(square.union(bounds.unwrap_or(square)));
            }
        }
        Some((Self { place: Rect::of_grid(size), pixels: size, changes }, bounds?))
    }

    fn contains(&self, point: DVec2) -> bool {
        let pixel = (point - self.place.min) / self.place.size() * self.pixels.as_dvec2();
        let Some(Area { min: pixel, .. }) = Area::at(pixel, self.pixels) else { return false };
        let index = Area::whole(self.pixels).index(pixel);
        self.changes.partition_point(|change| *change as usize <= index) % 2 == 1
    }
}

/// A step in making a body's outline. Later ones lie over earlier ones.
#[derive(Clone, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Part {
    Add(Shape),
    Cut(Shape),
    Image(Silhouette),
}

#[derive(Clone, Serialize, Deserialize)]
pub struct Body {
    pub name: Option<String>,
    /// As it was drawn. It turns and spins about the middle of these.
    pub bounds: Rect,
    /// Kept only if it has a name.
    pub parts: Vec<Part>,
    pub surface: Surface,
    pub pose: Pose,
}

impl Body {
    pub fn centre(&self) -> DVec2 {
        self.bounds.centre() + self.pose.shift
    }

    /// The longer side of its bounds as it was drawn: a wing's chord, or a disc's diameter.
    pub fn length(&self) -> f64 {
        self.bounds.size().max_element()
    }

    pub fn is_round(&self) -> bool {
        matches!(self.parts[..], [Part::Add(Shape::Stroke { from, to, .. })] if from == to)
    }

    pub fn spin(&self, params: &Params) -> f64 {
        self.surface.spin + self.name.as_ref().map_or(0.0, |name| params.real(SPIN.of_part(name)))
    }

    /// Bounds that hold it as it now stands.
    pub fn posed_bounds(&self) -> Rect {
        let turn = DVec2::from_angle(-self.pose.angle.to_radians());
        Rect::around(
            self.bounds.corners().map(|corner| self.centre() + turn.rotate(corner - self.bounds.centre())),
        )
    }

    /// Takes a point of the grid to where it lies on the body as that was drawn.
    fn unposing(&self) -> impl Fn(DVec2) -> DVec2 + use<> {
        let turn = DVec2::from_angle(self.pose.angle.to_radians());
        let (pose, centre) = (self.pose, self.bounds.centre());
        move |point| {
            // Unturned, it must cover exactly the cells that its shapes do.
            if pose.angle == 0.0 {
                point - pose.shift
            } else {
                centre + turn.rotate(point - pose.shift - centre)
            }
        }
    }

    /// Says whether it covers a cell as it now stands.
    pub fn coverage(&self) -> impl Fn(UVec2) -> bool {
        let unpose = self.unposing();
        let bounds = self.bounds.grown(1.0);
        move |cell| {
            let point = unpose(cell_centre(cell));
            let verdict = |part: &Part| match part {
                Part::Add(shape) => shape.contains(point).then_some(true),
                Part::Cut(shape) => shape.contains(point).then_some(false),
                Part::Image(silhouette) => silhouette.contains(point).then_some(true),
            };
            bounds.contains(point) && self.parts.iter().rev().find_map(verdict) == Some(true)
        }
    }

    /// Takes a shape on the grid out of it, so that the hole moves with it.
    pub fn cut(&mut self, shape: &Shape) {
        let unpose = self.unposing();
        self.parts.push(Part::Cut(match shape {
            Shape::Rect(rect) => Shape::Polygon(rect.corners().map(unpose).into()),
            Shape::Stroke { from, to, radius } => {
                Shape::Stroke { from: unpose(*from), to: unpose(*to), radius: *radius }
            }
            Shape::Polygon(corners) => Shape::Polygon(corners.iter().copied().map(unpose).collect()),
        }));
    }

    fn scaled(&self, factor: DVec2) -> Self {
        let scale = |rect: Rect| Rect { min: rect.min * factor, max: rect.max * factor };
        let mut body = self.clone();
        body.bounds = scale(self.bounds);
        for part in &mut body.parts {
            match part {
                Part::Add(shape) => {
                    *shape = shape.scaled(factor);
                    // A disc stays round, so it may outgrow its stretched bounds.
                    body.bounds = body.bounds.union(shape.bounds());
                }
                Part::Cut(shape) => *shape = shape.scaled(factor),
                Part::Image(silhouette) => silhouette.place = scale(silhouette.place),
            }
        }
        body
    }

    fn check(&self) -> Result<()> {
        if let Some(name) = &self.name {
            check_name(name)?;
        }
        let Surface { velocity, spin, temperature } = self.surface;
        let vectors = [self.bounds.min, self.bounds.max, self.pose.shift, velocity];
        let mut numbers =
            vectors.into_iter().flat_map(|vector| vector.to_array()).chain([spin]).chain(temperature);
        ensure!(numbers.all(|number| number.abs() <= MAX_NUMBER), "a body has a number beyond ±{MAX_NUMBER}");
        Ok(())
    }
}

/// Each body's id is its place here, counting from 1.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Bodies(Vec<Option<Body>>);

impl Bodies {
    pub fn from_json(json: &[u8]) -> Result<Self> {
        let bodies: Self = serde_json::from_slice(json)?;
        ensure!(bodies.0.len() < TABLE_LENGTH, "it lists {} bodies", bodies.0.len());
        for (id, body) in bodies.iter() {
            body.check()?;
            let is_first = body.name.as_ref().is_none_or(|name| bodies.named(name) == Some(id));
            ensure!(is_first, "two bodies have the same name");
        }
        Ok(bodies)
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn iter(&self) -> impl Iterator<Item = (u8, &Body)> {
        (1..=u8::MAX).zip(&self.0).filter_map(|(id, body)| Some((id, body.as_ref()?)))
    }

    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.iter().filter_map(|(_, body)| body.name.as_deref())
    }

    pub fn get(&self, id: u8) -> Option<&Body> {
        self.0.get(usize::from(id).checked_sub(1)?)?.as_ref()
    }

    pub fn get_mut(&mut self, id: u8) -> Option<&mut Body> {
        self.0.get_mut(usize::from(id).checked_sub(1)?)?.as_mut()
    }

    pub fn named(&self, name: &str) -> Option<u8> {
        let has_the_name = |body: &Body| body.name.as_deref().is_some_and(|own| is_same_name(own, name));
        self.iter().find(|(_, body)| has_the_name(body)).map(|(id, _)| id)
    }

    pub fn add(&mut self, body: Body) -> Result<u8> {
        let index = self.0.iter().position(Option::is_none).unwrap_or(self.0.len());
        let id = u8::try_from(index + 1).ok();
        let id =
            id.context("the grid already has 255 named, moving or heated obstacles; remove some first")?;
        self.0.resize(self.0.len().max(index + 1), None);
        self.0[index] = Some(body);
        Ok(id)
    }

    pub fn retain(&mut self, is_kept: impl Fn(u8) -> bool) {
        for (id, body) in (1..=u8::MAX).zip(&mut self.0) {
            body.take_if(|_| !is_kept(id));
        }
        while self.0.pop_if(|body| body.is_none()).is_some() {}
    }

    pub fn scaled(&self, factor: DVec2) -> Self {
        Self(self.0.iter().map(|body| Some(body.as_ref()?.scaled(factor))).collect())
    }
}
