//! A device that cannot do all that is asked of it.

use egui::Key;
use egui_kittest::kittest::Queryable;
use simdeck::LazyGpu;
use simdeck::internals::app::Opening;
use simdeck::internals::gpu::{Gpu, Shader, Variant};

use crate::panels::Panels;
use crate::support::*;

/// A device with no other backend behind it, since a rejected one is rejected for the whole process.
fn only_device() -> Gpu {
    Gpu::on_adapter(Gpu::headless().unwrap().adapter).unwrap()
}

#[test]
fn a_shader_that_does_not_compile_leaves_the_device_to_the_others() {
    static BROKEN: Shader = Shader { name: "broken", source: "fn main(", layouts: &[] };
    let gpu = only_device();
    let refusal = gpu.kernel(&Variant::new(&BROKEN, &[])).err().unwrap().to_string();
    assert!(refusal.contains("cannot compile the shader broken"), "{refusal}");
    let mut run = simdeck::Run::new(&setup("powder", ""), &gpu.into()).unwrap();
    run.advance(3).unwrap();
    assert!(stat(&run, "sand") > 0.0);
}

#[test]
fn a_simulation_that_cannot_start_says_why_in_its_tab_and_the_others_go_on() {
    let gpu = only_device();
    gpu.device.destroy();
    let _ = gpu.wait();
    let opening = Opening { setup: setup("gas", ""), steps: None, paused: false, unsaved_folder: None };
    let mut panels = Panels::launch_on(opening, LazyGpu::from(gpu));
    panels.settle();
    panels.0.get_by_label("Gas cannot start");
    assert_eq!(panels.deck().title(), "Gas - simdeck");
    panels.press(Key::Num4);
    panels.run_until(|panels| panels.run().kind().name == "box" && panels.run().step() > 3);
    panels.press(Key::Num2);
    panels.0.get_by_label("Powder cannot start");
    panels.0.get_by_label_contains("the graphics device failed");
    let step = panels.run().step();
    panels.press(Key::R);
    panels.press(Key::Num4);
    assert!(panels.run().step() >= step && panels.deck().title() == "Box - simdeck");
}

#[test]
#[cfg(target_os = "linux")]
fn a_command_tries_each_backend_before_it_gives_up_on_a_shader() {
    use std::process::Command;
    // A copy of the program with a slip in powder's step, which no backend can compile.
    let folder = Folder::new();
    let mut program = std::fs::read(env!("CARGO_BIN_EXE_simdeck")).unwrap();
    let function = b"fn sidestep";
    let place = program.windows(function.len()).position(|bytes| bytes == function).unwrap();
    program[place] = b'!';
    // Installed by another process, since a file that this one has had open for writing may be busy.
    succeeds(Command::new("install").args([folder.write("copy", program), folder.path("simdeck")]));
    let command = |target| {
        let mut command = Command::new(folder.path("simdeck"));
        command.args(["run", target, "--steps", "1"]).env_remove("WGPU_BACKEND");
        command
    };
    let output = command("powder").env("RUST_LOG", "simdeck=error").output().unwrap();
    let errors = String::from_utf8_lossy(&output.stderr);
    assert!(errors.matches("[ERROR simdeck").count() >= 2, "it tries Vulkan and OpenGL: {errors}");
    assert!(output.status.code() == Some(1) && errors.contains("cannot compile the shader powder/step"));
    succeeds(&mut command("gas"));
}
