use std::sync::Arc;

use glam::{dvec2, ivec2, uvec2};
use simdeck::geometry::{Area, Rect, Shape};
use simdeck::sims::{Clip, Edit, Paint};

use super::*;
use crate::support::*;

#[test]
fn a_fill_stops_at_a_diagonal_wall_and_goes_round_corners() {
    let mut run =
        after(1, &world([41, 41], "", |x, y| if x == y || x == 30 && y > 1 && y < 30 { WALL } else { AIR }));
    run.apply(&Edit::Fill { tool: "glass".into(), at: uvec2(40, 39) }).unwrap();
    assert_eq!((stat(&run, "glass"), stat(&run, "air")), (820.0 - 28.0, 820.0));
}

#[test]
fn replace_paints_over_one_material_only() {
    let mut run = start(&world([4, 1], "", |x, _| [AIR, SAND, STONE, SAND][x]));
    let everywhere = Shape::Rect(Rect { min: dvec2(-9.0, -9.0), max: dvec2(9.0, 9.0) });
    run.apply(&Edit::Paint(Paint { replace: Some("sand".into()), ..Paint::new("water", everywhere) }))
        .unwrap();
    assert_eq!(run.sim().state().unwrap().get::<u8>("materials").unwrap(), [AIR, WATER, STONE, WATER]);
}

#[test]
fn a_copy_flips_turns_and_pastes_even_over_an_edge() {
    let mut run =
        start(&world([5, 4], "", |x, y| if y < 2 && x < 3 { [[1, 2, 3], [4, 0, 1]][y][x] } else { AIR }));
    let clip = run.copy(Area::whole(uvec2(3, 2))).unwrap();
    assert_eq!(clip.mirrored().materials, [3, 2, 1, 1, 0, 4]);
    assert_eq!(clip.upside_down().materials, [4, 0, 1, 1, 2, 3]);
    assert_eq!(clip.rotated(), Clip::new(uvec2(2, 3), vec![3, 1, 2, 0, 1, 4]));
    run.apply(&Edit::Paste { clip: Arc::new(clip), corner: ivec2(-1, -1) }).unwrap();
    assert_eq!(run.copy(Area::whole(uvec2(3, 1))).unwrap().materials, [1, 1, 3]);
}

#[test]
fn a_pasted_source_pours_what_its_original_does_also_from_a_saved_scene() {
    let folder = Folder::new();
    let scene = "sim = 'powder'\nseed = 1\nparams = { width = 20, height = 9 }
        shape = [{ tool = 'source', rect = [0, 5, 3, 6] }, { tool = 'sand', rect = [0, 6, 3, 7] }]
        event = [{ step = 9, tool = 'air', replace = 'sand', rect = [0, 0, 20, 9] }]";
    let base = simdeck::Setup::open(&folder.write("s.toml", scene)).unwrap();
    let mut run = after(9, &base);
    assert_eq!(stat(&run, "sand"), 0.0, "air erases");
    let clip = run.copy(Area { min: uvec2(2, 5), max: uvec2(4, 6) }).unwrap().mirrored();
    assert_eq!(clip.pours, [AIR, SAND]);
    let paste = Edit::Paste { clip: Arc::new(clip), corner: ivec2(16, 5) };
    run.apply(&paste).unwrap();
    run.advance(12).unwrap();
    assert!(run.copy(Area { min: uvec2(14, 0), max: uvec2(20, 9) }).unwrap().materials.contains(&SAND));

    let events = vec![simdeck::sims::Event { step: 9, edit: paste }];
    let path = folder.path("saved.toml");
    let saving = simdeck::internals::documents::scene::write(&path, &base, events, &GPU);
    simdeck::internals::base::pending::block_on(saving).unwrap();
    assert!(after(21, &simdeck::Setup::open(&path).unwrap()).state().unwrap() == run.state().unwrap());
}

#[test]
fn a_source_that_a_reaction_makes_or_a_file_gives_pours_nothing_unknown() {
    let folder = Folder::new();
    let materials = folder.write("m.toml", "[stone]\nkind = 'source'\n[ash]\nkind = 'source'");
    let volcano = setup("powder/volcano", "").with("materials", materials.display()).unwrap();
    let state = simdeck::sims::State::default().with("materials", vec![20, AIR]).with("flags", vec![99u8, 0]);
    for setup in [volcano, setup("powder/tiny", "width=2 height=1").with_state(state)] {
        let run = after(600, &setup);
        assert!(start(&run.snapshot().unwrap()).state().unwrap() == run.state().unwrap());
    }
}
