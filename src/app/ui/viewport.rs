//! The picture's place in the window: the pointer's work in it, and what is drawn there.

use anyhow::Result;
use egui::{Align2, Event, FontId, MouseWheelUnit, PointerButton, Pos2, Response, Ui, Vec2};
use glam::{DVec2, dvec2};

use super::outline;
use super::theme::color32;
use crate::app::deck::Deck;
use crate::app::tab::Tab;
use crate::app::tool_state::Touch;
use crate::render::{Canvas, Colour, View};
use crate::run::history::Activity;
use crate::sims::PictureStatus;

/// How near the pointer must be to take hold of something.
const REACH_POINTS: f64 = 8.0;
const MARGIN_POINTS: f64 = 14.0;
/// A replay shorter than this goes unseen: the old picture stays until the new one is ready.
const UNSEEN_REPLAY_SECONDS: f64 = 0.3;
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
        let margin = if deck.chrome.shows_panels { MARGIN_POINTS * scale } else { 0.0 };
        let view = deck.tabs.current.settings.camera.view(
            deck.tabs.current.framed,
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

/// Zooms and pans, and gives the touches for the tool, each with its place among the frame's events.
pub fn interact(deck: &mut Deck, ui: &Ui, viewport: &Response) -> Vec<(usize, Touch)> {
    let mapping = Mapping::new(deck, ui, viewport);
    let tab = &mut deck.tabs.current;
    deck.chrome.pointer = viewport.hover_pos().map(|at| mapping.to_world(at));
    tab.tools.holding.reach = mapping.view.points(REACH_POINTS);
    let has_tool = tab.tools.tool(tab.run()).is_some();
    let is_hand = !has_tool || tab.tools.held_at.is_none() && ui.input(|input| input.modifiers.command);
    let mut slid = Vec2::ZERO;
    if viewport.dragged_by(PointerButton::Middle) || is_hand && viewport.dragged() {
        // The first frame's motion may have come before the press.
        let since_press = ui.input(|input| Some(input.pointer.latest_pos()? - input.pointer.press_origin()?));
        slid += since_press.filter(|_| viewport.drag_started()).unwrap_or(viewport.drag_delta());
    }
    if let Some(anchor) = deck.chrome.pointer {
        let (scrolled, pinched) = ui.input(|input| (input.smooth_scroll_delta, input.zoom_delta()));
        // A wheel zooms. Two fingers pan, as does a wheel that goes sideways.
        let wheeled = if is_on_trackpad(ui) { 0.0 } else { scrolled.y };
        slid += scrolled - Vec2::new(0.0, wheeled);
        let factor = f64::from(pinched) * (f64::from(wheeled) * ZOOM_PER_SCROLLED_POINT).exp();
        tab.settings.camera.zoom_at(tab.framed, anchor, factor);
    }
    tab.settings.camera.pan(tab.framed, mapping.to_world(Pos2::ZERO + slid) - mapping.to_world(Pos2::ZERO));
    if has_tool { touches(tab, ui, viewport, &mapping) } else { Vec::new() }
}

/// Whether the latest scroll came in points, and not in a wheel's notches. egui spreads one over several frames.
fn is_on_trackpad(ui: &Ui) -> bool {
    let unit_of = |event: &Event| match event {
        Event::MouseWheel { unit, .. } => Some(*unit),
        _ => None,
    };
    let unit = ui.input(|input| input.events.iter().rev().find_map(unit_of));
    ui.data_mut(|data| {
        let latest = data.get_temp_mut_or(egui::Id::unique("scroll unit"), MouseWheelUnit::Line);
        *latest = unit.unwrap_or(*latest);
        *latest == MouseWheelUnit::Point
    })
}

/// Follows every pointer event and not just the frame's last, so that a quick click or curve is not lost.
fn touches(tab: &Tab, ui: &Ui, viewport: &Response, mapping: &Mapping) -> Vec<(usize, Touch)> {
    let events = ui.input(|input| input.events.clone());
    let seconds = f64::from(ui.input(|input| input.stable_dt)).max(1e-3);
    let moved =
        mapping.to_world(Pos2::ZERO + ui.input(|input| input.pointer.delta())) - mapping.to_world(Pos2::ZERO);
    // What is built in a paused sandbox is meant to stay where it is put.
    let is_building = !tab.is_running() && tab.run().sim().sandbox().is_some();
    let velocity = if is_building { DVec2::ZERO } else { moved / (seconds * tab.settings.steps_per_second) };
    let mut touches = Vec::new();
    let mut held_at = tab.tools.held_at;
    for (order, event) in events.into_iter().enumerate() {
        match event {
            Event::PointerButton {
                pos,
                button: button @ (PointerButton::Primary | PointerButton::Secondary),
                pressed,
                modifiers,
                ..
            } => {
                if held_at.take().is_some() {
                    touches.push((order, Touch::Release));
                }
                let is_ours =
                    viewport.rect.contains(pos) && ui.ctx().layer_id_at(pos) == Some(viewport.layer_id);
                if pressed && is_ours && !modifiers.command && !egui::Popup::is_any_open(ui.ctx()) {
                    let at = mapping.to_world(pos);
                    held_at = Some(at);
                    let erases = button == PointerButton::Secondary;
                    touches.push((order, Touch::Press { at, erases, is_straight: modifiers.shift }));
                }
            }
            Event::PointerMoved(pos) if held_at.is_some() => {
                let to = mapping.to_world(pos);
                // A fast mouse reports many times within a few pixels, and one stroke serves for those.
                let is_near = held_at.is_some_and(|at| at.distance(to) < tab.tools.radius);
                touches.pop_if(|(_, touch)| is_near && matches!(touch, Touch::Move { .. }));
                if let Some((_, Touch::Move { to: earlier, .. })) = touches.last() {
                    held_at = Some(*earlier);
                }
                touches.push((order, Touch::Move { to, velocity }));
            }
            Event::WindowFocused(false) if held_at.take().is_some() => touches.push((order, Touch::Release)),
            _ => {}
        }
    }
    // A brush that is held still keeps pouring.
    if touches.is_empty() && tab.is_running() && !tab.history.has_waiting_edits() && !tab.tools.is_busy() {
        touches.extend(held_at.map(|to| (0, Touch::Move { to, velocity: DVec2::ZERO })));
    }
    touches
}

/// Draws the simulation as it is after this frame's steps.
pub fn picture(deck: &mut Deck, ui: &Ui, viewport: &Response) -> Result<()> {
    let status =
        deck.tabs.current.history.prepare_picture().inspect_err(|_| deck.tabs.current.picture = None)?;
    if status != PictureStatus::Current {
        ui.ctx().request_repaint();
    }
    let mapping = Mapping::new(deck, ui, viewport);
    deck.tabs.current.picture.take_if(|(canvas, corner)| {
        canvas.view != mapping.view || *corner != mapping.corner_pixel.as_uvec2()
    });
    let is_replaying =
        matches!(deck.tabs.current.history.activity(), Some(Activity::Loading(_) | Activity::Replaying(_)));
    let now = ui.input(|input| input.time);
    let is_brief = deck.tabs.current.behind_since.is_some_and(|since| now - since < UNSEEN_REPLAY_SECONDS);
    let keeps_the_old_one = deck.tabs.current.picture.is_some() && is_replaying && is_brief;
    if status != PictureStatus::Unavailable && !keeps_the_old_one {
        deck.tabs.current.picture = None;
        draw(deck, ui, viewport)?;
    }
    if let Some((canvas, _)) = &deck.tabs.current.picture {
        labels(canvas, &Mapping::new(deck, ui, viewport), ui, viewport);
    }
    Ok(())
}

fn draw(deck: &mut Deck, ui: &Ui, viewport: &Response) -> Result<()> {
    // A world that changes shape under a drag would slide away from the pointer.
    if deck.tabs.current.tools.drag.is_none() {
        deck.tabs.current.framed = deck.tabs.current.run().sim().bounds();
    }
    let mapping = Mapping::new(deck, ui, viewport);
    let tab = &mut deck.tabs.current;
    let mut canvas = Canvas::new(mapping.view);
    canvas.blend = tab.blend();
    tab.history.run_mut().draw(&mut canvas)?;
    // A grid that is dark, or thinner than a pixel, would otherwise have no visible edge.
    if tab.run().params().grid_size().is_some() && deck.chrome.shows_panels {
        let width = mapping.view.points(1.0);
        canvas.outline(&tab.framed.grown(1.5 * width).corners(), width, Colour::RIM.with_alpha(0.4));
    }
    outline::draw(&mut canvas, &tab.tools, tab.run(), deck.chrome.pointer);
    deck.tabs.current.picture = Some((canvas, mapping.corner_pixel.as_uvec2()));
    Ok(())
}

fn labels(canvas: &Canvas, mapping: &Mapping, ui: &Ui, viewport: &Response) {
    let painter = ui.ctx().layer_painter(viewport.layer_id).with_clip_rect(viewport.rect);
    for label in &canvas.labels {
        let font = FontId::proportional(label.points.round().max(1.0));
        let at = mapping.to_screen(label.position);
        // A shadow keeps it legible on a bright picture.
        let shadow = color32(Colour::VESSEL.with_alpha(0.8));
        painter.text(at + Vec2::splat(1.0), Align2::CENTER_CENTER, &label.text, font.clone(), shadow);
        painter.text(at, Align2::CENTER_CENTER, &label.text, font, color32(label.colour));
    }
}
