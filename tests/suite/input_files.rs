//! Files as people save them, and files that are wrong.

use simdeck::sims::State;
use simdeck::{Run, Setup};

use crate::support::*;

pub fn load(sim: &str, name: &str, contents: impl AsRef<[u8]>) -> Result<State, String> {
    let folder = Folder::new();
    let path = folder.write(name, contents);
    let setup = if name.ends_with("toml") {
        Setup::target(path.to_str().unwrap())
    } else {
        setup(sim, "").with_input(&path)
    };
    setup
        .and_then(|setup| Run::new(&setup.with_seed(1), &GPU)?.sim().state())
        .map_err(|error| format!("{error:#}"))
}

fn npy(descr: &str, fortran_order: &str, shape: &str, data: impl IntoIterator<Item = u8>) -> Vec<u8> {
    let header = format!("{{'descr': '{descr}', 'fortran_order': {fortran_order}, 'shape': {shape}, }}\n");
    [b"\x93NUMPY\x01\x00", &(header.len() as u16).to_le_bytes()[..], header.as_bytes(), &Vec::from_iter(data)]
        .concat()
}

#[test]
fn a_grid_reads_the_same_in_any_type_and_order() {
    let by_row = [0u8, 1, 2, 3, 4, 0];
    let expected = load("powder", "a.npy", npy("|u1", "False", "(2, 3)", by_row)).unwrap();
    assert_eq!(expected.get::<u8>("materials").unwrap(), by_row);
    for variant in [
        npy("|i1", "True", "(2, 3)", [0, 3, 1, 4, 2, 0]),
        npy("<i8", "False", "(2, 3)", by_row.into_iter().flat_map(|id| i64::from(id).to_le_bytes())),
        npy(">f8", "False", "(2, 3)", by_row.into_iter().flat_map(|id| f64::from(id).to_be_bytes())),
    ] {
        assert_eq!(load("powder", "a.npy", variant).unwrap(), expected);
    }
    let at_rest = load("gas", "a.npy", npy("|u1", "True", "(2, 2)", 1..=4)).unwrap();
    assert_eq!(
        at_rest.get::<f32>("cells").unwrap(),
        [1, 0, 0, 3, 0, 0, 2, 0, 0, 4, 0, 0].map(|value| value as f32)
    );
    let gas = load("gas", "a.npy", npy("|u1", "True", "(2, 2, 3)", 1..=12)).unwrap();
    assert_eq!(
        gas.get::<f32>("cells").unwrap(),
        [1, 5, 9, 3, 7, 11, 2, 6, 10, 4, 8, 12].map(|value| value as f32)
    );
}

