//! Snapshots: a whole run at one step. `docs/files.md` gives the format.

use std::collections::BTreeMap;
use std::fs::File;
use std::io::{BufRead, BufReader, Read, Write};
use std::path::Path;

use anyhow::{Context, Result, bail, ensure};
use bytemuck::Pod;
use lz4_flex::frame::{BlockSize, FrameDecoder, FrameEncoder, FrameInfo};
use serde::{Deserialize, Serialize};

use super::scene;
use crate::base::job;
use crate::base::memory;
use crate::formats::{SCENE_MEGABYTES, write_atomically};
use crate::run::Setup;
use crate::sims::{Domain, Element, State, Value};

pub const EXTENSION: &str = "simdeck";
const MAGIC: &[u8; 8] = b"simdeck\0";
const VERSION: u32 = 1;
/// What the largest gas, with dye and obstacles, comes to.
const MOST_BYTES: u64 = 8 << 30;
/// LZ4 cannot do better, so a file that claims to is cut short or lying.
const BEST_COMPRESSION: u64 = 256;
/// Progress is reported after this much.
const PIECE_BYTES: usize = 1 << 20;
const DAMAGED: &str = "it is damaged or cut short";

const _: () = assert!(cfg!(target_endian = "little"), "arrays are stored as they lie in memory");

#[derive(Serialize, Deserialize)]
struct Header {
    scene: String,
    step: u64,
    edits_this_step: u64,
    /// What the files that parameters name held.
    files: BTreeMap<String, String>,
    arrays: Vec<ArrayHeader>,
}

#[derive(Serialize, Deserialize)]
struct ArrayHeader {
    name: String,
    r#type: String,
    bytes: u64,
}

/// `setup` is one that [`crate::Run::snapshot`] gave.
pub fn write(path: &Path, setup: &Setup) -> Result<()> {
    let resume = setup.resume().context("only a run's snapshot can be saved")?;
    let state = &resume.state;
    let files = setup
        .kind
        .params
        .iter()
        .filter_map(|param| Some((param.name.into(), setup.params.file_text(param)?.into())));
    let describe = |(name, array): (&str, &crate::sims::Array)| ArrayHeader {
        name: name.into(),
        r#type: array.type_name().into(),
        bytes: array.bytes().len() as u64,
    };
    let header = serde_json::to_string(&Header {
        scene: scene::to_text(&without_folders(setup)?)?,
        step: resume.step,
        edits_this_step: resume.edits_this_step,
        files: files.collect(),
        arrays: state.arrays().map(describe).collect(),
    })?;
    write_atomically(path, |out| {
        let fits = (header.len() as u64) < SCENE_MEGABYTES << 20 && state.bytes() as u64 <= MOST_BYTES;
        ensure!(fits, "it would be larger than a snapshot may be, and so could not be opened again");
        out.write_all(&[&MAGIC[..], &VERSION.to_le_bytes()].concat())?;
        let mut packed = FrameEncoder::with_frame_info(
            FrameInfo::new().block_size(BlockSize::Max256KB).content_checksum(true),
            out,
        );
        writeln!(packed, "{header}")?;
        let mut written = 0;
        for piece in state.arrays().flat_map(|(_, array)| array.bytes().chunks(PIECE_BYTES)) {
            job::report("Writing", written, state.bytes())?;
            packed.write_all(piece)?;
            written += piece.len();
        }
        packed.finish()?;
        Ok(())
    })
}

/// A snapshot carries its files' text, so where they lay would only tell of its maker's folders.
fn without_folders(setup: &Setup) -> Result<Setup> {
    let mut setup = setup.clone();
    for param in setup.kind.params.iter().filter(|param| matches!(param.domain, Domain::File)) {
        let path = setup.params.text(param);
        // Either separator, since the path may have come in a snapshot from another system.
        let name = path.rsplit(['/', '\\']).next().unwrap_or_default();
        setup.params.set(param.name, &Value::Text(name.into()))?;
    }
    Ok(setup)
}

pub fn read(path: &Path) -> Result<Setup> {
    let mut file = BufReader::new(File::open(path)?);
    let file_bytes = file.get_ref().metadata()?.len();
    let (mut magic, mut version) = ([0; 8], [0; 4]);
    ensure!(
        file.read_exact(&mut magic).and(file.read_exact(&mut version)).is_ok() && magic == *MAGIC,
        "it is not a simdeck snapshot"
    );
    let version = u32::from_le_bytes(version);
    ensure!(
        version == VERSION,
        "it is a version {version} snapshot, and this simdeck reads version {VERSION}"
    );

    let mut packed = FrameDecoder::new(Unfinished(file));
    let mut line = String::new();
    (&mut packed).take(SCENE_MEGABYTES << 20).read_line(&mut line).context(DAMAGED)?;
    let header: Header = serde_json::from_str(&line).context(DAMAGED)?;
    let claimed = header.arrays.iter().fold(0, |sum: u64, array| sum.saturating_add(array.bytes));
    ensure!(
        claimed <= MOST_BYTES,
        "it claims to hold {claimed} bytes, and the limit is {} GiB",
        MOST_BYTES >> 30
    );
    ensure!(claimed / BEST_COMPRESSION <= file_bytes, "{DAMAGED}: it claims to hold {claimed} bytes");
    ensure!(header.step.max(header.edits_this_step) < 1 << 53, "{DAMAGED}: its step is {}", header.step);

    let mut state = State::default();
    for array in &header.arrays {
        state = match array.r#type.as_str() {
            "u8" => read_array::<u8>(state, array, &mut packed),
            "u32" => read_array::<u32>(state, array, &mut packed),
            "u64" => read_array::<u64>(state, array, &mut packed),
            "f32" => read_array::<f32>(state, array, &mut packed),
            "f64" => read_array::<f64>(state, array, &mut packed),
            other => bail!("its array `{}` has the unknown type {other}", array.name),
        }?;
    }
    // Reading to the end is what checks the checksum.
    ensure!(packed.read(&mut [0]).context(DAMAGED)? == 0, "{DAMAGED}: it holds more than it says");

    let mut setup = scene::parse(&header.scene, None)?;
    for param in setup.kind.params.iter().filter(|param| matches!(param.domain, Domain::File)) {
        // Even a file that is missing from the snapshot must not be looked for on this machine.
        if !setup.params.text(param).is_empty() {
            setup.params.set_file_text(param, header.files.get(param.name).context(DAMAGED)?);
        }
    }
    Ok(setup.resuming(state.into(), header.step, header.edits_this_step))
}

fn read_array<T: Element + Pod>(state: State, array: &ArrayHeader, packed: &mut impl Read) -> Result<State> {
    let mut values = memory::zeroed::<T>(array.bytes as usize / size_of::<T>())?;
    for (index, piece) in bytemuck::cast_slice_mut(&mut values).chunks_mut(PIECE_BYTES).enumerate() {
        job::report("Reading", index * PIECE_BYTES, array.bytes as usize)?;
        packed.read_exact(piece).context(DAMAGED)?;
    }
    Ok(state.with(&array.name, values))
}

/// The decoder takes a file that stops between two blocks for a finished one. This makes that an error.
struct Unfinished<R>(R);

impl<R: Read> Read for Unfinished<R> {
    fn read(&mut self, buffer: &mut [u8]) -> std::io::Result<usize> {
        match self.0.read(buffer)? {
            0 if !buffer.is_empty() => Err(std::io::Error::other("the file ends early")),
            count => Ok(count),
        }
    }
}
