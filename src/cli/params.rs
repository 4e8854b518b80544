//! `simdeck params`: what can be set, with the target's own values as the defaults.

use anyhow::Result;
use serde_json::json;

use super::print;
use super::setup_args::TARGET_HELP;
use crate::Setup;
use crate::sims::{Domain, Param, Stage, Value};

#[derive(clap::Args)]
pub struct Args {
    #[arg(help = TARGET_HELP)]
    target: String,
    /// Print one JSON array
    #[arg(long)]
    json: bool,
}

pub fn main(args: &Args) -> Result<()> {
    let setup = Setup::target(&args.target)?;
    let mut params = Vec::from_iter(setup.kind.params);
    let shapes = setup.drawing.shapes.iter().filter_map(|paint| paint.name.as_deref());
    for param in shapes.flat_map(|part| setup.kind.part_params.iter().map(|param| param.of_part(part))) {
        if !params.contains(&param) {
            params.push(param);
        }
    }
    let params = params.into_iter().map(|param| (param, setup.params.get(param)));
    if args.json {
        return print(params.map(|(param, default)| as_json(param, &default)).collect::<serde_json::Value>());
    }
    for (param, default) in params {
        let unit = if param.unit.is_empty() { String::new() } else { format!(", in {}", param.unit) };
        let when = if param.stage == Stage::Start { "; shapes the start" } else { "" };
        print(format!(
            "{} = {default}\n    {}\n    ({}{unit}{when})",
            param.name,
            param.help,
            param.allowed()
        ))?;
    }
    Ok(())
}

fn as_json(param: &Param, default: &Value) -> serde_json::Value {
    let mut entry = json!({"name": param.name, "default": default, "help": param.help});
    match param.domain {
        Domain::Real { min, max, .. } => {
            entry["min"] = json!(min);
            entry["max"] = json!(max);
        }
        Domain::Whole { min, max, .. } => {
            entry["min"] = json!(min);
            entry["max"] = json!(max);
        }
        Domain::Switch { .. } => entry["choices"] = json!([false, true]),
        Domain::Choice(choices) | Domain::Program(choices) => entry["choices"] = json!(choices),
        Domain::File => entry["file"] = json!(true),
    }
    entry["unit"] = json!(param.unit);
    entry["live"] = json!(param.stage != Stage::Start);
    entry
}
