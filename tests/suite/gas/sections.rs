//! Wing sections: NACA's digits, `.dat` files, and the lift that they give.

use glam::{DVec2, dvec2};
use simdeck::geometry::signed_area;
use simdeck::internals::base::aerofoil::Naca;
use simdeck::internals::formats::selig;

use crate::support::*;

const DIAMOND: &str = "A diamond\n1.0 0.0\n0.5 0.1\n0.0 0.0\n0.5 -0.05\n1.0 0.0\n";

#[test]
fn naca_sections_have_their_stated_thickness_and_camber() {
    let symmetric = Naca::named("NACA 0012").unwrap().outline();
    let thickest = symmetric.iter().max_by(|a, b| a.y.total_cmp(&b.y)).unwrap();
    assert_near(thickest.y, 0.06, 1e-4);
    assert_near(thickest.x, 0.3, 0.02);
    assert_near(signed_area(&symmetric), 0.68 * 0.12, 3e-4);

    let cambered = Naca::named("4412").unwrap().outline();
    let middles = (1..40).map(|index| cambered[40 - index].midpoint(cambered[40 + index]));
    let crest = middles.max_by(|a, b| a.y.total_cmp(&b.y)).unwrap();
    assert_near(crest.y, 0.04, 1e-4);
    assert_near(crest.x, 0.4, 0.025);
    for wrong in ["23012", "wing", "2400", "2012", "+012", ""] {
        assert!(Naca::named(wrong).is_err(), "{wrong}");
    }
}

#[test]
fn a_section_reads_the_same_however_it_was_saved() {
    let expected: Vec<DVec2> =
        [[1.0, 0.05], [0.5, 0.15], [0.0, 0.05], [0.5, 0.0], [1.0, 0.05]].map(DVec2::from).into();
    let variants = [
        DIAMOND.into(),
        DIAMOND.replace('\n', "\r\n\r\n"),
        DIAMOND.replace('\n', "\r"),
        DIAMOND.replace(' ', ","),
        DIAMOND.replace(' ', ", "),
        DIAMOND.replace(' ', ";").replace('.', ","),
        DIAMOND.replace(' ', "\t").replace('.', ","),
        DIAMOND.replace("A diamond", "2412\n-2 3 -2 2\nx y # in chords"),
        format!("{DIAMOND}\nFrom a wind tunnel.\n"),
        DIAMOND.replace("A diamond", "4412 12"),
        DIAMOND.replace('\n', " 0.0\n"),
        "100 0\n50 1E1\n0 0\n50 -5.\n100 0".into(),
    ];
    for text in variants {
        let outline = selig::parse(&text).unwrap();
        let is_same = outline.iter().zip(&expected).all(|(one, other)| one.distance(*other) < 1e-12);
        assert!(is_same && outline.len() == 5, "{text:?}");
    }
    let lednicer = selig::parse("A diamond\n3. 3.\n\n0 0\n.5 .1\n1 0\n\n0 0\n.5 -.05\n1 0\n").unwrap();
    assert_eq!(lednicer[0], dvec2(1.0, 0.05));
    assert_near(signed_area(&lednicer), 0.075, 1e-12);
}

#[test]
fn a_broken_section_is_refused_with_the_cause() {
    for (text, message) in [
        ("", "three lines"),
        ("1 0\n0.5 0.1\n0 0\n", "cut short"),
        ("1 0\n0.5 0\n0 0\n1 0\n", "no area"),
        ("1 0\n1 1\n1 0\n", "no area"),
        (&DIAMOND.replace("0.5 -0.05", "0.5 ......"), "line 5 is not two numbers"),
        (&DIAMOND.replace("0.5 -0.05", "lower side"), "line 5 is not two numbers"),
        (&DIAMOND.replace("-0.05", "nan"), "line 5 is not two numbers"),
        (&DIAMOND.replacen("1.0 0.0", "1.0 (0.0013)", 1), "line 2 is not two numbers"),
        (&"1 0\n".repeat(1001), "the limit is 1000"),
    ] {
        let error = selig::parse(text).unwrap_err().to_string();
        assert!(error.contains(message), "{text:?}: {error}");
    }
}

#[test]
fn a_dat_file_takes_the_wings_place_and_is_never_written_over() {
    let folder = Folder::new();
    folder.write("d.DAT", DIAMOND);
    let solid_area = |arguments: &str, cells: f64| {
        let stats = folder.json(&format!("run {arguments} --steps 0"))["stats"].clone();
        assert!(stats["wing.force_x"].is_number() && stats.get("disc.force_x").is_none());
        cells - stats["mass"].as_f64().unwrap()
    };
    assert_near(
        solid_area("gas/wing --input d.DAT --set wing.angle=30", 300.0 * 150.0),
        0.075 * 80.0 * 80.0,
        15.0,
    );
    assert_near(solid_area("gas/wind-tunnel --input d.DAT", 320.0 * 128.0), 0.075 * 76.8 * 76.8, 15.0);
    let shapes = "[{ tool = 'inject', rect = [0, 0, 200, 200], density = 1 }, { tool = 'obstacle', name = 'wing', wing = [99, 99, 100], dat = 'd.DAT' }]";
    folder.write("a.toml", format!("sim = 'gas'\nparams = {{ fill_chance = 0 }}\nshape = {shapes}"));
    assert_near(solid_area("a.toml", 200.0 * 200.0), 750.0, 15.0);
    folder.fails("run a.toml --steps 0 --stats d.DAT", 2, "d.DAT");
    folder.fails("run powder --input d.DAT --steps 0", 2, "powder reads");
    assert_eq!(folder.read("d.DAT"), DIAMOND);
}

#[test]
fn a_sweep_of_the_wings_angle_gives_a_rising_lift_curve() {
    let folder = Folder::new();
    folder.succeeds("sweep gas/wing --set width=150 --set height=75 --vary wing.angle=-4:12:8 --steps 1200 --average 400 --output lift.csv");
    let table = folder.read("lift.csv");
    let rows: Vec<Vec<_>> = table.lines().map(|line| line.split(',').collect()).collect();
    let column = rows[0].iter().position(|name| *name == "cl").unwrap();
    let lifts: Vec<f64> = rows[1..].iter().map(|row| row[column].parse().unwrap()).collect();
    assert_eq!(rows[0][..3], ["seed", "wing.angle", "step"]);
    assert!(lifts[0] < 0.0 && lifts[1] > 0.1 && lifts[2] > lifts[1] + 0.2, "{lifts:?}");
}
