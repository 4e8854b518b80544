//! Drawings and photographs as starting states.

use std::sync::Arc;

use glam::{UVec2, dvec2, ivec2, uvec2};
use image::{Rgba, RgbaImage};
use proptest::prelude::*;
use simdeck::Setup;
use simdeck::geometry::Area;
use simdeck::internals::app::Purpose;
use simdeck::internals::formats::resample;
use simdeck::sims::Edit;
use simdeck::sims::powder::Materials;

use crate::input_files::load;
use crate::panels::Panels;
use crate::support::*;

const WHITE: Rgba<u8> = Rgba([255; 4]);
const BLACK: Rgba<u8> = Rgba([0, 0, 0, 255]);

/// `ring` gives a pixel's colour by its distance from the middle.
fn rings(size: UVec2, ring: impl Fn(f64) -> Rgba<u8>) -> RgbaImage {
    RgbaImage::from_fn(size.x, size.y, |x, y| ring(dvec2(x.into(), y.into()).distance(size.as_dvec2() / 2.0)))
}

/// Whether the middle is cut off from the corner, even for a walker who can go diagonally.
fn is_closed(size: UVec2, is_wall: impl Fn(UVec2) -> bool) -> bool {
    let area = Area::whole(size);
    let mut is_reached = vec![false; area.cell_count()];
    let mut to_visit = vec![UVec2::ZERO];
    while let Some(cell) = to_visit.pop() {
        if area.contains(cell)
            && !is_wall(cell)
            && !std::mem::replace(&mut is_reached[area.index(cell)], true)
        {
            to_visit.extend((0..9).map(|way| cell.wrapping_add_signed(ivec2(way % 3 - 1, way / 3 - 1))));
        }
    }
    !is_reached[area.index(size / 2)]
}

fn colour_of(material: &str) -> Rgba<u8> {
    Rgba(Materials::new(None).unwrap().named(material).unwrap().colour.0)
}

fn ids(run: &simdeck::Run) -> Vec<u8> {
    run.state().unwrap().get::<u8>("materials").unwrap().to_vec()
}

proptest! {
    #![proptest_config(seeded(20))]

    #[test]
    fn a_thin_line_stays_closed_and_a_large_shape_keeps_its_size(radius in 60.0..140.0, side in 20u32..150, is_filled: bool) {
        let size = uvec2(400, 300);
        let inside = if is_filled { colour_of("water") } else { WHITE };
        let cup = rings(size, |distance| if distance < radius { inside } else if distance < radius + 2.0 { BLACK } else { WHITE });
        let small = resample::shrunk(&cup, UVec2::splat(side));
        prop_assert!(is_closed(small.dimensions().into(), |cell| *small.get_pixel(cell.x, cell.y) == BLACK));

        let disc = rings(size, |distance| if distance < radius { BLACK } else { WHITE });
        let cells = resample::shrunk(&disc, uvec2(100, 75)).pixels().filter(|pixel| **pixel == BLACK).count();
        assert_near(cells as f64 / (std::f64::consts::PI * radius * radius / 16.0), 1.0, 0.02);
    }
}

#[test]
fn a_large_drawing_opened_in_the_window_has_no_gaps() {
    let folder = Folder::new();
    let ring =
        rings(uvec2(2400, 1800), |distance| if (700.0..704.0).contains(&distance) { BLACK } else { WHITE });
    ring.save(folder.path("ring.png")).unwrap();
    let mut panels = Panels::paused("gas", "image_as=obstacles");
    panels.use_file(Purpose::Open, folder.path("ring.png"));
    let state = panels.run().state().unwrap();
    let fixtures = state.get::<u8>("fixtures").unwrap();
    assert!(is_closed(uvec2(200, 200), |cell| fixtures[(200 * cell.y + cell.x) as usize] == 1));
}

#[test]
fn a_jpeg_that_is_cut_short_is_refused_and_a_whole_one_reads_as_its_pixels() {
    let noise =
        |x: u32, y: u32| image::Rgb([simdeck::random::hash(x.into(), y.into()) as u8, x as u8, y as u8]);
    let photo = image::DynamicImage::from(image::RgbImage::from_fn(96, 64, noise));
    for photo in [photo.to_luma8().into(), photo] {
        let encode = |image: &image::DynamicImage, format| {
            let mut file = std::io::Cursor::new(Vec::new());
            image.write_to(&mut file, format).unwrap();
            file.into_inner()
        };
        let jpeg = encode(&photo, image::ImageFormat::Jpeg);
        let png = encode(&image::load_from_memory(&jpeg).unwrap(), image::ImageFormat::Png);
        // Phones append a film to some photographs.
        let with_trailer = [&jpeg[..], b"\xff\xdamore"].concat();
        assert!(load("gas", "a.jpg", with_trailer).unwrap() == load("gas", "a.png", png).unwrap());
        for length in [100, jpeg.len() / 2, jpeg.len() - 20] {
            assert!(load("gas", "a.jpg", &jpeg[..length]).unwrap_err().contains("cut short"));
        }
    }
}

