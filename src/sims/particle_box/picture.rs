//! Draws the box, and its particles coloured by speed.

use glam::DVec2;
use rayon::prelude::*;

use super::{ParticleBox, engine};
use crate::render::{Canvas, Colour, Crowd};

const SHADES: usize = 64;
/// Only so many particles get a trail, each of so many straight pieces at most.
const MOST_TRAILS: usize = 1500;
const MOST_TRAIL_PIECES: usize = 32;

pub fn shades() -> [Colour; SHADES] {
    // The darkest fifth of the map would vanish against the box.
    std::array::from_fn(|shade| {
        colorous::PLASMA.eval_rational(shade + SHADES / 4, SHADES + SHADES / 4).into()
    })
}

pub fn draw(canvas: &mut Canvas, world: &ParticleBox) {
    let (corners, shades) = (world.walls.corners(), shades());
    let colour = |velocity: DVec2| {
        shades[((velocity.length() / world.top_speed * SHADES as f64) as usize).min(SHADES - 1)]
    };
    let radius = canvas.view.points((90.0 / (world.positions.len() as f64).sqrt()).clamp(0.5, 6.0));
    let particles = world.positions.iter().copied().zip(world.velocities.iter().copied());
    canvas.convex_polygon(&corners, Colour::VESSEL);

    // The motion is reversible, so a trail is the particle flown backward, and needs no memory.
    let length = world.trail_length.min(world.elapsed);
    for (position, velocity) in particles.take(if length > 0.0 { MOST_TRAILS } else { 0 }) {
        let path = engine::path(position, -velocity, world.walls, length, MOST_TRAIL_PIECES);
        canvas.polyline(&path, 0.6 * radius, colour(velocity).with_alpha(0.35));
    }
    canvas.outline(&corners, canvas.view.points(2.0), Colour::RIM);
    let colours = world.velocities.par_iter().map(|velocity| colour(*velocity));
    let mut crowd = Crowd::of_discs(canvas, world.positions.len(), radius);
    crowd.extend(world.positions.par_iter().copied().zip(colours));
}
