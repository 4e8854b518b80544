//! The tool in hand, its settings, and the edits that the pointer's gestures make with it.

use std::collections::{BTreeMap, VecDeque};
use std::sync::Arc;

use anyhow::Result;
use glam::{DVec2, IVec2, dvec2};

use super::holding::Holding;
use crate::Run;
use crate::base::geometry::{Area, Rect, Shape};
use crate::base::pending::{Pending, take_if_arrived};
use crate::render::Colour;
use crate::run::History;
use crate::sims::{Clip, Edit, Grip, Paint, Params, Tool};

const SECONDS_PER_RAINBOW: f64 = 8.0;

/// How a brush tool is applied. Those after the ellipse need a sandbox.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Gesture {
    Brush,
    Line,
    Rectangle,
    Ellipse,
    Fill,
    Pick,
    Copy,
    Cut,
    Paste,
}

impl Gesture {
    /// Whether it leaves the chosen material out of it.
    pub fn ignores_material(self) -> bool {
        matches!(self, Self::Pick | Self::Copy | Self::Cut | Self::Paste)
    }
}

/// What a material may be painted over, in a sandbox.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum PaintOver {
    Air,
    /// The material that the stroke starts on.
    First,
    Anything,
}

/// What the pointer did in the picture, in world units.
#[derive(Clone, Copy)]
pub enum Touch {
    Press {
        at: DVec2,
        erases: bool,
        /// Whether a brush is to draw a straight line instead.
        is_straight: bool,
    },
    /// With the pointer's velocity in units per step. A held pointer that rests sends these too.
    Move {
        to: DVec2,
        velocity: DVec2,
    },
    Release,
    /// Ends the gesture with no effect beyond what it has had.
    Abandon,
}

/// A gesture under way.
#[derive(Clone)]
pub struct Drag {
    pub origin: DVec2,
    pub at: DVec2,
    pub gesture: Gesture,
    erases: bool,
    /// The tool of the only material that is to be painted over.
    replaced: Option<String>,
    /// Whether it has made an edit, which its later ones then continue.
    has_edited: bool,
}

pub struct ToolState {
    /// Indexes the simulation's tools.
    pub index: usize,
    pub gesture: Gesture,
    pub radius: f64,
    pub is_square: bool,
    pub paints_over: PaintOver,
    /// With none, the colour runs through the rainbow.
    pub colour: Option<Colour>,
    /// Each tool's own, by its name, once they have been changed.
    pub settings: BTreeMap<String, Params>,
    pub holding: Holding,
    pub clip: Option<Arc<Clip>>,
    pub drag: Option<Drag>,
    /// Where the pointer is held down, by the latest touch. The drag follows as the touches are handled.
    pub held_at: Option<DVec2>,
    /// Touches that wait for the run to catch up, or for a read of the world.
    touches: VecDeque<Touch>,
    /// The cells that the first of them needs.
    read: Option<Pending<Clip>>,
}

fn usual_radius(run: &Run) -> f64 {
    (run.sim().bounds().size().max_element() / 50.0).round().max(0.5)
}

impl ToolState {
    pub fn new(run: &Run) -> Self {
        Self {
            index: 0,
            gesture: Gesture::Brush,
            radius: usual_radius(run),
            is_square: false,
            paints_over: PaintOver::Air,
            colour: None,
            settings: BTreeMap::new(),
            holding: Holding::default(),
            clip: None,
            drag: None,
            held_at: None,
            touches: VecDeque::new(),
            read: None,
        }
    }

    /// Takes up a tool and a radius for another run, or with none, its first tool.
    pub fn adapt_to(&mut self, run: &Run, choice: Option<(usize, f64)>) {
        let (index, radius) = choice.unwrap_or((0, usual_radius(run)));
        self.index = index.min(run.sim().tools().len().saturating_sub(1));
        self.radius = radius;
        if choice.is_none() {
            self.gesture = Gesture::Brush;
        }
    }

    pub fn tool(&self, run: &Run) -> Option<Tool> {
        run.sim().tools().into_iter().nth(self.index)
    }

