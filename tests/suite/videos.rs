//! Pictures at any size, GIF and MP4.

use std::path::Path;
use std::process::Command;

use crate::support::*;

/// As `width,height,frames`.
pub fn probe(path: &Path) -> String {
    let options = "-v error -count_frames -show_entries stream=width,height,nb_read_frames -of csv=p=0";
    succeeds(Command::new("ffprobe").args(options.split(' ')).arg(path)).trim().into()
}

#[test]
fn a_video_has_a_frame_for_the_start_and_every_kth_step() {
    let folder = Folder::new();
    folder.succeeds("run powder --steps 23 --every 5 --size 121x91 --output a.gif --output=-b:c.mp4");
    assert_eq!([probe(&folder.path("a.gif")), probe(&folder.path("-b:c.mp4"))], ["121,91,5", "122,92,5"]);
}

#[test]
fn a_picture_can_be_much_larger_than_a_window() {
    let folder = Folder::new();
    folder.succeeds("run pushers --steps 0 --size 5001x3000 --output a.png");
    assert_eq!(image::image_dimensions(folder.path("a.png")).unwrap(), (5001, 3000));
    folder.fails("run pushers --steps 0 --size 99999x10 --output a.png", 1, "choose a smaller size");
}

/// The first frame's pixels, decoded with BT.709's matrix whatever the file says, as players do.
fn first_frame(path: &Path) -> Vec<u8> {
    let options =
        "-vf scale=in_color_matrix=bt709:flags=accurate_rnd -frames:v 1 -f rawvideo -pix_fmt rgb24 -";
    Command::new("ffmpeg")
        .args(["-v", "error", "-i"])
        .arg(path)
        .args(options.split(' '))
        .output()
        .unwrap()
        .stdout
}

#[test]
fn an_mp4_is_tagged_bt709_and_keeps_its_colours_to_the_last_odd_line() {
    let folder = Folder::new();
    let scene = "sim = 'gas'\nparams = { fill_chance = 0, width = 33, height = 21 }\nshape = [{ tool = 'inject', rect = [0, 0, 33, 21], density = 3 }]";
    folder.write("s.toml", scene);
    folder.succeeds("run s.toml --steps 1 --size 33x21 --output a.mp4");
    let options = "-v error -show_entries stream=color_space,color_primaries,color_transfer -of csv=p=0";
    let tags = succeeds(Command::new("ffprobe").args(options.split(' ')).arg(folder.path("a.mp4")));
    assert_eq!(tags.trim(), "bt709,bt709,bt709");
    let frame = first_frame(&folder.path("a.mp4"));
    assert_eq!(frame.len(), 34 * 22 * 3);
    for pixel in frame.chunks(3) {
        assert!(
            pixel.iter().zip([255, 115, 1]).all(|(level, wanted)| level.abs_diff(wanted) <= 4),
            "{pixel:?}"
        );
    }
}

#[test]
#[cfg(unix)]
fn an_mp4_is_still_sharp_without_libx264() {
    let (folder, programs) = (Folder::new(), Folder::new());
    // The real ffmpeg, with the encoder that it falls back on.
    programs.write(
        "script",
        "#!/bin/sh\nPATH=${PATH#*:} exec ffmpeg $(echo \"$@\" | sed 's/-f mp4/-c:v mpeg4 -f mp4/')",
    );
    succeeds(Command::new("install").args([programs.path("script"), programs.path("ffmpeg")]));
    let path = format!("{}:{}", programs.path("").display(), std::env::var("PATH").unwrap());
    succeeds(
        folder
            .command("run gas --seed 1 --steps 40 --size 800x800 --output a.mp4 --output a.png")
            .env("PATH", path),
    );
    let options = "-v error -i a.mp4 -update 1 last.png";
    succeeds(Command::new("ffmpeg").args(options.split(' ')).current_dir(folder.path("")));
    let [shown, original] =
        ["last.png", "a.png"].map(|name| image::open(folder.path(name)).unwrap().into_luma8());
    let error: u64 = shown.iter().zip(original.iter()).map(|(a, b)| u64::from(a.abs_diff(*b))).sum();
    assert!(error < 4 * 800 * 800, "the mean error is {}", error as f64 / 640_000.0);
}
