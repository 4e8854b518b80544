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
