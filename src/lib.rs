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
pub mod documents;
pub mod error;
pub mod files;
pub mod geometry;
pub mod gpu;
mod interrupt;
pub mod random;
pub mod render;
pub mod run;
pub mod sims;

pub use error::{Error, ErrorKind, Result};
pub use gpu::LazyGpu;
pub use run::{History, Overrides, Run, Setup};
