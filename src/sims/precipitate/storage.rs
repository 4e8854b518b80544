//! Particles as state arrays and as CSV.

use std::io::Write;
use std::path::Path;

use anyhow::{Context, Result, ensure};
use glam::{UVec2, uvec2};

use super::engine::{Particle, Phase};
use crate::formats::table;
use crate::sims::arrays::{ArraySpec, ElementType, Extent};
use crate::sims::{Format, Input, Kind, Params, State, Value};

const POSITION: &str = "position";
const PHASE: &str = "phase";
const SETTLED_AT: &str = "settled_at";

pub const ARRAYS: &[ArraySpec] = &[
    ArraySpec::new(POSITION, ElementType::U32, Extent::Particles).channels(2),
    ArraySpec::new(PHASE, ElementType::U8, Extent::Particles),
    ArraySpec::new(SETTLED_AT, ElementType::U32, Extent::Particles).optional(),
];

pub const CSV: Format = Format { extension: "csv", read: Some(read), write };

pub fn to_state(particles: &[Particle]) -> State {
    State::default()
        .with(POSITION, particles.iter().flat_map(|particle| particle.position.to_array()).collect())
        .with(PHASE, particles.iter().map(|particle| particle.phase as u8).collect())
        .with(SETTLED_AT, particles.iter().map(|particle| particle.settled_at).collect())
}

pub fn from_state(state: &State) -> Result<Vec<Particle>> {
    let phases = state.get::<u8>(PHASE)?;
    let positions: &[UVec2] = bytemuck::cast_slice(state.sized::<u32>(POSITION, 2 * phases.len())?);
    let settled_at = state.optional::<u32>(SETTLED_AT, phases.len())?;
    let particle = |index: usize| {
        let phase = Phase::from_code(phases[index])
            .context("a `phase` must be 1 (dissolved), 2 (falling) or 3 (settled)")?;
        Ok(Particle {
            position: positions[index],
            phase,
            settled_at: settled_at.map_or(0, |steps| steps[index]),
        })
    };
    (0..phases.len()).map(particle).collect()
}

fn read(_: &Kind, path: &Path) -> Result<Input> {
    let mut particles = Vec::new();
    table::read(path, ["x", "y", "state"], |row| {
        let whole = |column| {
            let number = row.number(column)?;
            ensure!(number == f64::from(number as u32), "{number} is not a position: a whole number from 0");
            Ok(number as u32)
        };
        let position = uvec2(whole(0)?, whole(1)?);
        let phase = Phase::ALL.into_iter().find(|phase| phase.name().eq_ignore_ascii_case(row.text(2)));
        let phase = phase
            .with_context(|| format!("`state` is `{}`, not dissolved, falling or settled", row.text(2)))?;
        particles.push(Particle { position, phase, settled_at: 0 });
        Ok(())
    })?;
    Ok(Input { state: to_state(&particles), params: vec![("count", Value::Whole(particles.len() as i64))] })
}

fn write(_: &Kind, state: &State, _: &Params, out: &mut dyn Write) -> Result<()> {
    let mut table = csv::Writer::from_writer(out);
    table.write_record(["x", "y", "state"])?;
    for particle in from_state(state)? {
        table.serialize((particle.position.x, particle.position.y, particle.phase.name()))?;
    }
    Ok(table.flush()?)
}
