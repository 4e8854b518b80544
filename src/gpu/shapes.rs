//! Kernel shapes, and how one is chosen for an adapter and a grid. See `docs/kernels.md`.
//!
//! A software adapter is slow to start a thread, so it wants few threads that each do much. Hardware
//! wants enough threads to fill the chip. Every shape gives the same bits.

use std::fmt;

use glam::{UVec2, uvec2};

use super::{Gpu, Shader, Variant};
use crate::base::error::Usage;

/// The environment variable that overrides the choice of [`Kernels`].
const VARIABLE: &str = "SIMDECK_KERNELS";

/// The kind of adapter that kernels are shaped for, and that crowds are drawn for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kernels {
    Hardware,
    Software,
}

impl Kernels {
    pub const ALL: [Self; 2] = [Self::Hardware, Self::Software];

    pub fn name(self) -> &'static str {
        match self {
            Self::Hardware => "hardware",
            Self::Software => "software",
        }
    }

    /// What `SIMDECK_KERNELS` asks for, if it is set and not empty.
    pub fn from_environment() -> Result<Option<Self>, Usage> {
        let Some(value) = std::env::var_os(VARIABLE).filter(|value| !value.is_empty()) else {
            return Ok(None);
        };
        match Self::ALL.into_iter().find(|kernels| value.eq_ignore_ascii_case(kernels.name())) {
            Some(kernels) => Ok(Some(kernels)),
            None => {
                Err(Usage(format!("{VARIABLE} must be `hardware` or `software`, not `{}`", value.display())))
            }
        }
    }
}

/// How a kernel divides a grid among threads; the constants of `shaders/common/shape.wgsl`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Shape {
    /// Threads across and up.
    pub workgroup: UVec2,
    /// The rows that each thread works through.
    pub rows: u32,
}

impl Shape {
    pub const fn new([width, height]: [u32; 2], rows: u32) -> Self {
        Self { workgroup: uvec2(width, height), rows }
    }

    /// `shader` in this shape, with its other `constants`.
    pub fn variant(self, shader: &'static Shader, constants: &[(&'static str, f64)]) -> Variant {
        let own = [
            ("WORKGROUP_WIDTH", self.workgroup.x.into()),
            ("WORKGROUP_HEIGHT", self.workgroup.y.into()),
            ("STRIP_ROWS", self.rows.into()),
        ];
        Variant::new(shader, &[&own, constants].concat())
    }

    /// The workgroups that cover so many columns of threads, and rows of cells.
    pub fn workgroups(self, extent: UVec2) -> UVec2 {
        uvec2(extent.x.div_ceil(self.workgroup.x), extent.y.div_ceil(self.workgroup.y * self.rows))
    }
}

impl fmt::Display for Shape {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        let unit = if self.rows == 1 { "row" } else { "rows" };
        formatter.pad(&format!("{}×{} threads of {} {unit}", self.workgroup.x, self.workgroup.y, self.rows))
    }
}

/// The shapes that a group of kernels can take.
pub struct ShapeTable {
    pub shaders: &'static [&'static Shader],
    pub software: Shape,
    /// Each with the fewest cells that it is chosen for, in rising order from 0.
    pub hardware: &'static [(u32, Shape)],
    /// Never chosen, but tried by `simdeck bench --tune`.
    pub alternatives: &'static [Shape],
}

impl ShapeTable {
    /// Every shape in the table.
    pub fn all(&self) -> Vec<Shape> {
        let chosen = self.hardware.iter().map(|(_, shape)| shape);
        chosen.chain(self.alternatives).chain([&self.software]).copied().collect()
    }

    /// The choice for a grid of `size` cells.
    pub fn choose(&self, kernels: Kernels, size: UVec2) -> Shape {
        let suits = |(fewest_cells, _): &&(u32, Shape)| size.element_product() >= *fewest_cells;
        match (kernels, self.hardware.iter().rfind(suits)) {
            (Kernels::Hardware, Some((_, shape))) => *shape,
            _ => self.software,
        }
    }
}

/// What one handle to a device has chosen.
#[derive(Clone, Copy)]
pub(super) struct KernelChoice {
    kernels: Kernels,
    forced_shape: Option<Shape>,
}

impl KernelChoice {
    pub fn for_adapter(adapter: &wgpu::Adapter) -> Result<Self, Usage> {
        let suited = match adapter.get_info().device_type {
            wgpu::DeviceType::Cpu => Kernels::Software,
            _ => Kernels::Hardware,
        };
        Ok(Self { kernels: Kernels::from_environment()?.unwrap_or(suited), forced_shape: None })
    }
}

impl Gpu {
    pub fn kernels(&self) -> Kernels {
        self.choice.kernels
    }

    /// A handle to the same device, for simulations and renderers that are to use `kernels`.
    pub fn with_kernels(&self, kernels: Kernels) -> Self {
        let mut gpu = self.clone();
        gpu.choice = KernelChoice { kernels, forced_shape: None };
        gpu
    }

    /// A handle to the same device that gives `shape`, at any size, to all kernels whose table has it.
    pub fn with_shape(&self, shape: Shape) -> Self {
        let mut gpu = self.clone();
        gpu.choice.forced_shape = Some(shape);
        gpu
    }

    /// The shape that `table`'s kernels take for a grid of `size` cells.
    pub fn shape(&self, table: &ShapeTable, size: UVec2) -> Shape {
        let forced = self.choice.forced_shape.filter(|shape| table.all().contains(shape));
        forced.unwrap_or_else(|| table.choose(self.kernels(), size))
    }
}