    pub fn settings_of(&self, tool: &Tool) -> Params {
        self.settings.get(&tool.name).cloned().unwrap_or_else(|| Params::new(tool.settings))
    }

    pub fn is_busy(&self) -> bool {
        !self.touches.is_empty()
    }

    pub fn forget_read(&mut self) {
        self.read = None;
    }

    pub fn push(&mut self, touch: Touch) {
        self.held_at = match touch {
            Touch::Press { at, .. } | Touch::Move { to: at, .. } => Some(at),
            Touch::Release | Touch::Abandon => None,
        };
        // A move that is still waiting gives way to one close by, so that a slow world does not fall ever further behind.
        if let (Touch::Move { to, .. }, Some(Touch::Move { .. }), 1, Some(drag)) =
            (touch, self.touches.back(), self.touches.len(), &self.drag)
            && drag.at.distance(to) < self.radius
        {
            self.touches.clear();
        }
        self.touches.push_back(touch);
    }

    /// Turns the touches into edits, as far as it can without waiting. `seconds` are on the wall clock.
    pub fn work(&mut self, history: &mut History, is_run_behind: bool, seconds: f64) -> Result<()> {
        while let Some(&touch) = self.touches.front() {
            let may_give_way =
                is_run_behind && self.touches.len() == 1 && matches!(touch, Touch::Move { .. });
            // What a press takes hold of must be what the user sees.
            let takes_hold = matches!(touch, Touch::Press { .. })
                && self.tool(history.run()).is_some_and(|tool| tool.grip == Grip::Handle);
            if may_give_way || !history.is_showing_this_start() || takes_hold && history.has_waiting_edits() {
                break;
            }
            let mut cells = None;
            if let Some((area, sandbox)) =
                self.area_to_read(touch, history.run()).zip(history.run().sim().sandbox())
            {
                if self.read.is_none() && history.is_caught_up() {
                    self.read = Some(sandbox.copy(area));
                }
                cells = take_if_arrived(&mut self.read)?;
                if cells.is_none() {
                    break;
                }
            }
            self.read = None;
            self.touches.pop_front();
            self.handle(touch, cells, history, seconds)?;
        }
        Ok(())
    }

    /// The cells whose materials a touch needs to know.
    fn area_to_read(&self, touch: Touch, run: &Run) -> Option<Area> {
        let size = run.params().grid_size()?;
        let drag = self.drag.as_ref().filter(|drag| !drag.erases);
        match (touch, drag.map_or(self.gesture, |drag| drag.gesture)) {
            (Touch::Press { at, .. }, _) if self.paints_over == PaintOver::First => Area::at(at, size),
            (Touch::Release, Gesture::Pick) => Area::at(drag?.at, size),
            (Touch::Release, Gesture::Copy | Gesture::Cut) => drag?.cells().cells(size),
            _ => None,
        }
    }

    /// `cells` are those of [`Self::area_to_read`].
    fn handle(
        &mut self,
        touch: Touch,
        cells: Option<Clip>,
        history: &mut History,
        seconds: f64,
    ) -> Result<()> {
        let picked =
            cells.as_ref().and_then(|cells| history.run().sim().sandbox()?.tool_of(cells.materials[0]));
        if let Touch::Press { at, erases, is_straight } = touch {
            let gesture = match self.tool(history.run()).map(|tool| tool.grip) {
                Some(Grip::Brush) if is_straight && self.gesture == Gesture::Brush => Gesture::Line,
                Some(Grip::Brush) => self.gesture,
                _ => Gesture::Brush,
            };
            let replaced = self.replaced(erases, picked.as_ref(), history.run());
            self.drag = Some(Drag { origin: at, at, gesture, erases, replaced, has_edited: false });
        }
        let Some(mut drag) = self.drag.take() else { return Ok(()) };
        let edits = self.edits_of(touch, &drag, history.run(), seconds);
        let continues = drag.has_edited;
        drag.has_edited |= !edits.is_empty();
        match touch {
            Touch::Press { .. } => self.drag = Some(drag),
            Touch::Move { to, .. } => self.drag = Some(Drag { at: to, ..drag }),
            Touch::Release => self.take_up(&drag, picked, cells, history.run()),
            Touch::Abandon => {}
        }
        for (index, edit) in edits.into_iter().enumerate() {
            history.edit(edit, continues || index > 0)?;
        }
        Ok(())
    }

