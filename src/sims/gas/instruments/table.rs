//! The gas's `.csv`: what its probes read, with a row for each cell along a line.

use std::io::Write;

use anyhow::{Context, Result};
use glam::dvec2;

use super::gauges::Reading;
use super::probes::{Probe, Probes};
use crate::base::geometry::Area;
use crate::formats::table;
use crate::sims::gas::arrays::{CELLS, FIXTURES};
use crate::sims::gas::solid::OBSTACLE;
use crate::sims::{Format, Kind, Params, State};

pub const CSV: Format = Format { extension: "csv", read: None, write };

/// With no probe, it is the middle row.
fn write(_: &Kind, state: &State, params: &Params, out: &mut dyn Write) -> Result<()> {
    let size = params.grid_size().context("the gas has no grid")?;
    let whole = Area::whole(size);
    let cells = state.get::<f32>(CELLS)?;
    let kinds = state.get::<u8>(FIXTURES).unwrap_or_default();
    let channels = cells.len() / whole.cell_count();
    let mut probes: Vec<_> = Probes::from_state(state, size)?.iter().cloned().collect();
    if probes.is_empty() {
        let y = f64::from(size.y / 2) + 0.5;
        probes.push(Probe { name: "middle".into(), from: dvec2(0.0, y), to: dvec2(size.x.into(), y) });
    }
    let mut rows = table::writer(out, table::COMMA);
    rows.write_record(["probe", "distance", "x", "y"].into_iter().chain(Reading::NAMES))?;
    for probe in &probes {
        for station in probe.stations(size) {
            let mut values = [1.0; 4];
            values[..channels].copy_from_slice(&cells[whole.index(station.cell) * channels..][..channels]);
            let is_gas = kinds.get(whole.index(station.cell)) != Some(&OBSTACLE);
            let values = Reading::new(values).values(params).map(|value| is_gas.then_some(value as f32));
            rows.serialize((&probe.name, station.distance, station.point.to_array(), values))?;
        }
    }
    Ok(rows.flush()?)
}
