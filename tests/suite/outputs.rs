//! What a run leaves behind when it stops early, or cannot write one of its files.

use std::fs::File;
use std::time::{Duration, SystemTime};

use crate::support::*;

#[test]
fn a_late_failure_keeps_all_so_far_under_other_names() {
    let folder = Folder::new();
    folder.write("s.toml", "sim = 'box'\nparams.speed = 1000\nevent = [{ step = 5, set = { dt = 1e6 } }]");
    folder.write("s.csv", "old");
    let command = "run s.toml --steps 9 --stats s.csv --output a.simdeck";
    folder.fails(command, 1, "written, up to step 5: a.partial.simdeck, s.partial.csv");
    assert_eq!((folder.read("s.csv"), folder.read("s.partial.csv").lines().count()), ("old".into(), 6));
    assert_eq!(folder.json("run a.partial.simdeck --steps 0")["step"], 5);
    folder.fails(command, 1, "a.partial-2.simdeck, s.partial-2.csv");
}

#[test]
fn an_output_that_fails_midway_leaves_the_others_to_finish() {
    let folder = Folder::new();
    std::fs::create_dir(folder.path("2.json")).unwrap();
    let command = "run box --steps 4 --output {step}.json --output end.csv --stats s.csv";
    folder.fails(command, 1, "2.json: it is a folder\nwritten, up to step 4: end.csv, s.csv");
    assert_eq!(folder.read("s.csv").lines().count(), 6);
}

#[test]
fn the_step_at_which_until_stops_is_sampled_too() {
    let folder = Folder::new();
    let command = "run precipitate --seed 1 --steps 9999 --until settled>=100 --every 100 --stats s.tsv";
    let step = folder.json(command)["step"].to_string();
    let table = folder.read("s.tsv");
    let steps: Vec<_> = table.lines().map(|row| row.split('\t').next().unwrap()).collect();
    assert_eq!(steps, ["step", "0", &step]);
}

#[test]
fn abandoned_drafts_are_cleared_and_those_in_use_are_not() {
    let folder = Folder::new();
    let old = |name| {
        let file = File::create(folder.path(name)).unwrap();
        file.set_modified(SystemTime::now() - Duration::from_secs(7200)).unwrap();
        file
    };
    drop(old(".simdeck-Gone12"));
    drop(old(".simdeck-my-notes"));
    let in_use = old(".simdeck-InUse1");
    in_use.lock().unwrap();
    folder.write(".simdeck-Recent", "");
    folder.succeeds("run box --steps 0 --output a.csv");
    assert_eq!(folder.names(), [".simdeck-InUse1", ".simdeck-Recent", ".simdeck-my-notes", "a.csv"]);
}

#[test]
fn a_snapshot_does_not_tell_where_its_materials_lay() {
    let folder = Folder::new();
    std::fs::create_dir(folder.path("private")).unwrap();
    let materials = folder.write("private/m.toml", "[goo]\nid = 200\nkind = 'liquid'\ncolour = '#00ff00'");
    let run = start(&setup("powder/tiny", "").with("materials", materials.display()).unwrap());
    run.export(&folder.path("a.simdeck")).unwrap();
    let file = std::fs::read(folder.path("a.simdeck")).unwrap();
    let mut unpacked = Vec::new();
    std::io::copy(&mut lz4_flex::frame::FrameDecoder::new(&file[12..]), &mut unpacked).unwrap();
    let text = String::from_utf8_lossy(&unpacked);
    assert!(text.contains("m.toml") && !text.contains("private"));
    assert_eq!(folder.json("run a.simdeck --steps 0")["stats"]["goo"], 0);
}

/// As Excel holds a file: others may read it, and no more.
#[test]
#[cfg(windows)]
fn an_output_that_another_program_holds_is_found_before_the_run_or_kept_after_it() {
    use std::os::windows::fs::OpenOptionsExt;
    const FILE_SHARE_READ: u32 = 1;
    let folder = Folder::new();
    let hold = |path| File::options().read(true).share_mode(FILE_SHARE_READ).open(path).unwrap();
    let path = folder.write("a.csv", "old");
    let held = hold(&path);
    folder.fails("run box --steps 999999999999 --stats a.csv", 1, "open in another program");
    drop(held);

    let table = simdeck::internals::documents::stats_table::StatsTable::new(&path, &["mass".into()]).unwrap();
    let _held = hold(&path);
    let failure = table.finish(simdeck::internals::formats::Completion::Whole).unwrap_err();
    assert!(format!("{failure:#}").contains("a.new.csv instead"), "{failure:#}");
    assert_eq!([folder.read("a.csv"), folder.read("a.new.csv")], ["old", "step,mass\n"]);
}
