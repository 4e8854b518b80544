//! Point particles that bounce round a box with a sloping ground, and never meet each other.

mod engine;
mod picture;
mod storage;
mod walls;

use std::ops::Range;

use anyhow::Result;
use glam::{DVec2, dvec2};
use rand::RngExt;

pub use engine::step_particles;
pub use walls::Walls;

use super::{
    Edit, Explain, Grab, Grip, Handle, Histogram, Kind, Legend, MAX_PARTICLES, Param, Params, Press,
    Simulation, Stage, Start, Stat, StatLayout, State, Tool, Value, scenes,
};
use crate::base::geometry::Rect;
use crate::base::memory;
use crate::base::pending::Pending;
use crate::base::random;
use crate::render::{Canvas, Colour};

const DT: Param =
    Param::real("dt", 1.0 / 60.0, [0.0, 1e6], "The time that a step covers.").slider([0.0, 0.1]);
const GROUND_X: Param =
    Param::real("ground_x", 0.0, [-1e12, 1e12], "The x of the ground's normal; it tilts the ground.")
        .slider([-2.0, 2.0]);
const GROUND_Y: Param = Param::real(
    "ground_y",
    1.0,
    [1e-12, 1e12],
    "The y of the ground's normal; the smaller, the steeper a tilt.",
)
.slider([0.2, 2.0]);
const TRAILS: Param =
    Param::whole("trails", 0, [0, 600], "How many steps of its path trail behind each particle.")
        .at(Stage::View)
        .slider([0.0, 120.0]);
const COUNT: Param = Param::whole("count", 1000, [0, MAX_PARTICLES], "The number of particles.")
    .at(Stage::Start)
    .log_slider([1.0, 100_000.0]);
const SPEED: Param = Param::real(
    "speed",
    1.0,
    [0.0, 1e6],
    "Starting velocity components are drawn within plus or minus this.",
)
.for_fresh_start()
.slider([0.0, 5.0]);

const MOST_DRAGGED_SLOPE: f64 = 4.0;
const SPEED_BINS: usize = 24;

/// The state's tallies since the ground last changed: impulse by particle, and the totals.
const IMPULSE: &str = "impulse";
const BOUNCES: &str = "bounces";
const ELAPSED: &str = "elapsed";

pub static KIND: Kind = Kind {
    name: "box",
    title: "Box",
    params: &[DT, GROUND_X, GROUND_Y, TRAILS, COUNT, SPEED],
    part_params: &[],
    arrays: storage::ARRAYS,
    array_params: &[GROUND_X, GROUND_Y],
    formats: &[storage::JSON, storage::CSV, storage::TSV, storage::TXT],
    recording: None,
    stat_layout: StatLayout::List,
    takes_pictures: false,
    takes_outlines: false,
    upgrade_event: |_| {},
    shortcuts: &[],
    shaders: &[],
    scenes: scenes!["box", "box/ideal-gas", "box/wedge", "box/billiards"],
    plot: &["pressure"],
    steps_per_second: 60.0,
    create: |start| Ok(Box::new(ParticleBox::new(start)?)),
};

fn ground(params: &Params) -> DVec2 {
    dvec2(params.real(&GROUND_X), params.real(&GROUND_Y))
}

struct ParticleBox {
    walls: Walls,
    dt: f64,
    positions: Vec<DVec2>,
    velocities: Vec<DVec2>,
    /// Kept by particle, so that their sum does not depend on threads or batches.
    impulses: Vec<f64>,
    bounces: u64,
    elapsed: f64,
    /// In time.
    trail_length: f64,
    top_speed: f64,
}

impl ParticleBox {
    fn new(start: &Start) -> Result<Self> {
        let (walls, dt) = (Walls::new(ground(start.params))?, start.params.real(&DT));
        let [positions, velocities] = match start.state {
            Some(state) => {
                let [positions, velocities] = storage::from_state(state)?;
                [memory::copy_of(positions)?, memory::copy_of(velocities)?]
            }
            None => scattered(start, walls)?,
        };
        check_above_ground(&positions, walls, ground(start.params))?;
        engine::check_particles(&positions, &velocities, walls)?;
        engine::check_dt(&velocities, dt)?;
        let count = positions.len();
        let top_speed = velocities.iter().map(|velocity| velocity.length()).fold(f64::MIN_POSITIVE, f64::max);
        let mut particles = Self {
            top_speed,
            walls,
            dt,
            positions,
            velocities,
            impulses: memory::zeroed(count)?,
            bounces: 0,
            elapsed: 0.0,
            trail_length: f64::from(start.params.whole(&TRAILS)) * dt,
        };
        if let Some(state) = start.state
            && let Some(impulses) = state.optional(IMPULSE, count)?
        {
            particles.impulses = impulses.to_vec();
            particles.bounces = state.sized(BOUNCES, 1)?[0];
            particles.elapsed = state.sized(ELAPSED, 1)?[0];
        }
        Ok(particles)
    }

    fn kinetic_energy(&self) -> f64 {
        self.velocities.iter().fold(0.0, |sum, velocity| sum + velocity.length_squared()) / 2.0
    }

    fn ideal_pressure(&self) -> f64 {
        self.kinetic_energy() / self.walls.area()
    }

    fn pressure(&self) -> f64 {
        let impulse = self.impulses.iter().fold(0.0, |sum, impulse| sum + impulse);
        if self.elapsed > 0.0 { impulse / (self.walls.perimeter() * self.elapsed) } else { 0.0 }
    }
}

