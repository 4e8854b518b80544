//! Flow along obstacles that stand, slide and spin, against known answers.

use glam::dvec2;
use simdeck::geometry::Shape;
use simdeck::sims::Paint;

use super::{cells, disc, gas, hot_cells, named, obstacle, paint, rect};
use crate::support::*;

fn still(_: usize, _: usize) -> [f32; 3] {
    [1.0, 0.0, 0.0]
}

#[test]
fn poiseuille_flow_has_the_exact_flux_and_the_walls_bear_the_whole_push() {
    let channel = |settings| {
        let mut run =
            start(&gas([4, 18], &format!("sound_speed=0.4 viscosity=0.1 wind=0.0001 {settings}"), still));
        paint(&mut run, named("floor", obstacle(rect([0.0, 0.0, 4.0, 1.0]))));
        paint(&mut run, obstacle(rect([0.0, 17.0, 4.0, 18.0])));
        run.advance(2500).unwrap();
        run
    };
    let run = channel("");
    let flux = stat(&run, "momentum_x") / 4.0 / (0.0001 * 16f64.powi(3) / (12.0 * 0.1));
    println!("Poiseuille: {flux} of the exact flux");
    assert_near(flux, 1.0, 0.04);
    assert_near(stat(&run, "force_x"), 64.0 * 0.0001, 1e-5);
    assert_near(stat(&run, "floor.force_x"), 32.0 * 0.0001, 1e-5);
    assert_near(stat(&run, "floor.force_y"), -4.0 * 0.4 * 0.4, 1e-5);

    let slipping = channel("obstacle_slip=true");
    assert_near(stat(&slipping, "momentum_x"), 64.0 * 0.25, 0.01);
    assert_eq!(stat(&slipping, "force_x"), 0.0);
}

#[test]
fn the_lid_driven_cavity_has_ghias_least_velocity() {
    const LID: f64 = 0.12;
    let mut run = start(&gas([130, 130], &format!("sound_speed=0.4 viscosity={}", LID * 1.28), still));
    for wall in [[0.0, 0.0, 1.0, 130.0], [129.0, 0.0, 130.0, 130.0], [0.0, 0.0, 130.0, 1.0]] {
        paint(&mut run, obstacle(rect(wall)));
    }
    paint(&mut run, Paint { velocity: dvec2(LID, 0.0), ..obstacle(rect([1.0, 129.0, 129.0, 130.0])) });
    run.advance(10_000).unwrap();
    let cells = cells(&run);
    let least = (1..129).map(|y| cells[y * 130 + 64][1].midpoint(cells[y * 130 + 65][1])).fold(0.0, f32::min);
    println!("cavity: least u {}", f64::from(least) / LID);
    assert_near(f64::from(least) / LID / -0.211, 1.0, 0.04);
}

#[test]
fn a_spinning_cylinder_in_a_ring_gives_couette_flow_and_loses_no_gas() {
    let mut run = start(&gas([64, 64], "sound_speed=0.4 viscosity=0.15", still));
    paint(&mut run, obstacle(rect([0.0, 0.0, 64.0, 64.0])));
    paint(&mut run, Paint::new("remove", disc(32.0, 32.0, 30.0)));
    paint(&mut run, Paint { density: Some(1.0), ..Paint::new("inject", disc(32.0, 32.0, 31.0)) });
    paint(&mut run, Paint { spin: 0.001, ..named("rotor", obstacle(disc(32.0, 32.0, 12.0))) });
    set(&mut run, "rotor.spin", 0.003);
    let mass = stat(&run, "mass");
    run.advance(1500).unwrap();
    let radius: f64 = 18.5;
    let exact = 0.004 * 144.0 / (900.0 - 144.0) * (900.0 / radius - radius);
    let speed = f64::from(cells(&run)[32 * 64 + 50][2]);
    println!("Couette: {} of the exact speed", speed / exact);
    // The steps of its outline make it half a cell wider, and the speed goes as the square of its radius.
    assert_near(speed / exact, 1.0, 0.1);
    assert_near(stat(&run, "mass"), mass, 1e-5 * mass);
}

#[test]
fn the_force_on_obstacles_is_the_momentum_that_the_gas_loses() {
    // Gas that is fast enough for several substeps.
    let mut run = start(&gas([48, 40], "sound_speed=0.5 gamma=1.4 viscosity=0.05", |_, _| [1.0, 0.9, 0.3]));
    paint(&mut run, named("ball", obstacle(disc(20.0, 20.0, 6.0))));
    paint(&mut run, obstacle(rect([36.0, 5.0, 37.0, 15.0])));
    run.advance(10).unwrap();
    let before = ["momentum_x", "momentum_y"].map(|name| stat(&run, name));
    run.advance(2).unwrap();
    for (axis, before) in ["x", "y"].into_iter().zip(before) {
        let lost = before - stat(&run, &format!("momentum_{axis}"));
        assert_near(stat(&run, &format!("force_{axis}")) * 2.0 / lost, 1.0, 1e-3);
    }
    assert!((0.3..0.9).contains(&(stat(&run, "ball.force_x") / stat(&run, "force_x"))));
}

#[test]
fn mach_2_on_a_wedge_of_15_degrees_makes_a_shock_at_45() {
    let settings = "gamma=1.4 sound_speed=0.2 edges_x=tunnel edges_y=walls flow_speed=0.4 obstacle_slip=true";
    let mut run = start(&gas([180, 170], settings, |_, _| [1.0, 0.4, 0.0]));
    let rise = 160.0 * 15f64.to_radians().tan();
    paint(&mut run, obstacle(Shape::Polygon(vec![dvec2(20.0, 0.0), dvec2(180.0, 0.0), dvec2(180.0, rise)])));
    run.advance(1200).unwrap();
    let cells = hot_cells(&run);
    // The shock raises the density to 1.729.
    let front = |y: usize| (0..180).find(|x| cells[y * 180 + x][0] > 1.365).unwrap() as f64;
    let slope = 90f64.atan2(front(130) - front(40)).to_degrees();
    let lead = 20.0 + 130.5 / 45.3f64.to_radians().tan() - front(130);
    println!("wedge: the shock is at {slope} degrees, {lead} cells ahead of its exact place");
    assert_near(slope, 45.3, 1.5);
    // The steps of the slope slow a layer of gas three cells thick, as if the wedge began sooner.
    assert!((0.0..14.0).contains(&lead));
}
