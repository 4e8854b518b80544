//! What every other layer uses.

pub mod colour;
pub mod error;
pub mod geometry;
pub mod interrupt;
pub mod job;
pub mod pending;
pub mod random;
