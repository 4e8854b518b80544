//! The tool in hand, its settings, and the edits that the pointer's gestures make with it.

use std::sync::Arc;

use anyhow::Result;
use glam::{DVec2, IVec2, dvec2};

use crate::Run;
use crate::geometry::{Area, Rect, Shape};
use crate::render::Colour;
use crate::sims::{Clip, Edit, Grip, Paint, Tool};

const SECONDS_PER_RAINBOW: f64 = 8.0;

/// How a brush tool is applied. Those after the rectangle need a sandbox.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Gesture {
    Brush,
    Line,
    Rectangle,
    Fill,
    Pick,
    Copy,
    Paste,
}

/// What the pointer did in the picture, in world units.
#[derive(Clone, Copy)]
pub enum Touch {
    Press {
        at: DVec2,
        erases: bool,
    },
    /// With the pointer's velocity in units per step. A held pointer that rests sends these too.
    Move {
        to: DVec2,
        velocity: DVec2,
    },
    Release,
}

/// A gesture under way.
#[derive(Clone)]
pub struct Drag {
    pub origin: DVec2,
    pub at: DVec2,
    erases: bool,
    /// What was under the press, if only that is to be painted over.
    replaced: Option<String>,
}

pub struct Hand {
    /// Indexes the simulation's tools.
    pub index: usize,
    pub gesture: Gesture,
    pub radius: f64,
    pub is_square: bool,
    pub replaces: bool,
    /// With none, the colour runs through the rainbow.
    pub colour: Option<Colour>,
    pub aim_degrees: f64,
    pub clip: Option<Arc<Clip>>,
    pub drag: Option<Drag>,
}

impl Hand {
    pub fn new(run: &Run) -> Self {
        Self {
            index: 0,
            gesture: Gesture::Brush,
            radius: (run.sim().bounds().size().max_element() / 50.0).round().max(0.5),
            is_square: false,
            replaces: false,
            colour: None,
            aim_degrees: 90.0,
            clip: None,
            drag: None,
        }
    }

    pub fn tool(&self, run: &Run) -> Option<Tool> {
        run.sim().tools().into_iter().nth(self.index)
    }

    /// The edits that a touch makes, at `seconds` on the wall clock.
    pub fn touch(&mut self, touch: Touch, run: &Run, seconds: f64) -> Result<Vec<Edit>> {
        if let Touch::Press { at, erases } = touch {
            let replaced = if self.replaces { tool_at(run, at)?.map(|tool| tool.name) } else { None };
            self.drag = Some(Drag { origin: at, at, erases, replaced });
        }
        let Some((drag, tool)) = self.drag.clone().zip(self.tool(run)) else { return Ok(Vec::new()) };
        let (to, velocity) =
            if let Touch::Move { to, velocity } = touch { (to, velocity) } else { (drag.at, DVec2::ZERO) };
        self.drag = (!matches!(touch, Touch::Release)).then(|| Drag { at: to, ..drag.clone() });

        let paint = |shape| {
            Edit::Paint(Paint {
                replace: drag.replaced.clone(),
                ..self.paint(&tool, drag.erases, shape, velocity, seconds)
            })
        };
        let cell = run.params().grid_size().and_then(|size| Area::at(to, size)).map(|area| area.min);
        let edit = match (tool.grip, self.gesture, touch) {
            (Grip::Handle, ..) => return Ok(run.sim().dragged_to(to)),
            (Grip::Arrow, _, Touch::Release) if !drag.erases => {
                Some(paint(Shape::Stroke { from: drag.origin, to, radius: 1.0 }))
            }
            (Grip::Arrow, ..) => None,
            (_, Gesture::Brush, Touch::Press { .. } | Touch::Move { .. }) => {
                Some(paint(self.sweep(drag.at, to)))
            }
            (_, Gesture::Line, Touch::Release) => Some(paint(self.sweep(drag.origin, to))),
            (_, Gesture::Rectangle, Touch::Release) => Some(paint(Shape::Rect(drag.cells()))),
            (_, Gesture::Fill, Touch::Press { erases, .. }) => cell.map(|at| Edit::Fill {
                tool: if erases { tool.eraser.into() } else { tool.name.clone() },
                at,
            }),
            (_, Gesture::Paste, Touch::Press { erases: false, .. }) => {
                self.clip.clone().map(|clip| Edit::Paste { corner: paste_corner(&clip, to), clip })
            }
            (_, Gesture::Pick | Gesture::Copy | Gesture::Paste, Touch::Release) => {
                return self.take_up(run, &drag).map(|()| Vec::new());
            }
            _ => None,
        };
        Ok(Vec::from_iter(edit))
    }

