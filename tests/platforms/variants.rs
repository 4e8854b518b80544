//! Finds every set of values that a shader's overrides can be given.

use naga::back::PipelineConstants;
use naga::{BinaryOperator, Expression, Handle, Literal, Module, Override, Scalar, TypeInner};
use simdeck::internals::gpu::{Shader, Shape, ShapeTable};

use crate::shader_list::{TABLES, is_worth_checking};

/// Each of the shader's shapes, with the combinations of its other overrides' values.
pub fn every_variant(shader: &'static Shader, module: &Module) -> Vec<PipelineConstants> {
    let mut variants: Vec<PipelineConstants> = Vec::new();
    for shape in shapes(shader, module) {
        let constants = shape.variant(shader, &[]).constants;
        variants.push(constants.into_iter().map(|(name, value)| (name.to_string(), value)).collect());
    }
    if variants.is_empty() {
        variants.push(PipelineConstants::default());
    }
    for (handle, constant) in module.overrides.iter() {
        let name = constant.name.as_deref().unwrap();
        let is_set_by_shape = variants[0].contains_key(name);
        let values = values(module, handle);
        if !is_set_by_shape && !values.is_empty() {
            variants = with_each_value(&variants, name, &values);
        }
    }
    let is_switch = |constant: &&Override| module.types[constant.ty].inner == TypeInner::Scalar(Scalar::BOOL);
    let switches = module.overrides.iter().map(|(_, constant)| constant).filter(is_switch);
    let switches: Vec<_> = switches.filter_map(|switch| switch.name.as_ref()).collect();
    variants.retain(|variant| {
        let values: Vec<_> = switches.iter().filter_map(|name| variant.get(*name).copied()).collect();
        is_worth_checking(&values)
    });
    variants
}

fn with_each_value(variants: &[PipelineConstants], name: &str, values: &[f64]) -> Vec<PipelineConstants> {
    let mut combined = Vec::new();
    for variant in variants {
        for value in values {
            let mut variant = variant.clone();
            variant.insert(name.to_string(), *value);
            combined.push(variant);
        }
    }
    combined
}

/// The shapes in the tables that name the shader. A table that names none, as for colouring a grid, is for
/// all the other shaders that take a shape.
fn shapes(shader: &Shader, module: &Module) -> Vec<Shape> {
    let takes_a_shape =
        module.overrides.iter().any(|(_, own)| own.name.as_deref() == Some("WORKGROUP_WIDTH"));
    if !takes_a_shape {
        return Vec::new();
    }
    let names_it = |table: &&&ShapeTable| table.shaders.iter().any(|own| own.name == shader.name);
    let mut tables: Vec<_> = TABLES.iter().filter(names_it).collect();
    if tables.is_empty() {
        tables = TABLES.iter().filter(|table| table.shaders.is_empty()).collect();
    }
    tables.iter().flat_map(|table| table.all()).collect()
}

/// The values worth giving an override. With none, it keeps its default.
fn values(module: &Module, handle: Handle<Override>) -> Vec<f64> {
    let constant = &module.overrides[handle];
    let default = constant.init.map(|init| &module.global_expressions[init]);
    let follows_other_overrides = default.is_some_and(|default| !matches!(default, Expression::Literal(_)));
    if follows_other_overrides {
        return Vec::new();
    }
    if module.types[constant.ty].inner == TypeInner::Scalar(Scalar::BOOL) {
        return vec![0.0, 1.0];
    }
    // An integer that selects a case: each case, and one more for the last `else`.
    let mut values = integers_compared_with(module, handle);
    values.sort_by(f64::total_cmp);
    values.dedup();
    if let Some(largest) = values.last() {
        values.push(largest + 1.0);
    }
    values
}

/// Each `x` in the shader's `OVERRIDE == x` and `OVERRIDE != x`.
fn integers_compared_with(module: &Module, handle: Handle<Override>) -> Vec<f64> {
    let functions = module.functions.iter().map(|(_, function)| function);
    let entry_points = module.entry_points.iter().map(|entry| &entry.function);
    let mut integers = Vec::new();
    for function in functions.chain(entry_points) {
        for (_, expression) in function.expressions.iter() {
            if let Expression::Binary { op, left, right } = *expression
                && matches!(op, BinaryOperator::Equal | BinaryOperator::NotEqual)
                && function.expressions[left] == Expression::Override(handle)
            {
                integers.extend(integer(module, &function.expressions[right]));
            }
        }
    }
    integers
}

fn integer(module: &Module, expression: &Expression) -> Option<f64> {
    match *expression {
        Expression::Literal(Literal::U32(value)) => Some(value.into()),
        Expression::Literal(Literal::I32(value)) => Some(value.into()),
        Expression::Constant(named) => {
            integer(module, &module.global_expressions[module.constants[named].init])
        }
        _ => None,
    }
}

#[test]
fn switches_and_cases_multiply_and_other_overrides_keep_their_defaults() {
    static SAMPLE: Shader = Shader {
        name: "sample",
        source: "
            override A = false;
            override B: bool;
            override BOTH = A && B;
            override SCALE = 2.5;
            override VIEW = 0u;
            const SPEED = 3u;
            fn is_plain() -> bool { return VIEW == 0u || VIEW != SPEED; }",
        layouts: &[],
    };
    let variants = every_variant(&SAMPLE, &naga::front::wgsl::parse_str(SAMPLE.source).unwrap());
    assert_eq!(variants.len(), 2 * 2 * 3);
    assert!(variants.iter().all(|variant| variant.len() == 3));
    assert_eq!([0, 1, 2].map(|index| variants[index]["VIEW"]), [0.0, 3.0, 4.0]);
}
