//! Particles as state arrays and as CSV.

use std::io::Write;
use std::path::Path;

use anyhow::{Context, Result, ensure};
use glam::{UVec2, uvec2};

use super::engine::{Particle, Phase};
use super::{COUNT, HEIGHT, PARTICLE_HEIGHT, PARTICLE_WIDTH, WIDTH};
use crate::formats::table;
use crate::sims::arrays::{ArraySpec, ElementType, Extent};
use crate::sims::kind::table_formats;
use crate::sims::{Input, Kind, MAX_PARTICLES, Param, Params, State, Value};

const POSITION: &str = "position";
const PHASE: &str = "phase";
const SETTLED_AT: &str = "settled_at";

pub const ARRAYS: &[ArraySpec] = &[
    ArraySpec::new(POSITION, ElementType::U32, Extent::Particles).channels(2),
    ArraySpec::new(PHASE, ElementType::U8, Extent::Particles),
    ArraySpec::new(SETTLED_AT, ElementType::U32, Extent::Particles).optional(),
];

/// Particles larger than a cell make sense only with their sizes, so every row of their table has those too.
const COLUMNS: [&str; 7] =
    ["x", "y", "state", "particle_width", "particle_height", "container_width", "container_height"];
const PLAIN_COLUMNS: usize = 3;
/// The parameters that the later columns hold.
pub const SIZES: &[Param] = &[PARTICLE_WIDTH, PARTICLE_HEIGHT, WIDTH, HEIGHT];

table_formats!(read, write);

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
    let mut sizes = [None; SIZES.len()];
    let columns =
        table::Columns { names: &COLUMNS, required: PLAIN_COLUMNS, most_rows: MAX_PARTICLES as usize };
    let has_extras = table::read(path, &columns, |mut row| {
        let position = uvec2(whole(&mut row, 0)?, whole(&mut row, 1)?);
        let phase = Phase::ALL.into_iter().find(|phase| phase.name().eq_ignore_ascii_case(row.text(2)));
        let phase = phase
            .with_context(|| format!("`state` is `{}`, not dissolved, falling or settled", row.text(2)))?;
        particles.push(Particle { position, phase, settled_at: 0 });
        for (size, column) in sizes.iter_mut().zip(PLAIN_COLUMNS..) {
            if !row.text(column).is_empty() {
                let own = whole(&mut row, column)?;
                ensure!(*size.get_or_insert(own) == own, "`{}` differs from the rows above", COLUMNS[column]);
            }
        }
        Ok(())
    })?;
    let mut params = vec![(COUNT.name, Value::Whole(particles.len() as i64))];
    for (param, size) in SIZES.iter().zip(sizes) {
        params.extend(size.map(|size| (param.name, Value::Whole(size.into()))));
    }
    Ok(Input { state: to_state(&particles), params, has_extras })
}

fn whole(row: &mut table::Row, column: usize) -> Result<u32> {
    let number = row.number(column)?;
    ensure!(
        number == f64::from(number as u32),
        "`{}` is {number}, not a whole number from 0",
        COLUMNS[column]
    );
    Ok(number as u32)
}

fn write(delimiter: u8, state: &State, params: &Params, out: &mut dyn Write) -> Result<()> {
    let is_plain = params.whole(&PARTICLE_WIDTH) == 1 && params.whole(&PARTICLE_HEIGHT) == 1;
    let sizes: Vec<_> = SIZES.iter().filter(|_| !is_plain).map(|param| params.whole(param)).collect();
    let mut table = table::writer(out, delimiter);
    table.write_record(&COLUMNS[..PLAIN_COLUMNS + sizes.len()])?;
    for Particle { position, phase, .. } in from_state(state)? {
        table.serialize((position.x, position.y, phase.name(), &sizes))?;
    }
    Ok(table.flush()?)
}
