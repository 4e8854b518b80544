//! Named obstacles: turning, moving and removing them, and what is stored of them.

use std::sync::Arc;

use simdeck::sims::{Edit, Paint};
use simdeck::{ErrorKind, Run};

use super::{cells, disc, gas, named, obstacle, obstacles, paint, rect};
use crate::support::*;

const SIDE: usize = 40;

fn with_plate(settings: &str) -> Run {
    let mut run = start(&gas([SIDE, SIDE], settings, |_, _| [1.0, 0.0, 0.0]));
    paint(&mut run, named("Plate", obstacle(rect([10.0, 19.0, 30.0, 21.0]))));
    run
}

fn solid_cells(run: &Run) -> Vec<[usize; 2]> {
    obstacles(run)
        .into_iter()
        .enumerate()
        .filter(|(_, is_solid)| *is_solid)
        .map(|(index, _)| [index % SIDE, index / SIDE])
        .collect()
}

fn block(xs: std::ops::Range<usize>, ys: std::ops::Range<usize>) -> Vec<[usize; 2]> {
    ys.flat_map(|y| xs.clone().map(move |x| [x, y])).collect()
}

#[test]
fn a_body_turns_clockwise_and_moves_and_the_gas_closes_behind_it() {
    for settings in ["", "sound_speed=0.3 gamma=1.4"] {
        let mut run = with_plate(settings);
        run.advance(3).unwrap();
        set(&mut run, "plate.angle", 45);
        assert!(solid_cells(&run).contains(&[14, 25]) && !solid_cells(&run).contains(&[25, 25]));
        set(&mut run, "PLATE.angle", 90);
        set(&mut run, "plate.shift_x", -7);
        assert_eq!(solid_cells(&run), block(12..14, 10..30));
        run.advance(3).unwrap();
        for (cell, is_solid) in cells(&run).into_iter().zip(obstacles(&run)) {
            assert_eq!(cell, [f32::from(!is_solid), 0.0, 0.0], "{settings}");
        }
    }
}

#[test]
fn a_body_passes_over_other_things_and_off_the_grid_and_harms_nothing() {
    let mut run = with_plate("sound_speed=0.3");
    paint(&mut run, obstacle(rect([15.0, 30.0, 17.0, 33.0])));
    paint(&mut run, named("ball", obstacle(disc(24.0, 8.0, 3.0))));
    paint(&mut run, Paint::new("sink", disc(20.0, 26.0, 2.0)));
    let fixtures = |run: &Run| run.state().unwrap().get::<u8>("fixtures").unwrap().to_vec();
    let before = fixtures(&run);
    for shift in [6, 11, -12, 500, 0] {
        set(&mut run, "plate.shift_y", shift);
        assert_eq!(run.sim().warnings().len(), usize::from(shift == 500));
    }
    assert_eq!(fixtures(&run), before);
}

#[test]
fn what_is_added_to_a_body_or_cut_from_it_moves_with_it() {
    let mut run = with_plate("");
    paint(&mut run, Paint::new("remove", rect([12.0, 0.0, 28.0, 40.0])));
    paint(&mut run, named("plate", obstacle(rect([19.0, 19.0, 21.0, 21.0]))));
    set(&mut run, "plate.angle", 90);
    assert_eq!(
        solid_cells(&run),
        [block(19..21, 10..12), block(19..21, 19..21), block(19..21, 28..30)].concat()
    );

    paint(&mut run, Paint::new("remove", rect([0.0, 0.0, 40.0, 40.0])));
    assert!(run.stat("plate.force_x").is_err(), "with its last cell, it is gone");
}

#[test]
fn an_image_becomes_a_body_that_turns() {
    let mut run = with_plate("image_as=obstacles");
    let bar = image::RgbaImage::from_fn(40, 40, |x, y| {
        image::Rgba(if (4..16).contains(&x) && (8..12).contains(&y) { [0, 0, 0, 255] } else { [255; 4] })
    });
    run.apply(&Edit::Picture(Arc::new(bar))).unwrap();
    assert_eq!(solid_cells(&run), block(4..16, 28..32));
    set(&mut run, "image.angle", -90);
    assert_eq!(solid_cells(&run), block(8..12, 24..36));
    assert!(run.stat("image.force_x").is_ok() && run.stat("plate.force_x").is_err());
}

