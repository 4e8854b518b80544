//! A cell under physics as it lies on the device. `shaders/physics/particle.wgsl` is its twin.

use glam::{DVec2, IVec2, Vec2, ivec2};

use super::super::cells::Cell;
use super::super::materials::AIR;
use crate::gpu::wgsl::physics::particle::{LONGEST_MOVE, OFFSET_BITS, TOP_SPEED, UNIT_OFFSET, UNIT_SPEED};
use crate::gpu::wgsl::powder::bits::{AIRBORNE, HOLE};

/// In cells a step, along either axis.
pub const MOST_SPEED: f64 = TOP_SPEED as f64 / UNIT_SPEED as f64;
/// In cells.
pub const MOST_OFFSET: f64 = LONGEST_MOVE as f64;

#[repr(C)]
#[derive(Clone, Copy, bytemuck::Pod, bytemuck::Zeroable)]
pub struct Particle {
    /// For a hole, the matter that it stands in for.
    pub cell: Cell,
    offset_and_flags: u16,
    velocity: [i16; 2],
}

/// A velocity in cells a step, as the kernels count it.
pub fn fixed_velocity(velocity: DVec2) -> IVec2 {
    (velocity.clamp(DVec2::splat(-MOST_SPEED), DVec2::splat(MOST_SPEED)) * f64::from(UNIT_SPEED))
        .round()
        .as_ivec2()
}

impl Particle {
    pub fn at_rest(cell: Cell) -> Self {
        Self { cell, offset_and_flags: 0, velocity: [0; 2] }
    }

    /// In cells, and in cells a step.
    pub fn moving(cell: Cell, offset: Vec2, velocity: Vec2) -> Self {
        let most = Vec2::splat(MOST_OFFSET as f32);
        let offset =
            (offset.clamp(-most, most) * UNIT_OFFSET as f32).round().as_ivec2() & ((1 << OFFSET_BITS) - 1);
        Self {
            cell,
            offset_and_flags: (offset.x | offset.y << OFFSET_BITS) as u16,
            velocity: fixed_velocity(velocity.as_dvec2()).as_i16vec2().into(),
        }
    }

    pub fn make_hole(&mut self) {
        self.offset_and_flags = self.offset_and_flags & AIRBORNE as u16 | HOLE as u16;
    }

    pub fn make_airborne(&mut self) {
        self.offset_and_flags |= AIRBORNE as u16;
    }

    pub fn is_hole(&self) -> bool {
        self.offset_and_flags & HOLE as u16 != 0
    }

    pub fn is_airborne(&self) -> bool {
        self.offset_and_flags & AIRBORNE as u16 != 0
    }

    /// A hole counts as air.
    pub fn visible_cell(&self) -> Cell {
        if self.is_hole() { AIR.into() } else { self.cell }
    }

    pub fn offset(&self) -> Vec2 {
        let bits = i32::from(self.offset_and_flags);
        let unused = 32 - OFFSET_BITS;
        let offset: IVec2 = ivec2(bits, bits >> OFFSET_BITS) << unused >> unused;
        offset.as_vec2() / UNIT_OFFSET as f32
    }

    pub fn velocity(&self) -> Vec2 {
        Vec2::from(self.velocity.map(f32::from)) / UNIT_SPEED as f32
    }
}
