//! The flow across a face, before the pressure is corrected.

use super::*;

#[derive(Clone, Copy, Default)]
pub struct Face {
    pub mobility: i32,
    pub mean: i32,
    pub velocity: i32,
}

impl Face {
    pub fn acceleration(self, drop: i32) -> i32 {
        drop.clamp(-(1 << 18), 1 << 18) * self.mobility / 2048
    }
}

impl World {
    /// Between `first` and the next cell along `axis`.
    pub(super) fn face(&self, first: IVec2, axis: IVec2) -> Face {
        let is_vertical = axis == IVec2::Y;
        let [a, b] = [first, first + axis].map(|place| self.at(place));
        let [pressure_a, pressure_b] = [first, first + axis].map(|place| self.pressure_at(place));
        let loose: Vec<_> = [a, b].into_iter().filter(|side| side.is_loose()).collect();
        let is_closed_by = |side: Particle| side.material == WALL || side.material == STONE && !is_vertical;
        if loose.is_empty() || is_closed_by(a) || is_closed_by(b) {
            return Face::default();
        }
        let heavier = if a.mass() >= b.mass() { a } else { b };
        let counted: Vec<_> = loose.iter().filter(|side| side.is_gas() == heavier.is_gas()).collect();
        let mean = counted.iter().map(|side| side.velocity.dot(axis)).sum::<i32>() / counted.len() as i32;
        let face = Face { mobility: (1 << 18) / (a.mass() + b.mass()), mean, velocity: 0 };

        let weight = if heavier.is_gas() { -93 } else { 64 };
        let fall = if is_vertical { self.gravity * weight / 64 } else { 0 };
        let mut velocity =
            (mean + face.acceleration(pressure_a - pressure_b) - fall).clamp(-2 * TOP_SPEED, 2 * TOP_SPEED);
        let load = face.acceleration(pressure_a + pressure_b) / 2;
        let is_supported = loose.iter().all(|side| !side.is_airborne);

        let mut friction = 1;
        if load != 0 {
            friction += (velocity.abs() / 32).min(6);
        }
        if load != 0 && !heavier.is_gas() {
            let leaves_the_heavier = (a.mass() >= b.mass()) == (velocity > 0);
            let is_falling = is_vertical && velocity < 0;
            let is_in_heap = is_supported && heavier.is_granular();
            let skin = if leaves_the_heavier && !is_falling && !is_in_heap { 600 } else { 180 };
            let contrast = (a.mass() - b.mass()).abs() * face.mobility / 1024;
            friction += (self.gravity * skin / 256 - mean.abs() / 4).max(0) * contrast / 256;
        }
        if load > 0 && is_supported && loose.iter().all(|side| side.is_granular()) {
            let coefficient = if loose.iter().any(|side| side.material == SAND) { 24 } else { 255 };
            let on_bed = if is_vertical { 0 } else { self.gravity.min(4 * load) };
            friction += coefficient * (on_bed + load / 8) / 64 + (self.gravity / 8 - mean.abs() / 16).max(0);
        }
        if load != 0 && is_supported {
            velocity -= velocity * (a.thickness().max(b.thickness()).pow(2) / 16) / 4096;
        }
        let threshold = friction + friction / 8 + if mean == 0 { 3 } else { 0 };
        if velocity.abs() <= threshold {
            return face;
        }
        Face { velocity: (velocity - velocity.signum() * friction).clamp(-TOP_SPEED, TOP_SPEED), ..face }
    }
}
