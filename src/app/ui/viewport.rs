//! The picture's place in the window: the pointer's work in it, and what is drawn there.

use anyhow::Result;
use egui::{Align2, Event, FontId, PointerButton, Pos2, Response, Ui};
use glam::{DVec2, dvec2};

use super::outline;
use super::theme::color32;
use crate::app::deck::Deck;
use crate::app::hand::Touch;
use crate::app::request::Request;
use crate::app::tab::Tab;
use crate::render::{Canvas, Colour, View};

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
            .map(|at| (dvec2(at.x.into(), at.y.into()) * scale).floor().max(DVec2::ZERO));
        let margin = if deck.shows_panels { MARGIN_POINTS * scale } else { 0.0 };
        let view = deck.tab.camera.view(deck.tab.framed, (end - corner_pixel).max(DVec2::ONE), margin, scale);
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
    let tab = &mut deck.tab;
    deck.pointer = viewport.hover_pos().map(|at| mapping.to_world(at));
    if let Some(anchor) = deck.pointer {
        let (scrolled, pinched) = ui.input(|input| (input.smooth_scroll_delta.y, input.zoom_delta()));
        tab.camera.zoom_at(
            tab.framed,
            anchor,
            f64::from(pinched) * (f64::from(scrolled) * ZOOM_PER_SCROLLED_POINT).exp(),
        );
    }
    let has_tool = tab.hand.tool(tab.run()).is_some();
    if viewport.dragged_by(PointerButton::Middle) || !has_tool && viewport.dragged() {
        tab.camera.pan(
            tab.framed,
            mapping.to_world(Pos2::ZERO + viewport.drag_delta()) - mapping.to_world(Pos2::ZERO),
        );
    }
    if has_tool {
        deck.requests.extend(touches(tab, ui, viewport, &mapping).into_iter().map(Request::Touch));
    }
}

/// Follows every pointer event and not just the frame's last, so that a quick click or curve is not lost.
fn touches(tab: &Tab, ui: &Ui, viewport: &Response, mapping: &Mapping) -> Vec<Touch> {
    let (events, seconds, moved) =
        ui.input(|input| (input.events.clone(), f64::from(input.stable_dt), input.pointer.delta()));
    let velocity = (mapping.to_world(Pos2::ZERO + moved) - mapping.to_world(Pos2::ZERO))
        / (seconds.max(1e-3) * tab.steps_per_second);
    let (mut touches, mut held_at) = (Vec::new(), tab.hand.drag.as_ref().map(|drag| drag.at));
    for event in events {
        match event {
            Event::PointerButton {
                pos,
                button: button @ (PointerButton::Primary | PointerButton::Secondary),
                pressed,
                ..
            } => {
                touches.extend(held_at.take().map(|_| Touch::Release));
                let is_ours =
                    viewport.rect.contains(pos) && ui.ctx().layer_id_at(pos) == Some(viewport.layer_id);
                held_at = (pressed && is_ours && !egui::Popup::is_any_open(ui.ctx()))
                    .then(|| mapping.to_world(pos));
                touches.extend(
                    held_at.map(|at| Touch::Press { at, erases: button == PointerButton::Secondary }),
                );
            }
            Event::PointerMoved(pos) if held_at.is_some() => {
                let to = mapping.to_world(pos);
                // A fast mouse reports many times within a few pixels, and one stroke serves for those.
                touches.pop_if(|touch| {
                    matches!(touch, Touch::Move { .. })
                        && held_at.is_some_and(|at| at.distance(to) < tab.hand.radius)
                });
                if let Some(Touch::Move { to: earlier, .. }) = touches.last() {
                    held_at = Some(*earlier);
                }
                touches.push(Touch::Move { to, velocity });
            }
            Event::WindowFocused(false) => touches.extend(held_at.take().map(|_| Touch::Release)),
            _ => {}
        }
    }
    // A brush that is held still keeps pouring.
    if touches.is_empty() && tab.is_running() {
        touches.extend(held_at.map(|to| Touch::Move { to, velocity: DVec2::ZERO }));
    }
    touches
}

/// Draws the simulation as it is after this frame's steps.
pub fn picture(deck: &mut Deck, ui: &Ui, viewport: &Response) -> Result<()> {
    // A world that changes shape under a drag would slide away from the pointer.
    if deck.tab.hand.drag.is_none() {
        deck.tab.framed = deck.tab.run().sim().bounds();
    }
    let mapping = Mapping::new(deck, ui, viewport);
    let tab = &mut deck.tab;
    let mut canvas = Canvas::new(mapping.view);
    canvas.blend = tab.blend();
    tab.history.run_mut().draw(&mut canvas)?;
    // A grid that is dark, or thinner than a pixel, would otherwise have no visible edge.
    if tab.run().params().grid_size().is_some() && deck.shows_panels {
        let width = mapping.view.points(1.0);
        canvas.outline(&tab.framed.grown(1.5 * width).corners(), width, Colour::RIM.with_alpha(0.4));
    }
    outline::draw(&mut canvas, &tab.hand, tab.run(), deck.pointer);
    let painter = ui.ctx().layer_painter(viewport.layer_id).with_clip_rect(viewport.rect);
    for label in &canvas.labels {
        let font = FontId::proportional(label.points.round().max(1.0));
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
