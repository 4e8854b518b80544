//! Evenly spaced streamlines, after Jobard and Lefer: each is traced until it comes too near another.

use glam::{DVec2, UVec2, dvec2};

use super::survey::Survey;
use crate::base::geometry::{Area, cell_centre};
use crate::render::{Canvas, Colour};

/// About this many lines would fit across a square of the grid's area.
const LINES_ACROSS: f64 = 30.0;
/// A line ends this many times nearer to another than a new one may start.
const CROWDING: u32 = 3;
/// Steps of the integration in the space between two lines, and how many of those are drawn as one.
const STEPS_PER_SPACING: f64 = 4.0;
const STEPS_PER_SEGMENT: usize = 2;
const MOST_STEPS: usize = 2000;
const FEWEST_STEPS: usize = 8;
/// Gas slower than this share of the fastest has no direction worth following.
const STILL: f64 = 1e-3;

/// Which line has passed through each small square of the grid, and at which of its steps.
struct Occupancy {
    size: UVec2,
    side: f64,
    squares: Vec<Option<(usize, i64)>>,
}

impl Occupancy {
    fn square(&self, point: DVec2) -> UVec2 {
        (point / self.side).as_uvec2().min(self.size - 1)
    }

    fn is_clear_round(&self, point: DVec2) -> bool {
        let square = self.square(point);
        let reach = UVec2::splat(CROWDING - 1);
        let near = Area { min: square.saturating_sub(reach), max: (square + reach + 1).min(self.size) };
        near.cells().all(|square| self.squares[Area::whole(self.size).index(square)].is_none())
    }

    /// False if another line is there, or this one has come round to where it was.
    fn claim(&mut self, point: DVec2, line: usize, step: i64) -> bool {
        let index = Area::whole(self.size).index(self.square(point));
        let (owner, owners_step) = *self.squares[index].get_or_insert((line, step));
        owner == line && (step - owners_step).abs() <= 2 * STEPS_PER_SPACING as i64
    }
}

/// Each runs with the flow.
pub fn trace(survey: &Survey) -> Vec<Vec<DVec2>> {
    let grid = survey.grid.as_dvec2();
    let spacing = (grid.element_product().sqrt() / LINES_ACROSS).max(1.5);
    let side = spacing / f64::from(CROWDING);
    let size = (grid / side).ceil().as_uvec2();
    let mut occupancy = Occupancy { size, side, squares: vec![None; Area::whole(size).cell_count()] };
    let fastest = survey.points.iter().map(|point| point.velocity.length()).fold(0.0, f32::max);
    let least_speed = (STILL * f64::from(fastest)).max(1e-7);
    let direction = |point| {
        Some(survey.velocity_at(point).filter(|velocity| velocity.length() > least_speed)?.normalize())
    };

    // Column by column from the left, so that in a tunnel the lines come in evenly.
    let seeds = (grid / spacing).round().as_uvec2().max(UVec2::ONE);
    let mut lines = Vec::new();
    for (line, seed) in Area::whole(UVec2::new(seeds.y, seeds.x)).cells().enumerate() {
        let [y, x] = cell_centre(seed).to_array();
        let start = dvec2(x, y) * grid / seeds.as_dvec2();
        if !occupancy.is_clear_round(start) {
            continue;
        }
        let mut follow = |sign: i64| {
            let stride = sign as f64 * spacing / STEPS_PER_SPACING;
            let mut points = vec![start];
            let mut point = start;
            // The midpoint rule, so that a line round an eddy closes.
            while let Some(ahead) = direction(point).and_then(|first| direction(point + 0.5 * stride * first))
            {
                point = (point + stride * ahead).clamp(DVec2::ZERO, grid);
                points.push(point);
                if points.len() > MOST_STEPS || !occupancy.claim(point, line, sign * points.len() as i64) {
                    break;
                }
            }
            points
        };
        let forward = follow(1);
        let mut points = follow(-1);
        points.reverse();
        points.extend(&forward[1..]);
        if points.len() >= FEWEST_STEPS {
            lines.push(points);
        }
    }
    lines
}

pub fn draw(canvas: &mut Canvas, lines: &[Vec<DVec2>]) {
    let width = canvas.view.points(0.9);
    // Opaque, since the segments overlap at their ends.
    let colour = Colour::hex(0xd5dbe8);
    for (number, points) in lines.iter().enumerate() {
        let mut corners: Vec<_> = points.iter().copied().step_by(STEPS_PER_SEGMENT).collect();
        corners.extend(points.last());
        canvas.polyline(&corners, width, colour);
        // Staggered, or the heads would stand in a row.
        let head = points.len() * (2 + number % 3) / 6;
        let back = (points[head - 1] - points[head]).normalize_or_zero() * canvas.view.points(5.0);
        for side in [-0.5, 0.5] {
            canvas.line(points[head], points[head] + back + side * back.perp(), width, colour);
        }
    }
}
