//! The arrays of the gas's state. Those after the first are there only if they are in use.

use crate::sims::arrays::{ArraySpec, ElementType, Extent};

pub const CELLS: &str = "cells";
pub const DYE: &str = "dye";
pub const FIXTURES: &str = "fixtures";
pub const EMITTERS: &str = "emitters";
pub const EMITTER_EXTRAS: &str = "emitter_extras";
pub const BODIES: &str = "bodies";
pub const OWNERS: &str = "owners";
pub const WALL_FORCES: &str = "wall_forces";
pub const PROBES: &str = "probes";
pub const WAKE: &str = "wake";
pub const SOUND_TRAVEL: &str = "sound_travel";

pub const ALL: &[ArraySpec] = &[
    ArraySpec::new(CELLS, ElementType::F32, Extent::Cells)
        .channels(3)
        .or_first_channel()
        .or_extra_channel()
        .checked_by(check_cell),
    ArraySpec::new(DYE, ElementType::F32, Extent::Cells).channels(3).checked_by(check_dye).optional(),
    ArraySpec::new(FIXTURES, ElementType::U8, Extent::Cells).optional(),
    ArraySpec::new(EMITTERS, ElementType::F32, Extent::Rows).channels(7).checked_by(check_emitter).optional(),
    ArraySpec::new(EMITTER_EXTRAS, ElementType::F32, Extent::Rows)
        .channels(2)
        .checked_by(check_temperature)
        .optional(),
    ArraySpec::new(BODIES, ElementType::U8, Extent::Rows).optional(),
    ArraySpec::new(OWNERS, ElementType::U8, Extent::Cells).optional(),
    ArraySpec::new(WALL_FORCES, ElementType::F32, Extent::Rows).channels(6).optional(),
    ArraySpec::new(PROBES, ElementType::U8, Extent::Rows).optional(),
    ArraySpec::new(WAKE, ElementType::F32, Extent::Rows).optional(),
    ArraySpec::new(SOUND_TRAVEL, ElementType::F64, Extent::Rows).optional(),
];

/// The limits keep the largest grid's energy within single precision.
fn check_cell(value: f64, channel: usize) -> Result<(), &'static str> {
    match channel {
        0 if !(0.0..=1e12).contains(&value) => Err("a density from 0 to 1e12"),
        1 | 2 if !(-1e6..=1e6).contains(&value) => Err("a velocity within ±1e6"),
        3 => check_temperature(value, channel),
        _ => Ok(()),
    }
}

fn check_temperature(value: f64, _channel: usize) -> Result<(), &'static str> {
    if (0.0..=1e18).contains(&value) { Ok(()) } else { Err("a temperature from 0 to 1e18") }
}

/// Rounding may carry a saved share a little past its ends.
fn check_dye(value: f64, _channel: usize) -> Result<(), &'static str> {
    if (-0.01..=1.01).contains(&value) { Ok(()) } else { Err("a share from 0 to 1") }
}

fn check_emitter(value: f64, _channel: usize) -> Result<(), &'static str> {
    if value.abs() <= 1e6 { Ok(()) } else { Err("a number within ±1e6") }
}
