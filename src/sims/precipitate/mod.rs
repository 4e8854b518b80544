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

use super::{
    Edit, Explain, Kind, Legend, MAX_PARTICLES, Param, Params, Simulation, Stage, Start, Stat, StatLayout,
    State, Tool, scenes,
};
use crate::base::geometry::Rect;
use crate::base::pending::Pending;
use crate::base::random;
use crate::formats::npy::MAX_SIDE;
use crate::render::{Canvas, Colour, Crowd};

const CHANCE: Param =
    Param::real("chance", 0.3, [0.0, 100.0], "The chance that two particles side by side react in a step.")
        .unit("%")
        .log_slider([0.001, 100.0]);
const COUNT: Param = Param::whole("count", 1500, [0, MAX_PARTICLES], "The number of particles.")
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

/// The share of its cells that a dab of the brush fills.
const BRUSH_SHARE: f64 = 0.1;
const STRATA: usize = 64;

pub static KIND: Kind = Kind {
    name: "precipitate",
    title: "Precipitate",
    params: &[CHANCE, COUNT, WIDTH, HEIGHT, PARTICLE_WIDTH, PARTICLE_HEIGHT],
    part_params: &[],
    arrays: storage::ARRAYS,
    array_params: storage::SIZES,
    formats: &[storage::CSV, storage::TSV, storage::TXT],
    recording: None,
    stat_layout: StatLayout::List,
    takes_pictures: false,
    takes_outlines: false,
    upgrade_event: |_| {},
    shortcuts: &[],
    shaders: &[],
    scenes: scenes!["precipitate", "precipitate/slow-reaction", "precipitate/seeding", "precipitate/bricks"],
    plot: &["dissolved", "falling", "settled"],
    steps_per_second: 30.0,
    create: |start| Ok(Box::new(Precipitate::new(start)?)),
};

struct Precipitate {
    seed: u64,
    step: u64,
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
        Ok(Self {
            seed: start.seed,
            step: start.step,
            chance: params.real(&CHANCE),
            size,
            particle_size,
            container,
        })
    }
}

/// The colours of sediment, from the earliest to settle to the latest.
fn strata() -> [Colour; STRATA] {
    std::array::from_fn(|stratum| {
        colorous::INFERNO.eval_continuous(0.3 + 0.6 * stratum as f64 / STRATA as f64).into()
    })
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
        self.step = steps.end;
        steps.for_each(|step| self.container.step(self.seed, step, self.chance));
        Ok(())
    }

    fn configure(&mut self, params: &Params) -> Result<()> {
        self.chance = params.real(&CHANCE);
        Ok(())
    }

    fn measure(&self) -> Pending<Vec<Stat>> {
        let count = |phase: Phase| {
            Stat::count(phase.name(), self.container.count_of(phase) as u64).coloured(colour_of(phase))
        };
        let height = Stat::count("sediment_height", self.container.sediment_height().into());
        Pending::ready(Ok(Phase::ALL.map(count).into_iter().chain([height]).collect()))
    }

    fn read_state(&self) -> Pending<State> {
        Pending::ready(Ok(storage::to_state(&self.container.particles())))
    }

    fn bounds(&self) -> Rect {
        Rect::of_grid(self.size)
    }

    fn draw(&mut self, canvas: &mut Canvas) -> Result<()> {
        canvas.rect(self.bounds(), Colour::VESSEL);
        let (strata, step) = (strata(), self.step.max(1) as f64);
        let mut crowd = Crowd::of_rects(canvas, self.container.count(), self.particle_size.as_dvec2());
        self.container.for_each(|_, Particle { position, phase, settled_at }| {
            let stratum = ((f64::from(settled_at) / step * STRATA as f64) as usize).min(STRATA - 1);
            let centre = position.as_dvec2() + self.particle_size.as_dvec2() / 2.0;
            crowd.add(centre, if phase == Phase::Settled { strata[stratum] } else { colour_of(phase) });
        });
        Ok(())
    }

    fn tools(&self) -> Vec<Tool> {
        vec![
            Tool::new("dissolve", colour_of(Phase::Dissolved), "Adds dissolved particles."),
            Tool::new("seed", colour_of(Phase::Falling), "Adds falling particles, which sweep others down."),
            Tool::new(Tool::ERASE, Colour::VESSEL, "Removes particles that have not settled."),
        ]
    }

    fn apply(&mut self, edit: &Edit, key: u64) -> Result<()> {
        let paint = edit.as_paint()?;
        if paint.tool == Tool::ERASE {
            self.container.remove(|corner| paint.shape.covers(corner + self.particle_size / 2));
        } else if let Some(area) = paint.shape.bounds().cells(self.size) {
            let phase = if paint.tool == "seed" { Phase::Falling } else { Phase::Dissolved };
            let share =
                paint.strength.unwrap_or(BRUSH_SHARE) / f64::from(self.particle_size.element_product());
            let is_drawn = |index: u64| (random::hash(key, index) as f64) <= share * u64::MAX as f64;
            for (position, _) in
                area.cells().zip(0..).filter(|&(cell, index)| is_drawn(index) && paint.shape.covers(cell))
            {
                self.container.add(Particle { position, phase, settled_at: 0 });
            }
        }
        Ok(())
    }

    fn workload(&self) -> u64 {
        self.container.count() as u64
    }
}

impl Explain for Precipitate {
    fn legend(&self) -> Option<Legend> {
        Some(Legend { title: "settled in step", colours: strata().into(), range: [0.0, self.step as f64] })
    }
}
