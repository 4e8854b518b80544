//! Snapshots and saved scenes.

use std::sync::Arc;

use glam::{dvec2, ivec2, uvec2};
use proptest::prelude::*;
use simdeck::Setup;
use simdeck::geometry::Shape;
use simdeck::internals::documents::scene;
use simdeck::render::Colour;
use simdeck::sims::{Clip, Edit, Event, KINDS, Paint, Value};

use crate::support::*;

#[test]
fn a_resumed_run_equals_an_unbroken_one_in_every_scene() {
    let folder = Folder::new();
    for (name, _) in KINDS.iter().flat_map(|kind| kind.scenes) {
        let mut unbroken = after(37, &setup(name, ""));
        unbroken.export(&folder.path("a.simdeck")).unwrap();
        let steps = if name.starts_with("gas") { 20 } else { 160 };
        unbroken.advance(steps).unwrap();
        let resumed = after(steps, &Setup::open(&folder.path("a.simdeck")).unwrap());
        assert!(resumed.sim().state().unwrap() == unbroken.sim().state().unwrap(), "{name}");
        assert_eq!((resumed.step(), resumed.seed()), (37 + steps, 1));
    }
}

#[test]
fn a_snapshot_carries_custom_materials_and_takes_only_live_settings() {
    let folder = Folder::new();
    folder.write("m.toml", "[goo]\nid = 200\nkind = 'liquid'\ncolour = '#00ff00'");
    folder.write(
        "s.toml",
        "sim = 'powder'\nparams.materials = 'm.toml'\nshape = [{ tool = 'goo', rect = [100, 0, 140, 1] }]",
    );
    folder.succeeds("run s.toml --seed 18446744073709551615 --steps 0 --output a.simdeck");
    std::fs::remove_file(folder.path("m.toml")).unwrap();
    let resumed = folder.json("run a.simdeck --steps 1 --set drain=true");
    assert_eq!((resumed["stats"]["goo"].as_u64(), resumed["seed"].as_u64()), (Some(26), Some(u64::MAX)));
    folder.fails("run a.simdeck --steps 1 --set width=240", 2, "only shapes the start");
    folder.succeeds("run box --steps 9 --output b.simdeck");
    assert_eq!(folder.json("run b.simdeck --steps 1 --set ground_x=2")["step"], 10);
}

#[test]
fn version_1_files_open_whole() {
    let folder = std::path::Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/stored");
    let expected: serde_json::Value =
        serde_json::from_str(include_str!("../stored/v1-expected.json")).unwrap();
    for name in KINDS.iter().map(|kind| format!("v1-{}.simdeck", kind.name)).chain(["v1-scene.toml".into()]) {
        let mut run = start(&Setup::open(&folder.join(&name)).unwrap());
        for (stat_name, value) in expected[&name].as_object().unwrap() {
            assert_near(stat(&run, stat_name), value.as_f64().unwrap(), 1e-3);
        }
        let before = run.step();
        run.advance(10).unwrap();
        assert_eq!(run.step(), before + 10);
    }
}

#[test]
fn a_saved_scene_replays_every_kind_of_edit() {
    let folder = Folder::new();
    let stroke = Shape::Stroke { from: dvec2(30.1, 50.7), to: dvec2(1.0 / 3.0, 70.0), radius: 5.5 };
    let picture = Edit::Picture(Arc::new(image::RgbaImage::from_fn(9, 7, |x, y| {
        image::Rgba([30 * x as u8, 30 * y as u8, 90, 255])
    })));
    let powder = vec![
        picture.clone(),
        Edit::Paint(Paint { replace: Some("air".into()), ..Paint::new("oil", stroke.clone()) }),
        Edit::Fill { tool: "fire".into(), at: uvec2(1, 170) },
        Edit::Sprinkle { tool: "salt".into() },
        Edit::Paste { clip: Arc::new(Clip::new(uvec2(2, 1), vec![6, 20])), corner: ivec2(-1, 9) },
        Edit::Set { name: "drain".into(), value: Value::Switch(true) },
    ];
    let emitter = Paint {
        velocity: dvec2(0.1, 0.2),
        colour: Some(Colour::hex(0x12ab34)),
        ..Paint::new("emitter", stroke)
    };
    let gas =
        vec![Edit::Paint(emitter), Edit::Set { name: "width".into(), value: Value::Whole(90) }, picture];
    let from_a_snapshot = after(5, &setup("powder", "")).snapshot().unwrap();
    for (base, edits) in
        [(setup("powder", "width=300"), powder.clone()), (from_a_snapshot, powder), (setup("gas", ""), gas)]
    {
        let (mut run, mut events) = (start(&base), Vec::new());
        for edit in edits {
            run.apply(&edit).unwrap();
            events.push(Event { step: run.step(), edit });
            run.advance(3).unwrap();
        }
        simdeck::internals::base::pending::block_on(scene::write(
            &folder.path("a.toml"),
            &base,
            events,
            &GPU,
        ))
        .unwrap();
        let replayed = after(run.step() - base.first_step(), &Setup::open(&folder.path("a.toml")).unwrap());
        assert!(replayed.sim().state().unwrap() == run.sim().state().unwrap());
    }
}

#[test]
fn a_snapshot_that_claims_too_much_is_refused_before_it_is_unpacked() {
    let folder = Folder::new();
    for (bytes, message) in [(1u64 << 40, "the limit is 8 GiB"), (4 << 30, "cut short")] {
        let header = format!(
            r#"{{"scene":"sim='gas'","step":0,"edits_this_step":0,"files":{{}},"arrays":[{{"name":"cells","type":"f32","bytes":{bytes}}}]}}"#
        );
        let mut packed = lz4_flex::frame::FrameEncoder::new(b"simdeck\0\x01\0\0\0".to_vec());
        std::io::Write::write_all(&mut packed, format!("{header}\n").as_bytes()).unwrap();
        folder.write("a.simdeck", packed.finish().unwrap());
        folder.fails("run a.simdeck --steps 0", 1, message);
    }
    folder.write("a.simdeck", b"simdeck\0\x02\0\0\0");
    folder.fails("run a.simdeck --steps 0", 1, "a version 2 snapshot");
}

proptest! {
    #![proptest_config(seeded(300))]

    #[test]
    fn a_snapshot_that_is_cut_or_changed_is_refused(place: prop::sample::Index, near_the_end: bool, flipped in prop::option::of(0..8u8)) {
        let whole = include_bytes!("../stored/v1-box.simdeck");
        let place = if near_the_end { whole.len() - 1 - place.index(12) } else { place.index(whole.len()) };
        let mut bytes = whole.to_vec();
        match flipped {
            Some(bit) => bytes[place] ^= 1u8 << bit,
            None => bytes.truncate(place),
        }
        let folder = Folder::new();
        // A changed offset can happen to copy the same bytes from another place.
        if let Ok(setup) = Setup::open(&folder.write("a.simdeck", bytes)) {
            let original = Setup::open(&folder.write("b.simdeck", whole)).unwrap();
            prop_assert!(flipped.is_some() && start(&setup).sim().state().unwrap() == start(&original).sim().state().unwrap());
        }
    }
}
