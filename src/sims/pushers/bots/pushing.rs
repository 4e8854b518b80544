//! How a pusher takes a marker to a target: come close, go round behind it, and strike.

use glam::DVec2;

use crate::sims::pushers::map::FIELD_SIDE;
use crate::sims::pushers::physics::{
    Body, FRICTION, MARKER_RADIUS, MAX_ACCELERATION, MAX_SPEED, PUSHER_RADIUS,
};

const CONTACT_DISTANCE: f64 = MARKER_RADIUS + PUSHER_RADIUS;
/// The distance at which a pusher circles its marker.
const ORBIT_RADIUS: f64 = 4.2;
/// The cosine and sine of the farthest that it goes round in a turn.
const ORBIT_STEP: DVec2 = DVec2::new(0.6, 0.8);
/// The cosine of the widest angle, off straight behind the marker, from which it strikes.
const MIN_STRIKE_COSINE: f64 = 0.9;

/// The share of full acceleration that a pusher plans to brake with, which leaves some for slopes.
const BRAKING_SHARE: f64 = 0.9;

/// Beyond the point to be hit, by as far as the marker has to go: the farther, the harder the push.
pub fn virtual_point(pusher: DVec2, marker: DVec2, target: DVec2) -> DVec2 {
    let hit_point = marker + MARKER_RADIUS * (marker - target).normalize_or_zero();
    hit_point + marker.distance(target) * (hit_point - pusher).normalize_or_zero()
}

/// The acceleration for this turn.
pub fn push(pusher: Body, marker: Body, target: DVec2) -> DVec2 {
    let distance = marker.position.distance(target);
    let forward = (target - marker.position).normalize_or(DVec2::X);
    // The speed from which friction would bring it to rest on the target.
    let wanted = forward * (2.0 * FRICTION * distance).sqrt();
    // The side to strike from: opposite the change in velocity that the marker needs.
    let behind = (marker.velocity - wanted).normalize_or(-forward);
    let offset = pusher.position - marker.position;
    let bearing = offset.normalize_or(behind);

    let is_lined_up = bearing.dot(behind) > MIN_STRIKE_COSINE && offset.length() < 2.0 * ORBIT_RADIUS;
    let relative_velocity = if is_lined_up {
        // A head-on strike gives a marker half of the pusher's relative speed.
        let strike_speed = 2.0 * (wanted - marker.velocity).length();
        let approach_speed = (offset.length() - CONTACT_DISTANCE).min(MAX_ACCELERATION);
        let aim = virtual_point(pusher.position, marker.position, marker.position - behind * distance);
        (aim - pusher.position).normalize_or_zero() * strike_speed.max(approach_speed)
    } else {
        arrival_velocity(next_orbit_point(marker.position, bearing, behind) - pusher.position)
    };
    (marker.velocity + relative_velocity).clamp_length_max(MAX_SPEED) - pusher.velocity
}

/// One turn's progress round `marker`, the shorter way from the direction `from` to the direction `to`.
fn next_orbit_point(marker: DVec2, from: DVec2, to: DVec2) -> DVec2 {
    let direction = if from.dot(to) > ORBIT_STEP.x {
        to
    } else if from.perp_dot(to) >= 0.0 {
        from.rotate(ORBIT_STEP)
    } else {
        from.rotate(ORBIT_STEP.with_y(-ORBIT_STEP.y))
    };
    let point = marker + direction * ORBIT_RADIUS;
    point.clamp(DVec2::splat(PUSHER_RADIUS), DVec2::splat(FIELD_SIDE - PUSHER_RADIUS))
}

/// The fastest velocity from which a pusher can still stop after `journey`.
pub fn arrival_velocity(journey: DVec2) -> DVec2 {
    let braking = BRAKING_SHARE * MAX_ACCELERATION;
    // Losing b each turn, a speed v covers v(v + b)/2b. This solves that for v.
    let speed = ((braking * braking + 8.0 * braking * journey.length()).sqrt() - braking) / 2.0;
    journey.clamp_length_max(speed)
}