#[test]
fn bodies_probes_and_forces_come_through_every_kind_of_file() {
    let folder = Folder::new();
    let scene = "sim = 'gas'\nparams = { width = 64, height = 48, fill_chance = 0, sound_speed = 0.4, gamma = 1.4, edges_x = 'tunnel', viscosity = 0.02, w.angle = 20 }
        shape = [{ tool = 'inject', rect = [0, 0, 64, 48] }, { tool = 'obstacle', name = 'w', wing = [20, 24, 24], naca = 15, spin = 0.001, temperature = 2 },
          { tool = 'emitter', disc = [50, 8, 2], temperature = 3, tops_up = true }]
        probe = [{ name = 'p', at = [40, 24] }]
        event = [{ step = 30, set = { w.angle = 5, 'w.shift_y' = 3 } }]";
    folder.write("a.toml", scene.replace(",\n ", ","));
    let stats = |arguments: &str| folder.json(&format!("run {arguments}"))["stats"].clone();
    let whole = stats("a.toml --steps 40");
    for step in [0, 1, 20, 30, 31, 40] {
        let at_the_break = stats(&format!("a.toml --steps {step} --output a.simdeck"));
        assert_eq!(stats("a.simdeck --steps 0"), at_the_break, "{step}");
        assert_eq!(stats(&format!("a.simdeck --steps {}", 40 - step)), whole, "{step}");
    }
    let at_20 = stats("a.toml --steps 20 --output a.npz --output a.npy");
    assert_eq!(stats("a.toml --input a.npz --steps 0"), at_20);
    assert_eq!(stats("a.toml --input a.npy --steps 0")["p.vx"], at_20["p.vx"]);
}

#[test]
fn resizing_stretches_bodies_and_probes() {
    let mut run = with_plate("");
    paint(&mut run, named("p", Paint::new("probe", disc(35.5, 5.5, 1.0))));
    paint(&mut run, Paint::new("inject", rect([35.0, 5.0, 36.0, 6.0])));
    set(&mut run, "height", 80);
    assert_eq!(stat(&run, "p.density"), 5.0);
    set(&mut run, "plate.shift_y", 10);
    assert_eq!(solid_cells(&run), block(10..30, 48..52));
}

#[test]
fn a_slip_in_a_name_is_refused() {
    let mut run = with_plate("");
    for (name, message) in [
        ("palte.angle", "Did you mean `Plate`?"),
        ("plate.angel", "Did you mean `angle`?"),
        ("=a.angle", "a name is"),
        ("angle", "write it as NAME.angle"),
    ] {
        let error = run.set(name, 5).unwrap_err();
        assert!(error.kind() == ErrorKind::Usage && error.to_string().contains(message), "{error}");
    }
    let folder = Folder::new();
    folder.fails("run gas/wing --set wnig.angle=3 --steps 0", 2, "Did you mean `wing`?");
    folder.fails("sweep gas --vary wing.angle=1,2 --steps 1 --output a.csv", 2, "is of nothing in gas");
    folder.write("a.toml", "sim = 'gas'\nshape = [{ tool = 'obstacle', disc = [5, 5, 2], name = '=1+1' }]");
    folder.fails("run a.toml --steps 0", 1, "shape 1: a name is");
    folder.write("a.toml", "sim = 'gas'\nprobe = [{ name = 'p', at = [5, 500] }]");
    folder.fails("run a.toml --steps 0", 1, "outside the grid");
}

#[test]
fn a_version_1_stroke_of_an_obstacle_does_not_become_a_moving_surface() {
    let folder = Folder::new();
    let energy = |version: u32| {
        let scene = format!(
            "version = {version}\nsim = 'gas'\nparams = {{ width = 20, height = 20, fill_chance = 0, sound_speed = 0.3, viscosity = 0.1 }}
            shape = [{{ tool = 'inject', rect = [0, 0, 20, 20] }}]
            event = [{{ step = 1, tool = 'obstacle', line = [5, 5, 15, 5, 2], velocity = [0.1, 0] }}]"
        );
        folder.write("a.toml", scene);
        folder.json("run a.toml --steps 20")["stats"]["kinetic_energy"].as_f64().unwrap()
    };
    assert_eq!(energy(1), 0.0);
    assert!(energy(2) > 0.01);
}
