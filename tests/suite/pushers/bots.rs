use glam::dvec2;
use simdeck::geometry::Shape;
use simdeck::sims::pushers::Record;
use simdeck::sims::{Edit, Paint};

use crate::support::*;

#[test]
fn queue_averages_4000_against_idle_as_either_colour() {
    for (settings, area) in [("blue=idle", "red_area"), ("red=idle", "blue_area")] {
        let areas =
            (1000..1060).map(|seed| stat(&after(900, &setup("pushers", settings).with_seed(seed)), area));
        let mean = areas.sum::<f64>() / 60.0;
        assert!(mean >= 4000.0, "{area}: {mean}");
    }
}

#[test]
fn planner_beats_queue_as_either_colour() {
    let mut total = 0.0;
    for (settings, own, other) in
        [("red=planner", "red_area", "blue_area"), ("blue=planner", "blue_area", "red_area")]
    {
        for seed in 5000..5004 {
            let run = after(900, &setup("pushers", settings).with_seed(seed));
            assert!(stat(&run, own) > stat(&run, other));
            total += stat(&run, own);
        }
    }
    assert!(total / 8.0 >= 7500.0, "{total}");
}

#[test]
fn a_persons_order_is_carried_out() {
    let mut run = start(&setup("pushers/play", "blue=idle"));
    let (from, to) = (dvec2(15.0, 5.0), dvec2(16.0, 16.0));
    run.apply(&Edit::Paint(Paint::new("shove", Shape::Stroke { from, to, radius: 1.0 }))).unwrap();
    run.advance(40).unwrap();
    let folder = Folder::new();
    run.export(&folder.path("a.trace")).unwrap();
    let record = Record::read_trace(&folder.path("a.trace")).unwrap();
    assert_near(record.latest().board.markers()[2].position.distance(to), 0.0, 1.0);
}
