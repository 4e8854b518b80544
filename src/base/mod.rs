//! What every other layer uses.

pub mod aerofoil;
pub mod colour;
pub mod command;
#[cfg(windows)]
pub mod console;
pub mod error;
pub mod geometry;
pub mod interrupt;
pub mod job;
pub mod memory;
pub mod pending;
pub mod random;
