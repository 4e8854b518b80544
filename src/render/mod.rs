//! Draws every simulation, for the window and for pictures, as instanced quads under one camera.

mod camera;
mod canvas;
mod colour;
mod crowd;
mod grid_painter;
mod instances;
mod offscreen;
mod renderer;
mod specks;

pub use camera::{Camera, View};
pub(crate) use canvas::Quad;
pub use canvas::{Canvas, Label};
pub use colour::Colour;
pub use crowd::Crowd;
pub use grid_painter::COLOUR_SHAPES;
pub(crate) use grid_painter::{GridPainter, PaintedCells};
pub use offscreen::Offscreen;
pub use renderer::Renderer;

pub static SHADERS: &[&crate::gpu::Shader] = &[&renderer::QUADS, &specks::SPECKS, &grid_painter::GLOW];
