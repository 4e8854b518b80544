//! Lists every compute kernel in every hardware shape, with every setting of its switches.

use anyhow::{Context, Result};
use simdeck::internals::gpu::{COPY, COPY_SHAPES, Shader, Shape, ShapeTable, Variant};
use simdeck::internals::render::{self, COLOUR_SHAPES};
use simdeck::sims::{KINDS, gas, powder};

static TABLES: &[&ShapeTable] =
    &[&gas::STEP_SHAPES, &gas::TOTALS_SHAPES, &powder::STEP_SHAPES, &powder::COUNT_SHAPES, &COPY_SHAPES];
const SHAPE_CONSTANTS: [&str; 3] = ["WORKGROUP_WIDTH", "WORKGROUP_HEIGHT", "STRIP_ROWS"];
/// A constant that picks one of several things, such as a view, is tried up to this.
const MOST_CHOICES: u32 = 8;

pub struct Kernel {
    pub shader: &'static Shader,
    /// None if it has only one.
    pub shape: Option<Shape>,
    /// From all switches off to all on.
    pub variants: Vec<Variant>,
}

pub fn kernels() -> Result<Vec<Kernel>> {
    let mut kernels = Vec::new();
    let shaders = KINDS.iter().flat_map(|kind| kind.shaders).chain(render::SHADERS).copied();
    for shader in shaders.chain([&COPY]) {
        let module = naga::front::wgsl::parse_str(shader.source)?;
        if module.entry_points.iter().all(|entry| entry.stage != naga::ShaderStage::Compute) {
            continue;
        }
        let settings = settings(&module);
        for shape in shapes(shader, &module)? {
            let variant = |constants: &Vec<_>| match shape {
                Some(shape) => shape.variant(shader, constants),
                None => Variant::new(shader, constants),
            };
            kernels.push(Kernel { shader, shape, variants: settings.iter().map(variant).collect() });
        }
    }
    Ok(kernels)
}

fn shapes(shader: &Shader, module: &naga::Module) -> Result<Vec<Option<Shape>>> {
    if module.overrides.iter().all(|(_, constant)| constant.name.as_deref() != Some(SHAPE_CONSTANTS[0])) {
        return Ok(vec![None]);
    }
    let colours_cells =
        module.functions.iter().any(|(_, function)| function.name.as_deref() == Some("cell_colour"));
    let table = (TABLES.iter().copied())
        .find(|table| table.shaders.iter().any(|own| own.name == shader.name))
        .or(colours_cells.then_some(&COLOUR_SHAPES))
        .with_context(|| format!("{} takes a shape, and is in no table that is listed here", shader.name))?;
    Ok(table.hardware.iter().map(|(_, shape)| Some(*shape)).collect())
}

/// Every combination of values for the constants that are neither a shape nor worked out from one.
fn settings(module: &naga::Module) -> Vec<Vec<(&'static str, f64)>> {
    let mut settings = vec![Vec::new()];
    for (_, constant) in module.overrides.iter() {
        let Some(name) = constant.name.as_deref().filter(|name| !SHAPE_CONSTANTS.contains(name)) else {
            continue;
        };
        let choices = match constant.init.map(|init| &module.global_expressions[init]) {
            Some(naga::Expression::Literal(naga::Literal::Bool(_))) => 2,
            Some(naga::Expression::Literal(_)) => MOST_CHOICES,
            _ => continue,
        };
        let name: &'static str = name.to_owned().leak();
        let mut longer = Vec::new();
        for setting in &settings {
            longer.extend((0..choices).map(|value| [&setting[..], &[(name, value.into())]].concat()));
        }
        settings = longer;
    }
    settings
}
