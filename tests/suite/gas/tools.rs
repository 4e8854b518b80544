//! Tools, obstacles, dye, images, views and resizing.

use std::sync::Arc;

use glam::{DVec2, dvec2, uvec2};
use simdeck::geometry::{Rect, Shape};
use simdeck::render::Colour;
use simdeck::sims::{Edit, Paint};

use super::{cells, gas, obstacles, paint};
use crate::support::*;

pub fn stroke(from: [f64; 2], to: [f64; 2], radius: f64) -> Shape {
    Shape::Stroke { from: from.into(), to: to.into(), radius }
}

#[test]
fn gas_at_any_speed_never_crosses_a_wall_one_cell_thick() {
    // A diamond, whose cells touch only at their corners, across the grid's wrapping edges too.
    for settings in [
        "",
        "sound_speed=0.5 diffusion=0.2 wind=1",
        "time_scale=4 gravity=1 swirl=1",
        "time_scale=0.1 sound_speed=2",
    ] {
        let distance = |x: usize, y: usize| x.min(50 - x) + y.abs_diff(22);
        let velocity =
            |x: usize, y: usize| [(x * 7 + y * 3) % 17, (x * 5 + y * 11) % 17].map(|draw| draw as f32 - 8.0);
        let mut run = start(&gas([50, 45], settings, |x, y| {
            [f32::from(distance(x, y) < 15), velocity(x, y)[0], velocity(x, y)[1]]
        }));
        for (x, tip, y) in [0.5, 50.5].into_iter().flat_map(|x| {
            [(-15.0, 7.5), (-15.0, 37.5), (15.0, 7.5), (15.0, 37.5)].map(|(tip, y)| (x, tip, y))
        }) {
            paint(&mut run, Paint::new("obstacle", stroke([x + tip, 22.5], [x, y], 0.5)));
        }
        let mass = stat(&run, "mass");
        run.advance(100).unwrap();
        assert!(
            cells(&run)
                .iter()
                .enumerate()
                .all(|(index, cell)| cell[0] == 0.0 || distance(index % 50, index / 50) < 15),
            "{settings}"
        );
        assert_near(stat(&run, "mass"), mass, 1e-4 * mass);
    }
}

#[test]
fn emitters_fill_sinks_drain_and_both_can_be_removed() {
    let mut run = start(&setup("gas", "width=40 height=9 fill_chance=0 edges=walls"));
    let column = |x| stroke([x, 0.0], [x, 9.0], 0.5);
    paint(&mut run, Paint { velocity: DVec2::X, density: Some(2.0), ..Paint::new("emitter", column(0.5)) });
    paint(&mut run, Paint::new("sink", column(20.5)));
    run.advance(100).unwrap();
    assert_eq!(stat(&run, "mass"), 2.0 * 20.0 * 9.0);
    paint(&mut run, Paint::new("remove", column(0.5)));
    run.advance(30).unwrap();
    assert_eq!(stat(&run, "mass"), 0.0);
}

#[test]
fn stir_attract_repel_and_erase_do_what_they_say() {
    let dab = |tool| {
        let mut run = start(&gas([21, 21], "", |_, _| [1.0, 0.0, 0.0]));
        paint(
            &mut run,
            Paint { velocity: dvec2(0.0, 0.5), ..Paint::new(tool, stroke([10.5, 10.5], [10.5, 10.5], 5.0)) },
        );
        let cells = cells(&run);
        assert_eq!(cells[10 * 21 + 16], [1.0, 0.0, 0.0], "outside the brush");
        cells[10 * 21 + 13]
    };
    assert_eq!((dab("stir"), dab("erase")), ([1.0, 0.0, 0.5], [0.0; 3]));
    assert!(dab("attract")[1] < 0.0 && dab("repel")[1] > 0.0);
}

