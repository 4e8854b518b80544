//! Passes the shaders, as Metal Shading Language (MSL), through a C++ compiler.
//!
//! Metal's own compiler runs only on Apple's systems and Windows, but MSL is C++14. So clang, given the
//! stand-in for `metal_stdlib` in `include/`, finds the errors that are errors of the language itself.

use std::collections::BTreeMap;
use std::process::Command;

use naga::back::pipeline_constants::process_overrides;
use naga::back::{PipelineConstants, msl};
use naga::proc::{BoundsCheckPolicies, BoundsCheckPolicy};
use naga::valid::{Capabilities, ValidationFlags, Validator};
use rayon::prelude::*;

use crate::shader_list::every_shader;
use crate::support::*;
use crate::variants::every_variant;

const INCLUDE: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/platforms/metal/include");

/// wgpu asks for the newest version that the system has. These are macOS 11's and macOS 26's.
const LANGUAGE_VERSIONS: [(u8, u8); 2] = [(2, 3), (4, 0)];

/// Each distinct MSL text, with a description of one variant that gives it.
type Translations = BTreeMap<String, String>;

/// What `load_shader` in wgpu-hal's Metal backend passes to naga for a module from `create_shader_module`.
fn options(lang_version: (u8, u8)) -> msl::Options {
    msl::Options {
        lang_version,
        bounds_check_policies: BoundsCheckPolicies {
            index: BoundsCheckPolicy::Restrict,
            buffer: BoundsCheckPolicy::Restrict,
            image_load: BoundsCheckPolicy::Restrict,
            binding_array: BoundsCheckPolicy::Unchecked,
        },
        zero_initialize_workgroup_memory: true,
        force_loop_bounding: true,
        emit_int_div_checks: true,
        // Unlike wgpu. Slot numbers appear only in attributes, which clang ignores.
        fake_missing_bindings: true,
        ..Default::default()
    }
}

fn translate(module: &naga::Module, variants: &[PipelineConstants]) -> Translations {
    let info = Validator::new(ValidationFlags::all(), Capabilities::all()).validate(module).unwrap();
    let mut translations = Translations::new();
    for entry in &module.entry_points {
        // wgpu also has naga add code that unpacks vertex buffers. Asking for that takes a type that naga
        // does not export.
        let entry_point = Some((entry.stage, entry.name.clone()));
        let pipeline = msl::PipelineOptions { entry_point, ..Default::default() };
        for constants in variants {
            let stage = Some((entry.stage, entry.name.as_str()));
            let (module, info) = process_overrides(module, &info, stage, constants).unwrap();
            for version in LANGUAGE_VERSIONS {
                let (text, report) = msl::write_string(&module, &info, &options(version), &pipeline).unwrap();
                // naga leaves out an entry point that it cannot translate, and says so only here.
                report.entry_point_names[0].as_ref().unwrap();
                // The first line is a comment that names the version, and is often the only difference.
                let (_, code) = text.split_once('\n').unwrap();
                let description = format!("`{}` in MSL {version:?} with {constants:?}", entry.name);
                translations.entry(code.to_string()).or_insert(description);
            }
        }
    }
    translations
}

/// clang, with the stand-in compiled in advance: that takes longer than most shaders do.
struct Compiler(Folder);

impl Compiler {
    fn new() -> Self {
        let compiler = Self(Folder::new());
        let header = format!("{INCLUDE}/metal_stdlib");
        succeeds(compiler.clang().args(["-x", "c++-header", &header, "-o", "metal_stdlib.pch"]));
        compiler
    }

    fn clang(&self) -> Command {
        let mut clang = Command::new("clang++");
        clang.current_dir(self.0.path(""));
        clang.args(["-std=c++14", "-nostdinc", "-I", INCLUDE, "-ferror-limit=3"]);
        // Only errors count, and narrowing is one in Metal.
        clang.args(["-Wno-everything", "-Werror=c++11-narrowing"]);
        // Metal has no doubles: `1.0` is a float.
        clang.arg("-cl-single-precision-constant");
        // The stand-in's swizzles are `__declspec(property)`.
        clang.arg("-fdeclspec");
        clang
    }

