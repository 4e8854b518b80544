//! What measures the gas: totals, forces on obstacles, probes, and a tunnel's readouts.

pub mod gauges;
mod pointer;
pub mod probes;
pub mod stats;
pub mod table;
pub mod totals;
pub mod tunnel;
pub mod wake;
