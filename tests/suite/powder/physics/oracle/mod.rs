//! Physics for materials that do not react: one cell at a time over the whole world, with no chunks or tiles.

mod faces;
mod moves;
mod pressure;

use glam::{IVec2, ivec2};
use simdeck::sims::State;

use super::super::oracle::{draw, hash};
use super::super::{AIR, METHANE, OIL, SAND, STONE, WALL, WATER};
use faces::Face;

const TOP_SPEED: i32 = 4 * 4096;
const MOST_SUCTION: i32 = 1 << 17;
const AXES: [IVec2; 2] = [IVec2::X, IVec2::Y];
const SIDES: [IVec2; 4] = [IVec2::NEG_X, IVec2::X, IVec2::NEG_Y, IVec2::Y];

#[derive(Clone, Copy, Default)]
struct Particle {
    material: u8,
    is_hole: bool,
    is_airborne: bool,
    /// In eighths of a cell, and in 4,096ths of a cell a step.
    offset: IVec2,
    velocity: IVec2,
}

impl Particle {
    fn of(material: u8) -> Self {
        Self { material, ..Self::default() }
    }

    fn as_hole(self) -> Self {
        Self { is_hole: true, offset: IVec2::ZERO, ..self }
    }

    fn is_vacant(self) -> bool {
        self.material == AIR || self.is_hole
    }

    fn is_loose(self) -> bool {
        self.material > WALL
    }

    fn is_gas(self) -> bool {
        self.material == METHANE
    }

    fn is_liquid(self) -> bool {
        matches!(self.material, WATER | OIL)
    }

    fn is_granular(self) -> bool {
        matches!(self.material, STONE | SAND)
    }

    fn can_flow(self) -> bool {
        self.is_liquid() || self.material == SAND
    }

    fn mass(self) -> i32 {
        match self.material {
            STONE => 666,
            SAND => 410,
            WATER => 256,
            OIL => 218,
            METHANE => 64,
            _ => 0,
        }
    }

    fn thickness(self) -> i32 {
        match self.material {
            SAND => 38,
            WATER => 11,
            OIL => 27,
            _ => 0,
        }
    }
}

/// A value for each cell.
#[derive(Clone)]
struct Plane<T> {
    size: IVec2,
    values: Vec<T>,
}

fn places(size: IVec2) -> impl Iterator<Item = IVec2> {
    (0..size.y).flat_map(move |y| (0..size.x).map(move |x| ivec2(x, y)))
}

impl<T: Copy + Default> Plane<T> {
    fn new(size: IVec2, value: impl FnMut(IVec2) -> T) -> Self {
        Self { size, values: places(size).map(value).collect() }
    }

    fn index(&self, place: IVec2) -> Option<usize> {
        let is_inside = place.cmpge(IVec2::ZERO).all() && place.cmplt(self.size).all();
        is_inside.then(|| (place.y * self.size.x + place.x) as usize)
    }

    fn at(&self, place: IVec2) -> T {
        self.index(place).map_or(T::default(), |index| self.values[index])
    }

    fn set(&mut self, place: IVec2, value: T) {
        if let Some(index) = self.index(place) {
            self.values[index] = value;
        }
    }
}

pub struct World {
    seed: u64,
    gravity: i32,
    drain: std::ops::Range<i32>,
    particles: Plane<Particle>,
    pressure: Plane<i32>,
}

impl World {
    pub fn new(size: IVec2, materials: &[u8], seed: u64, gravity: f64, drain: std::ops::Range<i32>) -> Self {
        let particles = Plane { size, values: materials.iter().copied().map(Particle::of).collect() };
        Self {
            seed,
            gravity: (gravity * 4096.0).round() as i32,
            drain,
            particles,
            pressure: Plane::new(size, |_| 0),
        }
    }

    /// All the arrays of a state but the classic flags.
    pub fn state(&self) -> State {
        let particles = || self.particles.values.iter();
        let bytes = |byte: fn(&Particle) -> u8| particles().map(byte).collect::<Vec<_>>();
        let pairs = |pair: fn(&Particle) -> IVec2, unit: f32| {
            particles().flat_map(|particle| (pair(particle).as_vec2() / unit).to_array()).collect::<Vec<_>>()
        };
        State::default()
            .with("materials", bytes(|particle| if particle.is_hole { AIR } else { particle.material }))
            .with("holes", bytes(|particle| if particle.is_hole { particle.material } else { AIR }))
            .with("airborne", bytes(|particle| particle.is_airborne.into()))
            .with("velocity", pairs(|particle| particle.velocity, 4096.0))
            .with("offset", pairs(|particle| particle.offset, 8.0))
            .with("pressure", self.pressure.values.iter().map(|value| *value as f32 / 16384.0).collect())
    }

    fn at(&self, place: IVec2) -> Particle {
        match self.particles.index(place) {
            Some(index) => self.particles.values[index],
            None if place.y < 0 && self.drain.contains(&place.x) => Particle::of(AIR),
            None => Particle::of(WALL),
        }
    }

    fn pressure_at(&self, place: IVec2) -> i32 {
        if self.at(place).is_loose() { self.pressure.at(place) } else { 0 }
    }

    pub fn step(&mut self, step: u64) {
        let key = simdeck::random::step_key(self.seed, step) as u32;
        let (changes, pressure) = self.solve_pressure();
        self.particles = Plane::new(self.particles.size, |place| match self.at(place) {
            particle if particle.is_loose() && !self.opens_to_the_air(place) => {
                self.accelerated(place, &changes, key, step)
            }
            particle if particle.material == AIR => self.trapped_hole(place).unwrap_or_default(),
            particle if particle.material == WALL => Particle::of(WALL),
            _ => Particle::of(AIR),
        });
        for round in 0..2 {
            let axis = AXES[(round + step as usize) % 2];
            let along = if hash(key.wrapping_add(2 + round as u32)) % 2 == 1 { axis } else { -axis };
            self.shift(along);
            self.shift(-along);
        }
        self.pressure = pressure;
        self.exchange(key, step);
    }

