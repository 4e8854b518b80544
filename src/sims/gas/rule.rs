//! Turns the parameters into what the shaders need for one substep.

use glam::{IVec2, UVec2, Vec2, uvec2};

use super::params::*;
use crate::gpu::shared_struct;
use crate::gpu::wgsl::gas::grid;
use crate::sims::{Param, Params};

/// The farthest that gas moves in a step along either axis, in cells.
pub const MAX_MOVE: f64 = grid::MAX_MOVE;
/// The most diffusion and viscosity, and the farthest that sound goes, in a substep that stays stable.
const MAX_EXCHANGE: f64 = 0.2;
const MAX_SOUND_TRAVEL: f64 = 0.5;
/// A little under the ½ of an exact Riemann solver, which would leave a checkerboard undamped at the limit.
const DAMPING: f64 = 0.4;
/// Without pressure to oppose it, sharpening only makes spikes, so it fades in up to this speed of sound.
const FULLY_SHARP_AT: f64 = 0.05;

shared_struct! {
    pub struct Grid {
        size: IVec2,
        edges: UVec2,
        acceleration: Vec2,
        dt: f32,
        max_move: f32,
        velocity_kept: f32,
        mass_kept: f32,
        dye_kept: f32,
        diffusion: f32,
        viscosity: f32,
        pressure: f32,
        damping: f32,
        sharpening: f32,
        swirl: f32,
        buoyancy: f32,
        pub first_tile: UVec2,
    }
}

pub struct Rule {
    pub grid: Grid,
    /// A step is split when one go at it would be unstable, and has none when time stands still.
    pub substeps: u64,
    pub has_forces: bool,
    pub has_fluxes: bool,
    pub has_swirl: bool,
}

impl Rule {
    pub fn new(params: &Params) -> Self {
        let time_scale = params.real(&TIME_SCALE);
        let sound_speed = params.real(&SOUND_SPEED);
        // Above 1, the explicit exchanges between cells would be unstable.
        let stability_number = (params.real(&DIFFUSION) + params.real(&VISCOSITY)) / MAX_EXCHANGE
            + sound_speed / MAX_SOUND_TRAVEL;
        let substeps = (time_scale * stability_number).ceil().max(1.0);
        let dt = time_scale / substeps;
        let rate = |param| (params.real(param) * dt) as f32;
        let kept = |share_lost| (1.0 - params.real(share_lost)).powf(dt) as f32;
        let edge = |axis| edge_code(params, axis);
        let grid = Grid {
            size: params.grid_size().unwrap_or_default().as_ivec2(),
            edges: uvec2(edge(&EDGES_X), edge(&EDGES_Y)),
            acceleration: Vec2::new(rate(&WIND), -rate(&GRAVITY)),
            dt: dt as f32,
            max_move: (MAX_MOVE / substeps) as f32,
            velocity_kept: kept(&DRAG),
            mass_kept: kept(&DECAY),
            dye_kept: kept(&DYE_FADE),
            diffusion: rate(&DIFFUSION),
            viscosity: rate(&VISCOSITY),
            pressure: (sound_speed * sound_speed * dt) as f32,
            damping: (DAMPING * sound_speed * dt) as f32,
            sharpening: 0.5 * (sound_speed / FULLY_SHARP_AT).min(1.0) as f32,
            swirl: rate(&SWIRL),
            buoyancy: rate(&BUOYANCY),
            first_tile: UVec2::ZERO,
        };
        let is_on = |param| params.real(param) != 0.0;
        Self {
            grid,
            substeps: if time_scale == 0.0 { 0 } else { substeps as u64 },
            has_forces: stability_number > 0.0
                || [GRAVITY, WIND, DRAG, DECAY, SWIRL, BUOYANCY, DYE_FADE].iter().any(is_on),
            has_fluxes: stability_number > 0.0,
            has_swirl: is_on(&SWIRL),
        }
    }
}

/// The shaders' number for what the edges of `axis` do.
fn edge_code(params: &Params, axis: &Param) -> u32 {
    match params.text(axis).as_str() {
        "wrap" => grid::WRAP,
        "walls" => grid::WALLS,
        "open" => grid::OPEN,
        _same => edge_code(params, &EDGES),
    }
}
