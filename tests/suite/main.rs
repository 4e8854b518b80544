//! All integration tests, in one binary so that they link once.

mod commands;
mod documents;
mod every_simulation;
mod faults;
mod fuzzing;
mod gas;
mod history;
mod input_files;
mod kept_work;
mod kernels;
mod layers;
mod library;
mod never_waiting;
mod numpy;
mod panels;
mod particle_box;
mod pinned;
mod powder;
mod precipitate;
mod pushers;
mod saving;
mod shaders;
mod support;
mod sweeps;
mod videos;
mod window;