/// A table holds no ground, so particles under this one have most likely come from a box with another.
fn check_above_ground(positions: &[DVec2], walls: Walls, ground: DVec2) -> Result<()> {
    let is_buried =
        |position: &DVec2| position.x.abs() <= 1.0 && position.y <= 1.0 && !walls.contain(*position);
    match positions.iter().position(is_buried) {
        Some(index) => anyhow::bail!(
            "particle {index} (counting from 0), at {:?}, is under the ground {:?}; set `ground_x` and `ground_y` to those of the box that it came from",
            positions[index].to_array(),
            ground.to_array()
        ),
        None => Ok(()),
    }
}

/// Positions spread evenly over the box, and velocities.
fn scattered(start: &Start, walls: Walls) -> Result<[Vec<DVec2>; 2]> {
    let (count, speed) = (start.params.whole(&COUNT) as usize, start.params.real(&SPEED));
    let mut stream = random::stream(start.seed);
    let mut within = |rect: Rect| rect.min + rect.size() * dvec2(stream.random(), stream.random());
    let bounds = Rect::around(walls.corners());
    let positions = std::iter::repeat_with(|| within(bounds)).filter(|&point| walls.strictly_contain(point));
    let positions = memory::collect(count, positions.take(count))?;
    let speeds = Rect { min: DVec2::splat(-speed), max: DVec2::splat(speed) };
    Ok([positions, memory::collect(count, (0..count).map(|_| within(speeds)))?])
}

impl Simulation for ParticleBox {
    fn step(&mut self, steps: Range<u64>) -> Result<()> {
        let count = steps.end - steps.start;
        self.bounces += engine::advance(
            &mut self.positions,
            &mut self.velocities,
            &mut self.impulses,
            self.walls,
            self.dt,
            count,
        )?;
        // Step by step, so that the rounding is the same however the steps are batched.
        steps.for_each(|_| self.elapsed += self.dt);
        Ok(())
    }

    fn configure(&mut self, params: &Params) -> Result<()> {
        let walls = Walls::new(ground(params))?;
        engine::check_dt(&self.velocities, params.real(&DT))?;
        self.dt = params.real(&DT);
        self.trail_length = f64::from(params.whole(&TRAILS)) * self.dt;
        if walls != self.walls {
            for position in self.positions.iter_mut().filter(|position| !walls.contain(**position)) {
                *position = walls.dig_out(*position);
            }
            self.impulses.fill(0.0);
            (self.walls, self.bounces, self.elapsed) = (walls, 0, 0.0);
        }
        Ok(())
    }

    fn measure(&self) -> Pending<Vec<Stat>> {
        Pending::ready(Ok(vec![
            Stat::real("kinetic_energy", self.kinetic_energy()),
            Stat::count("bounces", self.bounces),
            Stat {
                expected: Some(("ideal gas law", self.ideal_pressure())),
                ..Stat::real("pressure", self.pressure())
            },
        ]))
    }

    fn read_state(&self) -> Pending<State> {
        let state = storage::to_state(self.positions.clone(), self.velocities.clone())
            .with(IMPULSE, self.impulses.clone())
            .with(BOUNCES, vec![self.bounces])
            .with(ELAPSED, vec![self.elapsed]);
        Pending::ready(Ok(state))
    }

    fn bounds(&self) -> Rect {
        Rect::around(self.walls.corners()).grown(0.02)
    }

    fn draw(&mut self, canvas: &mut Canvas) -> Result<()> {
        picture::draw(canvas, self);
        Ok(())
    }

    fn tools(&self) -> Vec<Tool> {
        vec![Tool {
            grip: Grip::Handle,
            ..Tool::new("tilt", Colour::RIM, "Drag in the picture to tilt the ground.")
        }]
    }

    fn apply(&mut self, _: &Edit, _: u64) -> Result<()> {
        anyhow::bail!("the box has nothing to paint; set `ground_x` to tilt its ground")
    }

    fn workload(&self) -> u64 {
        self.positions.len() as u64
    }

    fn handle(&self) -> Option<&dyn Handle> {
        Some(self)
    }
}

impl Handle for ParticleBox {
    fn grab(&self, _: &Press) -> Option<Grab> {
        let mut walls = self.walls;
        Some(Box::new(move |point| {
            let slope = (point.y / point.x.abs().max(0.05).copysign(point.x))
                .clamp(-MOST_DRAGGED_SLOPE, MOST_DRAGGED_SLOPE);
            let ground = dvec2((-slope * 100.0).round() / 100.0, 1.0);
            let Some(moved) = Walls::new(ground).ok().filter(|moved| *moved != walls) else {
                return Vec::new();
            };
            walls = moved;
            let set = |param: Param, value| Edit::Set { name: param.name.into(), value: Value::Real(value) };
            vec![set(GROUND_Y, ground.y), set(GROUND_X, ground.x)]
        }))
    }
}

impl Explain for ParticleBox {
    fn histogram(&self) -> Option<Histogram> {
        let (mut counts, bin_width) = (vec![0; SPEED_BINS], self.top_speed / SPEED_BINS as f64);
        self.velocities
            .iter()
            .for_each(|velocity| counts[((velocity.length() / bin_width) as usize).min(SPEED_BINS - 1)] += 1);
        Some(Histogram { title: "Particles by speed", bin_width, counts })
    }

    fn legend(&self) -> Option<Legend> {
        Some(Legend { title: "speed", colours: picture::shades().into(), range: [0.0, self.top_speed] })
    }
}
