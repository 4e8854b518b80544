//! Lists every compute kernel in every hardware shape, with the settings of its switches.

use anyhow::{Context, Result};
use simdeck::internals::gpu::{Shader, Shape, Variant};
use simdeck::internals::render::COLOUR_SHAPES;

use crate::shader_list::{TABLES, every_shader, is_worth_checking};

const SHAPE_CONSTANTS: [&str; 3] = ["WORKGROUP_WIDTH", "WORKGROUP_HEIGHT", "STRIP_ROWS"];
/// A constant that picks one of several things, such as a view, is tried up to this.
const MOST_CHOICES: u32 = 5;

pub struct Kernel {
    pub shader: &'static Shader,
    /// None if it has only one.
    pub shape: Option<Shape>,
    /// From all switches off to all on.
    pub variants: Vec<Variant>,
}

pub fn kernels() -> Result<Vec<Kernel>> {
    let mut kernels = Vec::new();
    for (shader, module) in every_shader() {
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

/// The combinations of values for the constants that are neither a shape nor worked out from one.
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
    settings.retain(|setting| is_worth_checking(&Vec::from_iter(setting.iter().map(|(_, value)| *value))));
    settings
}
