//! The Strouhal number, from the crosswind that `hot_wire.wgsl` records behind the tunnel's model.

use glam::{IVec2, dvec2};

use super::tunnel::Model;
use crate::gpu::shared_struct;
use crate::gpu::wgsl::fluid::hot_wire::READINGS;
use crate::sims::Params;
use crate::sims::gas::field::Field;
use crate::sims::gas::params::{FLOW_SPEED, TIME_SCALE, is_tunnel};

/// The phase, the next reading's place, and the readings.
pub const RECORDING_VALUES: usize = 2 + READINGS as usize;
/// Readings in the time that the wind takes to pass the model.
const READINGS_PER_LENGTH: f64 = 8.0;
/// A crosswind under this share of the wind is no shedding.
const LEAST_AMPLITUDE: f64 = 0.03;
/// The latest periods are averaged, if none is further than this share from their mean.
const PERIODS: std::ops::RangeInclusive<usize> = 2..=4;
const MOST_SCATTER: f64 = 0.2;

shared_struct! {
    pub struct Wire {
        place: IVec2,
        readings_per_step: f32,
        unused: f32,
    }
}

impl Wire {
    /// It hangs one length behind the model.
    pub fn new(field: &Field, params: &Params) -> Self {
        let Some(model) = Model::find(field).filter(|_| is_tunnel(params)) else { return Self::default() };
        let point = dvec2(model.bounds.max.x + model.length, model.bounds.centre().y);
        let place = point.as_uvec2().min(field.size - 1);
        let rate = READINGS_PER_LENGTH * params.real(&TIME_SCALE) * params.real(&FLOW_SPEED) / model.length;
        // A model of a few cells in a gale sheds faster than readings are taken.
        if field.fixture_at(place).is_solid() || rate > 1.0 {
            return Self::default();
        }
        Self { place: place.as_ivec2(), readings_per_step: rate as f32, unused: 0.0 }
    }
}

/// f L / U, or 0 while the wake is not shedding steadily.
pub fn strouhal_number(recording: &[f32], flow_speed: f64) -> f64 {
    let mut readings: Vec<f64> = recording[2..].iter().map(|reading| f64::from(*reading)).collect();
    readings.rotate_left(recording[1] as usize % READINGS as usize);
    let recent = &readings[readings.len() * 3 / 4..];
    let lowest = recent.iter().copied().fold(f64::INFINITY, f64::min);
    let highest = recent.iter().copied().fold(f64::NEG_INFINITY, f64::max);
    let amplitude = (highest - lowest) / 2.0;
    if amplitude <= LEAST_AMPLITUDE * flow_speed {
        return 0.0;
    }
    let crossings = upward_crossings(&readings, lowest + amplitude, 0.3 * amplitude);
    let periods: Vec<_> =
        crossings.windows(2).rev().take(*PERIODS.end()).map(|pair| pair[1] - pair[0]).collect();
    let mean = periods.iter().sum::<f64>() / periods.len() as f64;
    let is_steady = periods.iter().all(|period| (period / mean - 1.0).abs() <= MOST_SCATTER);
    let goes_on = crossings.last().is_some_and(|last| readings.len() as f64 - last < 1.5 * mean);
    if PERIODS.contains(&periods.len()) && is_steady && goes_on { READINGS_PER_LENGTH / mean } else { 0.0 }
}

/// When the signal rises through `level`, interpolated. It must first fall `margin` below: a Schmitt trigger.
fn upward_crossings(signal: &[f64], level: f64, margin: f64) -> Vec<f64> {
    let mut crossings = Vec::new();
    let mut is_armed = false;
    for (index, pair) in signal.windows(2).enumerate() {
        is_armed |= pair[0] < level - margin;
        if is_armed && pair[1] >= level {
            crossings.push(index as f64 + (level - pair[0]) / (pair[1] - pair[0]));
            is_armed = false;
        }
    }
    crossings
}
