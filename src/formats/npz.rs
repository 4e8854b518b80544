//! NumPy's `.npz`: a zip archive of `.npy` files, stored as `savez` does or deflated as `savez_compressed` does.

use std::io::{Read, Seek, Write};

use anyhow::{Context, Result};
use zip::write::{SimpleFileOptions, StreamWriter};
use zip::{CompressionMethod, ZipArchive, ZipWriter};

use super::npy;

/// Deflate cannot do better, so an entry that claims to is lying.
const BEST_COMPRESSION: u64 = 1032;

/// Calls `visit` with each array and its name.
pub fn read(
    source: impl Read + Seek,
    mut visit: impl FnMut(&str, npy::Reader<&mut dyn Read>) -> Result<()>,
) -> Result<()> {
    let mut archive = ZipArchive::new(source).context("it is not a NumPy .npz file")?;
    for index in 0..archive.len() {
        let mut entry = archive.by_index(index)?;
        let name = String::from_utf8_lossy(entry.name_raw()).into_owned();
        let name = name.strip_suffix(".npy").unwrap_or(&name);
        let bytes = entry.size().min(entry.compressed_size().saturating_mul(BEST_COMPRESSION));
        let array = npy::Reader::new(&mut entry as &mut dyn Read, bytes);
        array.and_then(|array| visit(name, array)).with_context(|| format!("its array `{name}`"))?;
    }
    Ok(())
}

pub struct Writer<W: Write>(ZipWriter<StreamWriter<W>>);

impl<W: Write> Writer<W> {
    pub fn new(out: W) -> Self {
        Self(ZipWriter::new_stream(out))
    }

    /// Where to write the `.npy` of an array.
    pub fn start_array(&mut self, name: &str) -> Result<&mut dyn Write> {
        let options =
            SimpleFileOptions::default().compression_method(CompressionMethod::Stored).large_file(true);
        // Otherwise the archive says which system made it, and its bytes differ between them.
        let options = options.system(zip::System::Unix);
        self.0.start_file(format!("{name}.npy"), options)?;
        Ok(&mut self.0)
    }

    pub fn finish(self) -> Result<()> {
        self.0.finish()?;
        Ok(())
    }
}
