//! What all of the gas's kernels read, and the constants that tell them what there is.

use wgpu::BindingResource;

use super::field::Field;
use super::layout::Layout;
use crate::gpu::wgsl::gas::grid;
use crate::gpu::{Binding, Gpu};

/// The field with its uniform.
#[derive(Clone, Copy)]
pub struct Wiring<'a> {
    pub gpu: &'a Gpu,
    pub grid: &'a wgpu::Buffer,
    pub field: &'a Field,
}

impl<'a> Wiring<'a> {
    /// The resources of `grid.wgsl` for reading one buffer, and then `more`.
    pub fn reading(
        self,
        buffer: usize,
        more: &[(Binding, BindingResource<'a>)],
    ) -> Vec<(Binding, BindingResource<'a>)> {
        let buffer = &self.field.buffers[buffer];
        let own = [
            (grid::GRID, self.grid.as_entire_binding()),
            (grid::OLD_CELLS, buffer.cells.binding()),
            (grid::OLD_DYE, buffer.dye.binding()),
            (grid::MARKS, self.field.marks.binding()),
        ];
        [&own, more].concat()
    }

    pub fn packed(self) -> (&'static str, f64) {
        ("PACKED", (self.field.layout == Layout::Packed).into())
    }

    pub fn dye(self) -> (&'static str, f64) {
        ("DYE", self.field.has_dye.into())
    }

    pub fn fixtures(self) -> (&'static str, f64) {
        ("FIXTURES", self.field.fixtures.is_some().into())
    }

    /// The constants of `sample.wgsl`, for a kernel that has no use for the dye, and then `more`.
    pub fn sampling(self, more: &[(&'static str, f64)]) -> Vec<(&'static str, f64)> {
        // Only a packed obstacle holds anything that must be hidden.
        let needs_marks = self.field.layout == Layout::Packed && self.field.fixtures.is_some();
        [&[self.packed(), ("FIXTURES", needs_marks.into())], more].concat()
    }
}
