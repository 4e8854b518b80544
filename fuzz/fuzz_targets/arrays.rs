//! NumPy's `.npy` and `.npz`.
#![no_main]

use std::io::{Cursor, Read, Write};

use simdeck_fuzz::{pick, picking, seeds, start_from};
use zip::result::ZipResult;
use zip::write::SimpleFileOptions;
use zip::{CompressionMethod, ZipArchive, ZipWriter};

#[derive(Clone, Copy, PartialEq)]
enum Form {
    Npy,
    Npz,
    /// The members of an `.npz`, still to be zipped. In a whole one, checksums stop most changes to them.
    Members,
}

const FORMATS: [(&str, Form); 12] = [
    ("gas", Form::Npy),
    ("powder", Form::Npy),
    ("box", Form::Npz),
    ("gas", Form::Npz),
    ("powder", Form::Npz),
    ("precipitate", Form::Npz),
    ("pushers", Form::Npz),
    ("box", Form::Members),
    ("gas", Form::Members),
    ("powder", Form::Members),
    ("precipitate", Form::Members),
    ("pushers", Form::Members),
];

/// Ends a member's name, and then its contents.
const SEPARATOR: &[u8] = b"\n====\n";

libfuzzer_sys::fuzz_target!(init: seeds::write(arrays), |input: &[u8]| fuzz(input));

fn fuzz(input: &[u8]) {
    let Some(((simulation, form), bytes)) = pick(&FORMATS, input) else { return };
    match form {
        Form::Npy => start_from(simulation, "npy", bytes),
        Form::Npz => start_from(simulation, "npz", bytes),
        Form::Members => {
            // The writer refuses a name that comes twice.
            if let Ok(archive) = zipped(bytes) {
                start_from(simulation, "npz", &archive);
            }
        }
    }
}

/// What comes before the first separator, and what comes after it.
fn split(bytes: &[u8]) -> Option<(&[u8], &[u8])> {
    let start = bytes.windows(SEPARATOR.len()).position(|window| window == SEPARATOR)?;
    Some((&bytes[..start], &bytes[start + SEPARATOR.len()..]))
}

fn zipped(mut members: &[u8]) -> ZipResult<Vec<u8>> {
    let options = SimpleFileOptions::default().compression_method(CompressionMethod::Stored);
    let mut archive = ZipWriter::new(Cursor::new(Vec::new()));
    while let Some((name, after_name)) = split(members)
        && let Some((contents, rest)) = split(after_name)
    {
        archive.start_file(String::from_utf8_lossy(name), options)?;
        archive.write_all(contents)?;
        members = rest;
    }
    Ok(archive.finish()?.into_inner())
}

fn unzipped(archive: &[u8]) -> ZipResult<Vec<u8>> {
    let mut archive = ZipArchive::new(Cursor::new(archive))?;
    let mut members = Vec::new();
    for index in 0..archive.len() {
        let mut member = archive.by_index(index)?;
        members.extend(member.name_raw());
        members.extend(SEPARATOR);
        member.read_to_end(&mut members)?;
        members.extend(SEPARATOR);
    }
    Ok(members)
}

fn arrays() -> Vec<Vec<u8>> {
    let mut archives = vec![
        ("gas", include_bytes!("../../tests/numpy/savez-gas.npz").to_vec()),
        ("box", include_bytes!("../../tests/numpy/savez_compressed-box.npz").to_vec()),
    ];
    for (simulation, _) in seeds::SNAPSHOTS {
        archives.push((simulation, seeds::exported(simulation, "npz")));
    }

    let mut inputs = Vec::new();
    for (simulation, archive) in archives {
        let members = unzipped(&archive).expect("the archive is whole");
        inputs.push(picking(&FORMATS, (simulation, Form::Npz), &archive));
        inputs.push(picking(&FORMATS, (simulation, Form::Members), &members));
    }
    for simulation in ["gas", "powder"] {
        inputs.push(picking(&FORMATS, (simulation, Form::Npy), &seeds::exported(simulation, "npy")));
    }
    inputs
}
