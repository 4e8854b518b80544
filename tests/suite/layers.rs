//! Each folder of `src` uses only those below it.

use std::path::{Path, PathBuf};

/// From the bottom up.
const LAYERS: [&str; 9] = ["base", "gpu", "render", "formats", "sims", "run", "documents", "app", "cli"];
/// What the crate's root exports, with the layer that it comes from.
const EXPORTS: [(&str, &str); 10] = [
    ("Error", "base"),
    ("ErrorKind", "base"),
    ("Result", "base"),
    ("geometry", "base"),
    ("random", "base"),
    ("LazyGpu", "gpu"),
    ("Overrides", "run"),
    ("Presentation", "run"),
    ("Run", "run"),
    ("Setup", "run"),
];

fn rank(name: &str) -> usize {
    let layer = EXPORTS.iter().find(|(export, _)| *export == name).map_or(name, |(_, layer)| layer);
    LAYERS.iter().position(|known| *known == layer).unwrap_or_else(|| panic!("`{name}` is in no layer"))
}

fn files_under(folder: &Path) -> Vec<PathBuf> {
    let entries = std::fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path());
    entries.flat_map(|path| if path.is_dir() { files_under(&path) } else { vec![path] }).collect()
}

/// The first name of each path in `source` that starts at the crate's root. `depth` is that of the file's module.
fn names_from_the_root(source: &str, depth: usize) -> Vec<String> {
    let code: Vec<_> = source.lines().filter(|line| !line.trim_start().starts_with("//")).collect();
    let code = code.join(" ").replace(&"super::".repeat(depth), "crate::");
    let first_name =
        |path: &str| path.trim().chars().take_while(|c| c.is_alphanumeric() || *c == '_').collect();
    let mut names = Vec::new();
    for rest in code.split("crate::").skip(1) {
        match rest.strip_prefix('{') {
            Some(group) => names.extend(group.split('}').next().unwrap().split(',').map(first_name)),
            None => names.push(first_name(rest)),
        }
    }
    names.retain(|name: &String| !name.is_empty());
    names
}

#[test]
fn the_reader_finds_each_way_to_name_a_layer() {
    let source =
        "use crate::app::Deck;\nuse crate::{Run,\n gpu};\n// crate::cli\nfn f() { super::super::sims::g() }";
    assert_eq!(names_from_the_root(source, 2), ["app", "Run", "gpu", "sims"]);
}

#[test]
fn no_folder_uses_one_above_it() {
    let src = Path::new(env!("CARGO_MANIFEST_DIR")).join("src");
    for file in files_under(&src) {
        let path = file.strip_prefix(&src).unwrap();
        if path == Path::new("lib.rs") || path == Path::new("main.rs") {
            continue;
        }
        let own_rank = rank(path.iter().next().unwrap().to_str().unwrap());
        let depth = path.iter().count() - usize::from(path.ends_with("mod.rs"));
        let source = std::fs::read_to_string(&file).unwrap();
        // An inline module is one deeper than its file, so `super` there does not reach the root.
        let depth =
            depth + usize::from(source.lines().any(|line| line.contains("mod ") && line.ends_with(" {")));
        for name in names_from_the_root(&source, depth) {
            assert!(rank(&name) <= own_rank, "{} uses `{name}`", path.display());
        }
    }
}

#[test]
fn shared_code_names_no_simulation() {
    let src = Path::new(env!("CARGO_MANIFEST_DIR")).join("src");
    for file in LAYERS
        .iter()
        .filter(|layer| !["sims", "cli"].contains(layer))
        .flat_map(|layer| files_under(&src.join(layer)))
    {
        let source = std::fs::read_to_string(&file).unwrap();
        for folder in ["gas", "powder", "precipitate", "particle_box", "pushers"] {
            assert!(!source.contains(&format!("{folder}::")), "{} names {folder}", file.display());
        }
    }
}
