//! Named places at which the gas is read: a point, whose values are stats, or a line, which has a profile.

use anyhow::{Context, Result, bail, ensure};
use glam::{DVec2, UVec2};
use serde::{Deserialize, Serialize};

use crate::base::error::Usage;
use crate::base::geometry::{Rect, Shape, nearest_on_segment};
use crate::render::Colour;
use crate::sims::gas::arrays::PROBES;
use crate::sims::parts::check_name;
use crate::sims::{Paint, State, is_same_name};

const MOST_PROBES: usize = 256;

#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct Probe {
    pub name: String,
    pub from: DVec2,
    /// The same as `from`, for a point.
    pub to: DVec2,
}

/// A place at which a probe reads the gas.
pub struct Station {
    pub distance: f64,
    pub point: DVec2,
    pub cell: UVec2,
}

impl Probe {
    pub fn of(paint: &Paint) -> Result<Self> {
        let name = paint.name.clone().ok_or_else(|| Usage("a probe needs a `name`".into()))?;
        match paint.shape {
            Shape::Stroke { from, to, .. } => Ok(Self { name, from, to }),
            _ => bail!(Usage("a probe is a `disc` or a `line`".into())),
        }
    }

    pub fn is_point(&self) -> bool {
        self.from == self.to
    }

    pub fn distance_to(&self, point: DVec2) -> f64 {
        nearest_on_segment(point, self.from, self.to).distance(point)
    }

    /// A point has one. A line has one in the middle of each column or row that it crosses.
    pub fn stations(&self, grid: UVec2) -> impl Iterator<Item = Station> + use<> {
        let (from, span) = (self.from, self.to - self.from);
        let count = span.abs().max_element().ceil().max(1.0);
        (0..count as u32).map(move |index| {
            let offset = span * (f64::from(index) + 0.5) / count;
            let point = from + offset;
            Station { distance: offset.length(), point, cell: point.as_uvec2().min(grid - 1) }
        })
    }
}

/// In the order in which they were placed.
#[derive(Clone, Default)]
pub struct Probes(Vec<Probe>);

impl Probes {
    pub fn from_state(state: &State, grid: UVec2) -> Result<Self> {
        let mut probes = Self::default();
        if state.array(PROBES).is_none() {
            return Ok(probes);
        }
        let damaged = || format!("the state's `{PROBES}` is damaged");
        let stored: Vec<Probe> = serde_json::from_slice(state.get(PROBES)?).with_context(damaged)?;
        for probe in stored {
            probes.place(probe, grid).with_context(damaged)?;
        }
        Ok(probes)
    }

    pub fn add_to(&self, state: State) -> Result<State> {
        Ok(if self.0.is_empty() { state } else { state.with(PROBES, serde_json::to_vec(&self.0)?) })
    }

    pub fn iter(&self) -> impl Iterator<Item = &Probe> {
        self.0.iter()
    }

    pub fn points(&self) -> impl Iterator<Item = &Probe> {
        self.iter().filter(|probe| probe.is_point())
    }

    pub fn has(&self, name: &str) -> bool {
        self.iter().any(|probe| is_same_name(&probe.name, name))
    }

    /// One of the same name is moved.
    pub fn place(&mut self, probe: Probe, grid: UVec2) -> Result<()> {
        check_name(&probe.name)?;
        let bounds = Rect::of_grid(grid);
        for end in [probe.from, probe.to] {
            ensure!(
                end.clamp(bounds.min, bounds.max).distance(end) < 1e-6,
                "({}, {}) is outside the grid, which is {}×{}",
                end.x,
                end.y,
                grid.x,
                grid.y
            );
        }
        match self.0.iter().position(|other| is_same_name(&other.name, &probe.name)) {
            Some(index) => self.0[index] = probe,
            None if self.0.len() < MOST_PROBES => self.0.push(probe),
            None => bail!("there are {MOST_PROBES} probes already; remove some first"),
        }
        Ok(())
    }

    pub fn remove(&mut self, name: &str) {
        self.0.retain(|probe| !is_same_name(&probe.name, name));
    }

    /// Keeps each at its place in a picture that is stretched from one grid to another.
    pub fn stretch(&mut self, old: UVec2, new: UVec2) {
        let factor = new.as_dvec2() / old.as_dvec2();
        for probe in &mut self.0 {
            probe.from *= factor;
            probe.to *= factor;
        }
    }
}

/// For the probe at this place in the order, in the picture and in plots.
pub fn colour_of(index: usize) -> Colour {
    const COLOURS: [u32; 6] = [0xffe066, 0x6ff0c8, 0xff9ad5, 0x8fc7ff, 0xffb070, 0xc9a8ff];
    Colour::hex(COLOURS[index % COLOURS.len()])
}
