//! Links the shaders' imports, and writes `wgsl.rs`: a Rust module for each file under `shaders/`, with
//! its constants, its bindings and, if it has an entry point, its linked source.

use std::error::Error;
use std::fmt::Write;
use std::path::{Path, PathBuf};
use std::{env, fs};

use wesl::syntax::{
    Attribute, BinaryOperator, Declaration, DeclarationKind, Expression, GlobalDeclaration,
    LiteralExpression, TranslationUnit,
};
use wesl::{ManglerKind, Wesl};

type Result<T> = std::result::Result<T, Box<dyn Error>>;

fn main() {
    println!("cargo::rerun-if-changed=shaders");
    if let Err(error) = generate() {
        eprintln!("{error}");
        std::process::exit(1);
    }
}

fn generate() -> Result<()> {
    let mut rust = String::new();
    for folder in entries(Path::new("shaders"))?.iter().filter(|path| path.is_dir()) {
        writeln!(rust, "pub mod {} {{", stem(folder))?;
        for file in entries(folder)?.iter().filter(|path| path.extension() == Some("wgsl".as_ref())) {
            let items =
                items_of(file, &stem(folder)).map_err(|error| format!("{}: {error}", file.display()))?;
            writeln!(rust, "pub mod {} {{\n{items}}}", stem(file))?;
        }
        writeln!(rust, "}}")?;
    }
    fs::write(Path::new(&env::var("OUT_DIR")?).join("wgsl.rs"), rust)?;
    Ok(())
}

fn entries(folder: &Path) -> Result<Vec<PathBuf>> {
    let mut paths = Vec::new();
    for entry in fs::read_dir(folder)? {
        paths.push(entry?.path());
    }
    paths.sort();
    Ok(paths)
}

fn stem(path: &Path) -> String {
    path.file_stem().unwrap_or_default().to_string_lossy().into_owned()
}

fn items_of(file: &Path, folder: &str) -> Result<String> {
    let unit: TranslationUnit = fs::read_to_string(file)?.parse()?;
    let mut items = String::new();
    for declaration in &unit.global_declarations {
        if let GlobalDeclaration::Declaration(declaration) = declaration.node() {
            items.extend(constant(declaration));
            items.extend(binding(declaration));
        }
    }
    if unit.global_declarations.iter().any(|declaration| is_entry_point(declaration)) {
        writeln!(items, "pub const SOURCE: &str = {:?};", link(folder, &stem(file))?)?;
    }
    Ok(items)
}

fn is_entry_point(declaration: &GlobalDeclaration) -> bool {
    let GlobalDeclaration::Function(function) = declaration else { return false };
    function
        .attributes
        .iter()
        .any(|attribute| matches!(attribute.node(), Attribute::Compute | Attribute::Vertex))
}

fn link(folder: &str, name: &str) -> Result<String> {
    let mut linker = Wesl::new("shaders");
    // Rust sets overrides by name, and may set one that a kernel has no use for.
    linker.set_mangler(ManglerKind::None).use_stripping(false);
    Ok(linker.compile(&format!("package::{folder}::{name}").parse()?)?.to_string())
}

/// Only a number, or one shifted, is shared with Rust.
fn constant(declaration: &Declaration) -> Option<String> {
    if declaration.kind != DeclarationKind::Const {
        return None;
    }
    let (rust_type, value) = match declaration.initializer.as_deref()? {
        Expression::Literal(LiteralExpression::AbstractFloat(value)) => ("f64", format!("{value:?}")),
        Expression::Literal(LiteralExpression::AbstractInt(value)) => ("i32", value.to_string()),
        other => ("u32", unsigned(other)?.to_string()),
    };
    Some(format!("pub const {}: {rust_type} = {value};\n", declaration.ident))
}

fn unsigned(expression: &Expression) -> Option<u32> {
    match expression {
        Expression::Literal(LiteralExpression::U32(value)) => Some(*value),
        Expression::Binary(shift) if shift.operator == BinaryOperator::ShiftLeft => {
            unsigned(&shift.left)?.checked_shl(unsigned(&shift.right)?)
        }
        _ => None,
    }
}

fn binding(declaration: &Declaration) -> Option<String> {
    let number = declaration.attributes.iter().find_map(|attribute| match attribute.node() {
        Attribute::Binding(number) => Some(number),
        _ => None,
    })?;
    let name = declaration.ident.to_string().to_uppercase();
    Some(format!("pub const {name}: crate::gpu::Binding = crate::gpu::Binding({number});\n"))
}
