//! Particles as state arrays, JSON and CSV. Numbers are written with the digits to come back exactly.

use std::borrow::Cow;
use std::io::{BufReader, Write};
use std::path::Path;

use anyhow::Result;
use glam::{DVec2, dvec2};

use super::walls::Walls;
use super::{BOUNCES, COUNT, DT, ELAPSED, GROUND_X, GROUND_Y, IMPULSE, ground};
use crate::formats::{self, table};
use crate::sims::arrays::{ArraySpec, ElementType, Extent};
use crate::sims::kind::table_formats;
use crate::sims::{Format, Input, Kind, MAX_PARTICLES, Params, State, Value};

const POSITION: &str = "position";
const VELOCITY: &str = "velocity";
const COLUMNS: [&str; 4] = ["x", "y", "vx", "vy"];

pub const ARRAYS: &[ArraySpec] = &[
    ArraySpec::new(POSITION, ElementType::F64, Extent::Particles).channels(2),
    ArraySpec::new(VELOCITY, ElementType::F64, Extent::Particles).channels(2),
    ArraySpec::new(IMPULSE, ElementType::F64, Extent::Particles).optional(),
    ArraySpec::new(BOUNCES, ElementType::U64, Extent::Rows).optional(),
    ArraySpec::new(ELAPSED, ElementType::F64, Extent::Rows).optional(),
];

pub const JSON: Format = Format { extension: "json", read: Some(read_json), write: write_json };
table_formats!(read_table, write_table);

#[derive(serde::Serialize, serde::Deserialize)]
#[serde(deny_unknown_fields)]
struct JsonFile<'a> {
    position: Cow<'a, [[f64; 2]]>,
    velocity: Cow<'a, [[f64; 2]]>,
    ground: Option<[f64; 2]>,
    dt: Option<f64>,
}

pub fn to_state(positions: Vec<DVec2>, velocities: Vec<DVec2>) -> State {
    State::default()
        .with::<f64>(POSITION, bytemuck::cast_vec(positions))
        .with::<f64>(VELOCITY, bytemuck::cast_vec(velocities))
}

/// Positions and velocities.
pub fn from_state(state: &State) -> Result<[&[DVec2]; 2]> {
    let vectors = |name| anyhow::Ok(bytemuck::cast_slice(state.get::<f64>(name)?.as_chunks::<2>().0));
    Ok([vectors(POSITION)?, vectors(VELOCITY)?])
}

fn input(positions: Vec<DVec2>, velocities: Vec<DVec2>) -> Input {
    Input {
        params: vec![(COUNT.name, Value::Whole(positions.len() as i64))],
        state: to_state(positions, velocities),
        has_extras: false,
    }
}

fn read_json(_: &Kind, path: &Path) -> Result<Input> {
    let text = formats::open_text(path, formats::DATA_FILE_MEGABYTES)?;
    let file: JsonFile = serde_json::from_reader(BufReader::new(text))?;
    let mut input =
        input(bytemuck::cast_vec(file.position.into_owned()), bytemuck::cast_vec(file.velocity.into_owned()));
    if let Some([x, y]) = file.ground {
        Walls::new(dvec2(x, y))?;
        input.params.extend([(GROUND_X.name, Value::Real(x)), (GROUND_Y.name, Value::Real(y))]);
    }
    input.params.extend(file.dt.map(|dt| (DT.name, Value::Real(dt))));
    Ok(input)
}

fn write_json(_: &Kind, state: &State, params: &Params, out: &mut dyn Write) -> Result<()> {
    let [position, velocity] = from_state(state)?.map(|vectors| Cow::Borrowed(bytemuck::cast_slice(vectors)));
    let file =
        JsonFile { position, velocity, ground: Some(ground(params).into()), dt: Some(params.real(&DT)) };
    serde_json::to_writer(&mut *out, &file)?;
    Ok(writeln!(out)?)
}

fn read_table(_: &Kind, path: &Path) -> Result<Input> {
    let (mut positions, mut velocities) = (Vec::new(), Vec::new());
    let columns =
        table::Columns { names: &COLUMNS, required: COLUMNS.len(), most_rows: MAX_PARTICLES as usize };
    let has_extras = table::read(path, &columns, |mut row| {
        positions.push(dvec2(row.number(0)?, row.number(1)?));
        velocities.push(dvec2(row.number(2)?, row.number(3)?));
        Ok(())
    })?;
    Ok(Input { has_extras, ..input(positions, velocities) })
}

fn write_table(delimiter: u8, state: &State, _: &Params, out: &mut dyn Write) -> Result<()> {
    let [positions, velocities] = from_state(state)?;
    let mut table = table::writer(out, delimiter);
    table.write_record(COLUMNS)?;
    for (position, velocity) in positions.iter().zip(velocities) {
        table.serialize([position.x, position.y, velocity.x, velocity.y])?;
    }
    Ok(table.flush()?)
}
