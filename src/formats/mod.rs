//! The formats of the files that users bring and take away. Nothing here knows a simulation.

mod atomic;
mod draft;
mod ffmpeg;
pub mod image_size;
pub mod npy;
pub mod npz;
mod numbers;
mod paths;
pub mod pictures;
pub mod resample;
pub mod selig;
pub mod table;
pub mod video;

use std::fs::File;
use std::io::Read;
use std::path::Path;

use anyhow::{Result, anyhow, ensure};

use crate::base::error::Usage;

pub use atomic::{Completion, PendingFile, cannot_write, check_writable, has_written, write_atomically};
pub use paths::{Stream, has_extension, is_same_file};

/// The most that a scene, with all that was drawn in it, may hold.
pub const SCENE_MEGABYTES: u64 = 64;
/// The most that a map or a table of materials may hold.
pub const SMALL_FILE_MEGABYTES: u64 = 1;
/// The most that a table of particles may hold: twice what the most particles take with every digit.
pub const DATA_FILE_MEGABYTES: u64 = 4096;

/// The text of a file, as [`open_text`] gives it.
pub fn read_text(path: &Path, most_megabytes: u64) -> Result<String> {
    decode_text(open_within(path, most_megabytes)?, most_megabytes)
}

/// As [`read_text`], for a source that tells no size beforehand.
pub fn decode_text(source: impl Read, most_megabytes: u64) -> Result<String> {
    let mut text = String::new();
    decoded(source).take((most_megabytes << 20) + 1).read_to_string(&mut text)?;
    within_limit(text.len() as u64, most_megabytes).map(|()| text)
}

/// A file in UTF-8, or in UTF-16 with a byte order mark, as a stream of UTF-8.
pub fn open_text(path: &Path, most_megabytes: u64) -> Result<impl Read + use<>> {
    Ok(decoded(open_within(path, most_megabytes)?.take(most_megabytes << 20)))
}

fn open_within(path: &Path, most_megabytes: u64) -> Result<File> {
    let file = File::open(path)?;
    within_limit(file.metadata()?.len(), most_megabytes)?;
    Ok(file)
}

fn decoded(source: impl Read) -> impl Read {
    encoding_rs_io::DecodeReaderBytesBuilder::new()
        .encoding(Some(encoding_rs::UTF_8))
        .bom_override(true)
        .build(source)
}

fn within_limit(bytes: u64, most_megabytes: u64) -> Result<()> {
    ensure!(bytes <= most_megabytes << 20, "it is larger than the limit of {most_megabytes} MB");
    Ok(())
}

/// Reads TOML, with a suggestion for a key that looks like a slip.
pub fn from_toml<T: serde::de::DeserializeOwned>(text: &str) -> Result<T> {
    toml::from_str(text).map_err(|error| {
        let line = error.span().map_or(1, |span| line_at(text, span.start));
        // Serde words it as: unknown field `x`, expected one of `a`, `b`.
        let mut quoted = error.message().split('`').skip(1).step_by(2);
        match quoted.next().filter(|_| error.message().starts_with("unknown field")) {
            Some(key) => anyhow!("line {line}: {}", Usage::unknown("key", key, quoted)),
            None if error.message().contains("escape") || error.message().contains("unicode value") => {
                anyhow!("line {line}: {}. Write a path with / for \\, or in 'single quotes'", error.message())
            }
            None => anyhow!("line {line}: {}", error.message()),
        }
    })
}

/// The line, from 1, that holds a byte of `text`.
pub fn line_at(text: &str, byte: usize) -> usize {
    1 + text.bytes().take(byte).filter(|&byte| byte == b'\n').count()
}
