//! The orthographic camera. Pixels count from the top left of the viewport; world y points up.

use glam::{DVec2, dvec2};

use crate::base::geometry::Rect;

const FLIP_Y: DVec2 = dvec2(1.0, -1.0);
const ZOOM_RANGE: (f64, f64) = (0.25, 1024.0);

/// Zoom and pan relative to the fitted view, so that resizing the window or the world keeps the framing.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Camera {
    zoom: f64,
    /// From the world's centre, in shares of its size.
    offset: DVec2,
}

impl Default for Camera {
    fn default() -> Self {
        Self { zoom: 1.0, offset: DVec2::ZERO }
    }
}

impl Camera {
    /// Frames `world` in a viewport of `pixels`, leaving `margin_pixels` round it when fitted.
    pub fn view(&self, world: Rect, pixels: DVec2, margin_pixels: f64, pixels_per_point: f64) -> View {
        let room = (pixels - 2.0 * margin_pixels).max(DVec2::ONE);
        View {
            centre: world.centre() + self.offset * world.size(),
            pixels_per_unit: self.zoom * (room / world.size()).min_element(),
            pixels,
            pixels_per_point,
        }
    }

    /// Moves the picture by `distance` world units, but never wholly out of sight.
    pub fn pan(&mut self, world: Rect, distance: DVec2) {
        self.offset = (self.offset - distance / world.size()).clamp(DVec2::splat(-0.5), DVec2::splat(0.5));
    }

    /// Magnifies by `factor`, keeping `anchor` where it is on screen.
    pub fn zoom_at(&mut self, world: Rect, anchor: DVec2, factor: f64) {
        let zoom = (self.zoom * factor).clamp(ZOOM_RANGE.0, ZOOM_RANGE.1);
        let from_centre = anchor - world.centre() - self.offset * world.size();
        self.pan(world, from_centre * (self.zoom / zoom - 1.0));
        self.zoom = zoom;
    }
}

/// How one frame maps the world to its viewport.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct View {
    pub centre: DVec2,
    pub pixels_per_unit: f64,
    pub pixels: DVec2,
    pub pixels_per_point: f64,
}

impl View {
    pub fn to_world(self, pixel: DVec2) -> DVec2 {
        self.centre + (pixel - self.pixels / 2.0) * FLIP_Y / self.pixels_per_unit
    }

    pub fn to_pixel(self, point: DVec2) -> DVec2 {
        (point - self.centre) * FLIP_Y * self.pixels_per_unit + self.pixels / 2.0
    }

    pub fn visible(&self) -> Rect {
        Rect::around([self.to_world(DVec2::ZERO), self.to_world(self.pixels)])
    }

    /// The world length of `points` on screen, for lines and dots that do not grow with the zoom.
    pub fn points(&self, points: f64) -> f64 {
        points * self.pixels_per_point / self.pixels_per_unit
    }
}