    /// `pressed` is the tool of the material under a press, if that has been read.
    fn replaced(&self, erases: bool, pressed: Option<&Tool>, run: &Run) -> Option<String> {
        let tool = self.tool(run).filter(|_| run.sim().sandbox().is_some())?;
        match self.paints_over {
            PaintOver::First => Some(pressed?.name.clone()),
            PaintOver::Air if !erases && tool.grip == Grip::Brush && tool.name != tool.eraser => {
                Some(tool.eraser.into())
            }
            PaintOver::Air | PaintOver::Anything => None,
        }
    }

    fn edits_of(&mut self, touch: Touch, drag: &Drag, run: &Run, seconds: f64) -> Vec<Edit> {
        let Some(tool) = self.tool(run).filter(|tool| tool.why_idle.is_none()) else { return Vec::new() };
        let settings = self.settings_of(&tool);
        if tool.grip == Grip::Handle {
            return self.holding.edits_of(touch, &tool, &settings, run);
        }
        let (to, velocity) = match touch {
            Touch::Move { to, velocity } => (to, velocity),
            Touch::Abandon => return Vec::new(),
            _ => (drag.at, DVec2::ZERO),
        };
        let paint = |shape| {
            let mut paint = self.paint(&tool, drag.erases, shape, velocity, seconds);
            if let Some(handle) = run.sim().handle() {
                let no_settings = Params::new(&[]);
                paint = handle.with_settings(paint, if drag.erases { &no_settings } else { &settings });
            }
            Edit::Paint(Paint { replace: drag.replaced.clone(), ..paint })
        };
        let edit = match (tool.grip, drag.gesture, touch) {
            (Grip::Arrow, _, Touch::Release) if !drag.erases => {
                Some(paint(Shape::Stroke { from: drag.origin, to, radius: 1.0 }))
            }
            (Grip::Arrow, ..) => None,
            (_, Gesture::Brush, Touch::Press { .. } | Touch::Move { .. }) => {
                Some(paint(self.sweep(drag.at, to)))
            }
            (_, Gesture::Line, Touch::Release) => Some(paint(self.sweep(drag.origin, to))),
            (_, Gesture::Rectangle, Touch::Release) => Some(paint(Shape::Rect(drag.cells()))),
            (_, Gesture::Ellipse, Touch::Release) => Some(paint(Shape::ellipse(drag.cells()))),
            (_, Gesture::Cut, Touch::Release) if !drag.erases => {
                Some(Edit::Paint(Paint::new(tool.eraser, Shape::Rect(drag.cells()))))
            }
            (_, Gesture::Fill, Touch::Press { erases, .. }) => {
                let tool = if erases { tool.eraser.into() } else { tool.name.clone() };
                let cell = run.params().grid_size().and_then(|size| Area::at(to, size));
                cell.map(|cell| Edit::Fill { tool, at: cell.min })
            }
            (_, Gesture::Paste, Touch::Press { erases: false, .. }) => {
                self.clip.clone().map(|clip| Edit::Paste { corner: paste_corner(&clip, to), clip })
            }
            _ => None,
        };
        Vec::from_iter(edit)
    }

    /// Ends a gesture that changes what is in hand, and not the world.
    fn take_up(&mut self, drag: &Drag, picked: Option<Tool>, cells: Option<Clip>, run: &Run) {
        match (drag.gesture, cells) {
            (gesture, _) if gesture.ignores_material() && drag.erases => self.gesture = Gesture::Brush,
            (Gesture::Pick, _) => {
                let index = run.sim().tools().into_iter().position(|tool| Some(tool) == picked);
                self.index = index.unwrap_or(self.index);
                self.gesture = Gesture::Brush;
            }
            (Gesture::Copy | Gesture::Cut, Some(cells)) => {
                self.clip = Some(Arc::new(cells));
                self.gesture = Gesture::Paste;
            }
            _ => {}
        }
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
        Paint {
            velocity: pointer_velocity.clamp_length_max(100.0),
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
