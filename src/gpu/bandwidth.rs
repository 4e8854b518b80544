//! Measures how fast the adapter can move memory at all, which bounds every kernel.

use std::time::Instant;

use anyhow::Result;
use glam::uvec2;

use super::{Gpu, Shader, Sheet, Variant, wgsl};

pub static COPY: Shader = Shader { name: "common/copy", source: wgsl!("common/copy"), layouts: &[] };

/// `ROWS` in `copy.wgsl`.
const ROWS: u32 = 16;
const TEXEL_BYTES: f64 = 16.0;

impl Gpu {
    /// Bytes read and written per second: the better of a copy by a kernel and one by the driver.
    pub fn copy_bandwidth(&self) -> Result<f64> {
        // Larger than any cache; a real GPU takes more to be kept busy.
        let (side, rounds) = if self.is_software() { (2048, 4) } else { (4096, 32) };
        let sheet =
            || Sheet::new(self, "the bandwidth test", wgpu::TextureFormat::Rgba32Float, uvec2(side, side));
        let (source, copy) = (sheet()?, sheet()?);
        let kernel =
            self.kernel(&Variant::new(&COPY, &[])).bind(&[(0, source.binding()), (1, copy.binding())]);
        let by_kernel = || self.compute(|pass| kernel.dispatch(pass, uvec2(side, side / ROWS)));
        let (from, to) = (source.view.texture(), copy.view.texture());
        let by_driver = || {
            self.submit(|encoder| {
                encoder.copy_texture_to_texture(from.as_image_copy(), to.as_image_copy(), from.size())
            })
        };

        let mut quickest = f64::INFINITY;
        for copy in [&by_kernel as &dyn Fn() -> _, &by_driver].repeat(3) {
            let began = Instant::now();
            for _ in 0..rounds {
                copy();
            }
            self.wait()?;
            quickest = quickest.min(began.elapsed().as_secs_f64() / f64::from(rounds));
        }
        Ok(2.0 * TEXEL_BYTES * f64::from(side * side) / quickest)
    }
}
