//! Shows where the selected tool would act.

use glam::{DVec2, dvec2, uvec2};

use crate::Run;
use crate::app::tool_state::{Gesture, ToolState, paste_corner};
use crate::base::geometry::{Rect, Shape};
use crate::render::{Canvas, Colour};
use crate::sims::{Clip, Grip};

/// A clip with a longer side than this is previewed at a lower resolution.
const PREVIEW_SIDE: u32 = 128;

pub fn draw(canvas: &mut Canvas, tools: &ToolState, run: &Run, pointer: Option<DVec2>) {
    let at = tools.drag.as_ref().map(|drag| drag.at).or(pointer);
    let (Some(tool), Some(at)) = (tools.tool(run).filter(|tool| tool.why_idle.is_none()), at) else { return };
    let gesture = tools.drag.as_ref().map_or(tools.gesture, |drag| drag.gesture);
    let shape = match (tool.grip, gesture, &tools.drag, &tools.clip) {
        (Grip::Arrow, _, Some(drag), _) => {
            canvas.arrow(drag.origin, at, canvas.view.points(2.0), Colour::WHITE);
            return;
        }
        (Grip::Arrow | Grip::Handle, ..) => return,
        (Grip::Hand, ..) => tools.sweep(at, at),
        (_, Gesture::Line, Some(drag), _) => tools.sweep(drag.origin, at),
        (_, Gesture::Brush | Gesture::Line, ..) => tools.sweep(at, at),
        (_, Gesture::Rectangle | Gesture::Copy | Gesture::Cut, Some(drag), _) => Shape::Rect(drag.cells()),
        (_, Gesture::Ellipse, Some(drag), _) => Shape::ellipse(drag.cells()),
        (_, Gesture::Paste, _, Some(clip)) => {
            let corner = paste_corner(clip, at).as_dvec2();
            draw_clip(canvas, clip, corner, run);
            Shape::Rect(Rect { min: corner, max: corner + clip.size.as_dvec2() })
        }
        _ => Shape::Rect(Rect { min: at.floor(), max: at.floor() + 1.0 }),
    };
    draw_outline(canvas, &shape);
}

fn draw_outline(canvas: &mut Canvas, shape: &Shape) {
    // Dark under light, so that it shows on any background.
    for (points, colour) in [(3.0, Colour::VESSEL.with_alpha(0.6)), (1.2, Colour::WHITE)] {
        let width = canvas.view.points(points);
        match shape {
            Shape::Stroke { from, to, radius } => {
                canvas.capsule_outline(*from, *to, radius + width / 2.0, width, colour)
            }
            Shape::Polygon(corners) => canvas.outline(corners, width, colour),
            Shape::Rect(rect) => canvas.outline(&rect.corners(), width, colour),
        }
    }
}

/// Air, and an id that no material has, are left clear.
fn material_colour(run: &Run, id: u8) -> Option<Colour> {
    if id == 0 {
        return None;
    }
    let tool = run.sim().sandbox()?.tool_of(id)?;
    Some(tool.colour)
}

/// Draws each row as runs of one material, to keep the rectangles few.
fn draw_clip(canvas: &mut Canvas, clip: &Clip, corner: DVec2, run: &Run) {
    let colours: Vec<_> = (0..=u8::MAX).map(|id| material_colour(run, id)).collect();
    let stride = clip.size.max_element().div_ceil(PREVIEW_SIDE);
    for y in (0..clip.size.y).step_by(stride as usize) {
        let ids: Vec<_> = (0..clip.size.x).step_by(stride as usize).map(|x| clip.at(uvec2(x, y))).collect();
        let mut min = corner + dvec2(0.0, y.into());
        for stretch in ids.chunk_by(|a, b| a == b) {
            let max = min + dvec2(stretch.len() as f64, 1.0) * f64::from(stride);
            if let Some(colour) = colours[usize::from(stretch[0])] {
                canvas.rect(Rect { min, max }, colour.with_alpha(0.6));
            }
            min.x = max.x;
        }
    }
}
