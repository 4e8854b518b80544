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
