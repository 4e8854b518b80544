//! The plot of density along the middle row, and a shock tube's exact solution under it.

use glam::{DVec2, dvec2};

use crate::render::{Canvas, Colour};
use crate::sims::Params;
use crate::sims::gas::exact::{ShockTube, SodTube};
use crate::sims::gas::instruments::gauges::Reading;
use crate::sims::gas::params::{GAMMA, PROFILE, has_heat};

const MEASURED: Colour = Colour::WHITE;
const EXACT: Colour = Colour::hex(0x38e1ff);

struct Solution {
    /// Density, by distance from the middle over the distance that sound has gone.
    density: Box<dyn Fn(f64) -> f64>,
    shock_speed: f64,
    /// The density at the top of the plot.
    top: f64,
}

fn solution(params: &Params) -> Option<Solution> {
    match params.text(&PROFILE).as_str() {
        "shock_tube" => {
            let tube = ShockTube { left: 3.0, right: 1.0 };
            Some(Solution { density: Box::new(tube.density()), shock_speed: tube.shock_speed(), top: 4.0 })
        }
        "sod" if has_heat(params) => {
            let tube = SodTube { gamma: params.real(&GAMMA) };
            Some(Solution { density: Box::new(tube.density()), shock_speed: tube.shock_speed(), top: 1.2 })
        }
        _ => None,
    }
}

/// `row` is as it was when sound had gone `sound_travel` cells.
pub fn draw(canvas: &mut Canvas, row: &[Reading], params: &Params, sound_travel: f64) {
    let solution = solution(params);
    let size = params.grid_size().unwrap_or_default().as_dvec2();
    let peak = row.iter().map(|cell| cell.density).fold(1e-6, f64::max);
    let top = solution.as_ref().map_or(peak.log2().ceil().exp2(), |solution| solution.top);
    let curve = |density: &dyn Fn(usize) -> f64| -> Vec<DVec2> {
        (0..row.len()).map(|x| dvec2(x as f64 + 0.5, size.y * (density(x) / top).min(1.0))).collect()
    };
    let point = canvas.view.points(1.0);
    for quarter in [0.25, 0.5, 0.75] {
        let y = quarter * size.y;
        canvas.line(dvec2(0.0, y), size.with_y(y), point, MEASURED.with_alpha(0.25));
        let density = (quarter * top) as f32;
        canvas.label(dvec2(size.x - 24.0 * point, y + 12.0 * point), density.to_string(), 14.0, MEASURED);
    }
    let key = |line: f64| dvec2(0.8 * size.x, size.y - 18.0 * line * point);
    // The solution is for an endless tube, so it ends when the shock reaches the edge.
    if let Some(exact) = solution.filter(|exact| sound_travel * exact.shock_speed < size.x / 2.0) {
        let density = |x: usize| (exact.density)((x as f64 + 0.5 - size.x / 2.0) / sound_travel.max(1e-9));
        canvas.polyline(&curve(&density), 6.0 * point, EXACT);
        canvas.label(key(2.0), "exact solution", 14.0, EXACT);
    }
    let measured = curve(&|x| row[x].density);
    canvas.polyline(&measured, 3.0 * point, Colour::VESSEL);
    canvas.polyline(&measured, 1.4 * point, MEASURED);
    canvas.label(key(1.0), "simulated density", 14.0, MEASURED);
}
