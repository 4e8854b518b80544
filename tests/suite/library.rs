//! The library as a program uses it.

use std::sync::Arc;

use glam::{DVec2, IVec2, dvec2, uvec2};
use simdeck::geometry::{Area, Rect, Shape};
use simdeck::sims::{Clip, Edit, KINDS, Paint};
use simdeck::{ErrorKind, Run, Setup};

use crate::support::*;

#[test]
fn parameters_and_stats_go_by_name() {
    let mut run = start(&setup("gas", ""));
    let mass = run.stat("mass").unwrap();
    run.set("decay", 0.5).unwrap();
    run.advance(1).unwrap();
    assert_near(run.stat("Mass").unwrap(), mass / 2.0, 1.0);
    for error in
        [run.stat("mas").unwrap_err(), run.set("decay", 7).unwrap_err(), run.set("max_speed", 1).unwrap_err()]
    {
        assert_eq!(error.kind(), ErrorKind::Usage, "{error}");
    }
    assert!(run.stat("mas").unwrap_err().to_string().contains("Did you mean `mass`?"));
}

#[test]
fn every_array_of_every_scene_is_declared_and_has_a_shape() {
    for (name, _) in KINDS.iter().flat_map(|kind| kind.scenes) {
        let run = start(&setup(name, ""));
        for (array, _) in run.state().unwrap().arrays() {
            assert!(run.kind().arrays.iter().any(|spec| spec.name == array), "{name}: {array}");
        }
    }
    let shape = |target, settings, array| {
        start(&setup(target, settings)).state().unwrap().shape(array).map(<[_]>::to_vec)
    };
    assert_eq!(shape("gas", "width=7 height=5", "cells"), Some(vec![5, 7, 3]));
    assert_eq!(shape("gas/wind-tunnel", "", "emitters"), Some(vec![256, 7]));
    assert_eq!(shape("powder/tiny", "", "materials"), Some(vec![13, 17]));
    assert_eq!(shape("box", "count=9", "velocity"), Some(vec![9, 2]));
}

#[test]
fn errors_have_the_kind_of_their_cause() {
    let folder = Folder::new();
    let kind_of = |outcome: simdeck::Result<Setup>| outcome.err().unwrap().kind();
    assert_eq!(kind_of(Setup::target("gass")), ErrorKind::Usage);
    assert_eq!(kind_of(Setup::open(&folder.path("missing.toml"))), ErrorKind::File);
    assert_eq!(kind_of(Setup::open(&folder.write("a.toml", "sim = 'gass'"))), ErrorKind::File);
    assert_eq!(kind_of(setup("gas", "").with_input(&folder.write("a.npy", "?"))), ErrorKind::File);
    assert_eq!(
        start(&setup("box", "")).export(&folder.path("no/a.csv")).unwrap_err().kind(),
        ErrorKind::File
    );
    assert_eq!(Run::new(&setup("box", "dt=1e6"), &GPU).err().unwrap().kind(), ErrorKind::Simulation);
}

#[test]
fn an_edit_that_makes_no_sense_is_refused_and_changes_nothing() {
    let disc = Shape::Stroke { from: dvec2(5.0, 5.0), to: dvec2(5.0, 5.0), radius: 3.0 };
    let paste =
        |size, length| Edit::Paste { clip: Arc::new(Clip::new(size, vec![3; length])), corner: IVec2::ZERO };
    for (target, tool) in [("gas", "inject"), ("powder", "sand"), ("precipitate", "dissolve")] {
        let paint = Paint::new(tool, disc.clone());
        let paints = [
            Paint { velocity: dvec2(f64::NAN, 0.0), ..paint.clone() },
            Paint { density: Some(f64::INFINITY), ..paint.clone() },
            Paint { density: Some(-1.0), ..paint.clone() },
            Paint { strength: Some(f64::NAN), ..paint.clone() },
            Paint::new(tool, Shape::Stroke { from: DVec2::ZERO, to: DVec2::ONE, radius: 0.0 }),
            Paint::new(tool, Shape::Rect(Rect { min: DVec2::NAN, max: DVec2::ONE })),
            Paint::new(tool, Shape::Rect(Rect { min: DVec2::ONE, max: DVec2::ZERO })),
            Paint::new(tool, Shape::Polygon(Vec::new())),
        ];
        let others =
            [paste(uvec2(3, 3), 8), paste(uvec2(0, 3), 0), Edit::Picture(image::RgbaImage::new(0, 0).into())];
        let mut run = start(&setup(target, ""));
        let before = run.state().unwrap();
        for edit in paints.map(Edit::Paint).iter().chain(&others) {
            assert_eq!(run.apply(edit).unwrap_err().kind(), ErrorKind::Usage, "{edit:?}");
        }
        assert!(run.state().unwrap() == before);
    }
}

#[test]
fn a_copy_outside_the_grid_is_refused_and_the_device_lives_on() {
    let mut run = start(&setup("powder/tiny", ""));
    for (min, max) in [(uvec2(10, 10), uvec2(18, 13)), (uvec2(5, 5), uvec2(5, 9)), (uvec2(9, 9), uvec2(2, 2))]
    {
        assert_eq!(run.copy(Area { min, max }).unwrap_err().kind(), ErrorKind::Usage);
    }
    run.advance(1).unwrap();
    assert_eq!(run.stat("air").unwrap(), 17.0 * 13.0);
}

#[test]
fn a_scene_too_large_to_read_is_not_written() {
    let folder = Folder::new();
    let mut huge = setup("box", "");
    huge.presentation.description = "x".repeat(65 << 20);
    let path = folder.path("a.toml");
    let outcome = simdeck::internals::base::pending::block_on(simdeck::internals::documents::scene::write(
        &path,
        &huge,
        Vec::new(),
        &GPU,
    ));
    assert!(format!("{:#}", outcome.unwrap_err()).contains("64 MB"));
    assert!(
        start(&huge)
            .export(&folder.path("a.simdeck"))
            .unwrap_err()
            .to_string()
            .contains("could not be opened")
    );
    assert_eq!(folder.names(), [""; 0]);
}
