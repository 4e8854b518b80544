//! Draws a game: slopes, ownership, the score, the bodies, and what each pusher is up to.

use glam::{DVec2, dvec2};

use super::board::{Board, Owner, PUSHERS, PUSHERS_PER_SIDE};
use super::bots::Intent;
use super::game::{Game, Pressure, TURNS, TURNS_TO_TAKE_MARKER, TURNS_TO_TAKE_REGION};
use super::map::{FIELD_SIDE, Map};
use super::physics::{MARKER_RADIUS, PUSHER_RADIUS};
use crate::base::geometry::Rect;
use crate::render::{Canvas, Colour};

/// The field, with the score bar above it.
pub const BOUNDS: Rect = Rect { min: dvec2(-0.5, -0.5), max: dvec2(FIELD_SIDE + 0.5, SCORE_BAR.max.y + 0.5) };
const SCORE_BAR: Rect = Rect { min: dvec2(0.0, FIELD_SIDE + 1.5), max: dvec2(FIELD_SIDE, FIELD_SIDE + 6.0) };
const INK: Colour = Colour::hex(0x0d0f13);
const RIM_POINTS: f64 = 1.5;
/// The light comes from the upper left, so a region that pulls that way is lit.
const TOWARD_LIGHT: DVec2 = dvec2(-0.6, 0.8);

pub fn colour_of(owner: Owner) -> Colour {
    Colour::hex([0xff5d55, 0x4f9dff, 0xc3c8d1][owner as usize])
}

fn ground_colour(owner: Owner) -> Colour {
    Colour::hex([0x87353a, 0x2b5190, 0x474c57][owner as usize])
}

pub fn side_of(pusher: usize) -> Owner {
    Owner::SIDES[pusher / PUSHERS_PER_SIDE]
}

/// Bodies are drawn part of the way from `previous` to the present board. `intents` are in field coordinates.
pub fn draw(
    canvas: &mut Canvas,
    map: &Map,
    game: &Game,
    previous: &Board,
    intents: &[Option<Intent>; PUSHERS],
) {
    let board = &game.board;
    let blend = canvas.blend;
    let place = |body: usize| previous.bodies[body].position.lerp(board.bodies[body].position, blend);
    draw_regions(canvas, map, game);
    draw_borders_and_slopes(canvas, map);
    for (pusher, intent) in intents.iter().enumerate() {
        if let Some(intent) = intent {
            draw_intent(canvas, intent, place(pusher), place(PUSHERS + intent.marker), side_of(pusher));
        }
    }
    for (marker, &owner) in board.marker_owners.iter().enumerate() {
        draw_marker(canvas, place(PUSHERS + marker), owner, game.marker_pressure[marker]);
    }
    for pusher in 0..PUSHERS {
        draw_pusher(canvas, place(pusher), pusher);
    }
    draw_score(canvas, map, game);
}

fn draw_marker(canvas: &mut Canvas, centre: DVec2, owner: Owner, pressure: Pressure) {
    let inner_radius = MARKER_RADIUS - canvas.view.points(RIM_POINTS);
    canvas.disc(centre, MARKER_RADIUS, INK);
    canvas.disc(centre, inner_radius, colour_of(owner));
    if let Some(by) = pressure.by {
        let radius = inner_radius * f64::from(pressure.turns) / f64::from(TURNS_TO_TAKE_MARKER);
        canvas.disc(centre, radius, colour_of(by));
    }
}

fn draw_pusher(canvas: &mut Canvas, centre: DVec2, pusher: usize) {
    let inner_radius = PUSHER_RADIUS - canvas.view.points(RIM_POINTS);
    canvas.disc(centre, PUSHER_RADIUS, Colour::WHITE);
    canvas.disc(centre, inner_radius, colour_of(side_of(pusher)));
    let number = (pusher % PUSHERS_PER_SIDE + 1).to_string();
    let label_offset = DVec2::splat(PUSHER_RADIUS + canvas.view.points(3.0));
    canvas.label(centre + label_offset, number, 12.0, Colour::WHITE);
}

