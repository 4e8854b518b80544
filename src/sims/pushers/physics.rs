//! One turn's motion: steering, flight with elastic collisions at their exact times, slopes and friction.

use glam::DVec2;

use super::map::{FIELD_SIDE, Map};

pub const MAX_ACCELERATION: f64 = 2.0;
pub const MAX_SPEED: f64 = 6.0;
pub const FRICTION: f64 = 0.35;
pub const PUSHER_RADIUS: f64 = 1.0;
pub const MARKER_RADIUS: f64 = 2.0;
/// A contact that rounding has put this far in the past still counts.
const EARLIEST_CONTACT_TIME: f64 = -0.001;
/// Only rounding could make a turn's collisions go on this long.
const MAX_COLLISIONS: usize = 10_000;

#[derive(Clone, Copy, Debug, Default, PartialEq, serde::Serialize, serde::Deserialize)]
pub struct Body {
    pub position: DVec2,
    pub velocity: DVec2,
}

impl Body {
    pub fn steer(&mut self, acceleration: DVec2) {
        self.velocity = (self.velocity + permitted(acceleration)).clamp_length_max(MAX_SPEED);
    }
}

/// The acceleration that a pusher really gets when it asks for `wanted`.
pub fn permitted(wanted: DVec2) -> DVec2 {
    let finite = wanted.map(|part| if part.is_finite() { part } else { 0.0 });
    // Scaled down first, so that the square of a huge number cannot overflow.
    (finite / (finite.abs().max_element() / 1e100).max(1.0)).clamp_length_max(MAX_ACCELERATION)
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Contact {
    /// Sides 0 to 3 are x = 0, y = 0, x = 100 and y = 100.
    Edge {
        body: usize,
        side: usize,
    },
    Pair(usize, usize),
}

/// Bodies in play: `pushers` of those, and then markers.
pub struct Bodies<'a> {
    pub all: &'a mut [Body],
    pub pushers: usize,
}

impl Bodies<'_> {
    fn radius(&self, body: usize) -> f64 {
        if body < self.pushers { PUSHER_RADIUS } else { MARKER_RADIUS }
    }

    fn mass(&self, body: usize) -> f64 {
        if body < self.pushers { 1.0 } else { 3.0 }
    }

    /// Moves everything for one unit of time. `watch` sees each contact and its time just before it is resolved,
    /// and then the end of the flight.
    pub fn fly(&mut self, mut watch: impl FnMut(f64, Option<Contact>, &[Body])) {
        let mut time_left = 1.0;
        for _ in 0..MAX_COLLISIONS {
            let Some((time, contact)) = self.first_contact(time_left) else { break };
            self.drift(time);
            time_left -= time;
            watch(1.0 - time_left, Some(contact), self.all);
            self.rebound(contact);
        }
        self.drift(time_left);
        watch(1.0, None, self.all);
    }

    pub fn feel_the_ground(&mut self, map: &Map) {
        for (index, body) in self.all.iter_mut().enumerate() {
            body.velocity += map.pull_at(body.position);
            if index >= self.pushers {
                body.velocity = slowed(body.velocity);
            }
        }
    }

    fn drift(&mut self, time: f64) {
        for body in self.all.iter_mut() {
            body.position += body.velocity * time;
        }
    }

    fn first_contact(&self, within: f64) -> Option<(f64, Contact)> {
        let mut first: Option<(f64, Contact)> = None;
        let mut consider = |time: f64, contact| {
            if time >= EARLIEST_CONTACT_TIME && time.max(0.0) < first.map_or(within, |(earliest, _)| earliest)
            {
                first = Some((time.max(0.0), contact));
            }
        };
        for (index, body) in self.all.iter().enumerate() {
            for axis in (0..2).filter(|&axis| body.velocity[axis] != 0.0) {
                let radius = self.radius(index);
                let (side, stop) =
                    if body.velocity[axis] < 0.0 { (axis, radius) } else { (axis + 2, FIELD_SIDE - radius) };
                consider(
                    (stop - body.position[axis]) / body.velocity[axis],
                    Contact::Edge { body: index, side },
                );
            }
        }
        for (index, body) in self.all.iter().enumerate() {
            for (other_index, other) in self.all.iter().enumerate().skip(index + 1) {
                // They touch when |gap + relative_velocity · t| is the sum of their radii: a quadratic in t.
                let gap = other.position - body.position;
                let relative_velocity = other.velocity - body.velocity;
                let closing = -gap.dot(relative_velocity);
                let excess = gap.length_squared() - (self.radius(index) + self.radius(other_index)).powi(2);
                // The first test is a cheap bound that nearly every pair fails.
                if excess < 2.0 * closing * within && closing > 0.0 {
                    let discriminant = closing * closing - relative_velocity.length_squared() * excess;
                    if discriminant >= 0.0 {
                        consider(excess / (closing + discriminant.sqrt()), Contact::Pair(index, other_index));
                    }
                }
            }
        }
        first
    }

    fn rebound(&mut self, contact: Contact) {
        match contact {
            Contact::Edge { body, side } => self.all[body].velocity[side % 2] *= -1.0,
            Contact::Pair(a, b) => {
                let gap = self.all[b].position - self.all[a].position;
                let along = (self.all[b].velocity - self.all[a].velocity).project_onto(gap);
                let (mass_a, mass_b) = (self.mass(a), self.mass(b));
                self.all[a].velocity += along * (2.0 * mass_b / (mass_a + mass_b));
                self.all[b].velocity -= along * (2.0 * mass_a / (mass_a + mass_b));
            }
        }
    }
}

/// A marker's velocity after a turn's friction.
fn slowed(velocity: DVec2) -> DVec2 {
    let speed = velocity.length();
    if speed > FRICTION { velocity * ((speed - FRICTION) / speed) } else { DVec2::ZERO }
}
