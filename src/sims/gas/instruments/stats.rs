//! The gas's stats: totals, forces, probes, and a tunnel's readouts.

use anyhow::Result;
use glam::DVec2;

use super::gauges::{self, Forces, Reading};
use super::probes::{Probe, colour_of};
use super::totals::{self, Sums};
use super::tunnel::{Model, resting_force};
use super::wake::strouhal_number;
use crate::base::pending::Pending;
use crate::sims::gas::Gas;
use crate::sims::gas::editing::tools::OBSTACLE_TOOL;
use crate::sims::gas::params::*;
use crate::sims::gas::stepping::fluid::heat_capacity;
use crate::sims::{Edit, Params, Parts, Stat, Tool, is_same_name};

const TOTALS: [&str; 6] = ["mass", "momentum_x", "momentum_y", "kinetic_energy", "peak_density", "energy"];
const FORCE: [&str; 2] = ["force_x", "force_y"];
const STROUHAL: &str = "strouhal";
/// Each with its symbol. An inviscid gas has no Reynolds number.
const REYNOLDS: (&str, &str) = ("reynolds", "Re");
const READOUTS: [(&str, &str); 4] = [("mach", "Mach"), ("cd", "Cd"), ("cl", "Cl"), (STROUHAL, "St")];

fn has_readouts(params: &Params) -> bool {
    is_tunnel(params) && has_pressure(params)
}

impl Gas {
    pub(in crate::sims::gas) fn read_stats(&self) -> Result<Pending<Vec<Stat>>> {
        let wiring = self.wiring();
        let sums = totals::read(wiring)?;
        let forces = gauges::read_forces(wiring)?;
        let points: Vec<(usize, Probe)> =
            self.probes.iter().cloned().enumerate().filter(|(_, probe)| probe.is_point()).collect();
        let stations = points.iter().flat_map(|(_, probe)| probe.stations(self.field.size));
        let readings = gauges::read_cells(wiring, stations.map(|station| station.cell))?;
        let tunnel = has_readouts(&self.params)
            .then(|| (Model::find(&self.field), self.gpu.read::<f32>(&self.field.wake)));
        let fixtures = self.field.fixtures.iter();
        let bodies = fixtures.flat_map(|fixtures| fixtures.bodies.iter());
        let named: Vec<_> = bodies.filter_map(|(id, body)| Some((id, body.name.clone()?))).collect();
        let params = self.params.clone();
        Ok(Pending::new(async move {
            let mut stats = total_stats(&sums.await?, &params);
            let forces = forces.await?;
            stats.extend(force_stats("", forces.iter().map(|(_, force)| force).sum()));
            for (id, name) in named {
                let own = forces.iter().filter(|(patch, _)| patch.body == id);
                stats.extend(force_stats(&format!("{name}."), own.map(|(_, force)| force).sum()));
            }
            for ((index, probe), reading) in points.into_iter().zip(readings.await?) {
                for (quantity, value) in Reading::NAMES.into_iter().zip(reading.values(&params)) {
                    stats.push(
                        Stat::real(&format!("{}.{quantity}", probe.name), value).coloured(colour_of(index)),
                    );
                }
            }
            if let Some((model, recording)) = tunnel {
                stats.extend(readouts(model.as_ref(), &forces, &recording.await?, &params));
            }
            Ok(stats)
        }))
    }
}

fn total_stats(sums: &Sums, params: &Params) -> Vec<Stat> {
    let thermal_energy = if has_heat(params) { heat_capacity(params) * sums.heat } else { 0.0 };
    let Sums { mass, momentum, kinetic_energy, peak_density, .. } = *sums;
    let values =
        [mass, momentum.x, momentum.y, kinetic_energy, peak_density, kinetic_energy + thermal_energy];
    TOTALS.into_iter().zip(values).map(|(name, value)| Stat::real(name, value)).collect()
}

fn force_stats(prefix: &str, force: DVec2) -> [Stat; 2] {
    [0, 1].map(|axis| Stat::real(&format!("{prefix}{}", FORCE[axis]), force[axis]))
}

/// With no model or no wind, those that need one are 0.
fn readouts(model: Option<&Model>, forces: &Forces, recording: &[f32], params: &Params) -> Vec<Stat> {
    let speed = params.real(&FLOW_SPEED);
    let model = model.filter(|model| model.unit_force(params) > 0.0);
    let coefficients = model.and_then(|model| {
        let (patch, force) = forces.on(model.patch)?;
        Some((force - resting_force(patch, gas_constant(params), params)) / model.unit_force(params))
    });
    let coefficients = coefficients.unwrap_or_default();
    let strouhal = model.map_or(0.0, |_| strouhal_number(recording, speed));

    let readout = |(name, symbol), value: f64| Stat {
        symbol: Some(symbol),
        is_a_mean: name == STROUHAL,
        ..Stat::real(name, value.clamp(-f64::MAX, f64::MAX))
    };
    let mut stats = Vec::new();
    if params.real(&VISCOSITY) > 0.0 {
        stats.push(readout(
            REYNOLDS,
            speed * model.map_or(0.0, |model| model.length) / params.real(&VISCOSITY),
        ));
    }
    let values = [speed / params.real(&SOUND_SPEED), coefficients.x, coefficients.y, strouhal];
    stats.extend(READOUTS.into_iter().zip(values).map(|(names, value)| readout(names, value)));
    stats
}

impl Parts for Gas {
    fn part_names(&self) -> Vec<String> {
        self.field.fixtures.iter().flat_map(|fixtures| fixtures.bodies.names()).map(String::from).collect()
    }

    fn stat_names_after(&self, edits: &[&Edit]) -> Vec<String> {
        let mut bodies = self.part_names();
        let mut probes: Vec<_> = self.probes.points().map(|probe| probe.name.clone()).collect();
        // The parameters as they are, and as each edit alone would leave them.
        let mut params = vec![self.params.clone()];
        for edit in edits {
            if let Edit::Set { name, value } = edit
                && [EDGES_X, SOUND_SPEED, VISCOSITY, IMAGE_AS]
                    .iter()
                    .any(|param| is_same_name(param.name, name))
            {
                let mut changed = self.params.clone();
                params.extend(changed.set(name, value).is_ok().then_some(changed));
            }
            let names = match edit {
                Edit::Paint(paint) if paint.tool == OBSTACLE_TOOL => &mut bodies,
                Edit::Paint(paint)
                    if paint.tool == Tool::PROBE && Probe::of(paint).is_ok_and(|probe| probe.is_point()) =>
                {
                    &mut probes
                }
                Edit::Outline(_) => &mut bodies,
                _ if edit.picture().is_some()
                    && params.iter().any(|params| params.text(&IMAGE_AS) == "obstacles") =>
                {
                    &mut bodies
                }
                _ => continue,
            };
            if let Some(name) =
                edit.part_name().filter(|name| !names.iter().any(|other| is_same_name(other, name)))
            {
                names.push(name.into());
            }
        }
        let mut names: Vec<String> = TOTALS.into_iter().chain(FORCE).map(String::from).collect();
        names.extend(bodies.iter().flat_map(|body| FORCE.map(|stat| format!("{body}.{stat}"))));
        names.extend(probes.iter().flat_map(|probe| Reading::NAMES.map(|stat| format!("{probe}.{stat}"))));
        if params.iter().any(is_tunnel) && params.iter().any(has_pressure) {
            if params.iter().any(|params| params.real(&VISCOSITY) > 0.0) {
                names.push(REYNOLDS.0.into());
            }
            names.extend(READOUTS.map(|(name, _)| name.into()));
        }
        names
    }
}