fn draw_regions(canvas: &mut Canvas, map: &Map, game: &Game) {
    for (index, region) in map.regions.iter().enumerate() {
        let pressure = game.region_pressure[index];
        // Hill shading: slopes that face the light are paler, and the others darker.
        let light = region.pull.dot(TOWARD_LIGHT);
        let (toward, share) = if light > 0.0 { (Colour::WHITE, 0.45 * light) } else { (INK, -1.1 * light) };
        let shaded = |owner| ground_colour(owner).mix(toward, share);
        canvas.convex_polygon(&region.corners, shaded(game.board.region_owners[index]));
        if let Some(by) = pressure.by {
            let grown = f64::from(pressure.turns) / f64::from(TURNS_TO_TAKE_REGION);
            let patch: Vec<_> =
                region.corners.iter().map(|corner| region.centre().lerp(*corner, grown)).collect();
            canvas.convex_polygon(&patch, shaded(by).with_alpha(0.8));
        }
    }
}

fn draw_borders_and_slopes(canvas: &mut Canvas, map: &Map) {
    let width = canvas.view.points(1.0);
    for region in &map.regions {
        canvas.outline(&region.corners, width, INK.with_alpha(0.6));
        if region.pull != DVec2::ZERO {
            let half = region.pull * 7.0;
            canvas.arrow(
                region.centre() - half,
                region.centre() + half,
                1.2 * width,
                Colour::WHITE.with_alpha(0.3),
            );
        }
    }
}

fn draw_intent(canvas: &mut Canvas, intent: &Intent, pusher: DVec2, marker: DVec2, side: Owner) {
    let width = canvas.view.points(1.5);
    let colour = colour_of(side).mix(Colour::WHITE, 0.45);
    canvas.line(marker, intent.target, width, colour.with_alpha(0.7));
    canvas.ring(intent.target, MARKER_RADIUS, width, colour);
    canvas.ring(marker, MARKER_RADIUS + 2.0 * width, width, colour);

    // A virtual point may lie far outside the field, so it is shown where its line leaves.
    let aim = intent.virtual_point - pusher;
    let room = DVec2::select(aim.cmpgt(DVec2::ZERO), FIELD_SIDE - pusher, pusher) / aim.abs();
    let point = pusher + aim * room.min_element().min(1.0);
    canvas.line(pusher, point, width / 1.5, colour.with_alpha(0.3));
    for arm in [dvec2(0.7, 0.7), dvec2(0.7, -0.7)] {
        canvas.line(point - arm, point + arm, width, colour);
    }
}

fn draw_score(canvas: &mut Canvas, map: &Map, game: &Game) {
    let [red, blue] = Owner::SIDES.map(|side| game.board.area(map, side));
    let Rect { min, max } = SCORE_BAR;
    canvas.rect(SCORE_BAR, Colour::hex(0x2a2e37));
    canvas.rect(Rect { min, max: max.with_x(f64::from(red) / FIELD_SIDE) }, Colour::hex(0xc2453f));
    canvas.rect(
        Rect { min: min.with_x(FIELD_SIDE - f64::from(blue) / FIELD_SIDE), max },
        Colour::hex(0x3573cc),
    );
    let state = match game.leader(map) {
        _ if game.turn < TURNS => format!("turn {} of {TURNS}", game.turn),
        Some(winner) => format!("{} wins", winner.name()),
        None => "a tie".into(),
    };
    let middle = SCORE_BAR.centre();
    let bar_height_points = SCORE_BAR.size().y / canvas.view.points(1.0);
    let points = (0.55 * bar_height_points).clamp(10.0, 32.0) as f32;
    canvas.label(middle.with_x(13.0), format!("red {red}"), points, Colour::WHITE);
    canvas.label(middle, state, points, Colour::WHITE);
    canvas.label(middle.with_x(87.0), format!("blue {blue}"), points, Colour::WHITE);
}
