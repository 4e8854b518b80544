//! An edit in the form that the device applies: an operation, and a mask of the cells that it changes.

use anyhow::Result;
use glam::{IVec2, Vec2, Vec3};

use super::field::Field;
use super::fixtures::FixtureChange;
use super::planes::plane_texels;
use crate::base::geometry::Area;
use crate::gpu::wgsl::gas::paint;
use crate::gpu::{Gpu, Shader, Sheet, Variant, shared_struct};

pub static PAINT: Shader = Shader { name: "gas/paint", source: paint::SOURCE, layouts: &[Brush::LAYOUT] };

/// `paint.wgsl` says what the mask holds for each.
#[derive(Clone, Copy)]
#[repr(u32)]
pub enum Operation {
    Tidy = paint::TIDY,
    Inject = paint::INJECT,
    Stir = paint::STIR,
    Tint = paint::TINT,
    Erase = paint::ERASE,
    Push = paint::PUSH,
    SetDensity = paint::SET_DENSITY,
    SetDye = paint::SET_DYE,
    Refill = paint::REFILL,
}

shared_struct! {
    pub struct Brush {
        pub colour: Vec3,
        pub density: f32,
        pub velocity: Vec2,
        pub corner: IVec2,
        pub strength: f32,
        pub operation: u32,
        pub has_dye: u32,
        pub has_fixtures: u32,
    }
}

pub struct Stamp {
    pub area: Area,
    pub operation: Operation,
    /// The tool's colour, density, velocity and strength.
    pub brush: Brush,
    /// A texel for each cell of the area.
    pub mask: Sheet,
    pub fixtures: Option<FixtureChange>,
}

impl Stamp {
    pub fn variant() -> Variant {
        Variant::new(&PAINT, &[])
    }

    /// One that changes the fixtures, and takes the gas out of new obstacles.
    pub fn of_fixtures(gpu: &Gpu, area: Area, change: FixtureChange) -> Result<Self> {
        let mask =
            Sheet::holding(gpu, wgpu::TextureFormat::R8Uint, area.size(), &vec![0u8; area.cell_count()])?;
        Ok(Self { area, operation: Operation::Tidy, brush: Brush::default(), mask, fixtures: Some(change) })
    }

    pub fn apply(self, gpu: &Gpu, field: &mut Field) -> Result<()> {
        if let Some(change) = &self.fixtures {
            field.change_fixtures(change)?;
        }
        let brush = gpu.uniform(&Brush {
            corner: self.area.min.as_ivec2(),
            operation: self.operation as u32,
            has_dye: field.has_dye.into(),
            has_fixtures: field.fixtures.is_some().into(),
            ..self.brush
        });
        let current = &field.buffers[field.current];
        let idle = &field.buffers[1 - field.current];
        let kernel = gpu.kernel(&Self::variant())?.bind(&[
            (paint::BRUSH, brush.as_entire_binding()),
            (paint::OLD_CELLS, current.cells.binding()),
            (paint::OLD_DYE, current.dye.binding()),
            (paint::MARKS, field.marks.binding()),
            (paint::MASK, self.mask.binding()),
            (paint::NEW_CELLS, idle.cells.binding()),
            (paint::NEW_DYE, idle.dye.binding()),
        ]);
        let planes = [0, 1, 2].map(|plane| plane_texels(&current.cells, self.area, plane, 3));
        gpu.submit(|encoder| {
            kernel.dispatch(&mut encoder.begin_compute_pass(&Default::default()), planes[0].size());
            for texels in planes {
                current.cells.copy_area_from(encoder, &idle.cells, texels);
                if field.has_dye {
                    current.dye.copy_area_from(encoder, &idle.dye, texels);
                }
            }
        });
        gpu.check()
    }
}
