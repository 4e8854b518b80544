//! Damages good files at random. Each must load and run, or be refused, and never panic.
//!
//! `SIMDECK_FUZZ_SECONDS` keeps each of these going for that long.

use std::io::{Read, Write};
use std::path::Path;
use std::time::Instant;

use rand::RngExt;
use simdeck::random::Stream;
use simdeck::sims::pushers::map::Map;
use simdeck::{Run, Setup};

use crate::support::*;

const QUICK_CASES: u64 = 300;
const TRICKY: &str = "0 1 -1 2 3 19 20 127 128 255 256 1e308 -1e308 1e-320 nan inf 4294967296 18446744073709551616 0.5 \" ' , ; \n \r \t [ ] { } = é \0 null";

const TUNNEL: &str = "sim = 'gas'
params = { width = 12, height = 8, sound_speed = 0.3, gamma = 1.4, edges_x = 'tunnel', w.angle = 9, w.shift_x = 1 }
shape = [{ tool = 'obstacle', name = 'w', wing = [5, 4, 6], naca = '2430', spin = 0.1, temperature = 2 }]
probe = [{ name = 'p', at = [9, 3] }, { name = 'q', line = [1, 1, 9, 7] }]";

fn damage(bytes: &mut Vec<u8>, stream: &mut Stream) {
    let tricky: Vec<_> = TRICKY.split(' ').collect();
    for _ in 0..stream.random_range(1..=3) {
        let start = stream.random_range(0..=bytes.len());
        let end = (start + stream.random_range(0..24)).min(bytes.len());
        let token = tricky[stream.random_range(0..tricky.len())].bytes();
        let is_numeric = |byte: &&u8| byte.is_ascii_digit() || b".-".contains(byte);
        let number = start + bytes[start..].iter().take_while(|byte| !is_numeric(byte)).count();
        let number = number..number + bytes[number..].iter().take_while(is_numeric).count();
        match stream.random_range(0..12) {
            0 => bytes.truncate(start),
            1 => drop(bytes.drain(start..end)),
            2 => drop(bytes.splice(start..start, bytes[start..end].to_vec())),
            3 => drop(bytes.splice(start..start, token)),
            4..7 => bytes[start..end].iter_mut().take(1).for_each(|byte| *byte = stream.random()),
            _ => drop(bytes.splice(number, token)),
        }
    }
}

/// `open` gets each damaged file's bytes, and a path at which to put them.
fn fuzz(name: &str, samples: &[Vec<u8>], open: impl Fn(&Path, Vec<u8>) -> simdeck::Result<Setup>) {
    let seconds = std::env::var("SIMDECK_FUZZ_SECONDS").map_or(0, |seconds| seconds.parse().unwrap());
    let (folder, mut stream, began) = (Folder::new(), simdeck::random::stream(seconds), Instant::now());
    let (mut cases, mut accepted) = (0, 0);
    while cases < QUICK_CASES || began.elapsed().as_secs() < seconds {
        let mut bytes = samples[stream.random_range(0..samples.len())].clone();
        damage(&mut bytes, &mut stream);
        let attempt = || {
            let setup = open(&folder.path(name), bytes.clone())?;
            // A legal but huge world would only use up the time.
            anyhow::ensure!(
                setup.params.grid_size().is_none_or(|size| size.as_u64vec2().element_product() < 100_000)
            );
            let mut run = Run::new(&setup.with_seed(1), &GPU)?;
            run.advance(2)?;
            Ok(run.stats()?)
        };
        let outcome = std::panic::catch_unwind(std::panic::AssertUnwindSafe(attempt));
        let is_sound = outcome.is_ok() && GPU.get().unwrap().check().is_ok();
        assert!(is_sound, "case {cases}: {}", bytes.escape_ascii());
        (cases, accepted) = (cases + 1, accepted + u64::from(outcome.is_ok_and(|run| run.is_ok())));
    }
    println!("{name}: {cases} cases in {} s, {accepted} accepted", began.elapsed().as_secs());
    assert!((1..cases).contains(&accepted), "the damage should be neither always fatal nor always harmless");
}

fn written(path: &Path, bytes: Vec<u8>) -> &Path {
    std::fs::write(path, bytes).unwrap();
    path
}

