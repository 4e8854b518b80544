//! A large crowd, as rectangles snapped to pixels. Hardware draws them as instances. A software adapter
//! takes far longer over a triangle than the CPU over a speck, so there they become a picture first.
//! Both snap in the same integers, and so fill the same pixels.

use glam::{DVec2, IVec2, UVec2, Vec2};

use super::{Colour, View};
use crate::base::geometry::Area;
use crate::gpu::{Shader, shared_struct, wgsl};

pub static SPECKS: Shader =
    Shader { name: "render/specks", source: wgsl::render::specks::SOURCE, layouts: &[SpeckUnits::LAYOUT] };

/// Things larger than this, in pixels, are left to quads: few of them fit in view.
const LARGEST_SPECK: f64 = 1024.0;

#[repr(C)]
#[derive(Clone, Copy, bytemuck::Pod, bytemuck::Zeroable)]
pub(super) struct Speck {
    /// From the viewport's lower left corner. One that is out of view is clamped, and stays out of view.
    top_right: [u16; 2],
    colour: Colour,
}

shared_struct! {
    /// A speck's lengths are in units of 2^-`fraction_bits` pixels.
    pub(super) struct SpeckUnits {
        size: IVec2,
        clip_per_pixel: Vec2,
        fraction_bits: u32,
        padding: u32,
    }
}

/// How things of one size in one view become specks.
pub(super) struct SpeckGrid {
    pub units: SpeckUnits,
    pub pixels: UVec2,
    /// The centre of a thing whose speck is at (0, 0).
    origin: DVec2,
    units_per_world_unit: f64,
}

impl SpeckGrid {
    /// None if things of `size` are too large in `view` to be specks.
    pub fn new(view: View, size: DVec2) -> Option<Self> {
        let size_pixels = size * view.pixels_per_unit;
        if size_pixels.max_element() > LARGEST_SPECK {
            return None;
        }
        let farthest_pixel = (view.pixels + size_pixels).max_element() as u32 + 2;
        let fraction_bits = (u32::from(u16::MAX) / farthest_pixel).checked_ilog2()?;
        let units_per_pixel = f64::from(1 << fraction_bits);
        let units = SpeckUnits {
            // Rounded up, so that no gap opens between things that touch.
            size: (size_pixels * units_per_pixel).ceil().as_ivec2().max(IVec2::ONE),
            clip_per_pixel: (2.0 / view.pixels).as_vec2(),
            fraction_bits,
            padding: 0,
        };
        Some(Self {
            units,
            pixels: view.pixels.as_uvec2(),
            // Half a pixel more, so that dropping the fraction rounds to the nearest edge between pixels.
            origin: view.visible().min - size / 2.0 - 0.5 / view.pixels_per_unit,
            units_per_world_unit: view.pixels_per_unit * units_per_pixel,
        })
    }

    #[inline]
    pub fn speck(&self, centre: DVec2, colour: Colour) -> Speck {
        let top_right = (centre - self.origin) * self.units_per_world_unit;
        Speck { top_right: [top_right.x as u16, top_right.y as u16], colour }
    }

    /// At least one pixel, unless it is out of view. As `corner` in `specks.wgsl`.
    #[inline]
    fn pixels_of(&self, speck: Speck) -> Area {
        let top_right = IVec2::from(speck.top_right.map(i32::from));
        let low = (top_right - self.units.size) >> self.units.fraction_bits;
        let high = (top_right >> self.units.fraction_bits).max(low + 1);
        Area { min: low.max(IVec2::ZERO).as_uvec2(), max: high.as_uvec2().min(self.pixels) }
    }
}

pub(super) struct Specks {
    pub grid: SpeckGrid,
    pub list: Vec<Speck>,
}

impl Specks {
    /// A picture of the viewport, with its bottom row first, and clear where there is no speck.
    pub fn rasterize(&self) -> Vec<Colour> {
        let width = self.grid.pixels.x as usize;
        let mut pixels = bytemuck::zeroed_vec(width * self.grid.pixels.y as usize);
        for speck in &self.list {
            let area = self.grid.pixels_of(*speck);
            for y in area.min.y..area.max.y {
                for x in area.min.x..area.max.x {
                    pixels[y as usize * width + x as usize] = speck.colour;
                }
            }
        }
        pixels
    }
}
