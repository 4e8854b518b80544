//! An edit in the form that the device applies: an operation, and a mask of the cells that it changes.

use std::collections::VecDeque;

use anyhow::Result;
use glam::{IVec2, UVec2, Vec2, Vec3};
use wgpu::TextureFormat::{R8Uint, R32Uint};

use crate::base::geometry::Area;
use crate::base::memory;
use crate::gpu::wgsl::gas::paint;
use crate::gpu::{Gpu, Shader, Sheet, Variant, shared_struct};
use crate::sims::gas::field::{Buffer, Field};
use crate::sims::gas::layout::{LANES, Layout, aligned};
use crate::sims::gas::solid::{FixtureChange, Fixtures};

pub static PAINT: Shader = Shader { name: "gas/paint", source: paint::SOURCE, layouts: &[Brush::LAYOUT] };

/// `paint.wgsl` says what the mask holds for each.
#[derive(Clone, Copy)]
#[repr(u32)]
pub enum Operation {
    Cool = paint::COOL,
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
        pub size: IVec2,
        pub strength: f32,
        pub temperature: f32,
        pub operation: u32,
        pub has_dye: u32,
        pub has_fixtures: u32,
        pub reads_packed: u32,
        pub writes_packed: u32,
        pub grid_width: u32,
        pub unused: UVec2,
    }
}

/// What is left where an obstacle has gone.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Gap {
    Vacuum,
    /// The gas round it closes over it: each cell takes after the nearest that was open.
    Filled,
}

pub struct Stamp {
    pub area: Area,
    pub operation: Operation,
    /// The tool's colour, density, velocity, temperature and strength.
    pub brush: Brush,
    /// A texel for each cell of the area.
    pub mask: Sheet,
    pub fixtures: Option<FixtureChange>,
}

impl Stamp {
    pub fn variant() -> Variant {
        Variant::new(&PAINT, &[])
    }

    pub fn new(area: Area, operation: Operation, mask: Sheet) -> Self {
        Self { area, operation, brush: Brush::default(), mask, fixtures: None }
    }

    /// One that gives every cell temperature 1.
    pub fn cooling(field: &Field) -> Result<Self> {
        let mask = Sheet::holding(&field.gpu, R8Uint, UVec2::ONE, &[0u8])?;
        Ok(Self::new(Area::whole(field.size), Operation::Cool, mask))
    }

    /// One that changes the fixtures from `old`, and takes the gas out of new obstacles.
    pub fn of_fixtures(gpu: &Gpu, old: &Fixtures, change: FixtureChange, gap: Gap) -> Result<Self> {
        let area = change.area;
        let is_opened = |cell| old.at(cell).is_solid() && !change.cells[area.index(cell)].is_solid();
        let mut sources = memory::zeroed(area.cell_count())?;
        if gap == Gap::Filled && area.cells().any(is_opened) {
            find_nearest_open_cells(old, area, &mut sources);
        }
        for (cell, source) in area.cells().zip(&mut sources) {
            if !is_opened(cell) {
                *source = 0;
            } else if *source == 0 {
                *source = paint::VACUUM;
            }
        }
        let mask = Sheet::holding(gpu, R32Uint, area.size(), &sources)?;
        Ok(Self { fixtures: Some(change), ..Self::new(area, Operation::Refill, mask) })
    }

    pub fn apply(self, field: &mut Field) -> Result<()> {
        if let Some(change) = &self.fixtures {
            field.change_fixtures(change)?;
        }
        let current = &field.buffers[field.current];
        let idle = &field.buffers[1 - field.current];
        self.paint(field, idle, field.layout)?;
        field.gpu.submit(|encoder| {
            for texels in field.layout.texels_of(&current.cells, self.area) {
                current.cells.copy_area_from(encoder, &idle.cells, texels);
                if field.has_dye {
                    current.dye.copy_area_from(encoder, &idle.dye, texels);
                }
            }
        });
        field.gpu.check()
    }

    /// Writes the stamped cells of `field` to `target`, in `layout`.
    pub fn paint(&self, field: &Field, target: &Buffer, layout: Layout) -> Result<()> {
        let brush = field.gpu.uniform(&Brush {
            corner: self.area.min.as_ivec2(),
            size: self.area.size().as_ivec2(),
            operation: self.operation as u32,
            has_dye: field.has_dye.into(),
            has_fixtures: field.fixtures.is_some().into(),
            reads_packed: (field.layout == Layout::Packed).into(),
            writes_packed: (layout == Layout::Packed).into(),
            grid_width: field.size.x,
            ..self.brush
        });
        let current = &field.buffers[field.current];
        let kernel = field.gpu.kernel(&Self::variant())?.bind(&[
            (paint::BRUSH, brush.as_entire_binding()),
            (paint::OLD_CELLS, current.cells.binding()),
            (paint::OLD_DYE, current.dye.binding()),
            (paint::MARKS, field.marks.binding()),
            (paint::MASK, self.mask.binding()),
            (paint::NEW_CELLS, target.cells.binding()),
            (paint::NEW_DYE, target.dye.binding()),
        ]);
        let cells = aligned(self.area, field.size).size();
        field.gpu.compute(|pass| kernel.dispatch(pass, cells.with_x(cells.x.div_ceil(LANES))));
        field.gpu.check()
    }
}

/// For each solid cell of `area`, the nearest open one as `REFILL` takes it, by breadth-first search.
fn find_nearest_open_cells(fixtures: &Fixtures, area: Area, nearest: &mut [u32]) {
    let solid_neighbours = |cell: UVec2| {
        let steps = IVec2::AXES.into_iter().flat_map(|axis| [-axis, axis]);
        let neighbours = steps.filter_map(move |step| cell.checked_add_signed(step));
        neighbours.filter(|&next| area.contains(next) && fixtures.at(next).is_solid())
    };
    let surroundings =
        Area { min: area.min.saturating_sub(UVec2::ONE), max: (area.max + 1).min(fixtures.size) };
    let is_shore = |&cell: &UVec2| !fixtures.at(cell).is_solid() && solid_neighbours(cell).next().is_some();
    let mut queue: VecDeque<_> = surroundings.cells().filter(is_shore).map(|cell| (cell, cell)).collect();
    while let Some((cell, open)) = queue.pop_front() {
        for next in solid_neighbours(cell) {
            if nearest[area.index(next)] == 0 {
                nearest[area.index(next)] = 1 + open.x + (open.y << 16);
                queue.push_back((next, open));
            }
        }
    }
}
