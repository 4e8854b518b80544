//! The real command: what it prints, writes and refuses.

use serde_json::json;

use crate::support::*;

#[test]
fn run_prints_one_line_of_json_and_a_seed_that_repeats_it() {
    let folder = Folder::new();
    let line = folder.succeeds("run precipitate --steps 300");
    assert_eq!(line.lines().count(), 1);
    let first: serde_json::Value = serde_json::from_str(&line).unwrap();
    assert_eq!(
        first.as_object().unwrap().keys().collect::<Vec<_>>(),
        ["sim", "seed", "step", "seconds", "stats"]
    );
    assert!(first["seed"].as_u64().unwrap() < 1 << 32);
    assert_eq!((&first["sim"], &first["step"]), (&json!("precipitate"), &json!(300)));
    assert_eq!(
        folder.json(&format!("run precipitate --steps 300 --seed {}", first["seed"]))["stats"],
        first["stats"]
    );
}

#[test]
fn stats_have_a_row_for_the_start_and_every_kth_step_and_numbered_outputs_follow_them() {
    let folder = Folder::new();
    folder
        .succeeds("run powder/tiny --steps 11 --every 5 --stats s.csv --output {step}.npy --output end.PNG");
    let table = folder.read("s.csv");
    assert!(table.starts_with("step,air,wall,stone,sand,water"));
    assert_eq!(
        table.lines().skip(1).map(|row| row.split_once(",221,0,0").unwrap().0).collect::<Vec<_>>(),
        ["0", "5", "10"]
    );
    assert_eq!(folder.names(), ["0.npy", "10.npy", "5.npy", "end.PNG", "s.csv"]);
    assert_eq!(image::image_dimensions(folder.path("end.PNG")).unwrap(), (17 * 58, 13 * 58));
}

#[test]
fn until_stops_at_the_first_step_that_meets_it() {
    let folder = Folder::new();
    let step =
        folder.json("run precipitate --seed 1 --steps 9999 --until settled>=100")["step"].as_u64().unwrap();
    let settled = |steps| stat(&after(steps, &setup("precipitate", "")), "settled");
    assert!(settled(step - 1) < 100.0 && settled(step) >= 100.0);
}

#[test]
fn each_data_format_comes_back_byte_for_byte() {
    let folder = Folder::new();
    let grids = "--set width=37 --set height=21";
    for (sim, extension, settings) in [
        ("gas", "npy", grids),
        ("powder", "npy", grids),
        ("precipitate", "csv", ""),
        ("box", "csv", ""),
        ("box", "json", "--set ground_x=0.3"),
    ] {
        folder.succeeds(&format!("run {sim} {settings} --steps 99 --output a.{extension}"));
        folder.succeeds(&format!("run {sim} --input a.{extension} --steps 0 --output b.{extension}"));
        let [a, b] =
            ["a", "b"].map(|name| std::fs::read(folder.path(&format!("{name}.{extension}"))).unwrap());
        assert!(a == b, "{sim} .{extension}");
    }
}

#[test]
fn later_settings_win() {
    let folder = Folder::new();
    folder.write("scene.toml", "sim = 'box'\nseed = 9\n[params]\ndt = 0.5\nground_y = 2");
    folder.write("in.json", r#"{"position": [[0, 0.5]], "velocity": [[1, 0]], "dt": 0.25}"#);
    for (options, dt) in [("", 0.5), ("--input in.json", 0.25), ("--set dt=0.125 --input in.json", 0.125)] {
        assert_eq!(folder.json(&format!("run scene.toml {options} --steps 1 --output out.json"))["seed"], 9);
        let written: serde_json::Value = serde_json::from_str(&folder.read("out.json")).unwrap();
        assert_eq!((&written["dt"], &written["ground"]), (&json!(dt), &json!([0.0, 2.0])));
    }
}

#[test]
fn params_scenes_info_and_bench_report() {
    let folder = Folder::new();
    let params = folder.json("params powder/tiny --json");
    let width = params.as_array().unwrap().iter().find(|param| param["name"] == "width").unwrap();
    assert_eq!([&width["default"], &width["min"], &width["max"]], [17, 1, 16384]);
    assert!(folder.succeeds("params gas").contains("edges = wrap"));
    assert!(folder.succeeds("scenes").lines().any(|line| line.starts_with("powder/tiny ")));
    assert!(folder.succeeds("info").contains("backend:"));
    let figures = folder.json("bench box --json");
    assert!(figures["steps_per_second"].as_f64() > Some(0.0) && figures["frame_ms"].as_f64() > Some(0.0));
}

#[test]
fn wrong_usage_exits_with_2_and_names_the_cause() {
    let folder = Folder::new();
    for (arguments, message) in [
        ("run gaz --steps 1", "Did you mean `gas`?"),
        ("run gas --steps 1 --set gravty=1", "Did you mean `gravity`?"),
        ("gas --set drag=2", "`drag` must be a number from 0 to 1, not `2`"),
        ("run gas --steps 1 --set wind=nan", "`wind` must be a number"),
        ("run gas --steps 1 --set width=2.5", "a whole number from 1 to 16384"),
        ("run gas --steps 1 --set edges=round", "one of wrap, walls, open"),
        ("run powder --steps 1 --set drain=1", "true or false"),
        ("run gas --steps 1 --set drag", "KEY=VALUE"),
        ("run box --steps 1 --output out.npy", "box writes .png"),
        ("run box --steps 1 --stats ./a.csv --output a.csv", "--stats ./a.csv would write over"),
        ("run box --steps 1 --stats {step}.csv", "--stats writes one table"),
        ("run box --steps 1 --every 0", "a whole number from 1"),
        ("run box --steps 1 --input in.npy", "box reads .json or .csv"),
        ("run box --steps 1 --until heat>=1", "unknown stat `heat`"),
        ("run precipitate --steps 1 --set count=99999", "can be at most 10800"),
    ] {
        folder.fails(arguments, 2, message);
    }
    assert_eq!(folder.names(), [""; 0]);
}

#[test]
fn a_failed_run_leaves_old_files_whole() {
    let folder = Folder::new();
    folder.write("s.csv", "old");
    folder.fails(
        "run box --steps 1 --stats s.csv --output missing/{step}.csv",
        1,
        "the folder missing does not exist",
    );
    assert_eq!((folder.names(), folder.read("s.csv")), (vec!["s.csv".into()], "old".into()));
}

#[test]
fn with_no_adapter_the_cpu_simulations_run_and_the_rest_say_what_to_install() {
    let folder = Folder::new();
    let without_adapter = |arguments| {
        let mut command = folder.command(arguments);
        command.env("WGPU_BACKEND", "noop");
        command
    };
    for arguments in ["run gas --steps 1", "info", "run box --steps 1 --output a.png"] {
        fails(&mut without_adapter(arguments), 1, "mesa-vulkan-drivers");
    }
    for arguments in ["run box --steps 5", "run precipitate --steps 5", "run pushers --steps 5"] {
        assert!(succeeds(&mut without_adapter(arguments)).contains("\"step\":5"));
    }
}

#[test]
fn rust_log_shows_wgpus_messages() {
    let errors = |level| Folder::new().command("info").env("RUST_LOG", level).output().unwrap().stderr;
    assert!(String::from_utf8_lossy(&errors("debug")).contains("wgpu_"));
    assert!(!String::from_utf8_lossy(&errors("off")).contains("wgpu_"));
}

#[test]
#[cfg(target_os = "linux")]
fn with_no_display_the_window_says_so() {
    Folder::new().fails("gas", 1, "no display");
}
