//! The gas's layouts on the device, and the way between those and plain cells.

use anyhow::Result;
use bytemuck::Pod;
use glam::UVec2;

use super::params::has_pressure;
use crate::base::geometry::Area;
use crate::base::pending::Pending;
use crate::gpu::Sheet;
use crate::sims::Params;

/// The cells in a texel of a plane.
pub const LANES: u32 = 4;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Layout {
    /// A texel holds one quantity for four cells of a row, and three quantities lie side by side, as planes.
    /// The classic rule is bound by memory, and this wastes none.
    Planar,
    /// A texel holds one cell. The fluid is swept along both axes, one cell at a time.
    Packed,
}

impl Layout {
    pub fn for_params(params: &Params) -> Self {
        if has_pressure(params) { Self::Packed } else { Self::Planar }
    }

    /// The size of the sheet for a grid.
    pub fn sheet_size(self, grid: UVec2) -> UVec2 {
        match self {
            Self::Planar => planes_size(grid, 3),
            Self::Packed => grid,
        }
    }

    /// The blocks of texels that hold `area`.
    pub fn texels_of(self, sheet: &Sheet, area: Area) -> Vec<Area> {
        match self {
            Self::Planar => (0..3).map(|plane| plane_texels(sheet, area, plane, 3)).collect(),
            Self::Packed => vec![area],
        }
    }

    /// The values of whole rows of cells. Where a cell has only three, the fourth is 1.
    pub fn read(self, sheet: &Sheet, rows: Area) -> Pending<Vec<[f32; 4]>> {
        match self {
            Self::Planar => read_planes(sheet, rows),
            Self::Packed => sheet.read(rows),
        }
    }

    pub fn write(self, sheet: &Sheet, rows: Area, cells: &[[f32; 4]]) -> Result<()> {
        match self {
            Self::Planar => write_planes(sheet, rows, 3, cells),
            Self::Packed => sheet.write(rows, cells),
        }
    }
}

pub fn planes_size(grid: UVec2, planes: u32) -> UVec2 {
    grid.with_x(grid.x.div_ceil(LANES) * planes)
}

/// `area`, widened to whole texels.
pub fn aligned(area: Area, size: UVec2) -> Area {
    let right = area.max.x.next_multiple_of(LANES).min(size.x);
    Area { min: area.min.with_x(area.min.x / LANES * LANES), max: area.max.with_x(right) }
}

/// The texels of one of a sheet's `planes` that hold `area`.
fn plane_texels(sheet: &Sheet, area: Area, plane: usize, planes: usize) -> Area {
    let offset = plane as u32 * sheet.size().x / planes as u32;
    Area {
        min: area.min.with_x(offset + area.min.x / LANES),
        max: area.max.with_x(offset + area.max.x.div_ceil(LANES)),
    }
}

fn read_planes(sheet: &Sheet, area: Area) -> Pending<Vec<[f32; 4]>> {
    let planes = [0, 1, 2].map(|plane| sheet.read::<f32>(plane_texels(sheet, area, plane, 3)));
    Pending::new(async move {
        let mut cells = vec![[1.0; 4]; area.cell_count()];
        let width = area.size().x as usize;
        for (plane, values) in planes.into_iter().enumerate() {
            let values = values.await?;
            for (row, values) in
                cells.chunks_mut(width).zip(values.chunks(width.next_multiple_of(LANES as usize)))
            {
                for (cell, value) in row.iter_mut().zip(values) {
                    cell[plane] = *value;
                }
            }
        }
        Ok(cells)
    })
}

/// Replaces the cells of `area`, which is aligned, with the first `planes` of their values.
pub fn write_planes<T: Pod, const VALUES: usize>(
    sheet: &Sheet,
    area: Area,
    planes: usize,
    cells: &[[T; VALUES]],
) -> Result<()> {
    let width = area.size().x as usize;
    let padded = width.next_multiple_of(LANES as usize);
    let mut values = vec![T::zeroed(); padded * area.size().y as usize];
    for plane in 0..planes {
        for (row, values) in cells.chunks(width).zip(values.chunks_mut(padded)) {
            for (cell, value) in row.iter().zip(values) {
                *value = cell[plane];
            }
        }
        sheet.write(plane_texels(sheet, area, plane, planes), &values)?;
    }
    Ok(())
}
