//! Rectangles and paintable shapes. Y points up, and cell (x, y) spans x..x+1 and y..y+1.

use glam::{DVec2, UVec2, dvec2, uvec2};
use serde::{Deserialize, Serialize};

/// The most that a polygon may have.
pub const MOST_CORNERS: usize = 1000;

/// An axis-aligned rectangle in world units.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Rect {
    pub min: DVec2,
    pub max: DVec2,
}

impl Rect {
    /// The smallest rectangle that holds all of `points`.
    pub fn around(points: impl IntoIterator<Item = DVec2>) -> Self {
        let nothing = Self { min: DVec2::INFINITY, max: DVec2::NEG_INFINITY };
        points
            .into_iter()
            .fold(nothing, |rect, point| Self { min: rect.min.min(point), max: rect.max.max(point) })
    }

    pub fn of_grid(size: UVec2) -> Self {
        Self { min: DVec2::ZERO, max: size.as_dvec2() }
    }

    pub fn size(self) -> DVec2 {
        self.max - self.min
    }

    pub fn centre(self) -> DVec2 {
        self.min.midpoint(self.max)
    }

    /// Counter-clockwise.
    pub fn corners(self) -> [DVec2; 4] {
        [self.min, self.min.with_x(self.max.x), self.max, self.min.with_y(self.max.y)]
    }

    /// The smallest rectangle that holds both.
    pub fn union(self, other: Self) -> Self {
        Self { min: self.min.min(other.min), max: self.max.max(other.max) }
    }

    pub fn grown(self, margin: f64) -> Self {
        Self { min: self.min - margin, max: self.max + margin }
    }

    /// Half-open, so that rectangles which share an edge share no point.
    pub fn contains(self, point: DVec2) -> bool {
        point.cmpge(self.min).all() && point.cmplt(self.max).all()
    }

    /// The cells of a grid that this rectangle touches, if any.
    pub fn cells(self, grid: UVec2) -> Option<Area> {
        let area = Area { min: self.min.floor().as_uvec2(), max: self.max.ceil().as_uvec2().min(grid) };
        area.min.cmplt(area.max).all().then_some(area)
    }
}

/// A block of grid cells; `max` is excluded.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Area {
    pub min: UVec2,
    pub max: UVec2,
}

impl Area {
    pub fn whole(size: UVec2) -> Self {
        Self { min: UVec2::ZERO, max: size }
    }

    /// The one cell of a grid that holds `point`, if any does.
    pub fn at(point: DVec2, grid: UVec2) -> Option<Self> {
        Rect::of_grid(grid).contains(point).then(|| Self { min: point.as_uvec2(), max: point.as_uvec2() + 1 })
    }

    pub fn size(self) -> UVec2 {
        self.max - self.min
    }

    pub fn contains(self, cell: UVec2) -> bool {
        cell.cmpge(self.min).all() && cell.cmplt(self.max).all()
    }

    pub fn cell_count(self) -> usize {
        self.size().x as usize * self.size().y as usize
    }

    /// Row by row, from the bottom.
    pub fn cells(self) -> impl Iterator<Item = UVec2> {
        (self.min.y..self.max.y).flat_map(move |y| (self.min.x..self.max.x).map(move |x| uvec2(x, y)))
    }

    /// The place of `cell` in the order of [`Self::cells`].
    pub fn index(self, cell: UVec2) -> usize {
        let offset = cell - self.min;
        offset.y as usize * self.size().x as usize + offset.x as usize
    }
}

/// What a tool covers.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Shape {
    Rect(Rect),
    /// A disc swept along a line, so that a fast stroke leaves no gaps.
    Stroke {
        from: DVec2,
        to: DVec2,
        radius: f64,
    },
    Polygon(Vec<DVec2>),
}

impl Shape {
    pub fn disc(centre: DVec2, radius: f64) -> Self {
        Self::Stroke { from: centre, to: centre, radius }
    }

    /// The ellipse that touches the four sides of `bounds`, as a polygon that is within a fifth of a cell of it.
    pub fn ellipse(bounds: Rect) -> Self {
        let radii = bounds.size() / 2.0;
        let per_quarter = (1.3 * radii.max_element().sqrt()).ceil().clamp(16.0, (MOST_CORNERS / 4) as f64);
        let corners = 4 * per_quarter as usize;
        let corner = |index| DVec2::from_angle(std::f64::consts::TAU * index as f64 / corners as f64);
        Self::Polygon((0..corners).map(|index| bounds.centre() + radii * corner(index)).collect())
    }

    pub fn bounds(&self) -> Rect {
        match self {
            Self::Rect(rect) => *rect,
            Self::Stroke { from, to, radius } => Rect::around([*from, *to]).grown(*radius),
            Self::Polygon(corners) => Rect::around(corners.iter().copied()),
        }
    }

    pub fn contains(&self, point: DVec2) -> bool {
        match self {
            Self::Rect(rect) => rect.contains(point),
            Self::Stroke { from, to, radius } => {
                nearest_on_segment(point, *from, *to).distance_squared(point) <= radius * radius
            }
            Self::Polygon(corners) => {
                let crosses_to_the_right = |&(a, b): &(DVec2, DVec2)| {
                    (a.y > point.y) != (b.y > point.y) && ((b - a).perp_dot(point - a) > 0.0) == (b.y > a.y)
                };
                edges(corners).filter(crosses_to_the_right).count() % 2 == 1
            }
        }
    }

    /// A shape covers the cells whose centres it holds.
    pub fn covers(&self, cell: UVec2) -> bool {
        self.contains(cell_centre(cell))
    }

    /// The same shape on a grid `factor` times the size.
    pub fn scaled(&self, factor: DVec2) -> Self {
        match self {
            Self::Rect(rect) => Self::Rect(Rect { min: rect.min * factor, max: rect.max * factor }),
            Self::Stroke { from, to, radius } => Self::Stroke {
                from: *from * factor,
                to: *to * factor,
                radius: radius * factor.element_product().sqrt(),
            },
            Self::Polygon(corners) => Self::Polygon(corners.iter().map(|corner| *corner * factor).collect()),
        }
    }
}

pub fn cell_centre(cell: UVec2) -> DVec2 {
    cell.as_dvec2() + dvec2(0.5, 0.5)
}

pub fn nearest_on_segment(point: DVec2, from: DVec2, to: DVec2) -> DVec2 {
    let along = to - from;
    let share = (point - from).dot(along) / along.length_squared().max(f64::MIN_POSITIVE);
    from + along * share.clamp(0.0, 1.0)
}

/// Each corner of a polygon with the next, all the way round.
pub fn edges<T: Copy>(corners: &[T]) -> impl Iterator<Item = (T, T)> {
    corners.iter().copied().zip(corners.iter().skip(1).chain(corners.first()).copied())
}

/// Positive for a counter-clockwise polygon.
pub fn signed_area(corners: &[DVec2]) -> f64 {
    edges(corners).map(|(a, b)| a.perp_dot(b)).sum::<f64>() / 2.0
}
