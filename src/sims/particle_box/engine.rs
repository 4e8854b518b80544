//! Exact free flight and reflection.

use anyhow::{Result, anyhow, bail, ensure};
use glam::DVec2;
use rayon::prelude::*;

use super::walls::Walls;

/// Particles that stay in the processor's cache while they take a whole batch of steps.
const BATCH: usize = 1024;
/// Upper limit on one particle's bounces in one step.
const MAX_BOUNCES: u64 = 10_000_000;
/// The farthest that all particles together may fly in one step, which bounds its bounces.
const MAX_TOTAL_FLIGHT: f64 = 2e8;

/// Moves each particle on by `dt`, reflecting it at each wall that it meets. Returns the number of bounces.
///
/// `ground` is the floor's normal. A particle outside the box, a ground whose y is not positive and a
/// number that is not finite are refused by name, before anything moves.
///
/// ```
/// use glam::dvec2;
/// use simdeck::sims::particle_box::step_particles;
///
/// let (mut positions, mut velocities) = ([dvec2(0.0, 0.75)], [dvec2(0.0, 1.0)]);
/// step_particles(&mut positions, &mut velocities, dvec2(0.0, 1.0), 0.5)?;
/// assert_eq!((positions[0], velocities[0]), (dvec2(0.0, 0.75), dvec2(0.0, -1.0)));
/// # anyhow::Ok(())
/// ```
pub fn step_particles(
    positions: &mut [DVec2],
    velocities: &mut [DVec2],
    ground: DVec2,
    dt: f64,
) -> crate::Result<u64> {
    let walls = Walls::new(ground)?;
    check_particles(positions, velocities, walls)?;
    check_dt(velocities, dt)?;
    Ok(advance(positions, velocities, &mut vec![0.0; positions.len()], walls, dt, 1)?)
}

pub(super) fn check_particles(positions: &[DVec2], velocities: &[DVec2], walls: Walls) -> Result<()> {
    ensure!(
        positions.len() == velocities.len(),
        "`position` has {} particles and `velocity` has {}",
        positions.len(),
        velocities.len()
    );
    for (index, (position, velocity)) in positions.iter().zip(velocities).enumerate() {
        let fault = if !position.is_finite() {
            "a position that is not finite"
        } else if !velocity.length_squared().is_finite() {
            "a speed that is not finite, or whose square is not"
        } else if !walls.strictly_contain(*position) && !walls.contain(*position) {
            "a position outside the box"
        } else {
            continue;
        };
        bail!(
            "particle {index} (counting from 0) has {fault}: it is at {:?} with velocity {:?}",
            position.to_array(),
            velocity.to_array()
        );
    }
    Ok(())
}

pub(super) fn check_dt(velocities: &[DVec2], dt: f64) -> Result<()> {
    ensure!(dt.is_finite() && dt >= 0.0, "`dt` is {dt}, and must be a finite number from 0");
    let flight = dt * velocities.iter().map(|velocity| velocity.length()).sum::<f64>();
    ensure!(
        flight <= MAX_TOTAL_FLIGHT,
        "a step would need some {flight:.0e} bounces; lower `dt` or the speeds"
    );
    Ok(())
}

/// Takes `steps` steps, adding to each particle's impulse on the walls. Returns the number of bounces.
pub(super) fn advance(
    positions: &mut [DVec2],
    velocities: &mut [DVec2],
    impulses: &mut [f64],
    walls: Walls,
    dt: f64,
    steps: u64,
) -> Result<u64> {
    let batches =
        (positions.par_chunks_mut(BATCH), velocities.par_chunks_mut(BATCH), impulses.par_chunks_mut(BATCH));
    let bounces = batches.into_par_iter().enumerate().map(|(batch, (positions, velocities, impulses))| {
        advance_batch(positions, velocities, impulses, walls, dt, steps)
            .map_err(|index| too_many_bounces(batch * BATCH + index))
    });
    bounces.sum()
}

/// Returns the number of bounces, or the index of a particle that has too many.
fn advance_batch(
    positions: &mut [DVec2],
    velocities: &mut [DVec2],
    impulses: &mut [f64],
    walls: Walls,
    dt: f64,
    steps: u64,
) -> Result<u64, usize> {
    let mut bounces = 0;
    for _ in 0..steps {
        for (index, (position, velocity)) in positions.iter_mut().zip(velocities.iter_mut()).enumerate() {
            // The box is convex, so a flight that ends inside met no wall.
            let arrival = *position + *velocity * dt;
            if walls.strictly_contain(arrival) {
                *position = arrival;
            } else {
                bounces += bounce(position, velocity, &mut impulses[index], walls, dt).ok_or(index)?;
            }
        }
    }
    Ok(bounces)
}

fn too_many_bounces(particle: usize) -> anyhow::Error {
    anyhow!(
        "particle {particle} needs over {MAX_BOUNCES} bounces in one step; lower `dt`, or tilt the ground less"
    )
}

/// Takes a step that meets a wall. Returns the number of bounces, or none if it reaches [`MAX_BOUNCES`].
#[cold]
fn bounce(
    position: &mut DVec2,
    velocity: &mut DVec2,
    impulse: &mut f64,
    walls: Walls,
    dt: f64,
) -> Option<u64> {
    let mut flight = Flight { position: *position, velocity: *velocity, time_left: dt, last_wall: None };
    let mut bounces = 0;
    while let Some(change) = flight.fly_to_next_wall(walls) {
        *impulse += change;
        bounces += 1;
        if bounces >= MAX_BOUNCES {
            return None;
        }
    }
    *position = walls.confine(flight.position);
    *velocity = flight.velocity;
    Some(bounces)
}

/// The ends and corners of a particle's path over `time`, in at most `max_pieces` straight pieces.
pub(super) fn path(
    position: DVec2,
    velocity: DVec2,
    walls: Walls,
    time: f64,
    max_pieces: usize,
) -> Vec<DVec2> {
    let mut flight = Flight { position, velocity, time_left: time, last_wall: None };
    let mut points = vec![position];
    while points.len() <= max_pieces && flight.time_left > 0.0 {
        flight.fly_to_next_wall(walls);
        points.push(flight.position);
    }
    points
}

struct Flight {
    position: DVec2,
    velocity: DVec2,
    time_left: f64,
    /// A particle cannot meet one wall twice running, whatever rounding makes of a grazing reflection.
    last_wall: Option<usize>,
}

impl Flight {
    /// Flies on until the time is up, or reflects at a wall and gives the size of the change in velocity.
    fn fly_to_next_wall(&mut self, walls: Walls) -> Option<f64> {
        let mut time = self.time_left;
        let mut first_wall = None;
        for (index, wall) in walls.all().into_iter().enumerate() {
            let closing_speed = -wall.normal.dot(self.velocity);
            let clearance = wall.clearance(self.position).max(0.0);
            if closing_speed > 0.0 && clearance < closing_speed * time && self.last_wall != Some(index) {
                time = (clearance / closing_speed).min(time);
                first_wall = Some(index);
            }
        }
        self.position += self.velocity * time;
        self.time_left -= time;
        self.last_wall = first_wall;

        let wall = walls.all()[first_wall?];
        let incoming = self.velocity;
        self.velocity = wall.reflect(incoming);
        Some(incoming.distance(self.velocity))
    }
}
