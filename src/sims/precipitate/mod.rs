//! Precipitation: particles wander, react when they meet side by side, sink and build up a sediment.

mod engine;
mod grid;
mod start;
mod storage;

use std::ops::Range;

use anyhow::Result;
use glam::{UVec2, uvec2};

pub use engine::{Container, Particle, Phase};
pub use start::scattered;

use super::{Kind, Param, Params, Simulation, Stage, Start, Stat, State, scenes};
use crate::files::npy::MAX_SIDE;
use crate::geometry::Rect;
use crate::render::{Canvas, Colour};

const CHANCE: Param =
    Param::real("chance", 0.3, [0.0, 100.0], "The chance that two particles side by side react in a step.")
        .unit("%")
        .log_slider([0.001, 100.0]);
const COUNT: Param = Param::whole("count", 1500, [0, 100_000_000], "The number of particles.")
    .at(Stage::Start)
    .log_slider([1.0, 100_000.0]);
const WIDTH: Param = Param::whole("width", 120, [1, MAX_SIDE], "The container's width.")
    .at(Stage::Start)
    .log_slider([16.0, 2048.0]);
const HEIGHT: Param = Param::whole("height", 90, [1, MAX_SIDE], "The container's height.")
    .at(Stage::Start)
    .log_slider([16.0, 2048.0]);
const PARTICLE_WIDTH: Param =
    Param::whole("particle_width", 1, [1, 256], "Each particle's width.").at(Stage::Start).slider([1.0, 8.0]);
const PARTICLE_HEIGHT: Param = Param::whole("particle_height", 1, [1, 256], "Each particle's height.")
    .at(Stage::Start)
    .slider([1.0, 8.0]);

pub static KIND: Kind = Kind {
    name: "precipitate",
    title: "Precipitate",
    params: &[CHANCE, COUNT, WIDTH, HEIGHT, PARTICLE_WIDTH, PARTICLE_HEIGHT],
    formats: &[storage::CSV],
    shortcuts: &[],
    shaders: &[],
    scenes: scenes!["precipitate"],
    steps_per_second: 30.0,
    create: |start| Ok(Box::new(Precipitate::new(start)?)),
};

struct Precipitate {
    seed: u64,
    chance: f64,
    size: UVec2,
    particle_size: UVec2,
    container: Container,
}

impl Precipitate {
    fn new(start: &Start) -> Result<Self> {
        let params = start.params;
        let size = params.grid_size().unwrap_or_default();
        let particle_size = uvec2(params.whole(&PARTICLE_WIDTH), params.whole(&PARTICLE_HEIGHT));
        let particles = match start.state {
            Some(state) => storage::from_state(state)?,
            None => scattered(size, particle_size, params.whole(&COUNT) as usize, start.seed)?
                .into_iter()
                .map(|position| Particle { position, phase: Phase::Dissolved, settled_at: 0 })
                .collect(),
        };
        let container = Container::new(size, particle_size, particles)?;
        Ok(Self { seed: start.seed, chance: params.real(&CHANCE), size, particle_size, container })
    }
}

fn colour_of(phase: Phase) -> Colour {
    Colour::hex(match phase {
        Phase::Dissolved => 0x4aa3df,
        Phase::Falling => 0xfff3c4,
        Phase::Settled => 0xe8a33d,
    })
}

impl Simulation for Precipitate {
    fn step(&mut self, steps: Range<u64>) -> Result<()> {
        steps.for_each(|step| self.container.step(self.seed, step, self.chance));
        Ok(())
    }

    fn configure(&mut self, params: &Params) -> Result<()> {
        self.chance = params.real(&CHANCE);
        Ok(())
    }

    fn stats(&self) -> Result<Vec<Stat>> {
        let count = |phase: Phase| {
            Stat::count(phase.name(), self.container.count_of(phase) as u64).coloured(colour_of(phase))
        };
        let height = Stat::count("sediment_height", self.container.sediment_height().into());
        Ok(Phase::ALL.map(count).into_iter().chain([height]).collect())
    }

    fn state(&self) -> Result<State> {
        Ok(storage::to_state(&self.container.particles()))
    }

    fn bounds(&self) -> Rect {
        Rect::of_grid(self.size)
    }

    fn draw(&mut self, canvas: &mut Canvas) -> Result<()> {
        canvas.rect(self.bounds(), Colour::VESSEL);
        for particle in self.container.particles() {
            let corner = particle.position.as_dvec2();
            canvas.rect(
                Rect { min: corner, max: corner + self.particle_size.as_dvec2() },
                colour_of(particle.phase),
            );
        }
        Ok(())
    }

    fn workload(&self) -> u64 {
        self.container.count() as u64
    }
}
