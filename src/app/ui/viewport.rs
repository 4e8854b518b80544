//! The picture's place in the window: the pointer's work in it, and what is drawn there.

use anyhow::Result;
use egui::{Align2, FontId, PointerButton, Pos2, Response, Ui};
use glam::{DVec2, dvec2};

use super::theme::color32;
use crate::app::deck::{Deck, Request};
use crate::app::tab::Tab;
use crate::geometry::Shape;
use crate::render::{Canvas, Colour, View};
use crate::sims::{Edit, Paint, Tool};

const MARGIN_POINTS: f64 = 14.0;
const ZOOM_PER_SCROLLED_POINT: f64 = 0.004;

/// The one place where egui's points become pixels and world units.
struct Mapping {
    view: View,
    corner_pixel: DVec2,
}

impl Mapping {
    fn new(deck: &Deck, ui: &Ui, viewport: &Response) -> Self {
        let scale = f64::from(ui.ctx().pixels_per_point());
        let [corner_pixel, end] = [viewport.rect.min, viewport.rect.max]
            .map(|at| (dvec2(at.x.into(), at.y.into()) * scale).floor());
        let margin = if deck.shows_panels { MARGIN_POINTS * scale } else { 0.0 };
        let view = deck.tab.camera.view(
            deck.tab.run.sim().bounds(),
            (end - corner_pixel).max(DVec2::ONE),
            margin,
            scale,
        );
        Self { view, corner_pixel }
    }

    fn to_world(&self, at: Pos2) -> DVec2 {
        self.view.to_world(dvec2(at.x.into(), at.y.into()) * self.view.pixels_per_point - self.corner_pixel)
    }

    fn to_screen(&self, point: DVec2) -> Pos2 {
        ((self.view.to_pixel(point) + self.corner_pixel) / self.view.pixels_per_point)
            .as_vec2()
            .to_array()
            .into()
    }
}

pub fn interact(deck: &mut Deck, ui: &Ui, viewport: &Response) {
    let mapping = Mapping::new(deck, ui, viewport);
    let (tab, world) =
        (&mut deck.tab, ui.input(|input| input.pointer.latest_pos()).map(|at| mapping.to_world(at)));
    let bounds = tab.run.sim().bounds();
    if let Some(anchor) = world.filter(|_| viewport.hovered()) {
        let (scrolled, pinched) = ui.input(|input| (input.smooth_scroll_delta.y, input.zoom_delta()));
        tab.camera.zoom_at(
            bounds,
            anchor,
            f64::from(pinched) * (f64::from(scrolled) * ZOOM_PER_SCROLLED_POINT).exp(),
        );
    }
    deck.pointer = world.filter(|_| viewport.hovered());
    let tool = tab.hand.tool(&tab.run);
    if viewport.dragged_by(PointerButton::Middle) || tool.is_none() && viewport.dragged() {
        tab.camera
            .pan(bounds, mapping.to_world(Pos2::ZERO + viewport.drag_delta()) - mapping.to_world(Pos2::ZERO));
    }
    if let Some(tool) = tool {
        deck.requests.extend(
            strokes(tab, ui, viewport, &mapping, &tool)
                .into_iter()
                .map(|paint| Request::Edit(Edit::Paint(paint))),
        );
    }
}

/// The brush while a button is down.
#[derive(Clone, Copy)]
struct Brush {
    at: DVec2,
    erases: bool,
}

/// Follows every pointer event and not just the frame's last, so that a quick click or curve is not lost.
fn strokes(tab: &Tab, ui: &Ui, viewport: &Response, mapping: &Mapping, tool: &Tool) -> Vec<Paint> {
    let (events, seconds) = ui.input(|input| (input.events.clone(), f64::from(input.stable_dt)));
    let mut brush: Option<Brush> = ui.data(|data| data.get_temp(viewport.id)).flatten();
    let mut swept = Vec::new();
    for event in events {
        match event {
            egui::Event::PointerButton {
                pos,
                button: button @ (PointerButton::Primary | PointerButton::Secondary),
                pressed,
                ..
            } => {
                let is_ours =
                    viewport.rect.contains(pos) && ui.ctx().layer_id_at(pos) == Some(viewport.layer_id);
                let is_ours = is_ours && !egui::Popup::is_any_open(ui.ctx());
                brush = (pressed && is_ours)
                    .then(|| Brush { at: mapping.to_world(pos), erases: button == PointerButton::Secondary });
                swept.extend(brush.map(|brush| (brush, brush.at)));
            }
            egui::Event::PointerMoved(pos) => {
                if let Some(brush) = &mut brush {
                    swept.push((*brush, mapping.to_world(pos)));
                    brush.at = mapping.to_world(pos);
                }
            }
            egui::Event::WindowFocused(false) => brush = None,
            _ => {}
        }
    }
    ui.data_mut(|data| data.insert_temp(viewport.id, brush));
    // A brush that is held still keeps pouring.
    if swept.is_empty() && tab.is_running() {
        swept.extend(brush.map(|brush| (brush, brush.at)));
    }
    let travelled: DVec2 = swept.iter().map(|(from, to)| *to - from.at).sum();
    let velocity = travelled / (seconds.max(1e-3) * tab.setup.steps_per_second);
    let paint = |(from, to): (Brush, DVec2)| {
        let shape = Shape::Stroke { from: snapped(from.at), to: snapped(to), radius: tab.hand.radius };
        if from.erases {
            Paint::new(tool.eraser, shape)
        } else {
            tab.hand.paint(tool, shape, velocity, ui.input(|input| input.time))
        }
    };
    swept.into_iter().map(paint).collect()
}

/// The centre of the cell, so that the smallest brush covers exactly one.
fn snapped(point: DVec2) -> DVec2 {
    point.floor() + 0.5
}

/// Draws the simulation as it is after this frame's steps.
pub fn picture(deck: &mut Deck, ui: &Ui, viewport: &Response) -> Result<()> {
    let mapping = Mapping::new(deck, ui, viewport);
    let tab = &mut deck.tab;
    let mut canvas = Canvas::new(mapping.view);
    canvas.blend = tab.blend();
    tab.run.draw(&mut canvas)?;
    if let Some(pointer) = viewport.hover_pos().filter(|_| tab.hand.tool(&tab.run).is_some()) {
        let centre = snapped(mapping.to_world(pointer));
        canvas.ring(
            centre,
            tab.hand.radius + mapping.view.points(1.0),
            mapping.view.points(3.0),
            Colour::VESSEL.with_alpha(0.6),
        );
        canvas.ring(centre, tab.hand.radius, mapping.view.points(1.2), Colour::WHITE);
    }
    let painter = ui.ctx().layer_painter(viewport.layer_id).with_clip_rect(viewport.rect);
    for label in &canvas.labels {
        let font = FontId::proportional(label.points.round());
        painter.text(
            mapping.to_screen(label.position),
            Align2::CENTER_CENTER,
            &label.text,
            font,
            color32(label.colour),
        );
    }
    deck.picture = Some((canvas, mapping.corner_pixel.as_uvec2()));
    Ok(())
}
