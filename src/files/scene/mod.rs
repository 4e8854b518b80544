//! Scenes: short TOML files that say how a run starts, and what is done to it along the way.

mod entries;

use std::path::Path;

use anyhow::{Context, Result, anyhow, bail, ensure};
use serde::{Deserialize, Serialize};

use super::{snapshot, write_atomically};
use crate::error::Usage;
use crate::sims::{Domain, Edit, Event, Kind, Stage, Value};
use crate::{LazyGpu, Run, Setup};
use entries::{Entry, Settings};

pub const EXTENSION: &str = "toml";
const VERSION: u32 = 1;
pub const STEPS_PER_SECOND: std::ops::RangeInclusive<f64> = 0.1..=100_000.0;

#[derive(Default, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct SceneFile {
    version: Option<u32>,
    sim: Option<String>,
    #[serde(skip_serializing_if = "String::is_empty")]
    description: String,
    seed: Option<Value>,
    steps_per_second: Option<f64>,
    pause_at: Option<u64>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    plot: Vec<String>,
    /// A data file, image or snapshot to start from.
    input: Option<String>,
    #[serde(skip_serializing_if = "Settings::is_empty")]
    params: Settings,
    #[serde(skip_serializing_if = "Settings::is_empty")]
    view: Settings,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    shape: Vec<Entry>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    event: Vec<Entry>,
}

pub fn read(path: &Path) -> Result<Setup> {
    let text = super::read_text(path, super::SCENE_MEGABYTES)?;
    Ok(Setup { scene_file: Some(path.into()), ..parse(&text, path.parent())? })
}

/// Paths in the scene are relative to `folder`. With none they are only names, and no file is read.
pub fn parse(text: &str, folder: Option<&Path>) -> Result<Setup> {
    let file: SceneFile = from_toml(text)?;
    let kind = Kind::named(file.sim.as_deref().context("it does not say which `sim` it is for")?)?;
    let mut setup = Setup::new(kind);
    let input = file
        .input
        .as_ref()
        .map(|input| folder.map(|folder| folder.join(input)).context("it cannot have an `input`"))
        .transpose()?;
    if let Some(path) = input.as_ref().filter(|path| super::has_extension(path, snapshot::EXTENSION)) {
        setup = Setup::open(path)?;
        ensure!(setup.kind.name == kind.name, "its `input` is a snapshot of {}", setup.kind.name);
    }
    for (key, value) in file.params.iter().chain(&file.view) {
        let value = match (setup.params.find(key)?.domain, value, folder) {
            (Domain::File, Value::Text(path), Some(folder)) if !path.is_empty() => {
                Value::Text(folder.join(path).display().to_string())
            }
            _ => value.clone(),
        };
        setup.set(key, &value)?;
    }
    ensure!(
        setup.params.program().is_none(),
        "a file may not start a program; give an exec: bot to --set instead"
    );

    setup.shapes_grid = setup.params.grid_size();
    let numbered = |what: &'static str| move |index: usize| format!("{what} {}", index + 1);
    let shapes = file
        .shape
        .into_iter()
        .enumerate()
        .map(|(index, entry)| entry.into_shape().with_context(|| numbered("shape")(index)));
    let shapes = shapes.collect::<Result<_>>()?;
    let events = file
        .event
        .into_iter()
        .enumerate()
        .map(|(index, entry)| entry.into_events(&setup.params).with_context(|| numbered("event")(index)));
    let mut events = events.collect::<Result<Vec<_>>>()?.concat();
    events.sort_by_key(|event| event.step);
    setup.events = events.into();
    if let Some(path) = input.filter(|_| setup.resume.is_none()) {
        setup = setup.with_input(&path)?;
    }
    setup.shapes = shapes;

    if let Some(seed) = file.seed {
        setup.seed = Some(
            seed.to_string()
                .parse()
                .map_err(|_| anyhow!("`seed` must be a whole number from 0, not {seed}"))?,
        );
    }
    let pace = file.steps_per_second.unwrap_or(setup.steps_per_second);
    let (least, most) = STEPS_PER_SECOND.into_inner();
    ensure!(
        STEPS_PER_SECOND.contains(&pace),
        "`steps_per_second` must be from {least} to {most}, not {pace}"
    );
    Ok(Setup {
        description: file.description,
        steps_per_second: pace,
        pause_at: file.pause_at,
        plot: file.plot,
        ..setup
    })
}

/// Checks the version first, since a later one may have keys that this one does not know.
fn from_toml(text: &str) -> Result<SceneFile> {
    #[derive(Deserialize)]
    struct Versioned {
        version: Option<u32>,
    }
    let version = super::from_toml::<Versioned>(text)?.version.unwrap_or(VERSION);
    ensure!(version == VERSION, "it is a version {version} scene, and this simdeck reads version {VERSION}");
    super::from_toml(text)
}

/// The setup's settings, shapes and events as TOML. A state or an image that it starts from is left out.
pub fn to_text(setup: &Setup) -> Result<String> {
    Ok(toml::to_string(&SceneFile::new(setup))?)
}

impl SceneFile {
    fn new(setup: &Setup) -> Self {
        let settings = |is_view: bool| {
            let params = setup.kind.params.iter().filter(|param| (param.stage == Stage::View) == is_view);
            let changed = params.filter(|param| {
                setup.params.get(param) != param.default() && !setup.params.is_program(param)
            });
            changed.map(|param| (param.name.to_owned(), setup.params.get(param))).collect()
        };
        Self {
            version: Some(VERSION),
            sim: Some(setup.kind.name.into()),
            description: setup.description.clone(),
            // TOML's integers are signed, so the upper half of the seeds go as text.
            seed: setup
                .seed
                .map(|seed| seed.try_into().map_or_else(|_| Value::Text(seed.to_string()), Value::Whole)),
            steps_per_second: Some(setup.steps_per_second),
            pause_at: setup.pause_at,
            plot: setup.plot.clone(),
            input: None,
            params: settings(false),
            view: settings(true),
            shape: setup.fitted_shapes().map(|paint| Entry::new(None, &Edit::Paint(paint))).collect(),
            event: setup.events.iter().map(|event| Entry::new(Some(event.step), &event.edit)).collect(),
        }
    }
}

/// Saves a scene that replays `drawn` on top of `start`.
///
/// A start that no text can describe, or that needs other files, goes in a snapshot beside the scene.
pub async fn write(path: &Path, start: &Setup, drawn: Vec<Event>, gpu: &LazyGpu) -> Result<()> {
    if let Some(param) = start.params.program() {
        bail!(Usage(format!(
            "a scene may not start a program, as `{}` does; save a snapshot or a trace instead",
            param.name
        )));
    }
    let needs_files = start.kind.params.iter().any(|param| start.params.file_text(param).is_some());
    let needs_snapshot = start.state.is_some() || start.picture.is_some() || needs_files;
    let mut setup = start.clone();
    let beside = path.with_extension(format!("start.{}", snapshot::EXTENSION));
    if needs_snapshot {
        let checkpoint = Run::start(start.resolved()?.into(), gpu.clone()).await?.checkpoint()?;
        setup = checkpoint.into_snapshot().await?;
        snapshot::write(&beside, &setup)?;
    }
    let mut events = setup.events.to_vec();
    events.extend(drawn);
    events.sort_by_key(|event| event.step);
    setup.events = events.into();

    let mut file = SceneFile::new(&setup);
    if needs_snapshot {
        file.input = beside.file_name().map(|name| name.display().to_string());
        file.params.clear();
    }
    write_atomically(path, |out| Ok(std::io::Write::write_all(out, toml::to_string(&file)?.as_bytes())?))
}
