//! Changes of `time_scale`.

use glam::uvec2;

use crate::support::*;

#[test]
fn a_tiny_force_takes_no_momentum_from_gas_that_is_past_the_speed_limit() {
    let momentum = |settings| stat(&after(1, &setup("gas", settings)), "momentum_x");
    assert_near(momentum("time_scale=4 gravity=1e-9"), momentum("time_scale=4"), 0.5);
}

#[test]
fn the_exact_curve_follows_the_time_that_has_passed_also_across_a_snapshot() {
    let mut run = after(100, &setup("gas/shock-tube", ""));
    let picture = |run: &mut simdeck::Run| run.picture(&GPU, uvec2(400, 160)).unwrap();
    let before = picture(&mut run);
    set(&mut run, "time_scale", 0.25);
    assert!(picture(&mut run) == before);
    set(&mut run, "time_scale", 0);
    run.advance(50).unwrap();
    assert!(picture(&mut start(&run.snapshot().unwrap())) == before);
}
