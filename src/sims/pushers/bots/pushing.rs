//! How a pusher takes a marker to a target: come close, go round behind it, and strike.

use glam::DVec2;

use crate::sims::pushers::map::FIELD_SIDE;
use crate::sims::pushers::physics::{
    Body, FRICTION, MARKER_RADIUS, MAX_ACCELERATION, MAX_SPEED, PUSHER_RADIUS,
};

const TOUCHING: f64 = MARKER_RADIUS + PUSHER_RADIUS;
/// The distance at which a pusher circles its marker.
const ORBIT: f64 = 4.2;
/// The cosine and sine of the farthest that it goes round in a turn.
const ORBIT_STEP: DVec2 = DVec2::new(0.6, 0.8);
/// The cosine of the widest angle off dead astern from which it strikes.
const LINED_UP: f64 = 0.9;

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
    let astern = (marker.velocity - wanted).normalize_or(-forward);
    let offset = pusher.position - marker.position;
    let bearing = offset.normalize_or(astern);

    let velocity = if bearing.dot(astern) > LINED_UP && offset.length() < 2.0 * ORBIT {
        // A head-on strike gives a marker half of the pusher's relative speed.
        let strength = 2.0 * (wanted - marker.velocity).length();
        let aim = virtual_point(pusher.position, marker.position, marker.position - astern * distance);
        (aim - pusher.position).normalize_or_zero()
            * strength.max((offset.length() - TOUCHING).min(MAX_ACCELERATION))
    } else {
        let turn =
            if bearing.perp_dot(astern) >= 0.0 { ORBIT_STEP } else { ORBIT_STEP.with_y(-ORBIT_STEP.y) };
        let next = if bearing.dot(astern) > ORBIT_STEP.x { astern } else { bearing.rotate(turn) };
        let station = (marker.position + next * ORBIT)
            .clamp(DVec2::splat(PUSHER_RADIUS), DVec2::splat(FIELD_SIDE - PUSHER_RADIUS));
        arrival_velocity(station - pusher.position)
    };
    (marker.velocity + velocity).clamp_length_max(MAX_SPEED) - pusher.velocity
}

/// The fastest velocity from which a pusher can still stop after `journey`.
pub fn arrival_velocity(journey: DVec2) -> DVec2 {
    let braking = 0.9 * MAX_ACCELERATION;
    let speed = ((braking * braking + 8.0 * braking * journey.length()).sqrt() - braking) / 2.0;
    journey.clamp_length_max(speed)
}
