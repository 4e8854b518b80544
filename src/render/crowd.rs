//! Draws many small things: as quads while they are few, and into pixels when quads would cost more.

use glam::{DVec2, UVec2, dvec2};

use super::{Canvas, Colour};
use crate::geometry::Rect;

/// More than this are drawn into pixels.
const MOST_QUADS: usize = 20_000;

/// A picture of the viewport, with its bottom row first, and clear where nothing was drawn.
pub(super) struct Raster {
    pub rect: Rect,
    pub size: UVec2,
    pub pixels: Vec<Colour>,
}

pub struct Crowd<'a> {
    canvas: &'a mut Canvas,
    raster: Option<Raster>,
}

impl<'a> Crowd<'a> {
    /// For `count` things. A canvas takes one crowd, which goes over all else if it is large.
    pub fn new(canvas: &'a mut Canvas, count: usize) -> Self {
        let (rect, size) = (canvas.view.visible(), canvas.view.pixels.as_uvec2());
        let raster = (count > MOST_QUADS).then(|| Raster {
            rect,
            size,
            pixels: bytemuck::zeroed_vec(size.x as usize * size.y as usize),
        });
        Self { canvas, raster }
    }

    #[inline]
    pub fn rect(&mut self, rect: Rect, colour: Colour) {
        let Some(raster) = &mut self.raster else { return self.canvas.rect(rect, colour) };
        // Shifted by one, so that the saturating cast sends all that is left of or below the viewport to 0.
        let [min, max] = [rect.min, rect.max]
            .map(|corner| ((corner - raster.rect.min) * self.canvas.view.pixels_per_unit + 1.5).as_uvec2());
        let (min, max) =
            (min.max(UVec2::ONE) - 1, (max.max(min.saturating_add(UVec2::ONE)) - 1).min(raster.size));
        for y in min.y..max.y {
            for x in min.x..max.x {
                raster.pixels[y as usize * raster.size.x as usize + x as usize] = colour;
            }
        }
    }

    /// In a large crowd discs are specks, and their shape does not show.
    #[inline]
    pub fn disc(&mut self, centre: DVec2, radius: f64, colour: Colour) {
        match self.raster {
            Some(_) => self.rect(Rect { min: centre - dvec2(radius, radius), max: centre + radius }, colour),
            None => self.canvas.disc(centre, radius, colour),
        }
    }
}

impl Drop for Crowd<'_> {
    fn drop(&mut self) {
        self.canvas.raster = self.raster.take();
    }
}
