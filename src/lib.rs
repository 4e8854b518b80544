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
//! Parameters and stats also go by name, and the state is named arrays with shapes:
//!
//! ```
//! # use simdeck::{ErrorKind, LazyGpu, Run, Setup};
//! let mut run = Run::new(&Setup::target("box")?.with("count", 100)?, &LazyGpu::default())?;
//! run.set("ground_x", 0.5)?;
//! assert!(run.stat("kinetic_energy")? > 0.0);
//! assert_eq!(run.state()?.shape("position"), Some(&[100, 2][..]));
//! assert_eq!(run.stat("heat").unwrap_err().kind(), ErrorKind::Usage);
//! # simdeck::Result::<()>::Ok(())
//! ```
//!
//! The CPU engines in [`sims::precipitate`], [`sims::particle_box`] and [`sims::pushers`] also work on
//! their own, with no GPU.

// Without the window or the commands, parts of the inner layers have no caller.
#![cfg_attr(not(all(feature = "window", feature = "cli")), allow(dead_code, unused_imports))]

#[cfg(feature = "window")]
mod app;
mod base;
#[cfg(feature = "cli")]
mod cli;
mod documents;
mod formats;
mod gpu;
pub mod render;
mod run;
pub mod sims;

pub use base::error::{Error, ErrorKind, Result};
pub use base::{geometry, random};
pub use gpu::LazyGpu;
pub use run::{Overrides, Presentation, Run, Setup};

/// For the project's own binary, tests and benchmarks. Any of it may change at any time.
#[doc(hidden)]
pub mod internals {
    #[cfg(feature = "window")]
    pub mod app {
        pub use crate::app::*;
    }
    pub mod base {
        pub use crate::base::*;
    }
    #[cfg(feature = "cli")]
    pub mod cli {
        pub use crate::cli::*;
    }
    pub mod documents {
        pub use crate::documents::*;
    }
    pub mod formats {
        pub use crate::formats::*;
    }
    pub mod gpu {
        pub use crate::gpu::*;
    }
    pub mod render {
        pub use crate::render::internals::*;
    }
    pub mod run {
        pub use crate::run::*;
    }
}
