//! The gas's layout on the device, and the way between that and plain cells.
//!
//! A texel holds one quantity for four cells of a row. A sheet holds its quantities side by side, as planes.

use anyhow::Result;
use bytemuck::Pod;
use glam::UVec2;

use crate::base::geometry::Area;
use crate::base::pending::Pending;
use crate::gpu::Sheet;

/// The cells in a texel.
pub const LANES: u32 = 4;

/// The size of the sheet for a grid.
pub fn texels(size: UVec2, planes: u32) -> UVec2 {
    size.with_x(size.x.div_ceil(LANES) * planes)
}

/// `area`, widened to whole texels.
pub fn aligned(area: Area, size: UVec2) -> Area {
    let right = area.max.x.next_multiple_of(LANES).min(size.x);
    Area { min: area.min.with_x(area.min.x / LANES * LANES), max: area.max.with_x(right) }
}

/// The texels of one of a sheet's `planes` that hold `area`.
pub fn plane_texels(sheet: &Sheet, area: Area, plane: usize, planes: usize) -> Area {
    let offset = plane as u32 * sheet.size().x / planes as u32;
    Area {
        min: area.min.with_x(offset + area.min.x / LANES),
        max: area.max.with_x(offset + area.max.x.div_ceil(LANES)),
    }
}

/// The three quantities of each cell of `area`, which is aligned.
pub fn read_planes(sheet: &Sheet, area: Area) -> Pending<Vec<[f32; 3]>> {
    let planes = [0, 1, 2].map(|plane| sheet.read::<f32>(plane_texels(sheet, area, plane, 3)));
    Pending::new(async move {
        let mut cells = vec![[0.0; 3]; area.cell_count()];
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

/// Replaces the cells of `area`, which is aligned.
pub fn write_planes<T: Pod, const PLANES: usize>(
    sheet: &Sheet,
    area: Area,
    cells: &[[T; PLANES]],
) -> Result<()> {
    let width = area.size().x as usize;
    let padded = width.next_multiple_of(LANES as usize);
    let mut values = vec![T::zeroed(); padded * area.size().y as usize];
    for plane in 0..PLANES {
        for (row, values) in cells.chunks(width).zip(values.chunks_mut(padded)) {
            for (cell, value) in row.iter().zip(values) {
                *value = cell[plane];
            }
        }
        sheet.write(plane_texels(sheet, area, plane, PLANES), &values)?;
    }
    Ok(())
}
