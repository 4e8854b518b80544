//! Checks of the WGSL that need no GPU.

use naga::valid::{Capabilities, ValidationFlags, Validator};
use simdeck::gpu::Shader;
use simdeck::sims::KINDS;

fn every_shader() -> impl Iterator<Item = (&'static Shader, naga::Module)> {
    let shaders = KINDS
        .iter()
        .flat_map(|kind| kind.shaders)
        .chain(simdeck::render::SHADERS)
        .copied()
        .chain([&simdeck::gpu::COPY]);
    shaders.map(|shader| match naga::front::wgsl::parse_str(shader.source) {
        Ok(module) => (shader, module),
        Err(error) => panic!("{}: {}", shader.name, error.emit_to_string(shader.source)),
    })
}

#[test]
fn every_shader_is_valid_with_no_optional_capability() {
    for (shader, module) in every_shader() {
        let outcome = Validator::new(ValidationFlags::all(), Capabilities::empty()).validate(&module);
        assert!(outcome.is_ok(), "{}: {}", shader.name, outcome.unwrap_err().emit_to_string(shader.source));
        for kernel in module.entry_points.iter().filter(|entry| entry.stage == naga::ShaderStage::Compute) {
            assert_eq!(kernel.workgroup_size, simdeck::gpu::BoundKernel::WORKGROUP.extend(1).to_array());
        }
    }
}

#[test]
fn rust_structs_lie_as_their_wgsl_twins_do() {
    let mut checked = 0;
    for (shader, module) in every_shader() {
        for layout in shader.layouts {
            let (_, twin) =
                module.types.iter().find(|(_, twin)| twin.name.as_deref() == Some(layout.name)).unwrap();
            let naga::TypeInner::Struct { members, span } = &twin.inner else {
                panic!("{} is no struct", layout.name)
            };
            let offsets: Vec<_> = members
                .iter()
                .map(|member| (member.name.as_deref().unwrap(), member.offset as usize))
                .collect();
            assert_eq!((layout.offsets, layout.size), (&offsets[..], *span as usize), "{}", layout.name);
            checked += 1;
        }
    }
    assert!(checked >= 5);
}
