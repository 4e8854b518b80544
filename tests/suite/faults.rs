//! Faults of the machine: each ends in a message, with the old file whole and no partial one.
#![cfg(target_os = "linux")]

use std::os::unix::fs::PermissionsExt;
use std::os::unix::process::CommandExt;
use std::process::{Child, Command, Stdio};

use crate::support::*;

fn assert_untouched(folder: &Folder, name: &str) {
    assert_eq!((folder.names(), folder.read(name)), (vec![name.into()], "old".into()));
}

#[test]
fn a_full_disk_spares_the_old_file() {
    for output in [
        "--output a.csv",
        "--output a.json",
        "--output a.simdeck",
        "--output a.png",
        "--output a.gif",
        "--stats a.csv",
    ] {
        let (folder, name) = (Folder::new(), output.split(' ').next_back().unwrap());
        folder.write(name, "old");
        // A limit on file size makes writes fail as a full disk does.
        let script = format!("trap '' XFSZ; ulimit -f 8; exec \"$0\" run box --steps 300 {output}");
        fails(&mut shell(&folder, &script), 1, &format!("cannot write {name}"));
        assert_untouched(&folder, name);
    }
}

#[test]
fn a_folder_that_cannot_be_written_is_found_before_the_run() {
    Folder::new().fails("run box --steps 999999999999 --output /proc/a.csv", 1, "cannot write /proc/a.csv");
}

#[test]
fn a_missing_or_dying_ffmpeg_spares_the_old_file() {
    let (folder, programs) = (Folder::new(), Folder::new());
    folder.write("a.mp4", "old");
    let record = |message| {
        fails(folder.command("run box --steps 9 --output a.mp4").env("PATH", programs.path("")), 1, message)
    };
    record("MP4 needs ffmpeg");
    programs.write("script", "#!/bin/sh\necho no encoder >&2; exit 1");
    // Copied by another process, since a file that this one has had open for writing may be busy.
    succeeds(Command::new("cp").args([programs.path("script"), programs.path("ffmpeg")]));
    std::fs::set_permissions(programs.path("ffmpeg"), std::fs::Permissions::from_mode(0o755)).unwrap();
    record("no encoder");
    assert_untouched(&folder, "a.mp4");
}

#[test]
fn a_closed_pipe_is_a_message_and_not_a_panic() {
    for arguments in [
        "scenes",
        "params gas",
        "run box --steps 1",
        "match --red idle --blue idle --games 99999",
        "completions bash",
    ] {
        let (reader, writer) = std::io::pipe().unwrap();
        drop(reader);
        fails(Folder::new().command(arguments).stdout(writer), 1, "cannot write to standard output");
    }
}

/// Runs `script` in a shell, where `$0` is simdeck.
fn shell(folder: &Folder, script: &str) -> Command {
    let mut command = Command::new("sh");
    command.args(["-c", script, env!("CARGO_BIN_EXE_simdeck")]).current_dir(folder.path(""));
    command
}

#[test]
fn a_full_disk_under_one_output_spares_the_others() {
    let folder = Folder::new();
    let script = "trap '' XFSZ; ulimit -f 8; exec \"$0\" run box --steps 9 --output a.csv --stats s.csv";
    fails(&mut shell(&folder, script), 1, "written, up to step 9: s.csv");
    assert_eq!((folder.names(), folder.read("s.csv").lines().count()), (vec!["s.csv".into()], 11));
}

/// An endless run in a process group of its own, once it has taken some steps.
fn under_way(folder: &Folder, outputs: &str) -> (Child, Folder) {
    let samples = Folder::new();
    let mut command =
        folder.command(&format!("run box --set count=9 --steps 999999999999 --size 64x64 {outputs}"));
    command.arg("--output").arg(samples.path("{step}.json")).env("TMPDIR", samples.path(""));
    let mut running = command.process_group(0).stderr(Stdio::piped()).spawn().unwrap();
    while !samples.path("3.json").exists() {
        assert!(running.try_wait().unwrap().is_none());
    }
    (running, samples)
}

#[test]
fn ctrl_c_spares_the_old_file_and_keeps_all_so_far() {
    let folder = Folder::new();
    folder.write("a.csv", "old");
    let (running, _samples) = under_way(&folder, "--stats a.csv --output a.mp4");
    // A terminal signals the whole group.
    succeeds(&mut shell(&folder, &format!("kill -INT -{}", running.id())));
    let output = running.wait_with_output().unwrap();
    let errors = String::from_utf8_lossy(&output.stderr);
    assert!(output.status.code() == Some(1) && errors.contains("interrupted\nwritten"), "{errors}");
    assert_eq!(folder.names(), ["a.csv", "a.partial.csv", "a.partial.mp4"]);
    assert_eq!(folder.read("a.csv"), "old");
    let rows = folder.read("a.partial.csv").lines().count() - 1;
    assert_eq!(crate::videos::probe(&folder.path("a.partial.mp4")), format!("64,64,{rows}"));
}

#[test]
fn a_kill_leaves_no_draft() {
    let folder = Folder::new();
    let (mut running, _samples) = under_way(&folder, "--stats a.csv --output a.gif");
    running.kill().and_then(|()| running.wait()).unwrap();
    assert_eq!(folder.names(), [""; 0]);
}

#[test]
fn a_table_that_goes_to_a_stream_is_added_to_it() {
    let run = "\"$0\" run box --seed 1 --steps 1";
    for (script, starts) in [
        (format!("{run} --stats /dev/stdout >> log"), &["old", "step,", "0,", "1,", "{"][..]),
        (format!("{run} --stats /dev/stdout > log"), &["step,", "0,", "1,", "{"]),
        (format!("{run} --stats /dev/stdout | cat >> log"), &["old", "step,", "0,", "1,", "{"]),
        (format!("{run} --stats /dev/fd/3 3>> log"), &["old", "step,", "0,", "1,"]),
        ("\"$0\" sweep box --steps 1 --output /dev/stdout >> log".into(), &["old", "seed,", "0,1,"]),
    ] {
        let folder = Folder::new();
        folder.write("log", "old\n");
        succeeds(&mut shell(&folder, &script));
        let log = folder.read("log");
        let is_right = log.lines().zip(starts).all(|(line, start)| line.starts_with(start));
        assert!(is_right && log.lines().count() == starts.len(), "{script}: {log}");
    }
}

#[test]
fn a_world_too_large_for_the_memory_is_refused_by_name() {
    for (kilobytes, world) in [
        (2_000_000, "gas --set width=8000 --set height=8000"),
        (400_000, "box --set count=20000000"),
        (400_000, "precipitate --set count=20000000 --set width=9000 --set height=9000"),
    ] {
        let script = format!("ulimit -d {kilobytes}; exec \"$0\" run {world} --steps 1");
        fails(&mut shell(&Folder::new(), &script), 1, "memory");
    }
}
