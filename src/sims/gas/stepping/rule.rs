//! Turns the parameters into the uniform that all the kernels share, with the rates of a classic substep.

use glam::{IVec2, UVec2, Vec2, uvec2};

use crate::gpu::shared_struct;
use crate::gpu::wgsl::gas::grid;
use crate::sims::gas::params::*;
use crate::sims::{Param, Params};

/// The farthest that gas moves in a step along either axis, in cells.
pub const MAX_MOVE: f64 = grid::MAX_MOVE;
/// The most diffusion and viscosity in a substep that stays stable.
const MAX_EXCHANGE: f64 = 0.2;
/// Smoke lasts for as long as the wind takes to cross the grid this many times.
const SMOKE_CROSSINGS: f64 = 1.6;
/// Stands for the wind's speed outside a tunnel, in cells a step.
const USUAL_SMOKE_SPEED: f64 = 0.15;

shared_struct! {
    pub struct Grid {
        size: IVec2,
        pub edges: UVec2,
        acceleration: Vec2,
        dt: f32,
        max_move: f32,
        velocity_kept: f32,
        mass_kept: f32,
        dye_kept: f32,
        diffusion: f32,
        viscosity: f32,
        sound_speed: f32,
        gas_constant: f32,
        is_tunnel: u32,
        swirl: f32,
        buoyancy: f32,
        pub first_tile: UVec2,
        smoke_ageing: f32,
        ambient_edges: u32,
    }
}

pub struct Rule {
    pub grid: Grid,
    /// A step is split when one go at it would be unstable.
    pub substeps: u64,
    pub has_forces: bool,
    pub has_fluxes: bool,
    pub has_swirl: bool,
}

impl Rule {
    pub fn new(params: &Params) -> Self {
        let time_scale = params.real(&TIME_SCALE);
        // Above 1, the explicit exchanges between cells would be unstable.
        let stability_number = (params.real(&DIFFUSION) + params.real(&VISCOSITY)) / MAX_EXCHANGE;
        // The fluid chooses its own.
        let substeps =
            if has_pressure(params) { 1.0 } else { (time_scale * stability_number).ceil().max(1.0) };
        let dt = time_scale / substeps;
        let rate = |param| (params.real(param) * dt) as f32;
        let kept = |share_lost| (1.0 - params.real(share_lost)).powf(dt) as f32;
        let edge = |axis| edge_code(params, axis);
        let is_ambient = |axis| u32::from(params.text(axis) == "ambient");
        let smoke_speed =
            if is_tunnel(params) { params.real(&FLOW_SPEED).max(0.01) } else { USUAL_SMOKE_SPEED };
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
            sound_speed: params.real(&SOUND_SPEED) as f32,
            gas_constant: gas_constant(params) as f32,
            is_tunnel: is_tunnel(params).into(),
            swirl: rate(&SWIRL),
            buoyancy: rate(&BUOYANCY),
            first_tile: UVec2::ZERO,
            smoke_ageing: (dt * smoke_speed / (SMOKE_CROSSINGS * params.real(&WIDTH))).max(1e-12) as f32,
            ambient_edges: is_ambient(&EDGES_X) | is_ambient(&EDGES_Y) << 1,
        };
        let is_on = |param| params.real(param) != 0.0;
        Self {
            grid,
            substeps: substeps as u64,
            has_forces: stability_number > 0.0
                || is_tunnel(params)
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
        "open" | "ambient" | "tunnel" => grid::OPEN,
        _same => edge_code(params, &EDGES),
    }
}
