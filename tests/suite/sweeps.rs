//! `simdeck sweep`.

use crate::support::*;

const SWEEP: &str = "sweep precipitate --set count=300 --vary chance=1,2.5 --vary height=20:30:10 --seeds 3 --seed 5 --steps 400 --until settled>=150";

#[test]
fn each_row_equals_what_run_gives() {
    let folder = Folder::new();
    folder.succeeds(&format!("{SWEEP} --output t.csv"));
    let table = folder.read("t.csv");
    assert_eq!(
        table.lines().next(),
        Some("seed,chance,height,step,dissolved,falling,settled,sediment_height")
    );
    assert_eq!((table.lines().count(), folder.names()), (13, vec!["t.csv".into()]));
    for row in table.lines().skip(1).map(|row| row.split(',').collect::<Vec<_>>()) {
        let settings = format!("--seed {} --set chance={} --set height={}", row[0], row[1], row[2]);
        let run = folder
            .json(&format!("run precipitate --set count=300 {settings} --steps 400 --until settled>=150"));
        let values = [&run["step"]].into_iter().chain(run["stats"].as_object().unwrap().values());
        assert_eq!(values.map(ToString::to_string).collect::<Vec<_>>(), row[3..]);
    }
}

#[test]
fn shards_counted_from_0_or_1_make_up_the_whole() {
    let folder = Folder::new();
    let rows = |shard: String| {
        folder.succeeds(&format!("{SWEEP} --shard {shard} --output t.csv"));
        folder.read("t.csv").lines().skip(1).map(String::from).collect::<Vec<_>>()
    };
    let sorted = |mut rows: Vec<String>| {
        rows.sort();
        rows
    };
    for indices in [0..5, 1..6] {
        assert_eq!(
            sorted(indices.flat_map(|index| rows(format!("{index}/5"))).collect()),
            sorted(rows("1/1".into()))
        );
    }
}

#[test]
fn a_sweep_killed_midway_resumes_to_the_same_table_and_no_other_sweep_takes_its_rows() {
    let folder = Folder::new();
    let sweep = "sweep box --set count=2000 --vary ground_x=0:1:0.1 --seeds 20 --steps 3000";
    let mut killed = folder.command(&format!("{sweep} --output a.csv")).spawn().unwrap();
    while std::fs::read_to_string(folder.path("a.csv.partial")).map_or(0, |text| text.lines().count()) < 3 {
        assert!(killed.try_wait().unwrap().is_none());
    }
    killed.kill().and_then(|()| killed.wait()).unwrap();
    assert_eq!(folder.names(), ["a.csv.partial"]);
    folder.write("a.csv.partial", folder.read("a.csv.partial") + "[219,[\"to");
    folder.fails(&format!("{sweep} --set speed=2 --output a.csv"), 1, "a different sweep");
    folder.succeeds(&format!("{sweep} --output a.csv"));
    folder.succeeds(&format!("{sweep} --output b.csv"));
    assert_eq!(folder.read("a.csv"), folder.read("b.csv"));
    assert!(folder.read("a.csv").contains("\n0,0.3,3000,"));
}

#[test]
fn a_bad_axis_is_refused_before_any_run() {
    let folder = Folder::new();
    for (vary, message) in [
        ("dt=1,-1", "`dt` must be"),
        ("dtt=1", "Did you mean"),
        ("dt=1:0:1", "STEP"),
        ("dt=1 --vary dt=2", "twice"),
    ] {
        folder.fails(&format!("sweep box --steps 1 --output a.csv --vary {vary}"), 2, message);
    }
    assert_eq!(folder.names(), [""; 0]);
}
