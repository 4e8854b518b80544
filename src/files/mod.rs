//! Reading and writing the files that users bring and take away.

mod atomic;
pub mod npy;
pub mod outputs;
pub mod pictures;
pub mod scene;
pub mod table;

use std::fs::File;
use std::io::Read;
use std::path::Path;

use anyhow::{Result, ensure};

pub use atomic::{PendingFile, write_atomically};

/// The most that a scene, a map or any other file written by hand may hold.
pub const SMALL_FILE_MEGABYTES: u64 = 16;
/// The most that a table of particles may hold.
pub const DATA_FILE_MEGABYTES: u64 = 2048;

pub fn has_extension(path: &Path, extension: &str) -> bool {
    path.extension().is_some_and(|own| own.eq_ignore_ascii_case(extension))
}

/// The text of a file in UTF-8, or in UTF-16 with a byte order mark.
pub fn read_text(path: &Path, most_megabytes: u64) -> Result<String> {
    let file = File::open(path)?;
    let limit = most_megabytes << 20;
    let check = |bytes: u64| {
        ensure!(bytes <= limit, "it is larger than the limit of {most_megabytes} MB");
        Ok(())
    };
    check(file.metadata()?.len())?;
    let mut text = String::new();
    encoding_rs_io::DecodeReaderBytes::new(file).take(limit + 1).read_to_string(&mut text)?;
    // A pipe or a device tells no size beforehand.
    check(text.len() as u64)?;
    Ok(text)
}
