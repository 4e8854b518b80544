//! The plot of density along the middle row, and the shock tube's exact solution beside it.

use anyhow::Result;
use glam::{DVec2, dvec2, uvec2};

use super::field::Field;
use super::params::{PROFILE, SOUND_SPEED, TIME_SCALE};
use crate::geometry::Area;
use crate::render::{Canvas, Colour};
use crate::sims::Params;

const TUBE: ShockTube = ShockTube { left: 3.0, right: 1.0 };
const MEASURED: Colour = Colour::WHITE;
const EXACT: Colour = Colour::hex(0x38e1ff);

/// Isothermal gas at rest at two densities, the denser on the left, from the moment that they meet.
pub struct ShockTube {
    pub left: f64,
    pub right: f64,
}

impl ShockTube {
    /// The density between the rarefaction and the shock: where both give the gas the same speed.
    fn plateau(&self) -> f64 {
        let (mut low, mut high) = (self.right, self.left);
        for _ in 0..60 {
            let middle = low.midpoint(high);
            let is_too_low = (self.left / middle).ln() > (middle - self.right) / (middle * self.right).sqrt();
            *(if is_too_low { &mut low } else { &mut high }) = middle;
        }
        low
    }

    /// In multiples of the speed of sound.
    fn shock_speed(&self) -> f64 {
        (self.plateau() / self.right).sqrt()
    }

    /// The exact density, by distance from the meeting point over the distance that sound has gone.
    pub fn density(&self) -> impl Fn(f64) -> f64 {
        let (plateau, shock_speed) = (self.plateau(), self.shock_speed());
        move |speed| {
            if speed > shock_speed {
                self.right
            } else {
                (self.left * (-1.0 - speed).exp()).clamp(plateau, self.left)
            }
        }
    }
}

pub fn draw(canvas: &mut Canvas, field: &Field, params: &Params, step: u64) -> Result<()> {
    let profile = params.text(&PROFILE);
    if profile == "none" {
        return Ok(());
    }
    let size = field.size.as_dvec2();
    let row = field
        .read(Area { min: uvec2(0, field.size.y / 2), max: field.size.with_y(field.size.y / 2 + 1) })?
        .cells;
    let peak = row.iter().map(|cell| f64::from(cell.density)).fold(1e-6, f64::max);
    let top = if profile == "shock_tube" { 4.0 } else { peak.log2().ceil().exp2() };
    let curve = |density: &dyn Fn(usize) -> f64| -> Vec<DVec2> {
        (0..row.len()).map(|x| dvec2(x as f64 + 0.5, size.y * (density(x) / top).min(1.0))).collect()
    };
    let point = canvas.view.points(1.0);
    for quarter in [0.25, 0.5, 0.75] {
        canvas.line(
            dvec2(0.0, quarter * size.y),
            size.with_y(quarter * size.y),
            point,
            MEASURED.with_alpha(0.25),
        );
        canvas.label(
            dvec2(size.x - 24.0 * point, quarter * size.y + 12.0 * point),
            (quarter * top).to_string(),
            14.0,
            MEASURED,
        );
    }
    let key = |line: f64| dvec2(0.8 * size.x, size.y - 18.0 * line * point);
    let sound_travel = step as f64 * params.real(&TIME_SCALE) * params.real(&SOUND_SPEED);
    // The solution is for an endless tube, so it ends when the shock reaches the edge.
    if profile == "shock_tube" && sound_travel * TUBE.shock_speed() < size.x / 2.0 {
        let density = TUBE.density();
        canvas.polyline(
            &curve(&|x| density((x as f64 + 0.5 - size.x / 2.0) / sound_travel.max(1e-9))),
            6.0 * point,
            EXACT,
        );
        canvas.label(key(2.0), "exact solution", 14.0, EXACT);
    }
    let measured = curve(&|x| row[x].density.into());
    canvas.polyline(&measured, 3.0 * point, Colour::VESSEL);
    canvas.polyline(&measured, 1.4 * point, MEASURED);
    canvas.label(key(1.0), "simulated density", 14.0, MEASURED);
    Ok(())
}
