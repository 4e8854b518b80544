//! Scenes: short TOML files that say how a run starts.

use std::collections::BTreeMap;
use std::path::Path;

use anyhow::{Context, Result, anyhow, bail, ensure};
use glam::{DVec2, dvec2};

use crate::Setup;
use crate::geometry::{Rect, Shape};
use crate::render::Colour;
use crate::sims::{Domain, Kind, Paint, Params, Value};

const VERSION: u32 = 1;
pub const STEPS_PER_SECOND: std::ops::RangeInclusive<f64> = 0.1..=100_000.0;
/// Far beyond any grid, and small enough that no arithmetic on a shape overflows.
const MAX_COORDINATE: f64 = 1e6;

#[derive(serde::Deserialize)]
#[serde(deny_unknown_fields)]
struct SceneFile {
    version: Option<u32>,
    sim: String,
    #[serde(default)]
    description: String,
    seed: Option<u64>,
    steps_per_second: Option<f64>,
    pause_at: Option<u64>,
    #[serde(default)]
    params: BTreeMap<String, Value>,
    #[serde(default)]
    view: BTreeMap<String, Value>,
    #[serde(default)]
    shape: Vec<ShapeEntry>,
}

#[derive(serde::Deserialize)]
#[serde(deny_unknown_fields)]
struct ShapeEntry {
    tool: String,
    rect: Option<[f64; 4]>,
    disc: Option<[f64; 3]>,
    line: Option<[f64; 5]>,
    polygon: Option<Vec<[f64; 2]>>,
    #[serde(default)]
    velocity: [f64; 2],
    density: Option<f64>,
    colour: Option<Colour>,
    strength: Option<f64>,
    replace: Option<String>,
}

pub fn read(path: &Path) -> Result<Setup> {
    let name = path.display().to_string();
    let parsed = super::read_text(path, super::SMALL_FILE_MEGABYTES)
        .and_then(|text| parse(&name, &text, path.parent().unwrap_or(Path::new(""))));
    // Flattened, since a mistake in a file is not wrong usage of the command.
    parsed.map_err(|error| anyhow!("cannot read {name}: {error:#}"))
}

/// Paths in the scene are relative to `folder`.
pub fn parse(name: &str, text: &str, folder: &Path) -> Result<Setup> {
    let file: SceneFile = toml::from_str(text)?;
    let version = file.version.unwrap_or(VERSION);
    ensure!(version == VERSION, "it is a version {version} scene, and this simdeck reads version {VERSION}");
    let kind = Kind::named(&file.sim)?;

    let mut params = Params::new(kind.params);
    for (key, value) in file.params.iter().chain(&file.view) {
        match (params.find(key)?.domain, value) {
            (Domain::File, Value::Text(path)) if !path.is_empty() => {
                params.set(key, &Value::Text(folder.join(path).display().to_string()))?;
            }
            _ => params.set(key, value)?,
        }
    }
    let shapes = file.shape.into_iter().enumerate();
    let shapes = shapes.map(|(index, entry)| entry.paint().with_context(|| format!("shape {}", index + 1)));

    let mut setup = Setup::new(kind, name, params, shapes.collect::<Result<_>>()?);
    setup.description = file.description;
    setup.seed = file.seed;
    setup.pause_at = file.pause_at;
    if let Some(pace) = file.steps_per_second {
        let (least, most) = STEPS_PER_SECOND.into_inner();
        ensure!(
            STEPS_PER_SECOND.contains(&pace),
            "`steps_per_second` must be from {least} to {most}, not {pace}"
        );
        setup.steps_per_second = pace;
    }
    Ok(setup)
}

impl ShapeEntry {
    fn paint(self) -> Result<Paint> {
        let corners = self.polygon.iter().flatten().flatten();
        let numbers =
            (self.rect.iter().flatten().chain(self.disc.iter().flatten()).chain(self.line.iter().flatten()))
                .chain(corners.chain(&self.velocity).chain(&self.density));
        for number in numbers {
            ensure!(number.abs() <= MAX_COORDINATE, "{number} is not a number within ±{MAX_COORDINATE}");
        }
        let stroke = |from, to, radius: f64| {
            ensure!(radius > 0.0, "the radius must be above 0, not {radius}");
            Ok(Shape::Stroke { from, to, radius })
        };
        let shape = match (self.rect, self.disc, self.line, self.polygon) {
            (Some([x0, y0, x1, y1]), None, None, None) => {
                Shape::Rect(Rect::around([dvec2(x0, y0), dvec2(x1, y1)]))
            }
            (None, Some([x, y, radius]), None, None) => stroke(dvec2(x, y), dvec2(x, y), radius)?,
            (None, None, Some([x0, y0, x1, y1, radius]), None) => {
                stroke(dvec2(x0, y0), dvec2(x1, y1), radius)?
            }
            (None, None, None, Some(corners)) => {
                ensure!(corners.len() >= 3, "a polygon needs at least three corners");
                Shape::Polygon(corners.into_iter().map(DVec2::from).collect())
            }
            _ => bail!("give exactly one of `rect`, `disc`, `line` and `polygon`"),
        };
        ensure!(self.density.is_none_or(|density| density >= 0.0), "`density` cannot be negative");
        ensure!(
            self.strength.is_none_or(|strength| (0.0..=1.0).contains(&strength)),
            "`strength` must be from 0 to 1"
        );
        Ok(Paint {
            tool: self.tool.to_lowercase(),
            shape,
            velocity: self.velocity.into(),
            density: self.density,
            colour: self.colour,
            strength: self.strength,
            replace: self.replace,
        })
    }
}
