//! The pointer's work on bodies and probes: placing, dragging, turning and removing them.

use glam::{DVec2, dvec2};

use super::tools::{
    self, BODY_TOOL, CAMBER, CREST, OBSTACLE_TOOL, REMOVE_TOOL, SHAPE, SIZE, THICKNESS, TURN_TOOL,
};
use crate::base::aerofoil::{self, Naca};
use crate::base::geometry::{Rect, Shape};
use crate::sims::gas::Gas;
use crate::sims::gas::instruments::probes::Probe;
use crate::sims::gas::params::{ANGLE, SHIFT_X, SHIFT_Y};
use crate::sims::gas::solid::bodies::Body;
use crate::sims::{Edit, Grab, Handle, Paint, Param, Params, Parts, Press, Tool, Value, is_same_name};

const WEDGE_HALF_ANGLE_DEGREES: f64 = 15.0;
/// A plate's thickness, as a share of its length. Under two cells it would fray as it turns.
const PLATE_THICKNESS: f64 = 0.04;

impl Handle for Gas {
    fn grab(&self, press: &Press) -> Option<Grab> {
        let probe = self.probe_near(press).filter(|_| press.tool != BODY_TOOL && press.tool != TURN_TOOL);
        let body = self.body_near(press).filter(|_| press.tool != Tool::PROBE);
        let world = Rect::of_grid(self.field.size);
        if press.erases {
            let name = probe.map(|probe| probe.name.clone()).or(body.and_then(|body| body.name.clone()))?;
            let removal = Paint { name: Some(name), ..Paint::new(REMOVE_TOOL, Shape::disc(press.at, 0.5)) };
            return Some(starting_with(Edit::Paint(removal), Box::new(|_| Vec::new())));
        }
        match (probe, body, press.tool) {
            (Some(probe), ..) => Some(dragging_probe(probe.clone(), press.at, world)),
            (_, Some(body), TURN_TOOL) => turning(body, press.at),
            (_, Some(body), _) => {
                Some(dragging(body.name.clone()?, body.centre(), body.pose.shift, press.at, world))
            }
            (_, _, BODY_TOOL) if world.contains(press.at) => {
                let paint = self.new_body(press);
                let drag = dragging(paint.name.clone()?, press.at, DVec2::ZERO, press.at, world);
                Some(starting_with(Edit::Paint(paint), drag))
            }
            (_, _, Tool::PROBE) if world.grown(press.reach).contains(press.at) => {
                Some(placing_probe(self.unused_name("probe"), press, world))
            }
            _ => None,
        }
    }

    fn with_settings(&self, paint: Paint, settings: &Params) -> Paint {
        tools::with_settings(paint, settings, &self.params, self.picture.mean_density())
    }
}

impl Gas {
    fn probe_near(&self, press: &Press) -> Option<&Probe> {
        let distance = |probe: &&Probe| probe.distance_to(press.at);
        // A point can be placed on a line.
        let candidates =
            self.probes.iter().filter(|probe| probe.is_point() || press.erases || press.tool != Tool::PROBE);
        candidates
            .filter(|probe| distance(probe) <= press.reach)
            .min_by(|a, b| distance(a).total_cmp(&distance(b)))
    }

    /// The one with a cell nearest to the press. To turn it, the press need only be in its circle.
    fn body_near(&self, press: &Press) -> Option<&Body> {
        let fixtures = self.field.fixtures.as_ref()?;
        let mut nearest = None;
        let mut least_distance = f64::INFINITY;
        for patch in fixtures.patches().iter() {
            let Some(body) = fixtures.bodies.get(patch.body) else { continue };
            let reach = if press.tool == TURN_TOOL && !press.erases {
                press.reach + body.length()
            } else {
                press.reach
            };
            for run in &patch.runs {
                let point = dvec2(press.at.x.clamp(run.start.into(), run.end.into()), f64::from(run.y) + 0.5);
                let distance = point.distance(press.at) - 0.5;
                if distance <= reach && distance < least_distance {
                    least_distance = distance;
                    nearest = Some(body);
                }
            }
        }
        nearest
    }

    /// A removed body's parameters stay, so its name is not given again.
    fn unused_name(&self, stem: &str) -> String {
        let mut taken = self.part_names();
        taken.extend(self.params.all().into_iter().filter_map(Param::part).map(String::from));
        let is_free =
            |name: &String| !self.probes.has(name) && !taken.iter().any(|other| is_same_name(other, name));
        let numbered = (2..u32::MAX).map(|number| format!("{stem}{number}"));
        std::iter::once(stem.into()).chain(numbered).find(is_free).unwrap_or_default()
    }

