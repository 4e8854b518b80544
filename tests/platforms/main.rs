//! Checks for Windows and macOS that run on Linux. `scripts/test-platforms` sets up what they need.
#![cfg(target_os = "linux")]

mod metal;
mod variants;
mod windows;

// These belong to the suite, which uses the parts that are not used here.
#[allow(dead_code)]
#[path = "../suite/desktop.rs"]
mod desktop;
#[path = "../suite/shader_list.rs"]
mod shader_list;
#[allow(dead_code)]
#[path = "../suite/support.rs"]
mod support;
