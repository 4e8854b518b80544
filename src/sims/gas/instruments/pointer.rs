//! What is in the cell under the pointer, in words.

use anyhow::Result;
use glam::UVec2;

use super::gauges;
use crate::base::pending::Pending;
use crate::sims::gas::Gas;
use crate::sims::gas::params::{has_heat, has_pressure};
use crate::sims::gas::solid::{NONE, OBSTACLE};

impl Gas {
    pub(in crate::sims::gas) fn describe(&self, cell: UVec2) -> Result<Pending<String>> {
        let place = format!("({}, {})", cell.x, cell.y);
        let fixture = self.field.fixture_at(cell);
        if fixture.kind == OBSTACLE {
            let body = self.field.fixtures.as_ref().and_then(|fixtures| fixtures.bodies.get(fixture.body));
            let name = body.and_then(|body| body.name.as_ref()).map(|name| format!(", {name}"));
            return Ok(Pending::ready(Ok(format!("{place}: obstacle{}", name.unwrap_or_default()))));
        }
        let params = self.params.clone();
        Ok(gauges::read_cells(self.wiring(), [cell])?.map(move |readings| {
            let gas = readings[0];
            let mut words = format!(
                "{place}: density {:.3}, velocity ({:.3}, {:.3})",
                gas.density, gas.velocity.x, gas.velocity.y
            );
            if has_pressure(&params) {
                words += &format!(", pressure {:.4}", gas.pressure(&params));
            }
            if has_heat(&params) {
                words += &format!(", temperature {:.3}", gas.temperature);
            }
            if fixture.kind != NONE {
                words += ", held";
            }
            words
        }))
    }
}