    fn new_body(&self, press: &Press) -> Paint {
        let settings = press.settings;
        let length =
            (settings.real(&SIZE) / 100.0 * f64::from(self.field.size.min_element())).round().max(2.0);
        let centre = press.at.round();
        let name = settings.text(&SHAPE);
        let shape = match name.as_str() {
            "disc" => Shape::disc(centre, length / 2.0),
            "plate" => {
                let half = dvec2(length / 2.0, (PLATE_THICKNESS * length / 2.0).round().max(1.0));
                Shape::Rect(Rect { min: centre - half, max: centre + half })
            }
            "wedge" => {
                let rise = WEDGE_HALF_ANGLE_DEGREES.to_radians().tan();
                Shape::Polygon(aerofoil::placed(
                    &[DVec2::ZERO, dvec2(1.0, -rise), dvec2(1.0, rise)],
                    centre,
                    length,
                ))
            }
            _ => {
                let section = Naca {
                    camber: settings.real(&CAMBER) / 100.0,
                    crest: settings.real(&CREST) / 10.0,
                    thickness: settings.real(&THICKNESS) / 100.0,
                };
                Shape::Polygon(aerofoil::placed(&section.outline(), centre, length))
            }
        };
        let temperature = tools::held_at(settings, &self.params);
        Paint { name: Some(self.unused_name(&name)), temperature, ..Paint::new(OBSTACLE_TOOL, shape) }
    }
}

fn starting_with(edit: Edit, mut grab: Grab) -> Grab {
    let mut first = Some(edit);
    Box::new(move |point| first.take().into_iter().chain(grab(point)).collect())
}

fn set(param: &Param, body: &str, value: f64) -> Edit {
    Edit::Set { name: param.of_part(body).name.into(), value: Value::Real(value) }
}

/// By whole cells, so that its outline does not flicker. Its centre stays on the grid.
fn dragging(name: String, centre: DVec2, first_shift: DVec2, origin: DVec2, world: Rect) -> Grab {
    let mut moved = DVec2::ZERO;
    Box::new(move |point| {
        let wanted = ((centre + point - origin).clamp(world.min, world.max) - centre).round();
        let mut edits = Vec::new();
        for (axis, param) in
            [SHIFT_X, SHIFT_Y].iter().enumerate().filter(|(axis, _)| wanted[*axis] != moved[*axis])
        {
            edits.push(set(param, &name, first_shift[axis] + wanted[axis]));
        }
        moved = wanted;
        edits
    })
}

/// By whole degrees.
fn turning(body: &Body, origin: DVec2) -> Option<Grab> {
    let name = body.name.clone().filter(|_| !body.is_round())?;
    let centre = body.centre();
    let first_angle = body.pose.angle;
    let mut turned = 0.0;
    Some(Box::new(move |point| {
        let wanted = -(origin - centre).angle_to(point - centre).to_degrees().round();
        if wanted.is_nan() || wanted == turned {
            return Vec::new();
        }
        turned = wanted;
        vec![set(&ANGLE, &name, (first_angle + turned + 180.0).rem_euclid(360.0) - 180.0)]
    }))
}

fn placement(probe: &Probe) -> Edit {
    let shape = Shape::Stroke { from: probe.from, to: probe.to, radius: 0.5 };
    Edit::Paint(Paint { name: Some(probe.name.clone()), ..Paint::new(Tool::PROBE, shape) })
}

/// Gives the edit that places whatever `probe_at` makes of the pointer, each time that changes.
fn following(mut latest: Option<Probe>, probe_at: impl Fn(DVec2) -> Probe + Send + 'static) -> Grab {
    Box::new(move |point| {
        let probe = probe_at(point);
        if latest.as_ref() == Some(&probe) {
            return Vec::new();
        }
        vec![placement(latest.insert(probe))]
    })
}

fn dragging_probe(probe: Probe, origin: DVec2, world: Rect) -> Grab {
    let bounds = Rect::around([probe.from, probe.to]);
    following(Some(probe.clone()), move |point| {
        let moved = (point - origin).round().max(world.min - bounds.min).min(world.max - bounds.max);
        Probe { name: probe.name.clone(), from: probe.from + moved, to: probe.to + moved }
    })
}

/// A point, until the pointer has gone far enough to mean a line. One that is nearly level or upright is made so.
fn placing_probe(name: String, press: &Press, world: Rect) -> Grab {
    let cell_centre = move |point: DVec2| point.floor().clamp(world.min, world.max - 1.0) + 0.5;
    let from = cell_centre(press.at);
    let reach = press.reach.max(1.0);
    following(None, move |point| {
        let end = cell_centre(point);
        let to = DVec2::select((end - from).abs().cmple(DVec2::splat(reach)), from, end);
        Probe { name: name.clone(), from, to }
    })
}
