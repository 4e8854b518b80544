//! Shows where the tool in hand would act.

use glam::{DVec2, dvec2, uvec2};

use crate::Run;
use crate::app::tool_state::{Gesture, ToolState, paste_corner};
use crate::geometry::{Rect, Shape};
use crate::render::{Canvas, Colour};
use crate::sims::{Clip, Grip};

/// A larger copy is previewed by every so many of its cells.
const PREVIEW_SIDE: u32 = 128;

pub fn draw(canvas: &mut Canvas, hand: &ToolState, run: &Run, pointer: Option<DVec2>) {
    let at = hand.drag.as_ref().map(|drag| drag.at).or(pointer);
    let Some((tool, at)) = hand.tool(run).zip(at) else { return };
    let shape = match (tool.grip, hand.gesture, &hand.drag, &hand.clip) {
        (Grip::Arrow, _, Some(drag), _) => {
            return canvas.arrow(drag.origin, at, canvas.view.points(2.0), Colour::WHITE);
        }
        (Grip::Arrow | Grip::Handle, ..) => return,
        (_, Gesture::Line, Some(drag), _) => hand.sweep(drag.origin, at),
        (_, Gesture::Brush | Gesture::Line, ..) => hand.sweep(at, at),
        (_, Gesture::Rectangle | Gesture::Copy, Some(drag), _) => Shape::Rect(drag.cells()),
        (_, Gesture::Paste, _, Some(clip)) => {
            Shape::Rect(preview(canvas, clip, paste_corner(clip, at).as_dvec2(), run))
        }
        _ => Shape::Rect(Rect { min: at.floor(), max: at.floor() + 1.0 }),
    };
    // Dark under light, so that it shows on any ground.
    for (points, colour) in [(3.0, Colour::VESSEL.with_alpha(0.6)), (1.2, Colour::WHITE)] {
        let width = canvas.view.points(points);
        match &shape {
            Shape::Stroke { from, to, radius } => {
                canvas.capsule_outline(*from, *to, radius + width / 2.0, width, colour)
            }
            Shape::Polygon(corners) => canvas.outline(corners, width, colour),
            Shape::Rect(rect) => canvas.outline(&rect.corners(), width, colour),
        }
    }
}

fn preview(canvas: &mut Canvas, clip: &Clip, corner: DVec2, run: &Run) -> Rect {
    let colours: Vec<_> = (0..=u8::MAX)
        .map(|id| run.sim().sandbox()?.tool_of(id).filter(|_| id != 0).map(|tool| tool.colour))
        .collect();
    let stride = clip.size.max_element().div_ceil(PREVIEW_SIDE);
    for y in (0..clip.size.y).step_by(stride as usize) {
        let ids: Vec<_> = (0..clip.size.x).step_by(stride as usize).map(|x| clip.at(uvec2(x, y))).collect();
        let mut min = corner + dvec2(0.0, y.into());
        for stretch in ids.chunk_by(|a, b| a == b) {
            let max = min + dvec2(stretch.len() as f64, 1.0) * f64::from(stride);
            colours[usize::from(stretch[0])]
                .inspect(|colour| canvas.rect(Rect { min, max }, colour.with_alpha(0.6)));
            min.x = max.x;
        }
    }
    Rect { min: corner, max: corner + clip.size.as_dvec2() }
}
