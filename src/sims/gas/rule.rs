//! Turns the parameters into what the shaders need for one substep.

use glam::{IVec2, UVec2, Vec2, dvec2, uvec2};

use super::params::*;
use crate::gpu::shared_struct;
use crate::sims::Params;

/// The farthest that gas moves in a step along either axis, in cells.
pub const MAX_MOVE: f64 = 8.0;
/// The most that a cell may hand to each neighbour in a substep and be sure to keep some.
const MAX_EXCHANGE: f64 = 0.2;

shared_struct! {
    pub struct Grid {
        size: IVec2,
        edges: UVec2,
        acceleration: Vec2,
        dt: f32,
        max_move: f32,
        velocity_kept: f32,
        mass_kept: f32,
        diffusion: f32,
        exposure: f32,
    }
}

pub struct Rule {
    pub grid: Grid,
    /// A step is split when one go at it would be unstable.
    pub substeps: u64,
    pub has_forces: bool,
}

impl Rule {
    pub fn new(params: &Params, size: UVec2) -> Self {
        let time_scale = params.real(&TIME_SCALE);
        let substeps = (time_scale * params.real(&DIFFUSION) / MAX_EXCHANGE).ceil().max(1.0);
        let dt = time_scale / substeps;
        let kept = |share_lost| (1.0 - params.real(share_lost)).powf(dt) as f32;
        let edge = |axis| params.choice_index(axis).checked_sub(1).unwrap_or(params.choice_index(&EDGES));
        let grid = Grid {
            size: size.as_ivec2(),
            edges: uvec2(edge(&EDGES_X), edge(&EDGES_Y)),
            acceleration: (dvec2(params.real(&WIND), -params.real(&GRAVITY)) * dt).as_vec2(),
            dt: dt as f32,
            max_move: (MAX_MOVE / substeps) as f32,
            velocity_kept: kept(&DRAG),
            mass_kept: kept(&DECAY),
            diffusion: (params.real(&DIFFUSION) * dt) as f32,
            exposure: params.real(&EXPOSURE) as f32,
        };
        let has_forces =
            [GRAVITY, WIND, DRAG, DECAY, DIFFUSION].iter().any(|force| params.real(force) * dt != 0.0);
        Self { grid, substeps: substeps as u64, has_forces }
    }
}
