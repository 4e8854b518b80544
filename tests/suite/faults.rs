//! Faults of the machine: each ends in a message, with the old file whole and no partial one.
#![cfg(target_os = "linux")]

use std::os::unix::fs::PermissionsExt;
use std::process::{Command, Stdio};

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
        let mut command = Command::new("sh");
        command.args(["-c", &script, env!("CARGO_BIN_EXE_simdeck")]).current_dir(folder.path(""));
        fails(&mut command, 1, &format!("cannot write {name}"));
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

#[test]
fn ctrl_c_spares_the_old_file() {
    let folder = Folder::new();
    folder.write("a.csv", "old");
    let running =
        folder.command("run box --steps 999999999999 --stats a.csv").stderr(Stdio::piped()).spawn().unwrap();
    while folder.names().len() < 2 {}
    succeeds(Command::new("sh").args(["-c", &format!("kill -INT {}", running.id())]));
    let output = running.wait_with_output().unwrap();
    assert!(
        output.status.code() == Some(1) && String::from_utf8_lossy(&output.stderr).contains("interrupted")
    );
    assert_untouched(&folder, "a.csv");
}