    /// Ends a gesture that changes the hand, and not the world.
    fn take_up(&mut self, run: &Run, drag: &Drag) -> Result<()> {
        if drag.erases {
            self.gesture = Gesture::Brush;
        } else if self.gesture == Gesture::Pick {
            let picked = tool_at(run, drag.at)?;
            self.index =
                run.sim().tools().into_iter().position(|tool| Some(tool) == picked).unwrap_or(self.index);
            self.gesture = Gesture::Brush;
        } else if let Some(area) = run
            .params()
            .grid_size()
            .and_then(|size| drag.cells().cells(size))
            .filter(|_| self.gesture == Gesture::Copy)
        {
            self.clip = Some(Arc::new(run.sandbox()?.copy(area)?));
            self.gesture = Gesture::Paste;
        }
        Ok(())
    }

    /// What the brush covers on its way between two points. It goes by cell centres, so the smallest covers one.
    pub fn sweep(&self, from: DVec2, to: DVec2) -> Shape {
        let [from, to] = [from, to].map(|point| point.floor() + 0.5);
        if !self.is_square {
            return Shape::Stroke { from, to, radius: self.radius };
        }
        let ahead =
            DVec2::select(to.cmpge(from), dvec2(1.0, 1.0), dvec2(-1.0, -1.0)) * (self.radius.floor() + 0.5);
        Shape::Polygon(vec![
            from + ahead.perp(),
            from - ahead,
            from - ahead.perp(),
            to - ahead.perp(),
            to + ahead,
            to + ahead.perp(),
        ])
    }

    fn paint(&self, tool: &Tool, erases: bool, shape: Shape, pointer_velocity: DVec2, seconds: f64) -> Paint {
        if erases {
            return Paint::new(tool.eraser, shape);
        }
        // In steps, since each colour of emitter takes up one of a limited number of places.
        let hue = ((seconds / SECONDS_PER_RAINBOW).fract() * 24.0).floor() / 24.0;
        let colour = self.colour.unwrap_or_else(|| colorous::SINEBOW.eval_continuous(hue).into());
        let aim = DVec2::from_angle(self.aim_degrees.to_radians());
        Paint {
            velocity: tool.aimed_speed.map_or(pointer_velocity.clamp_length_max(100.0), |speed| speed * aim),
            colour: tool.takes_colour.then_some(colour),
            ..Paint::new(&tool.name, shape)
        }
    }
}

impl Drag {
    /// The whole cells from the origin's to the present one.
    pub fn cells(&self) -> Rect {
        let Rect { min, max } = Rect::around([self.origin.floor(), self.at.floor()]);
        Rect { min, max: max + 1.0 }
    }
}

/// A clip is held by its middle.
pub fn paste_corner(clip: &Clip, pointer: DVec2) -> IVec2 {
    (pointer.floor() - (clip.size / 2).as_dvec2()).as_ivec2()
}

fn tool_at(run: &Run, point: DVec2) -> Result<Option<Tool>> {
    let found = run.sim().sandbox().zip(run.params().grid_size().and_then(|size| Area::at(point, size)));
    let Some((sandbox, cell)) = found else { return Ok(None) };
    Ok(sandbox.tool_of(sandbox.copy(cell)?.materials[0]))
}