#[test]
fn dye_goes_with_the_gas_is_conserved_and_changes_nothing_else() {
    for settings in ["", "sound_speed=0.3 viscosity=0.02 diffusion=0.01"] {
        let setup =
            gas([45, 30], settings, |x, y| [1.0 + 0.1 * (x % 3) as f32, 0.25 + 0.01 * (y % 4) as f32, 0.0]);
        let (plain, mut run) = (after(60, &setup), start(&setup));
        assert!(plain.sim().state().unwrap().get::<f32>("dye").is_err(), "free when unused");
        let shape = Shape::Rect(Rect { min: dvec2(6.0, 10.0), max: dvec2(12.0, 20.0) });
        paint(&mut run, Paint { colour: Some(Colour::hex(0xcc0000)), ..Paint::new("dye", shape) });
        run.advance(60).unwrap();
        let (state, cells) = (run.sim().state().unwrap(), cells(&run));
        let red: Vec<_> = state
            .get::<f32>("dye")
            .unwrap()
            .chunks(3)
            .zip(&cells)
            .map(|(dye, cell)| f64::from(dye[0] * cell[0]))
            .collect();
        let total: f64 = red.iter().sum();
        assert_near(total, 0.8 * 66.0, 0.05);
        assert_near(
            red.iter().enumerate().map(|(index, red)| red * (index % 45) as f64).sum::<f64>() / total,
            8.5 + 60.0 * 0.265,
            0.3,
        );
        cells
            .iter()
            .zip(super::cells(&plain))
            .for_each(|(dyed, plain)| assert_near(dyed[0].into(), plain[0].into(), 1e-5));
    }
}

#[test]
fn an_image_loads_upright_as_density_or_as_obstacles() {
    let top_left_white = image::RgbaImage::from_fn(2, 2, |x, y| {
        image::Rgba(if (x, y) == (0, 0) { [255; 4] } else { [0, 0, 0, 255] })
    });
    let folder = Folder::new();
    top_left_white.save(folder.path("in.png")).unwrap();
    let run = start(&setup("gas", "").with_input(&folder.path("in.png")).unwrap());
    assert_eq!(cells(&run).iter().map(|cell| cell[0]).collect::<Vec<_>>(), [0.0, 0.0, 20.0, 0.0]);

    let mut run = start(&gas([4, 2], "image_as=obstacles", |_, _| [1.0, 0.0, 0.0]));
    run.apply(&Edit::Picture(Arc::new(top_left_white))).unwrap();
    assert_eq!(obstacles(&run), [false, true, true, false, false, false, true, false]);
    assert_eq!(stat(&run, "mass"), 5.0);
}

#[test]
fn resizing_keeps_the_picture_and_thin_walls() {
    let mut run = start(&gas([40, 20], "", |x, _| [if x < 10 { 3.0 } else { 1.0 }, 0.0, 0.5]));
    paint(&mut run, Paint::new("obstacle", stroke([33.5, 0.0], [33.5, 20.0], 0.5)));
    set(&mut run, "width", 80);
    assert_eq!(
        [19, 20, 65, 66].map(|x| cells(&run)[x]),
        [[3.0, 0.0, 0.5], [1.0, 0.0, 0.5], [1.0, 0.0, 0.5], [0.0; 3]]
    );
    set(&mut run, "width", 8);
    assert_eq!(obstacles(&run)[..8].iter().position(|solid| *solid), Some(6));
    run.advance(3).unwrap();
    assert_near(stat(&run, "mass"), 20.0 * (2.0 * 3.0 + 5.0), 1e-3);
}

#[test]
fn each_view_and_overlay_shows_something_of_its_own_and_leaves_the_state_alone() {
    let plain = "gamma=1.4 view=density colours=classic exposure=1 smooth=false glow=0 width=60 height=40";
    let views = "colours=classic colours=inferno colours=viridis view=speed view=direction view=vorticity view=schlieren view=dye view=pressure view=temperature view=mach";
    let (mut pictures, mut states) = (Vec::new(), Vec::new());
    for view in views.split(' ').chain(
        "arrows=true tracers=true streamlines=true smoke=true smooth=true glow=1 profile=density".split(' '),
    ) {
        let mut run = after(40, &setup("gas/ambient", &format!("{plain} {view}")));
        let picture = run.picture(&GPU, uvec2(240, 160)).unwrap();
        assert!(!pictures.contains(&picture), "{view}");
        pictures.push(picture);
        states.push(run.sim().state().unwrap());
    }
    assert!(states.iter().all(|state| *state == states[0]));
}

#[test]
fn the_legend_and_the_probe_tell_the_truth() {
    let mut run = start(&gas([2, 1], "view=speed sensitivity=2", |x, _| [1.0, 0.5 * x as f32, 0.0]));
    let legend = run.sim().legend().unwrap();
    let picture = run.picture(&GPU, uvec2(2, 1)).unwrap();
    assert_eq!(legend.range, [0.0, 0.5]);
    assert_eq!(
        [picture.get_pixel(0, 0).0, picture.get_pixel(1, 0).0],
        [legend.colours[0].0, legend.colours[255].0]
    );
    assert_eq!(
        run.sim().probe(dvec2(1.5, 0.5)).unwrap().unwrap(),
        "(1, 0): density 1.000, velocity (0.500, 0.000)"
    );
}
