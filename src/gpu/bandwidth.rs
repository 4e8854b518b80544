//! Measures how fast the adapter can move memory at all, which bounds every kernel.

use std::time::Duration;

use anyhow::Result;
use glam::UVec2;

use super::wgsl::common::copy;
use super::{Gpu, Shader, Shape, ShapeTable, Sheet, Stopwatch};

pub static COPY: Shader = Shader { name: "common/copy", source: copy::SOURCE, layouts: &[] };

/// All are tried, whatever the adapter. Each divides the test's grids exactly.
pub static COPY_SHAPES: ShapeTable = ShapeTable {
    shaders: &[&COPY],
    software: Shape::new([16, 2], 16),
    hardware: &[(0, Shape::new([32, 4], 1))],
    alternatives: &[Shape::new([16, 8], 4)],
};

const TEXEL_BYTES: f64 = 16.0;
const TRIES: usize = 3;

impl Gpu {
    /// Bytes of noise read and written per second: the best of copies by kernels and one by the driver.
    pub fn copy_bandwidth(&self) -> Result<f64> {
        // Larger than any cache; a real GPU takes more to be kept busy.
        let (side, rounds) = if self.is_software() { (2048, 4) } else { (4096, 32) };
        let size = UVec2::splat(side);
        let sheet = || Sheet::new(self, "the bandwidth test", wgpu::TextureFormat::Rgba32Float, size);
        let source = sheet()?;
        let target = sheet()?;
        let bind = |shape: Shape, constants: &[_], from: &Sheet, to: &Sheet| {
            let kernel = self.kernel(&shape.variant(&COPY, constants))?;
            anyhow::Ok(kernel.bind(&[(copy::ORIGINAL, from.binding()), (copy::COPY, to.binding())]))
        };
        let shape = self.shape(&COPY_SHAPES, size);
        let make_noise = bind(shape, &[("MAKES_NOISE", 1.0)], &target, &source)?;
        self.compute(|pass| make_noise.dispatch_workgroups(pass, shape.workgroups(size)));

        let from = source.view.texture();
        let to = target.view.texture();
        let mut quickest = self.quickest_of(rounds, |encoder| {
            encoder.copy_texture_to_texture(from.as_image_copy(), to.as_image_copy(), from.size());
        })?;
        for shape in COPY_SHAPES.all() {
            let copy = bind(shape, &[], &source, &target)?;
            quickest = quickest.min(self.quickest_of(rounds, |encoder| {
                let mut pass = encoder.begin_compute_pass(&Default::default());
                copy.dispatch_workgroups(&mut pass, shape.workgroups(size));
            })?);
        }
        Ok(2.0 * TEXEL_BYTES * f64::from(size.element_product()) / quickest.as_secs_f64())
    }

    /// The time of one `copy`, from the quickest of a few tries at so many `rounds`.
    fn quickest_of(&self, rounds: u32, copy: impl Fn(&mut wgpu::CommandEncoder)) -> Result<Duration> {
        let mut quickest = Duration::MAX;
        for _ in 0..TRIES {
            let stopwatch = Stopwatch::start(self)?;
            for _ in 0..rounds {
                self.submit(&copy);
            }
            quickest = quickest.min(stopwatch.stop()? / rounds);
        }
        Ok(quickest)
    }
}
