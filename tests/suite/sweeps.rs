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
        let table = folder.read("t.csv");
        std::fs::remove_file(folder.path("t.csv")).unwrap();
        table.lines().skip(1).map(String::from).collect::<Vec<_>>()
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
    // By its size, since on Windows a locked file cannot be read.
    while folder.path("a.csv.partial").metadata().map_or(0, |journal| journal.len()) < 250 {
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
        ("trails=1,2", "no effect"),
        ("dt=1 --until heat>=1", "unknown stat"),
    ] {
        folder.fails(&format!("sweep box --steps 1 --output a.csv --vary {vary}"), 2, message);
    }
    assert_eq!(folder.names(), [""; 0]);
}

#[test]
fn what_only_shapes_a_random_start_cannot_be_varied_over_a_file() {
    let folder = Folder::new();
    for (sim, vary) in [("box", "speed=1,5"), ("gas", "max_speed=1,2")] {
        folder.succeeds(&format!("run {sim} --steps 0 --output a.npz"));
        folder.fails(
            &format!("sweep {sim} --input a.npz --vary {vary} --steps 1 --output t.csv"),
            2,
            "no effect",
        );
    }
}

#[test]
fn a_shard_replaces_its_own_table_and_never_anothers() {
    let folder = Folder::new();
    for _ in 0..2 {
        folder.succeeds(&format!("{SWEEP} --shard 1/2 --output t.csv"));
    }
    let first = folder.read("t.csv");
    folder.fails(&format!("{SWEEP} --shard 2/2 --output t.csv"), 2, "another shard's rows");
    assert_eq!((folder.names(), folder.read("t.csv")), (vec!["t.csv".into()], first));
}

#[test]
fn a_run_that_cannot_start_is_marked_and_the_rest_are_done() {
    let folder = Folder::new();
    let sweep = "sweep precipitate --vary height=90,10,60 --steps 3 --output t.csv";
    folder.fails(sweep, 1, "at seed=0 height=10: 1500 particles of 1×1 do not fit");
    let rows: Vec<_> =
        csv::Reader::from_path(folder.path("t.csv")).unwrap().records().map(Result::unwrap).collect();
    assert_eq!([&rows[0][2], &rows[1][2][..7], &rows[1][3], &rows[2][2]], ["3", "failed:", "", "3"]);
    assert_eq!(folder.names(), ["t.csv"]);
}

#[test]
#[cfg(unix)]
fn an_outside_bots_fault_is_in_the_table_and_its_games_go_one_at_a_time() {
    let folder = Folder::new();
    // The folder is there for as long as a bot of another game is running.
    folder.write("bot", "mkdir busy 2>/dev/null || touch crowded; sleep 0.2; rmdir busy");
    let mut sweep = folder.command("sweep pushers --seeds 3 --steps 900 --output t.csv");
    fails(sweep.args(["--set", "red=exec:sh bot"]), 0, "at seed=2: red missed 900 turns, and died");
    let table = folder.read("t.csv");
    assert!(table.lines().next().unwrap().ends_with(",blue_markers,fault"));
    assert_eq!(table.matches("died or closed its output").count(), 3);
    assert_eq!(folder.names(), ["bot", "t.csv"]);
}

#[test]
#[cfg(target_os = "linux")]
fn the_manuals_sweep_over_gnu_parallel_joins_into_the_whole_table() {
    let blocks = include_str!("../../docs/sweeps.md").split("```").skip(1).step_by(2);
    let scripts: Vec<_> = blocks.filter_map(|block| block.strip_prefix("sh\n")).collect();
    let folder = Folder::new();
    let programs = std::path::Path::new(env!("CARGO_BIN_EXE_simdeck")).parent().unwrap();
    let path = format!("{}:{}", programs.display(), std::env::var("PATH").unwrap());
    let rows_after = |words: &[&str]| {
        for word in words {
            let script = scripts.iter().find(|script| script.starts_with(word)).unwrap();
            let mut shell = std::process::Command::new("sh");
            succeeds(
                shell
                    .args(["-ec", script])
                    .current_dir(folder.path(""))
                    .env("PATH", &path)
                    .env("HOME", folder.path("")),
            );
        }
        let mut rows: Vec<_> = folder.read("settling.csv").lines().map(String::from).collect();
        std::fs::remove_file(folder.path("settling.csv")).unwrap();
        rows[1..].sort();
        rows
    };
    let whole = rows_after(&["simdeck sweep"]);
    assert_eq!(whole.len(), 1 + 3 * 3 * 5);
    assert_eq!(rows_after(&["parallel", "awk"]), whole);
}
