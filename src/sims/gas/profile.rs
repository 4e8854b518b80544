//! The plot of density along the middle row, and the shock tube's exact solution beside it.

use anyhow::Result;
use glam::{DVec2, dvec2, uvec2};

use super::contents::Cell;
use super::field::Field;
use super::params::PROFILE;
use crate::base::pending::{Pending, take_if_arrived};
use crate::render::{Canvas, Colour};
use crate::sims::{Params, PictureStatus};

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

/// The middle row, as it was when sound had gone so many cells.
struct Row {
    sound_travel: f64,
    cells: Vec<Cell>,
}

/// The latest row that has arrived from the device.
#[derive(Default)]
pub struct Profile {
    row: Option<Row>,
    arriving: Option<Pending<Row>>,
    /// Whether the latest row that was asked for is of the gas as it is now.
    has_asked: bool,
}

impl Profile {
    pub fn note_change(&mut self) {
        self.has_asked = false;
    }

    pub fn prepare(&mut self, field: &Field, params: &Params, sound_travel: f64) -> Result<PictureStatus> {
        if params.text(&PROFILE) == "none" {
            *self = Self::default();
            return Ok(PictureStatus::Current);
        }
        if let Some(row) = take_if_arrived(&mut self.arriving)? {
            self.row = Some(row);
        }
        if !self.has_asked && self.arriving.is_none() {
            let cells = field.read_row(uvec2(0, field.size.y / 2), field.size.x);
            self.arriving = Some(cells.map(move |cells| Row { sound_travel, cells }));
            self.has_asked = true;
        }
        Ok(if self.arriving.is_none() { PictureStatus::Current } else { PictureStatus::Lagging })
    }

    pub fn draw(&self, canvas: &mut Canvas, params: &Params) {
        if let Some(row) = &self.row {
            draw(canvas, &row.cells, params, row.sound_travel);
        }
    }
}

fn draw(canvas: &mut Canvas, row: &[Cell], params: &Params, sound_travel: f64) {
    let profile = params.text(&PROFILE);
    let size = params.grid_size().unwrap_or_default().as_dvec2();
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
}
