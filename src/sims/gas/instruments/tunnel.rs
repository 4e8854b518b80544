//! The wind tunnel: what its inlet lets in, and the obstacle that its readouts are of.

use glam::{DVec2, UVec2, uvec2};

use crate::base::geometry::Rect;
use crate::gpu::wgsl::gas::grid;
use crate::sims::Params;
use crate::sims::gas::field::Field;
use crate::sims::gas::params::{FLOW_PROFILE, FLOW_SPEED, is_tunnel};
use crate::sims::gas::solid::patches::Patch;
use crate::sims::gas::stepping::rule::Rule;

/// The mass flux into each row. Each opening of the left edge has a parabola of its own.
pub fn inflows(field: &Field, params: &Params) -> Vec<f32> {
    let speed = if is_tunnel(params) { params.real(&FLOW_SPEED) } else { 0.0 };
    let is_parabolic = params.text(&FLOW_PROFILE) == "parabolic";
    let is_solid: Vec<_> = (0..field.size.y).map(|y| field.fixture_at(uvec2(0, y)).is_solid()).collect();
    let mut inflows = Vec::new();
    for stretch in is_solid.chunk_by(|one, other| one == other) {
        let rows = stretch.len() as f64;
        // The integral of 6 s (1 − s), so that the rows' mean is exact.
        let flow_below = |row: f64| (row / rows).powi(2) * (3.0 - 2.0 * row / rows) * rows;
        for row in (0..stretch.len()).map(|row| row as f64) {
            let share = if is_parabolic { flow_below(row + 1.0) - flow_below(row) } else { 1.0 };
            inflows.push(if stretch[0] { 0.0 } else { (speed * share) as f32 });
        }
    }
    inflows
}

/// The obstacle under test: the first named one, or else the largest. A wall along the whole tunnel is none.
pub struct Model {
    /// Its place among the patches.
    pub patch: usize,
    pub bounds: Rect,
    /// Its longer side, before it was turned.
    pub length: f64,
}

impl Model {
    pub fn find(field: &Field) -> Option<Self> {
        let fixtures = field.fixtures.as_ref()?;
        let patches = fixtures.patches();
        let candidates =
            patches.iter().enumerate().filter(|(_, patch)| patch.bounds.size().x < field.size.x.into());
        let model =
            |(index, patch): (usize, &Patch), length| Self { patch: index, bounds: patch.bounds, length };
        for (index, patch) in candidates.clone() {
            if let Some(body) = fixtures.bodies.get(patch.body) {
                return Some(model((index, patch), body.length()));
            }
        }
        let length = |patch: &Patch| patch.bounds.size().max_element();
        let largest = candidates.max_by(|one, other| length(one.1).total_cmp(&length(other.1)))?;
        Some(model(largest, length(largest.1)))
    }

    /// The force at which its coefficient of drag or lift is 1: ½ ρ U² L.
    pub fn unit_force(&self, params: &Params) -> f64 {
        0.5 * params.real(&FLOW_SPEED).powi(2) * self.length
    }
}

/// The force that still gas at `pressure` would put on a patch. It is zero unless the patch touches something.
pub fn resting_force(patch: &Patch, pressure: f64, params: &Params) -> DVec2 {
    let wraps = Rule::new(params).grid.edges.cmpeq(UVec2::splat(grid::WRAP));
    pressure * (patch.contact + DVec2::select(wraps, DVec2::ZERO, patch.edge_contact))
}
