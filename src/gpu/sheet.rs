//! A 2D texture used as an array.
//!
//! Grids live in textures rather than storage buffers: a binding holds only 128 MiB on many adapters,
//! and the software adapter loads texels several times faster.

use anyhow::{Result, ensure};
use bytemuck::Pod;
use glam::{UVec2, uvec2};

use super::Gpu;
use super::readback::Readback;
use crate::base::geometry::Area;
use crate::base::pending::Pending;

/// Transfers go in bands of about this many cells or texels, so that a huge grid needs no huge staging buffer.
const BAND_CELLS: u32 = 1 << 20;

#[derive(Clone)]
pub struct Sheet {
    gpu: Gpu,
    pub view: wgpu::TextureView,
}

impl Sheet {
    /// A zeroed sheet for compute shaders to read and write.
    pub fn new(gpu: &Gpu, label: &str, format: wgpu::TextureFormat, size: UVec2) -> Result<Self> {
        Self::with_usage(gpu, label, format, size, wgpu::TextureUsages::STORAGE_BINDING)
    }

    pub fn with_usage(
        gpu: &Gpu,
        label: &str,
        format: wgpu::TextureFormat,
        size: UVec2,
        usage: wgpu::TextureUsages,
    ) -> Result<Self> {
        use wgpu::TextureUsages as Usages;
        let limit = gpu.device.limits().max_texture_dimension_2d;
        ensure!(
            size.max_element() <= limit,
            "{label} needs {}×{} texels, and this adapter allows {limit} a side; choose a smaller size",
            size.x,
            size.y
        );
        let texture = gpu.allocate(label, || {
            gpu.device.create_texture(&wgpu::TextureDescriptor {
                label: Some(label),
                size: extent(size),
                mip_level_count: 1,
                sample_count: 1,
                dimension: wgpu::TextureDimension::D2,
                format,
                usage: usage | Usages::TEXTURE_BINDING | Usages::COPY_SRC | Usages::COPY_DST,
                view_formats: &[],
            })
        })?;
        Ok(Self { gpu: gpu.clone(), view: texture.create_view(&Default::default()) })
    }

    pub fn size(&self) -> UVec2 {
        uvec2(self.view.texture().width(), self.view.texture().height())
    }

    pub fn binding(&self) -> wgpu::BindingResource<'_> {
        wgpu::BindingResource::TextureView(&self.view)
    }

    pub fn bytes(&self) -> usize {
        self.row_bytes(Area::whole(self.size())) as usize * self.size().y as usize
    }

    /// A sheet for shaders to read, which holds `values` row by row.
    pub fn holding<T: Pod>(
        gpu: &Gpu,
        format: wgpu::TextureFormat,
        size: UVec2,
        values: &[T],
    ) -> Result<Self> {
        let sheet = Self::with_usage(gpu, "an edit", format, size, wgpu::TextureUsages::empty())?;
        sheet.write(Area::whole(size), values)?;
        Ok(sheet)
    }

    /// Queues the replacement of the texels of `area` with `values`, which run row by row.
    pub fn write<T: Pod>(&self, area: Area, values: &[T]) -> Result<()> {
        let row_bytes = self.row_bytes(area);
        let bytes: &[u8] = bytemuck::cast_slice(values);
        for band in bands(area) {
            let skipped = (band.min.y - area.min.y) as usize * row_bytes as usize;
            let rows = &bytes[skipped..][..(band.size().y * row_bytes) as usize];
            self.gpu.queue.write_texture(self.corner(band), rows, layout(row_bytes), extent(band.size()));
        }
        self.gpu.check()
    }

    /// The texels of `area`, row by row, as they are after the work that has been submitted so far.
    pub fn read<T: Pod + Send>(&self, area: Area) -> Pending<Vec<T>> {
        let row_bytes = self.row_bytes(area);
        let padded = row_bytes.next_multiple_of(wgpu::COPY_BYTES_PER_ROW_ALIGNMENT);
        let start = |band: Area| {
            Readback::start(&self.gpu, u64::from(padded * band.size().y), |encoder, buffer| {
                let target = wgpu::TexelCopyBufferInfo { buffer, layout: layout(padded) };
                encoder.copy_texture_to_buffer(self.corner(band), target, extent(band.size()));
            })
        };
        let readbacks: Vec<_> = bands(area).map(start).collect();
        Pending::new(async move {
            let mut values = Vec::with_capacity(row_bytes as usize * area.size().y as usize / size_of::<T>());
            for readback in readbacks {
                let unpad = |bytes: &[u8]| {
                    for row in bytes.chunks(padded as usize) {
                        values.extend_from_slice(bytemuck::cast_slice(&row[..row_bytes as usize]));
                    }
                };
                readback.finish(unpad).await?;
            }
            Ok(values)
        })
    }

    /// Records a copy of `area` from the same place in `source`.
    pub fn copy_area_from(&self, encoder: &mut wgpu::CommandEncoder, source: &Self, area: Area) {
        encoder.copy_texture_to_texture(source.corner(area), self.corner(area), extent(area.size()));
    }

    /// Queues a copy of all of `source`, which has the same size.
    pub fn copy_from(&self, source: &Self) {
        self.gpu.submit(|encoder| self.copy_area_from(encoder, source, Area::whole(self.size())));
    }

    /// A copy on the device, which later work leaves as it is.
    pub fn duplicate(&self) -> Result<Self> {
        let format = self.view.texture().format();
        let copy = Self::with_usage(
            &self.gpu,
            "a copy of the grid",
            format,
            self.size(),
            wgpu::TextureUsages::empty(),
        )?;
        copy.copy_from(self);
        Ok(copy)
    }

    fn row_bytes(&self, area: Area) -> u32 {
        area.size().x * self.view.texture().format().block_copy_size(None).unwrap_or_default()
    }

    fn corner(&self, area: Area) -> wgpu::TexelCopyTextureInfo<'_> {
        let origin = wgpu::Origin3d { x: area.min.x, y: area.min.y, z: 0 };
        wgpu::TexelCopyTextureInfo { origin, ..self.view.texture().as_image_copy() }
    }
}

/// `area` in bands of whole rows, from the bottom, each small enough for one transfer.
pub fn bands(area: Area) -> impl Iterator<Item = Area> {
    let rows = (BAND_CELLS / area.size().x).max(1);
    (area.min.y..area.max.y)
        .step_by(rows as usize)
        .map(move |y| Area { min: area.min.with_y(y), max: area.max.with_y(area.max.y.min(y + rows)) })
}

fn extent(size: UVec2) -> wgpu::Extent3d {
    wgpu::Extent3d { width: size.x, height: size.y, depth_or_array_layers: 1 }
}

fn layout(row_bytes: u32) -> wgpu::TexelCopyBufferLayout {
    wgpu::TexelCopyBufferLayout { offset: 0, bytes_per_row: Some(row_bytes), rows_per_image: None }
}
