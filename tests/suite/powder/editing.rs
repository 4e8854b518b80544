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
    assert_eq!(clip.rotated(), Clip { size: uvec2(2, 3), materials: vec![3, 1, 2, 0, 1, 4] });
    run.apply(&Edit::Paste { clip: Arc::new(clip), corner: ivec2(-1, -1) }).unwrap();
    assert_eq!(run.copy(Area::whole(uvec2(3, 1))).unwrap().materials, [1, 1, 3]);
}

#[test]
fn an_image_loads_by_nearest_colour() {
    let pixels = [[0, 0, 0, 255], [230, 190, 100, 255], [50, 130, 240, 255], [230, 190, 100, 0]];
    let mut run = start(&world([4, 1], "", |_, _| STONE));
    run.apply(&Edit::Picture(Arc::new(image::RgbaImage::from_raw(4, 1, pixels.concat()).unwrap()))).unwrap();
    assert_eq!(run.sim().state().unwrap().get::<u8>("materials").unwrap(), [AIR, SAND, WATER, AIR]);
}
