//! What every other layer uses.

pub mod job;
pub mod pending;
