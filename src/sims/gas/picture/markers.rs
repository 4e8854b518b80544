//! What is drawn over the gas to mark its instruments: the force on each obstacle, and the probes.

use glam::{DVec2, dvec2};

use super::fit::memory;
use super::observation::Observation;
use crate::render::{Canvas, Colour};
use crate::sims::Params;
use crate::sims::gas::field::Field;
use crate::sims::gas::instruments::probes::{Probes, colour_of};
use crate::sims::gas::instruments::tunnel::{Model, resting_force};
use crate::sims::gas::params::{gas_constant, is_tunnel};

const DRAG: Colour = Colour::hex(0xffb454);
const LIFT: Colour = Colour::hex(0x7df9c8);
/// In a tunnel, the arrow of a coefficient of 1, as a share of the model's length.
const UNIT_ARROW: f64 = 1.0;
/// Elsewhere, the arrow of the greatest recent force, as a share of the grid's shorter side.
const USUAL_ARROW: f64 = 0.2;
/// A force under this share of the pressure on one cell's face is only rounding.
const LEAST_FORCE: f64 = 1e-3;
/// A picture of hundreds of specks is left with arrows on its largest.
const MOST_ARROWS: usize = 24;
/// Shorter than this, in points, a component has no label.
const LEAST_LABELLED: f64 = 14.0;

/// Each force as its place and its arrow, in cells.
#[derive(Default)]
pub struct ForceArrows {
    arrows: Vec<(DVec2, DVec2)>,
    /// Whether there is a wind, along which a force is drag and across which it is lift.
    has_wind: bool,
    greatest_force: f64,
    step: u64,
}

impl ForceArrows {
    /// The pressure of the still gas is left out. So are walls, which run from edge to edge.
    pub fn after(
        &self,
        observation: &Observation,
        mean_density: f64,
        field: &Field,
        params: &Params,
    ) -> Self {
        let grid = field.size.as_dvec2();
        let pressure = gas_constant(params) * if is_tunnel(params) { 1.0 } else { mean_density };
        let mut forces: Vec<_> =
            observation.forces.iter().filter(|(patch, _)| patch.bounds.size().cmplt(grid).all()).collect();
        forces.sort_by_key(|(patch, _)| std::cmp::Reverse(patch.runs.len()));
        forces.truncate(MOST_ARROWS);
        let mut arrows: Vec<_> = forces
            .into_iter()
            .map(|(patch, force)| (patch.bounds.centre(), force - resting_force(patch, pressure, params)))
            .collect();

        // Remembered for much longer than a scale, so that an arrow is seen to shrink.
        let remembered = self.greatest_force * memory(self.step, observation.step).powf(0.1);
        let greatest_force = arrows.iter().map(|(_, force)| force.length()).fold(remembered, f64::max);
        let model = Model::find(field).filter(|model| is_tunnel(params) && model.unit_force(params) > 0.0);
        let has_wind = model.is_some();
        let cells_per_force = match model {
            Some(model) => UNIT_ARROW * model.length / model.unit_force(params),
            None => {
                USUAL_ARROW * grid.min_element()
                    / greatest_force.max(LEAST_FORCE * pressure).max(f64::MIN_POSITIVE)
            }
        };
        for (origin, arrow) in &mut arrows {
            *arrow *= cells_per_force;
            // It keeps its direction, and ends within the picture.
            let room = DVec2::select(arrow.cmpgt(DVec2::ZERO), grid - *origin, *origin);
            *arrow *= (room / arrow.abs()).min_element().min(1.0);
        }
        Self { arrows, has_wind, greatest_force, step: observation.step }
    }

    pub fn draw(&self, canvas: &mut Canvas) {
        let point = canvas.view.points(1.0);
        for &(origin, arrow) in self.arrows.iter().filter(|(_, arrow)| arrow.length() > 2.0 * point) {
            if self.has_wind {
                let drag = (
                    arrow.with_y(0.0),
                    dvec2(22.0f64.copysign(arrow.x), -11.0f64.copysign(arrow.y)),
                    "drag",
                    DRAG,
                );
                let lift = (arrow.with_x(0.0), dvec2(-18.0f64.copysign(arrow.x), 0.0), "lift", LIFT);
                for (component, label_offset, name, colour) in [drag, lift] {
                    outlined_arrow(canvas, origin, component, 1.5, colour);
                    if component.length() > LEAST_LABELLED * point {
                        canvas.label(origin + component + label_offset * point, name, 13.0, colour);
                    }
                }
            }
            outlined_arrow(canvas, origin, arrow, 2.5, Colour::WHITE);
        }
    }
}

/// Dark under light, so that it shows on any background.
fn outlined_arrow(canvas: &mut Canvas, origin: DVec2, arrow: DVec2, points: f64, colour: Colour) {
    let point = canvas.view.points(1.0);
    let back = -arrow.clamp_length_max(24.0 * point) * 0.4;
    let tip = origin + arrow;
    for (width, colour) in [(points + 2.0, Colour::VESSEL.with_alpha(0.7)), (points, colour)] {
        for end in [origin, tip + back + 0.5 * back.perp(), tip + back - 0.5 * back.perp()] {
            canvas.line(tip, end, width * point, colour);
        }
    }
}

pub fn draw_probes(canvas: &mut Canvas, probes: &Probes) {
    let point = canvas.view.points(1.0);
    for (index, probe) in probes.iter().enumerate() {
        for (width, colour) in [(3.6, Colour::VESSEL.with_alpha(0.7)), (1.6, colour_of(index))] {
            canvas.line(probe.from, probe.to, width * point, colour);
            canvas.ring(probe.from, (5.0 + width / 2.0) * point, width * point, colour);
        }
        let beside = dvec2(12.0 + 3.5 * probe.name.chars().count() as f64, 10.0);
        canvas.label(probe.from + beside * point, &probe.name, 13.0, colour_of(index));
    }
}