#[test]
fn a_malformed_file_is_refused_with_its_cause() {
    let floats =
        |values: [f32; 3]| npy("<f4", "False", "(1, 1, 3)", values.into_iter().flat_map(f32::to_le_bytes));
    let grids = [
        ("gas", b"hello".to_vec(), "not a NumPy .npy file"),
        ("gas", npy("<f4", "False", "(4, 2, 2)", [0; 64]), "should be [height, width, 3]"),
        ("gas", npy("<f4", "False", "(9000, 9000, 3)", [0; 64]), "cut short"),
        ("gas", npy("<f4", "False", "(0, 4, 3)", []), "from 1 to 16384"),
        ("gas", npy("<c8", "False", "(1, 1, 3)", [0; 24]), "its type is <c8"),
        ("gas", npy("<f4", &"[".repeat(999), "(1, 1, 3)", []), "not a NumPy .npy file"),
        ("gas", b"\x93NUMPY\x02\x00\xf0\xff\xff\xff{".to_vec(), "not a NumPy .npy file"),
        ("gas", npy("<f4", "False", "(9223372036854775807, 4, 3)", []), "not a NumPy .npy file"),
        ("gas", floats([-1.0, 0.0, 0.0]), "row 0, column 0 holds -1"),
        ("gas", floats([1.0, f32::NAN, 0.0]), "holds NaN"),
        ("powder", npy("|u1", "False", "(1, 2)", [0, 127]), "column 1 of the grid holds 127"),
    ];
    let texts = [
        ("box", "a.csv", "", "no header line"),
        ("box", "a.csv", "x,y,vx,vy\r\n\r\n0,0.5,fast,0\r\n", "line 3: `vx` is `fast`"),
        ("box", "a.csv", "x,y,vx,vy\n0,0,5,1,0\n", "line 2: it has 5 values under 4 headings"),
        ("box", "a.csv", "x,y,vx,vy\n0,2,0,0\n", "particle 0"),
        ("box", "a.json", r#"{"position": [[0, 0]]}"#, "missing field `velocity`"),
        ("box", "a.json", r#"{"position": [[0, 0]], "velocity": []}"#, "`velocity` has 0"),
        ("box", "a.json", r#"{"position": [], "velocity": [], "ground": [1, 0]}"#, "its y must be positive"),
        ("precipitate", "a.csv", "x,y,state\n1,1,melted\n", "line 2: `state` is `melted`"),
        (
            "precipitate",
            "a.csv",
            "x,y,state\n1,1,falling\n1,1,falling\n",
            "particle 1 (counting from 0), at (1, 1), overlaps",
        ),
        ("precipitate", "a.csv", "x,y,state\n999,1,falling\n", "outside the 120×90 container"),
        ("", "a.toml", "sim = 'gas'\nsead = 1", "line 2: unknown key `sead`. Did you mean `seed`?"),
        ("", "a.toml", "sim = 'gas'\nversion = 3", "version 3"),
        ("", "a.toml", "sim = 'gas'\ninput = \"my\\wing.png\"", "single quotes"),
        ("", "a.toml", "sim = 'gas'\ninput = \"C:\\Users\\a.png\"", "single quotes"),
        ("", "a.toml", "sim = 'powder'\nshape = [{tool = 'snad', disc = [1, 1, 1]}]", "Did you mean `sand`?"),
    ];
    let grids = grids.into_iter().map(|(sim, bytes, message)| (sim, "a.npy", bytes, message));
    for (sim, name, contents, message) in
        grids.chain(texts.map(|(sim, name, text, message)| (sim, name, text.into(), message)))
    {
        let refusal = load(sim, name, contents).unwrap_err();
        assert!(refusal.contains(message), "{refusal}");
    }
}

#[test]
fn an_image_reads_the_same_in_grey_16_bit_and_with_alpha() {
    let grey = image::DynamicImage::from(image::GrayImage::from_fn(3, 2, |x, y| {
        image::Luma([(100 * x + 20 * y) as u8])
    }));
    let load = |picture: &image::DynamicImage| {
        let mut png = std::io::Cursor::new(Vec::new());
        picture.write_to(&mut png, image::ImageFormat::Png).unwrap();
        load("gas", "a.png", png.into_inner()).unwrap()
    };
    let variants: [image::DynamicImage; 4] = [
        grey.to_luma16().into(),
        grey.to_luma_alpha8().into(),
        grey.to_rgb8().into(),
        grey.to_rgba16().into(),
    ];
    assert!(variants.iter().all(|variant| load(variant) == load(&grey)));
}

#[test]
fn a_scene_from_windows_finds_its_files() {
    let folder = Folder::new();
    std::fs::create_dir(folder.path("a")).unwrap();
    folder.write("a/b.csv", "x,y,vx,vy\n0,0.5,2,0\n");
    for name in [r"'a\b.csv'", r#""a\b.csv""#, r#""a\\b.csv""#] {
        folder.write("s.toml", format!("sim = 'box'\ninput = {name}"));
        assert_eq!(folder.json("run s.toml --steps 0")["stats"]["kinetic_energy"], 2.0);
    }
}

#[test]
fn a_trace_named_like_a_table_is_still_a_trace() {
    let folder = Folder::new();
    folder.succeeds("match --red idle --blue idle --trace game.txt");
    assert_eq!(folder.json("run game.txt --steps 7")["sim"], "pushers");
}
