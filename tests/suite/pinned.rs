//! Seeded results that users' scripts and scenes depend on. A change to one belongs in the changelog.
//!
//! The expected values are those of release 0.1.0.

use std::path::Path;
use std::sync::Arc;

use glam::{dvec2, ivec2, uvec2};
use simdeck::Run;
use simdeck::geometry::{Rect, Shape};
use simdeck::render::Colour;
use simdeck::sims::{Clip, Edit, Paint, Value};

use crate::support::*;

/// A CRC-32 of the named arrays, so that arrays added later do not disturb it.
fn checksum(run: &Run, names: &[&str]) -> u32 {
    let state = run.sim().state().unwrap();
    let mut sum = flate2::Crc::new();
    for name in names {
        let (_, array) = state.arrays().find(|(own, _)| own == name).unwrap();
        sum.update(array.bytes());
    }
    sum.sum()
}

/// Sums of a gas array's channels under weights that vary from cell to cell, so that misplaced gas shows.
fn weighted_sums(run: &Run, name: &str) -> [f64; 3] {
    let state = run.sim().state().unwrap();
    let cells = state.get::<f32>("cells").unwrap().as_chunks::<3>().0;
    let values = state.get::<f32>(name).unwrap().as_chunks::<3>().0;
    let mut sums = [0.0; 3];
    for (index, (cell, values)) in cells.iter().zip(values).enumerate() {
        let weight = (index * 7919 % 101) as f64 / 100.0;
        for (sum, value) in sums.iter_mut().zip(values) {
            *sum += weight * f64::from(cell[0]) * f64::from(*value);
        }
    }
    sums
}

#[track_caller]
fn assert_same_to_rounding(actual: [f64; 3], expected: [f64; 3]) {
    let scale = expected.iter().fold(0.0, |largest, value| value.abs().max(largest));
    let is_near =
        actual.iter().zip(expected).all(|(actual, expected)| (actual - expected).abs() < 1e-5 * scale);
    assert!(is_near, "{actual:?} is not {expected:?}");
}

fn stroke(x: f64, y: f64, radius: f64) -> Shape {
    Shape::Stroke { from: dvec2(x, y), to: dvec2(x + 31.3, y + 9.1), radius }
}

fn gradient() -> Edit {
    let pixel = |x: u32, y: u32| image::Rgba([28 * x as u8, 36 * y as u8, 90, if x == y { 0 } else { 255 }]);
    Edit::Picture(Arc::new(image::RgbaImage::from_fn(9, 7, pixel)))
}

#[test]
fn classic_powder() {
    let volcano =
        simdeck::Setup::open(&Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/stored/v1-volcano.toml"));
    let setups = [
        setup("powder", ""),
        setup("powder", "width=333 height=131 drain=true"),
        volcano.unwrap().with_seed(1).with("physics", false).unwrap(),
    ];
    let sums = setups.map(|setup| checksum(&after(400, &setup), &["materials", "flags"]));
    assert_eq!(sums, [3594992231, 2142920379, 2685398816]);
}

#[test]
fn powder_under_every_kind_of_edit() {
    let clip = Arc::new(Clip::new(uvec2(3, 2), vec![6, 20, 0, 4, 99, 3]));
    let sprinkle = |tool: &str| Edit::Sprinkle { tool: tool.into() };
    let edits = [
        Edit::Paint(Paint::new("wall", stroke(20.0, 172.0, 9.5))),
        sprinkle("salt"),
        sprinkle("oil"),
        Edit::Paint(Paint { replace: Some("sand".into()), ..Paint::new("oil", stroke(41.0, 150.0, 14.0)) }),
        Edit::Fill { tool: "stone".into(), at: uvec2(183, 160) },
        sprinkle("water"),
        Edit::Paste { clip, corner: ivec2(-1, 60) },
        Edit::Paint(Paint::new("erase", stroke(215.0, 0.0, 12.0))),
    ];
    let mut run = start(&setup("powder", ""));
    for (index, edit) in edits.iter().enumerate() {
        run.apply(edit).unwrap();
        run.advance(index as u64 % 3).unwrap();
    }
    run.advance(50).unwrap();
    assert_eq!(checksum(&run, &["materials", "flags"]), 862011557);
}

#[test]
fn precipitate() {
    let sums = ["precipitate", "precipitate/bricks", "precipitate/seeding"]
        .map(|target| checksum(&after(400, &setup(target, "")), &["position", "phase", "settled_at"]));
    assert_eq!(sums, [3917749327, 2980066921, 3204554091]);
}

#[test]
fn particle_box() {
    let sums = ["box", "box/wedge"].map(|target| {
        checksum(&after(400, &setup(target, "")), &["position", "velocity", "impulse", "bounces"])
    });
    assert_eq!(sums, [1225717418, 3081502275]);
}

#[test]
fn pushers() {
    let folder = Folder::new();
    let sums = ["pushers", "pushers/planner"].map(|target| {
        after(900, &setup(target, "")).export(&folder.path("a.trace")).unwrap();
        let mut sum = flate2::Crc::new();
        sum.update(folder.read("a.trace").as_bytes());
        sum.sum()
    });
    assert_eq!(sums, [1362761823, 1716385256]);
}

#[test]
fn classic_gas() {
    assert_same_to_rounding(
        weighted_sums(&after(30, &setup("gas", "")), "cells"),
        [818352.134, 380.399, 2808.050],
    );
    let walled = setup("gas", "width=333 height=131 edges_x=walls edges_y=open max_speed=8");
    assert_same_to_rounding(weighted_sums(&after(30, &walled), "cells"), [361706.746, -1127.096, 4225.496]);
}

#[test]
fn gas_under_every_kind_of_edit() {
    let set = |name: &str, value: &str| Edit::Set { name: name.into(), value: Value::Text(value.into()) };
    let moving = |tool: &str, shape: Shape| Paint { velocity: dvec2(0.4, -0.7), ..Paint::new(tool, shape) };
    let colour = Some(Colour::hex(0x12ab34));
    let block = Shape::Rect(Rect { min: dvec2(101.0, 20.0), max: dvec2(140.0, 77.0) });
    let edits = [
        gradient(),
        Edit::Paint(Paint { colour, density: Some(2.5), ..moving("inject", stroke(10.0, 30.0, 11.0)) }),
        Edit::Paint(Paint { strength: Some(0.5), ..moving("stir", stroke(50.0, 90.0, 20.0)) }),
        Edit::Paint(Paint { colour, strength: Some(0.7), ..moving("dye", stroke(80.0, 130.0, 25.0)) }),
        Edit::Paint(Paint::new("attract", stroke(130.0, 100.0, 18.0))),
        Edit::Paint(Paint::new("repel", block)),
        Edit::Paint(Paint::new("erase", stroke(150.0, 150.0, 7.0))),
        set("image_as", "dye"),
        set("width", "171"),
        Edit::Paint(Paint::new("obstacle", stroke(-3.0, 40.0, 5.0))),
    ];
    let mut run = start(&setup("gas", ""));
    for edit in &edits {
        run.apply(edit).unwrap();
    }
    assert_same_to_rounding(weighted_sums(&run, "cells"), [390575.679, 1150.359, -2157.101]);
    assert_same_to_rounding(weighted_sums(&run, "dye"), [166.901, 1585.562, 482.159]);
    assert_eq!(checksum(&run, &["fixtures"]), 538153142);
}