#[test]
fn a_scenes_shapes_lie_on_its_image_and_its_stated_size_stands() {
    let folder = Folder::new();
    RgbaImage::from_pixel(40, 20, colour_of("stone")).save(folder.path("a.png")).unwrap();
    for (params, cells) in [("", 800), ("width = 20, height = 10", 200), ("width = 10", 50)] {
        for version in [1, 2] {
            let shape = "shape = [{ tool = 'wood', rect = [-1e3, -1e3, 1e3, 1e3], replace = 'stone' }]";
            folder.write(
                "s.toml",
                format!(
                    "version = {version}\nsim = 'powder'\ninput = 'a.png'\nparams = {{ {params} }}\n{shape}"
                ),
            );
            assert_eq!(folder.json("run s.toml --steps 0")["stats"]["wood"], cells);
        }
    }
}

#[test]
fn a_wing_takes_the_discs_place_in_the_tunnel_and_leaves_wind_there() {
    let folder = Folder::new();
    let is_wing = |x, y| (600..800).contains(&x) && (240..272).contains(&y);
    RgbaImage::from_fn(1280, 512, |x, y| if is_wing(x, y) { BLACK } else { WHITE })
        .save(folder.path("wing.png"))
        .unwrap();
    let state =
        start(&setup("gas/wind-tunnel", "").with_input(&folder.path("wing.png")).unwrap()).state().unwrap();
    assert_eq!(state.shape("cells"), Some(&[128, 320, 3][..]));
    let cells = state.get::<f32>("cells").unwrap();
    assert_eq!(cells[3 * (64 * 320 + 62)..][..3], [1.0, 0.18, 0.0]);
    assert_eq!(cells.chunks(3).filter(|cell| cell[0] == 0.0).count(), 50 * 8);
}

#[test]
fn a_photograph_stays_put_and_a_drawing_in_the_palettes_colours_is_those_materials() {
    let loaded = |image: RgbaImage| {
        let mut run =
            start(&setup("powder/tiny", &format!("width={} height={}", image.width(), image.height())));
        run.apply(&Edit::Picture(Arc::new(image))).unwrap();
        run
    };
    let every_hue = |x: u32, y: u32| Rgba([4 * x as u8, 4 * y as u8, 17 * ((x * y) % 16) as u8, 255]);
    for image in [RgbaImage::from_fn(64, 64, every_hue), RgbaImage::from_pixel(8, 8, WHITE)] {
        let mut run = loaded(image);
        let before = ids(&run);
        run.advance(300).unwrap();
        assert!(ids(&run) == before);
    }
    let pixels = [colour_of("sand"), WHITE, colour_of("lava"), Rgba([9, 9, 9, 0])];
    assert_eq!(ids(&loaded(RgbaImage::from_fn(4, 1, |x, _| pixels[x as usize]))), [3, 0, 6, 0]);

    // From the middle outward: a fill, its soft edge, the background, a pen's line, and the background again.
    let drawing = |fill, edge, background| {
        let image = rings(uvec2(64, 64), |distance| match distance {
            ..10.0 => fill,
            ..11.0 => edge,
            20.0..22.0 => BLACK,
            _ => background,
        });
        let ids = ids(&loaded(image));
        [32, 47, 53, 60].map(|x| ids[31 * 64 + x])
    };
    let [sand, soft, scanned, clear] =
        [colour_of("sand"), Rgba([235, 210, 160, 255]), Rgba([225, 220, 205, 255]), Rgba([0; 4])];
    assert_eq!(drawing(sand, soft, WHITE), [3, 0, 1, 0]);
    assert_eq!(drawing(sand, soft, BLACK), [3, 0, 0, 0]);
    assert_eq!(drawing(WHITE, WHITE, scanned), [0, 0, 1, 0]);
    assert_eq!(drawing(clear, clear, clear), [0, 0, 1, 0]);
}

#[test]
fn an_image_in_a_version_1_scene_gives_the_cells_that_it_gave() {
    use base64::prelude::{BASE64_STANDARD, Engine};
    let folder = Folder::new();
    let pixels = [BLACK, Rgba([230, 190, 100, 255]), Rgba([50, 130, 240, 255]), WHITE];
    RgbaImage::from_fn(4, 1, |x, _| pixels[x as usize]).save(folder.path("a.png")).unwrap();
    let embedded = BASE64_STANDARD.encode(std::fs::read(folder.path("a.png")).unwrap());
    let event =
        format!("params = {{ width = 4, height = 1 }}\nevent = [{{ step = 0, image = '{embedded}' }}]");
    for body in ["input = 'a.png'".into(), format!("version = 1\n{event}")] {
        let scene = Setup::open(&folder.write("s.toml", format!("sim = 'powder'\n{body}"))).unwrap();
        let again = folder.path("again.toml");
        let saving = simdeck::internals::documents::scene::write(&again, &scene, Vec::new(), &GPU);
        simdeck::internals::base::pending::block_on(saving).unwrap();
        for scene in [scene, Setup::open(&again).unwrap()] {
            assert_eq!(ids(&start(&scene)), [0, 3, 4, 25]);
        }
    }
}
