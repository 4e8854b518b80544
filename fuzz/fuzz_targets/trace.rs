//! A pushers trace, plain or gzipped, which is then watched and written out again.
#![no_main]

use simdeck::Setup;
use simdeck::sims::pushers::Record;
use simdeck_fuzz::{accepted, run_briefly, scratch_file, scratch_path, seeds};

libfuzzer_sys::fuzz_target!(init: seeds::write(traces), |input: &[u8]| fuzz(input));

fn fuzz(input: &[u8]) {
    let path = scratch_file("trace", input);
    let Some(record) = accepted(Record::read_trace(&path)) else { return };
    record.write_trace(&mut std::io::sink()).expect("a sink takes anything");
    if let Some(setup) = accepted(Setup::open(&path)) {
        run_briefly(setup);
    }
}

fn traces() -> Vec<Vec<u8>> {
    let mut traces = Vec::new();
    for (map, turns) in seeds::maps().into_iter().zip([2, 1, 0]) {
        let record = seeds::opening(map, turns);
        for extension in ["trace", "gz"] {
            let path = scratch_path(extension);
            record.save_trace(&path).expect("the trace can be written");
            traces.push(std::fs::read(path).expect("the trace can be read"));
        }
    }
    traces
}
