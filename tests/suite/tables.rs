//! Tables of particles, as people and their programs save them.

use proptest::prelude::*;

use crate::input_files::load;
use crate::support::*;

#[test]
fn a_table_reads_the_same_however_it_was_saved() {
    let clean = "x,y,vx,vy\n0.5,0.25,1,-2\n0,1,0,0\n";
    let utf16: Vec<u8> = format!("\u{feff}{clean}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    let variants = [
        "\u{feff}x,y,vx,vy\r\n0.5,0.25,1,-2\r\n0,1,0,0",
        "x,y,vx,vy\r0.5,0.25,1,-2\r0,1,0,0\r",
        "My particles\n\n X ,Y,VX,Vy\n\n0.5, 0.25,1,-2\n,,,\n0,1,0,0\n\n",
        "x;y;vx;vy\n0,5;0,25;1;−2\n0;1;0;0\n",
        "name\tvy\tvx\ty\tx\na\t-2\t1\t0.25\t5e-1\nb\t0\t0\t1\t0\n",
        "# x y vx vy\n5.0e-01 2.5e-01 1.0e+00 -2.0e+00\n  0   1   0   0 \n# the end\n",
        "# x,y,vx,vy\n0.5 0.25 1 -2\n0 1 0 0\n",
        "# x y vx vy\n0.5,0.25,1,-2\n0,1,0,0\n",
        "#,x,y,vx,vy\n#1,0.5,0.25,1,-2\n#2,0,1,0,0\n",
        "\"x\", \"y\", \"vx\", \"vy\"\n\"0.5\", \"0.25\", 1, -2\n0, 1, 0, 0\n",
        "x,y,vx,vy\n\"0,5\",\"0,25\",1,-2\n0,1,0,0\n",
        "x,y,vx,vy,note\n0.5,0.25,1,-2,\"two\nlines, of a note\"\n0,1,0,0,5\" wide\n",
    ];
    for variant in variants.map(str::as_bytes).into_iter().chain([&utf16[..]]) {
        for name in ["a.CSV", "a.tsv", "a.txt"] {
            assert_eq!(
                load("box", name, variant),
                Ok(load("box", "a.csv", clean).unwrap()),
                "{}",
                variant.escape_ascii()
            );
        }
    }
}

#[test]
fn a_mark_between_digits_is_read_only_where_the_table_shows_what_it_means() {
    let speed = |rows: &str| {
        let header = if rows.contains(';') { "x;y;vx;vy" } else { "x\ty\tvx\tvy" };
        load("box", "a.csv", format!("{header}\n{rows}"))
            .map(|state| state.get::<f64>("velocity").unwrap()[0])
    };
    for (rows, expected) in [
        ("0\t0,5\t1,250\t0", 1.25),
        ("0\t0.5\t1.250\t0", 1.25),
        ("0\t1\t1.250\t0", 1.25),
        ("0;1;1,250;0", 1.25),
        ("0;0.5;1.250;0", 1.25),
        ("0;1;1.250,5;0", 1250.5),
        ("0;1;1\u{202f}250,5;0", 1250.5),
        ("0\t1\t1,250.5\t0", 1250.5),
    ] {
        assert_eq!(speed(rows), Ok(expected), "{rows}");
    }
    for rows in
        ["0\t1\t1,250\t0", "0\t0.5\t1,250\t0", "0;0,5;1.250;0", "0;1;1.250;0\n0;0,5;0;0", "0;1;1.250;0"]
    {
        let refusal = speed(rows).unwrap_err();
        assert!(refusal.contains("line 2: `1") && refusal.contains("could mean 1.25 or 1250"), "{refusal}");
    }
}

proptest! {
    #![proptest_config(seeded(100))]

    #[test]
    fn a_stray_quote_never_drops_a_row(
        notes in prop::collection::vec(prop::sample::select(&["", "\"5 inch", "6\"", "\"a, b\"", "plain"][..]), 1..6),
        line_end in prop::sample::select(&["\n", "\r\n", "\r"][..]),
    ) {
        let rows: String = notes.iter().map(|note| format!("0,0.5,1,0,{note}{line_end}")).collect();
        match load("box", "a.csv", format!("x,y,vx,vy,note{line_end}{rows}")) {
            Ok(state) => prop_assert_eq!(state.get::<f64>("position").unwrap().len(), 2 * notes.len()),
            Err(refusal) => {
                let line = 2 + notes.iter().position(|note| *note == "\"5 inch").unwrap();
                prop_assert!(refusal.contains(&format!("line {line}: a quote")), "{}", refusal);
            }
        }
    }
}

#[test]
fn large_particles_and_a_tilted_ground_come_back_or_say_what_to_set() {
    let folder = Folder::new();
    for (scene, sim, extension) in [
        ("precipitate/bricks", "precipitate", "csv"),
        ("precipitate/bricks", "precipitate", "npz"),
        ("box/wedge", "box", "npz"),
    ] {
        folder.succeeds(&format!("run {scene} --seed 1 --steps 50 --output a.{extension}"));
        let stats = |target| {
            folder.json(&format!("run {target} --seed 2 --input a.{extension} --steps 200"))["stats"].clone()
        };
        assert_eq!(stats(sim), stats(scene), "{scene} .{extension}");
    }
    folder.succeeds("run box/wedge --seed 1 --steps 50 --output a.csv");
    folder.fails("run box --input a.csv --steps 1", 1, "set `ground_x` and `ground_y`");
}

#[test]
fn the_largest_table_that_can_be_written_is_within_the_limit_for_reading() {
    let longest_row = 4 * "-2.2250738585072014e-308,".len() as u64 + "[],[]".len() as u64;
    let count = simdeck::sims::Kind::named("box").unwrap().params.iter().find(|param| param.name == "count");
    let most = count.unwrap().limits().unwrap()[1] as u64;
    assert!(most * longest_row < simdeck::internals::formats::DATA_FILE_MEGABYTES << 20);
}
