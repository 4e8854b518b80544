//! Five classic simulations, exact to their rules and reproducible from a seed.
//!
//! A [`Setup`] says how to start, and a [`Run`] steps, edits, measures and draws:
//!
//! ```
//! use simdeck::{LazyGpu, Run, Setup};
//!
//! let setup = Setup::target("box")?.with_seed(7).with("count", 100)?;
//! let mut run = Run::new(&setup, &LazyGpu::default())?;
//! let before = run.stats()?;
//! run.advance(600)?;
//! assert_eq!(run.stats()?[0], before[0], "kinetic energy is conserved");
//! # anyhow::Ok(())
//! ```
//!
//! The CPU engines in [`sims::precipitate`], [`sims::particle_box`] and [`sims::pushers`] also work on
//! their own, with no GPU.

pub mod app;
pub mod base;
pub mod cli;
mod era;
pub mod error;
pub mod files;
pub mod geometry;
pub mod gpu;
mod history;
mod interrupt;
mod pace;
pub mod random;
pub mod render;
mod run;
pub mod series;
mod setup;
pub mod sims;

pub use gpu::LazyGpu;
pub use history::History;
pub use run::Run;
pub use setup::{Overrides, Setup};