    /// What clang says of `code`, if it refuses it.
    fn errors(&self, code: &str) -> Option<String> {
        // Two of naga's helpers differ only in address space, which the stand-in erases.
        let code = code.replace("threadgroup A *atomic_ptr", "volatile A *atomic_ptr");
        let file = tempfile::NamedTempFile::new_in(self.0.path("")).unwrap();
        std::fs::write(&file, code).unwrap();
        let mut clang = self.clang();
        clang.args(["-fsyntax-only", "-include-pch", "metal_stdlib.pch", "-x", "c++"]).arg(file.path());
        let output = clang.output().unwrap();
        if output.status.success() {
            return None;
        }
        Some(String::from_utf8_lossy(&output.stderr).into_owned())
    }

    /// The errors in one of the translations. The rest usually have the same ones.
    fn first_failure(&self, translations: &Translations) -> Option<String> {
        translations.par_iter().find_map_first(|(code, description)| {
            let errors = self.errors(code)?;
            Some(format!("{description}:\n{errors}"))
        })
    }
}

fn failure_of_sample(wgsl: &str) -> Option<String> {
    let module = naga::front::wgsl::parse_str(wgsl).unwrap();
    Compiler::new().first_failure(&translate(&module, &[PipelineConstants::default()]))
}

#[test]
fn every_variant_of_every_shader_is_valid_cpp() {
    let compiler = Compiler::new();
    let mut failures = Vec::new();
    for (shader, module) in every_shader() {
        let variants = every_variant(shader, &module);
        let translations = translate(&module, &variants);
        assert!(!translations.is_empty(), "{} has no entry point", shader.name);
        println!("{}: {} variants, {} distinct texts", shader.name, variants.len(), translations.len());
        if let Some(failure) = compiler.first_failure(&translations) {
            failures.push(format!("{}: {failure}", shader.name));
        }
    }
    assert!(failures.is_empty(), "{}", failures.join("\n"));
}

/// In C++, `&` of two bools is an int. naga puts it between braces with no cast, unless it has a name.
#[test]
fn an_and_of_bools_in_a_constructor_is_caught_and_passes_once_it_has_a_name() {
    let sample = |statements: &str| {
        format!(
            "struct Strip {{ left: u32, exists: bool }}
            fn strip_of(id: vec3<u32>) -> Strip {{ {statements} }}
            @compute @workgroup_size(1)
            fn main(@builtin(global_invocation_id) id: vec3<u32>) {{ let strip = strip_of(id); }}"
        )
    };
    let inline = sample("return Strip(id.x, (id.x < 1) & (id.y < 2) & (id.z < 3));");
    let failure = failure_of_sample(&inline).expect("clang refuses it");
    assert!(failure.contains("cannot be narrowed from type 'int' to 'bool'"), "{failure}");

    let named = sample("let exists = (id.x < 1) & (id.y < 2) & (id.z < 3); return Strip(id.x, exists);");
    assert_eq!(failure_of_sample(&named), None);
}

/// So that a new shader fails for its own faults, and not for a gap in the stand-in.
#[test]
fn the_stand_in_has_what_wgsls_builtins_need() {
    if let Some(failure) = failure_of_sample(include_str!("builtins.wgsl")) {
        panic!("{failure}");
    }
}

#[test]
fn the_stand_in_refuses_what_metal_refuses() {
    let compiler = Compiler::new();
    let errors = |statement: &str| {
        let parameters = "metal::float2 f, metal::int2 i, metal::texture2d<float, metal::access::read> t";
        compiler.errors(&format!("void test({parameters}) {{ {statement}; }}"))
    };
    assert_eq!(errors("metal::float4(f, f.yx) + t.read(metal::uint2(i))"), None);
    for statement in [
        "f = i",
        "f + i",
        "f.z",
        "metal::float4(f, 1.0)",
        "metal::max(1, 1u)",
        "as_type<float>(i)",
        "t.write(metal::float4(1.0), metal::uint2(i))",
    ] {
        assert!(errors(statement).is_some(), "{statement}");
    }
}
