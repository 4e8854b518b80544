//! All integration tests, in one binary so that they link once.

mod commands;
mod every_simulation;
mod gas;
mod input_files;
mod panels;
mod particle_box;
mod powder;
mod precipitate;
mod pushers;
mod shaders;
mod support;
mod window;