fn exported(target: &str, settings: &str, name: &str) -> Vec<u8> {
    let folder = Folder::new();
    after(3, &setup(target, settings)).export(&folder.path(name)).unwrap();
    std::fs::read(folder.path(name)).unwrap()
}

#[test]
fn scenes() {
    let gas = "sim = 'gas'\nparams = { width = 9, height = 7, sound_speed = 0.3 }\nshape = [{ tool = 'emitter', disc = [2, 2, 1], density = 2, velocity = [1, 0], strength = 1 }]\nevent = [{ step = 1, set = { width = 5 }, tool = 'obstacle', line = [0, 0, 4, 4, 1] }]";
    let samples = [
        TUNNEL,
        include_str!("../stored/v1-scene.toml"),
        include_str!("../../assets/scenes/precipitate/seeding.toml"),
        gas,
    ];
    fuzz("scene.toml", &samples.map(Vec::from), |path, bytes| Setup::open(written(path, bytes)));
}

#[test]
fn snapshots() {
    // Damaged inside the checksum, which would otherwise stop nearly every case.
    let unpacked = |kind: &&simdeck::sims::Kind| {
        let file =
            std::fs::read(format!("{}/tests/stored/v1-{}.simdeck", env!("CARGO_MANIFEST_DIR"), kind.name))
                .unwrap();
        let mut contents = Vec::new();
        lz4_flex::frame::FrameDecoder::new(&file[12..]).read_to_end(&mut contents).unwrap();
        contents
    };
    fuzz("a.simdeck", &simdeck::sims::KINDS.iter().map(unpacked).collect::<Vec<_>>(), |path, bytes| {
        let mut packed = lz4_flex::frame::FrameEncoder::new(b"simdeck\0\x01\0\0\0".to_vec());
        packed.write_all(&bytes).unwrap();
        Setup::open(written(path, packed.finish().unwrap()))
    });
}

#[test]
fn the_gass_bodies_and_probes() {
    let folder = Folder::new();
    let scene = Setup::open(&folder.write("a.toml", TUNNEL)).unwrap();
    let state = after(2, &scene).state().unwrap();
    for name in ["bodies", "probes"] {
        fuzz(name, &[state.get::<u8>(name).unwrap().into()], |_, bytes| {
            scene.clone().with_state(state.clone().with(name, bytes)).with("w.angle", 30)
        });
    }
}

#[test]
fn materials() {
    let sample = "[goo]\nid = 130\nkind = 'gas'\ndensity = 2\ncolour = '#102030'\nglow = 0.5\nlifetime = 20\nbecomes = 'sand'\nreactions = [{ neighbour = ['any', 'air'], products = ['goo', 'same'], chance = 0.5 }]\n[sand]\nid = 3\ndensity = 10";
    fuzz("materials.toml", &[sample.into()], |path, bytes| {
        setup("powder/tiny", "").with("materials", written(path, bytes).display())
    });
}

#[test]
fn maps() {
    let samples: Vec<_> = (0..4).map(|seed| Map::generate(seed).to_string().into()).collect();
    fuzz("map.txt", &samples, |path, bytes| {
        setup("pushers/planner", "").with("map", written(path, bytes).display())
    });
}

#[test]
fn traces() {
    fuzz("a.trace", &[exported("pushers", "", "a.trace")], |path, bytes| Setup::open(written(path, bytes)));
}

#[test]
fn tables_and_json() {
    let samples = [
        exported("box", "count=3", "a.csv"),
        exported("precipitate", "count=5", "a.csv"),
        exported("box", "count=3", "a.json"),
    ];
    fuzz("table", &samples, |path, bytes| {
        let path = path.with_extension(if bytes.starts_with(b"{") { "json" } else { "csv" });
        setup(if bytes.starts_with(b"x,y,s") { "precipitate" } else { "box" }, "")
            .with_input(written(&path, bytes))
    });
}

#[test]
fn arrays() {
    let samples = ["gas", "powder"].map(|target| exported(target, "width=3 height=2", "a.npy"));
    fuzz("a.npy", &samples, |path, bytes| {
        setup("gas", "").with_input(written(path, bytes)).or_else(|_| setup("powder", "").with_input(path))
    });
}
