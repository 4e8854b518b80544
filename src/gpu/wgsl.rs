//! What `build.rs` makes of `shaders/`: for each file, its constants, its bindings in capitals and,
//! if it has an entry point, its `SOURCE` with the imports linked in.

// Most of the constants are of use to WGSL alone.
#![allow(dead_code)]

include!(concat!(env!("OUT_DIR"), "/wgsl.rs"));
