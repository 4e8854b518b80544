//! A snapshot. The input is what its LZ4 frame holds, since the checksum would stop nearly any other change.
#![no_main]

use std::io::{Read, Write};

use lz4_flex::frame::{FrameDecoder, FrameEncoder};
use simdeck::Setup;
use simdeck_fuzz::{accepted, run_briefly, scratch_file, seeds};

/// What comes before the frame: the magic word and the version.
const PREFIX: &[u8] = b"simdeck\0\x01\0\0\0";

libfuzzer_sys::fuzz_target!(init: seeds::write(unpacked_snapshots), |input: &[u8]| fuzz(input));

fn fuzz(input: &[u8]) {
    let mut packed = FrameEncoder::new(PREFIX.to_vec());
    packed.write_all(input).expect("memory can be written");
    let file = packed.finish().expect("memory can be written");
    if let Some(setup) = accepted(Setup::open(&scratch_file("simdeck", &file))) {
        run_briefly(setup);
    }
}

fn unpacked_snapshots() -> Vec<Vec<u8>> {
    let mut snapshots = Vec::new();
    for (_, file) in seeds::SNAPSHOTS {
        let mut contents = Vec::new();
        FrameDecoder::new(&file[PREFIX.len()..]).read_to_end(&mut contents).expect("the frame is whole");
        snapshots.push(contents);
    }
    snapshots
}
