//! Draws every simulation, for the window and for pictures, as instanced quads under one camera.

mod camera;
mod canvas;
mod crowd;
mod grid_painter;
mod instances;
mod offscreen;
mod renderer;
mod specks;

pub use offscreen::Offscreen;

pub use crate::base::colour::Colour;
pub(crate) use camera::{Camera, View};
pub(crate) use canvas::{Canvas, Quad};
pub(crate) use crowd::Crowd;
pub(crate) use grid_painter::{GridPainter, PaintedCells};
pub(crate) use renderer::Renderer;

/// See [`crate::internals`].
pub(crate) mod internals {
    pub use super::crowd::Crowd;
    pub use super::grid_painter::COLOUR_SHAPES;
    use super::{grid_painter, renderer, specks};

    pub static SHADERS: &[&crate::gpu::Shader] = &[&renderer::QUADS, &specks::SPECKS, &grid_painter::GLOW];
}
