//! Turns the parameters into the fluid's constants, and into the bounds on its substeps.

use glam::{UVec2, Vec2};

use super::rule::MAX_MOVE;
use crate::gpu::shared_struct;
use crate::gpu::wgsl::fluid::clock::{COURANT_NUMBER, MOST_SUBSTEPS};
use crate::sims::Params;
use crate::sims::gas::params::*;

/// Below these, single precision would lose the pressure or overflow the heat capacity.
const LEAST_SOUND_SPEED: f64 = 1e-6;
const LEAST_GAMMA_ABOVE_ONE: f64 = 1e-6;
/// In slower time than this, the limit on speed stops rising.
const LEAST_TIME_SCALE: f64 = 1.0 / 64.0;
/// The peak of a parabolic wind, as a multiple of its mean.
const PARABOLA_PEAK: f64 = 1.5;

shared_struct! {
    pub struct Fluid {
        acceleration: Vec2,
        sound_speed: f32,
        gamma: f32,
        gas_constant: f32,
        heat_capacity: f32,
        viscosity: f32,
        diffusion: f32,
        conduction: f32,
        swirl: f32,
        buoyancy: f32,
        log_velocity_kept: f32,
        log_mass_kept: f32,
        log_dye_kept: f32,
        max_speed: f32,
        slips: u32,
        ambient_velocity: Vec2,
    }
}

shared_struct! {
    pub struct Sweep {
        pub next_workgroups: UVec2,
        pub first_workgroup: UVec2,
        pub is_vertical: u32,
        pub is_second: u32,
        pub may_begin_step: u32,
        pub most_substeps: u32,
        time_scale: f32,
        least_travel: f32,
        added_travel: f32,
        pub phase_per_step: u32,
    }
}

fn max_speed(params: &Params) -> f64 {
    MAX_MOVE / params.real(&TIME_SCALE).max(LEAST_TIME_SCALE)
}

/// Whether there is more to it than the Euler equations.
pub fn has_sources(params: &Params) -> bool {
    let rates = [VISCOSITY, DIFFUSION, GRAVITY, WIND, BUOYANCY, DRAG, DECAY, DYE_FADE];
    rates.iter().any(|rate| params.real(rate) != 0.0) || conduction(params) > 0.0
}

fn conduction(params: &Params) -> f64 {
    if has_heat(params) { params.real(&CONDUCTION) } else { 0.0 }
}

/// The thermal energy of a unit of mass at temperature 1.
pub fn heat_capacity(params: &Params) -> f64 {
    solved_gas_constant(params) / (params.real(&GAMMA) - 1.0).max(LEAST_GAMMA_ABOVE_ONE)
}

fn solved_sound_speed(params: &Params) -> f64 {
    params.real(&SOUND_SPEED).max(LEAST_SOUND_SPEED)
}

fn solved_gas_constant(params: &Params) -> f64 {
    solved_sound_speed(params).powi(2) / params.real(&GAMMA)
}

/// In integers, so that the phase at a step is the same however the run came to it.
fn phase_per_step(params: &Params) -> u32 {
    let period = params.real(&TONE_PERIOD);
    let turns = if period > 0.0 { params.real(&TIME_SCALE) / period } else { 0.0 };
    (turns.min(0.5) * 2f64.powi(32)).ceil() as u32
}

impl Fluid {
    pub fn new(params: &Params) -> Self {
        let real = |param| params.real(param) as f32;
        // A share of 1 loses all at once, which this does too, with no infinity.
        let log_kept = |share_lost| (1.0 - params.real(share_lost)).log2().max(-1e12) as f32;
        Self {
            acceleration: Vec2::new(real(&WIND), -real(&GRAVITY)),
            sound_speed: solved_sound_speed(params) as f32,
            gamma: real(&GAMMA),
            gas_constant: solved_gas_constant(params) as f32,
            heat_capacity: heat_capacity(params) as f32,
            viscosity: real(&VISCOSITY),
            diffusion: real(&DIFFUSION),
            conduction: conduction(params) as f32,
            swirl: real(&SWIRL),
            buoyancy: real(&BUOYANCY),
            log_velocity_kept: log_kept(&DRAG),
            log_mass_kept: log_kept(&DECAY),
            log_dye_kept: log_kept(&DYE_FADE),
            max_speed: max_speed(params) as f32,
            slips: params.switch(&OBSTACLE_SLIP).into(),
            ambient_velocity: if is_tunnel(params) { Vec2::X * real(&FLOW_SPEED) } else { Vec2::ZERO },
        }
    }
}

impl Sweep {
    /// What all the sweeps have in common.
    pub fn new(params: &Params) -> Self {
        let time_scale = params.real(&TIME_SCALE);
        let sound_speed = solved_sound_speed(params);
        // An explicit central difference is stable while twice its coefficient × dt stays under 1.
        let thermal = params.real(&GAMMA) * conduction(params);
        let diffusive_speed = 2.0 * (params.real(&VISCOSITY).max(thermal) + params.real(&DIFFUSION));
        let acceleration =
            params.real(&WIND).abs().max(params.real(&GRAVITY).abs() + params.real(&BUOYANCY).abs());
        let mut inflow = if is_tunnel(params) { params.real(&FLOW_SPEED) } else { 0.0 };
        if params.text(&FLOW_PROFILE) == "parabolic" {
            inflow *= PARABOLA_PEAK;
        }
        let most_travel = time_scale * (max_speed(params).max(inflow) + sound_speed + diffusive_speed);
        Self {
            may_begin_step: 1,
            most_substeps: ((most_travel / COURANT_NUMBER).ceil() as u32).clamp(1, MOST_SUBSTEPS),
            time_scale: time_scale as f32,
            least_travel: (time_scale * (inflow + sound_speed)) as f32,
            added_travel: (time_scale * (diffusive_speed + acceleration * time_scale.min(1.0))) as f32,
            phase_per_step: phase_per_step(params),
            ..Self::default()
        }
    }

    /// How many substeps gas at rest takes.
    pub fn fewest_substeps(&self) -> u32 {
        let travel = f64::from(self.least_travel + self.added_travel);
        ((travel / COURANT_NUMBER).ceil() as u32).clamp(1, self.most_substeps)
    }
}