    fn neighbours(&self, place: IVec2) -> [Particle; 4] {
        SIDES.map(|way| self.at(place + way))
    }

    fn opens_to_the_air(&self, place: IVec2) -> bool {
        let particle = self.at(place);
        let pressure = self.pressure_at(place);
        let neighbours = self.neighbours(place);
        let lets_air_in = neighbours.iter().any(|other| other.material == AIR) && pressure > -16384;
        let is_matter = |other: &Particle| other.can_flow() && (particle.is_liquid() || !other.is_hole);
        let is_inside_matter = particle.can_flow() && neighbours.iter().any(is_matter);
        particle.is_hole && (lets_air_in || !is_inside_matter || pressure < -MOST_SUCTION * 7 / 8)
    }

    fn trapped_hole(&self, place: IVec2) -> Option<Particle> {
        let flowing: Vec<_> =
            SIDES.iter().map(|way| place + *way).filter(|other| self.at(*other).can_flow()).collect();
        let is_enclosed =
            flowing.len() > 2 && self.neighbours(place).iter().all(|other| other.material != AIR);
        let sample = flowing.last().filter(|other| is_enclosed && self.pressure_at(**other) > 8192)?;
        Some(self.at(*sample).as_hole())
    }

    fn flow_along(&self, place: IVec2, axis: IVec2, changes: &Plane<i32>) -> i32 {
        let particle = self.at(place);
        let faces = [place - axis, place]
            .map(|first| (self.face(first, axis), changes.at(first) - changes.at(first + axis)));
        let flow: i32 = faces.iter().map(|(face, drop)| face.velocity + face.acceleration(*drop)).sum();
        let before: i32 = faces.iter().map(|(face, _)| face.mean).sum();
        let [behind, ahead]: [Face; 2] = faces.map(|(face, _)| face);
        let is_stuck = behind.velocity == 0 && ahead.velocity == 0;
        let kept = match particle {
            _ if particle.is_hole || is_stuck || behind.mobility == 0 || ahead.mobility == 0 => 0,
            _ if particle.is_granular() => 128,
            _ => 224,
        };
        let flip = particle.velocity.dot(axis) + (flow - before) / 2;
        (flow / 2 + (flip - flow / 2) * kept / 256).clamp(-TOP_SPEED, TOP_SPEED)
    }

    fn accelerated(&self, place: IVec2, changes: &Plane<i32>, key: u32, step: u64) -> Particle {
        let old = self.at(place);
        let mut new =
            Particle { velocity: AXES.map(|axis| self.flow_along(place, axis, changes)).into(), ..old };
        let bears = |sideways: &i32| {
            let base = self.at(place + ivec2(*sideways, -1));
            let is_firm = base.is_granular() || base.is_liquid() && old.is_liquid();
            base.material == WALL || is_firm && !base.is_airborne
        };
        let bases: &[i32] = if old.material == STONE { &[0] } else { &[-1, 0, 1] };
        let is_checked = old.velocity.y < 0 && new.velocity.y - old.velocity.y > 800;
        let has_landed = old.is_granular() && is_checked && !self.at(place - IVec2::Y).is_gas();
        new.is_airborne = old.is_gas() || !(has_landed || bases.iter().any(bears));
        if old.material == STONE {
            new.velocity.x = if old.is_airborne { old.velocity.x } else { old.velocity.x / 2 };
            new.velocity.y = new.velocity.y.min(old.velocity.y.max(0));
        }
        let mut travel = new.velocity;
        if old.is_gas() {
            new.velocity = new.velocity * 7 / 8;
            new.offset = old.offset.map(|offset| if offset.abs() > 4 { -offset } else { offset });
            travel = new.velocity + self.drift(place, key, step);
        }
        for axis in 0..2 {
            let dither = (hash(key.wrapping_add(axis as u32)) % 512) as i32;
            let kept = if travel[axis] == 0 { 4 } else { 12 };
            let gained = travel[axis].signum() * ((travel[axis].abs() + dither) / 512);
            new.offset[axis] = (new.offset[axis].clamp(-kept, kept) + gained).clamp(-40, 40);
        }
        if old.is_hole { new.as_hole() } else { new }
    }

    fn drift(&self, place: IVec2, key: u32, step: u64) -> IVec2 {
        let eddy_key = simdeck::random::hash(self.seed, 0) as u32;
        let in_pattern = ivec2(place.x, (place.y - (step / 4) as i32).rem_euclid(1 << 16));
        let within = in_pattern % 16;
        let stream = |x, y| (draw(eddy_key, in_pattern.x / 16 + x, in_pattern.y / 16 + y) % 256) as i32;
        let rise = (stream(0, 1) - stream(0, 0)) * (16 - within.x) + (stream(1, 1) - stream(1, 0)) * within.x;
        let run = (stream(1, 0) - stream(0, 0)) * (16 - within.y) + (stream(1, 1) - stream(0, 1)) * within.y;
        let [x, y, ..] = draw(key, place.x, place.y).to_le_bytes().map(i32::from);
        let [left, right, below, above] =
            self.neighbours(place).map(|other| i32::from(other.material != AIR));
        ivec2(rise, -run) / 2 + 8 * (2 * ivec2(x, y) - 255) + 1024 * ivec2(left - right, below - above)
    }
}
