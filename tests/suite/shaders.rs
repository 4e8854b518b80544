//! Checks of the WGSL that need no GPU.

use std::collections::HashSet;
use std::path::Path;

use naga::back::PipelineConstants;
use naga::valid::{Capabilities, ValidationFlags, Validator};
use simdeck::internals::gpu::{BoundKernel, Shader};

use crate::shader_list::{TABLES, every_shader};

/// The texts of all the files under one of the project's folders.
fn texts_under(folder: &Path) -> Vec<String> {
    let mut texts = Vec::new();
    for entry in std::fs::read_dir(Path::new(env!("CARGO_MANIFEST_DIR")).join(folder)).unwrap() {
        let path = entry.unwrap().path();
        if path.is_dir() {
            texts.extend(texts_under(&path));
        } else {
            texts.push(String::from_utf8_lossy(&std::fs::read(path).unwrap()).into_owned());
        }
    }
    texts
}

#[test]
fn no_shader_or_shape_table_is_left_out_of_the_checks() {
    let has_entry_point = |text: &&String| text.contains("@compute") || text.contains("@vertex");
    let files = texts_under(Path::new("shaders")).iter().filter(has_entry_point).count();
    let listed: HashSet<_> = every_shader().map(|(shader, _)| shader.source).collect();
    assert_eq!(
        listed.len(),
        files,
        "a shader is missing from its `Kind`'s `shaders` or from `render::SHADERS`"
    );

    let tables = texts_under(Path::new("src")).concat().matches(": ShapeTable =").count();
    assert_eq!(TABLES.len(), tables, "a shape table is missing from `TABLES` in shader_list.rs");
}

/// Every switch off, and every switch on, in the shader's default shape and its first for hardware.
fn settings(shader: &'static Shader, module: &naga::Module) -> Vec<PipelineConstants> {
    let is_switch = |constant: &&naga::Override| {
        let init = constant.init.map(|init| &module.global_expressions[init]);
        matches!(init, Some(naga::Expression::Literal(naga::Literal::Bool(_))))
    };
    let switches: Vec<_> = module.overrides.iter().map(|(_, constant)| constant).filter(is_switch).collect();
    let mut shapes = vec![Vec::new()];
    for table in TABLES.iter().filter(|table| table.shaders.iter().any(|own| own.name == shader.name)) {
        shapes.push(table.hardware[0].1.variant(shader, &[]).constants);
    }
    let mut settings = Vec::new();
    for shape in shapes {
        for value in [0.0, 1.0] {
            let switches = switches.iter().map(|switch| (switch.name.clone().unwrap(), value));
            settings
                .push(shape.iter().map(|(name, value)| (name.to_string(), *value)).chain(switches).collect());
        }
    }
    settings
}

#[test]
fn every_shader_and_shape_is_within_the_default_limits_of_webgpu() {
    use naga::{AddressSpace, ImageClass, TypeInner};
    let limits = wgpu::Limits::default();
    for shape in TABLES.iter().flat_map(|table| table.all()) {
        assert!(shape.workgroup.element_product() <= limits.max_compute_invocations_per_workgroup, "{shape}");
    }
    for (shader, module) in every_shader() {
        let mut storage_textures = 0;
        let mut workgroup_bytes = 0;
        for (_, variable) in module.global_variables.iter() {
            match &module.types[variable.ty].inner {
                TypeInner::Image { class: ImageClass::Storage { .. }, .. } => storage_textures += 1,
                other if variable.space == AddressSpace::WorkGroup => {
                    workgroup_bytes += other.size(module.to_ctx())
                }
                _ => {}
            }
        }
        assert!(storage_textures <= limits.max_storage_textures_per_shader_stage, "{}", shader.name);
        assert!(workgroup_bytes <= limits.max_compute_workgroup_storage_size, "{}", shader.name);
    }
}

#[test]
fn every_shader_is_valid_with_no_optional_capability() {
    for (shader, module) in every_shader() {
        let outcome = Validator::new(ValidationFlags::all(), Capabilities::empty()).validate(&module);
        assert!(outcome.is_ok(), "{}: {}", shader.name, outcome.unwrap_err().emit_to_string(shader.source));
        for kernel in module.entry_points.iter().filter(|entry| entry.stage == naga::ShaderStage::Compute) {
            if kernel.workgroup_size_overrides.is_none() {
                assert_eq!(kernel.workgroup_size, BoundKernel::WORKGROUP.extend(1).to_array());
            }
        }
    }
}

#[test]
fn every_shader_translates_to_spirv_msl_hlsl_and_glsl() {
    use naga::back::{self, glsl, hlsl, msl, spv};
    for (shader, module) in every_shader() {
        let info = Validator::new(ValidationFlags::all(), Capabilities::empty()).validate(&module).unwrap();
        let settings = settings(shader, &module);
        for (entry, constants) in
            module.entry_points.iter().flat_map(|entry| settings.iter().map(move |each| (entry, each)))
        {
            let stage = Some((entry.stage, entry.name.as_str()));
            let (module, info) =
                back::pipeline_constants::process_overrides(&module, &info, stage, constants).unwrap();
            let check = |language: &str, outcome: Result<usize, String>| {
                assert!(
                    outcome.as_ref().is_ok_and(|length| *length > 50),
                    "{} to {language}: {outcome:?}",
                    shader.name
                );
            };
            check(
                "SPIR-V",
                spv::write_vec(&module, &info, &Default::default(), None)
                    .map(|words| words.len())
                    .map_err(|error| error.to_string()),
            );

            let options = msl::Options { lang_version: (2, 0), ..Default::default() };
            let translated = msl::write_string(&module, &info, &options, &Default::default());
            check("MSL", translated.map(|(text, _)| text.len()).map_err(|error| error.to_string()));

            let mut text = String::new();
            let translated = hlsl::Writer::new(&mut text, &Default::default(), &Default::default())
                .write(&module, &info, None)
                .map(drop);
            check("HLSL", translated.map(|()| text.len()).map_err(|error| error.to_string()));

            let (mut text, options) = (
                String::new(),
                glsl::Options { version: glsl::Version::new_gles(310), ..Default::default() },
            );
            let pipeline = glsl::PipelineOptions {
                shader_stage: entry.stage,
                entry_point: entry.name.clone(),
                multiview: None,
            };
            let translated =
                glsl::Writer::new(&mut text, &module, &info, &options, &pipeline, Default::default())
                    .and_then(|mut writer| writer.write());
            check("GLSL", translated.map(|_| text.len()).map_err(|error| error.to_string()));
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
